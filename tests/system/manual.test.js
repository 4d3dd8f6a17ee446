// The manual's curl examples, as they are written. Only their port is redirected.
// Needs: curl jq
// Release build only.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { GAME, startServer } from "../support/server.js";
import { codeBlocks, output } from "../support/tools.js";

function shell(server, script) {
  const redirect = `--noproxy '*' --connect-to localhost:8080:127.0.0.1:${server.port}`;
  return output("sh", ["-ec", `curl() { command curl ${redirect} "$@"; }\n${script}`]);
}

const replies = (printed) => printed.split("\n").map((line) => JSON.parse(line));
const curlBlocks = (file) => codeBlocks(file, "sh").filter((block) => block.includes("curl "));

test("the README's lines play a whole game", async () => {
  const server = await startServer("memory", ["--allow-preset=false"]);
  const [block, ...others] = curlBlocks("README.md");
  assert.deepEqual(others, []);
  const [first, second] = replies(shell(server, block));
  assert.equal(first.version, 1);
  assert.equal(second.attempts ?? second.code, first.status === "fell" ? 2 : "not_fallen");

  const [, move, retry] = block.split("\n");
  const sides = ["U", "U", "U"];
  let game = second.game ?? second;
  if (first.status === "fell") sides[0] = "D";
  while (game.status !== "won") {
    if (game.status === "fell") sides[game.steps.length - 1] = "D";
    const line = game.status === "fell" ? retry : move.replace("U", sides[game.steps.length]);
    [game] = replies(shell(server, `game=localhost:8080/games/${game.id}\n${line}`));
  }
  assert.equal(game.reveal.bridge, sides.join(""));
  await server.stop();
});

test("the API page's examples print what it shows", async () => {
  const server = await startServer("memory");
  const masked = (json) =>
    JSON.stringify(json).replace(/"(id|salt|commitment|expires_at)":"[^"]*"/g, "$1");
  const printed = replies(shell(server, curlBlocks("docs/api.md").join("")));
  const shown = codeBlocks("docs/api.md", "json").map((block) => JSON.parse(block));
  assert.deepEqual(printed.map(masked), shown.map(masked));
  const check = codeBlocks("docs/api.md", "sh").find((block) => block.includes("sha256sum"));
  assert.equal(shell(server, check), `${shown[0].commitment}  -`);
  await server.stop();
});

test("the manual has every option of serve, with its default", () => {
  const rows = readFileSync("docs/running.md", "utf8").split("\n");
  const options = [
    ...output(GAME, ["--help"])
      .split("play:")[0]
      .matchAll(/^ {2}(--\S+).*/gm),
  ];
  assert.ok(options.length > 10);
  for (const [line, flag] of options) {
    const fallback = line.match(/\((\S+)\)$/)?.[1] ?? "";
    assert.ok(rows.find((row) => row.startsWith(`| \`${flag}`))?.includes(fallback), line);
  }
});
