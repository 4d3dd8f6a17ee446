// Biome holds each folder of web to its row in docs/architecture.md.
// Needs: tests/node_modules
// Release build only.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import test from "node:test";
import { output, scratch } from "../support/tools.js";

const BIOME = resolve("tests/node_modules/.bin/biome");

function lint(room, code) {
  const cwd = scratch();
  output("cp", ["-r", "biome.json", "scripts", cwd]);
  mkdirSync(`${cwd}/web/${room}`, { recursive: true });
  writeFileSync(`${cwd}/web/${room}/probe.js`, `${code}\n`);
  const args = ["lint", "--vcs-enabled=false", "web"];
  return spawnSync(BIOME, args, { cwd, encoding: "utf8" });
}

const using = (expression) => `export const probe = ${expression};`;
const importing = (name, path) => `import { ${name} } from "${path}";\n${using(name)}`;

for (const [room, allowed, ...forbidden] of [
  [
    "game/rules",
    using("new Date(0)"),
    using('fetch("games")'),
    using('globalThis.fetch("games")'),
    using("Date.now()"),
    using("new Date()"),
    using("Math.random()"),
    importing("state", "../state.js"),
  ],
  [
    "game/screens",
    importing("Client", "../../common/client.js"),
    using("document.body"),
    using("window.document"),
    importing("element", "../../common/dom.js"),
    importing("render", "../view/view.js"),
  ],
  [
    "game/view",
    importing("state", "../state.js"),
    using('fetch("games")'),
    using("localStorage.length"),
    importing("update", "../state.js"),
    importing("play", "../screens/play.js"),
    importing("Client", "../../common/client.js"),
  ],
  ["game", importing("render", "./view/view.js"), importing("curlLine", "../docs/curl.js")],
  ["docs", importing("element", "../common/dom.js"), importing("state", "../game/state.js")],
  ["lost", importing("element", "../common/dom.js"), importing("curlLine", "../docs/curl.js")],
  ["common", importing("element", "./dom.js"), importing("state", "../game/state.js")],
]) {
  test(`web/${room} is held to what it may touch`, () => {
    const accepted = lint(room, allowed);
    assert.equal(accepted.status, 0, accepted.stderr);
    for (const code of forbidden)
      assert.match(lint(room, code).stderr, /noRestricted|plugin/, code);
  });
}
