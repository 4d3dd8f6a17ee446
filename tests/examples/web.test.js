// The web example, in development and in public.
// Needs: tests/node_modules examples/web/node_modules chromium caddy curl --node-20
// Slow.
// Release build only.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import test from "node:test";
import { open, openTab, shows, wrong } from "../page/browser.js";
import { PLAIN_HOST } from "../page/chromium.js";
import { copyExample, runLine } from "../support/examples.js";
import { BEHIND_PROXY, startCaddyWithApp } from "../support/proxies.js";
import { startServer } from "../support/server.js";
import { startSpoiler } from "../support/spoiler.js";
import { atExit, freePort, launch, output, until } from "../support/tools.js";

const TYPES = `import type { components, operations } from "./bridge.js";
type Same<A, B> = [A, B] extends [B, A] ? true : false;
type Schemas = components["schemas"];
export const union: Same<Schemas["Game"]["status"], "playing" | "fell" | "won" | "quit"> = true;
export const named: Same<Schemas["Side" | "Command"], "U" | "D" | "R" | "Q"> = true;
export const open: Same<Schemas["Problem"]["code"], string> = true;
export const version: Same<Schemas["Game"]["version"], number> = true;
export const command: Same<Schemas["CommandRequest"]["command"], "R" | "Q" | null | undefined> = true;
export const unset: [Schemas["NewGame"], Schemas["MoveRequest"]] =
  [{ size: null, seed: null, bridge: null }, { move: "U", version: null }];
export const example: Schemas["Problem"]["example"] = { size: 3 };
export const watched = (game: Schemas["Game"]): Schemas["WatchedGame"] => game;
export const korean: operations["move"]["parameters"]["header"] = { "Accept-Language": "ko" };`;

const server = await startServer("memory", [], BEHIND_PROXY);

/** The packages that scripts/test has installed for the example stand in for `npm install`. */
function install(address) {
  const cwd = copyExample("web", address);
  symlinkSync(resolve("examples/web/node_modules"), `${cwd}/node_modules`);
  return cwd;
}

/** Runs `npm start` on a copy whose proxy leads to that address, and returns the copy's port. */
async function serve(address) {
  const cwd = install(address);
  const port = await freePort();
  const env = { ...process.env, __VITE_ADDITIONAL_SERVER_ALLOWED_HOSTS: PLAIN_HOST };
  const words = ["npm", "start", "--", "--host", "127.0.0.1", "--port", `${port}`];
  const vite = launch(words, { cwd, env, detached: true });
  atExit(() => process.kill(-vite.pid)); // Vite is a child of npm, so the whole group must end.
  await until(() => vite.out.includes("ready in"), "Vite to start");
  return port;
}

/** Steps up until the game ends, and quits if it falls. */
async function playToEnd(page) {
  for (;;) {
    const next = page.locator("#U:enabled, #Q:enabled, #proof:not(:empty)");
    await next.waitFor({ timeout: 60000 });
    if ((await next.getAttribute("id")) === "proof") return next.textContent();
    await next.click();
  }
}

/** Runs in the page. A message may come and go between two of the test's looks. */
function noteEveryText(element) {
  window.texts = [];
  const observer = new MutationObserver(() => window.texts.push(element.textContent));
  observer.observe(element, { childList: true });
}

test("its types are those that its script would generate now", () => {
  const { scripts } = JSON.parse(readFileSync("examples/web/package.json"));
  const { devDependencies } = JSON.parse(readFileSync("tests/package.json"));
  assert.ok(scripts.types.includes(`openapi-typescript@${devDependencies["openapi-typescript"]} `));
  const current = output("tests/node_modules/.bin/openapi-typescript", ["openapi.yaml"]);
  const kept = readFileSync("examples/web/src/bridge.d.ts", "utf8").trim();
  assert.ok(kept === current, "serve this build, and run npm run types in examples/web");
});

/** Presses a button, and waits until the page has drawn the reply. */
async function pressAndAwaitReply(page, action) {
  await page.click(`#${action}`);
  await page.locator("#U:enabled, #R:enabled, #proof:not(:empty)").waitFor();
}

test("a copy builds with no server, and wins in public behind the manual's Caddy block", async (t) => {
  const cwd = install(`127.0.0.1:${await freePort()}`);
  await runLine(cwd, "npm run build");
  for (const name of readdirSync(`${cwd}/dist/assets`)) {
    assert.doesNotMatch(readFileSync(`${cwd}/dist/assets/${name}`, "utf8"), /127\.0\.0\.1|:8080/);
  }
  const { port } = await startCaddyWithApp(server, `${cwd}/dist`);
  const url = `https://localhost:${port}/a/route?seed=monday`;
  const page = await open(t, url, { ignoreHTTPSErrors: true });
  const way = await server.wayOf("monday", 5);
  for (const action of [wrong(way[0]), "R", way[0]]) await pressAndAwaitReply(page, action);
  await page.reload();
  for (const action of way.slice(1)) await pressAndAwaitReply(page, action);
  await shows(page, "#status", "Attempt 2: won");
  await shows(page, "#proof", `Proven: the bridge was ${way}`);
  await page.click("#new");
  await shows(page, "#status", "Attempt 1: playing");
});

test("after a reload it starts afresh if the server refuses its game, but not in silence", async (t) => {
  const page = await open(t, `http://127.0.0.1:${await serve(`127.0.0.1:${server.port}`)}`);
  async function savedId() {
    await page.waitForSelector("#U:enabled");
    return page.evaluate(() => JSON.parse(sessionStorage.getItem("game:")).id);
  }
  const id = await savedId();
  await page.route("**/games/*", (route) => route.abort(), { times: 2 });
  await page.reload();
  assert.equal(await savedId(), id);
  await server.send("DELETE", `/games/${id}`);
  await page.reload();
  assert.notEqual(await savedId(), id);
});

test("it builds, and the generated types are exact, under the settings of tsc --init too", async () => {
  const cwd = install();
  writeFileSync(`${cwd}/src/types.ts`, TYPES);
  await runLine(cwd, "npm run build");
  rmSync(`${cwd}/tsconfig.json`);
  await runLine(cwd, "rm vite.config.ts && npx tsc --init && npx tsc --noEmit");
});

test("it plays and is watched, though half of the replies are spoiled", async (t) => {
  const proxy = await startSpoiler(server);
  const page = await open(t, `http://127.0.0.1:${await serve(proxy.address)}`);
  await page.waitForSelector("#U:enabled");
  const watcher = await openTab(page.context(), await page.$eval("#watch", (link) => link.href));
  await page.$eval("#trouble", noteEveryText);
  const proof = await playToEnd(page);
  assert.match(await page.evaluate(() => window.texts.join("\n")), /again: signal timed out/);
  assert.equal(proof, `Proven: the bridge was ${proxy.revealed()} from the start.`);

  // It has stepped up until the first D, so a doubled move would show.
  const steps = `${proxy.revealed().match(/^U*D?/)[0]}`;
  const marks = [...steps].map((side) => (side === "U" ? "O" : "X"));
  assert.ok((await page.textContent("#map")).startsWith(`[ ${marks.join(" | ")} ]`));
  await shows(watcher, "#proof", proof);
  assert.equal(await watcher.textContent("#map"), await page.textContent("#map"));
  assert.ok(!proxy.harmsLeft().includes("reset"));
});

test("it finds out a swapped bridge, and says why plain HTTP cannot check one", async (t) => {
  const port = await serve(`127.0.0.1:${server.port}`);
  assert.match(await playToEnd(await open(t, `http://${PLAIN_HOST}:${port}`)), /only over HTTPS/);

  async function changeCommitment(route) {
    const response = await route.fetch();
    await route.fulfill({ response, json: { ...(await response.json()), commitment: "0" } });
  }
  const prepare = (context) => context.route("**/games", changeCommitment);
  const page = await open(t, `http://127.0.0.1:${port}`, { prepare });
  assert.match(await playToEnd(page), /not the bridge/);
});

test("it shows the server's message for a wrong path, and gives up on a wrong port", async (t) => {
  const wrongPath = await open(
    t,
    `http://127.0.0.1:${await serve(`127.0.0.1:${server.port}/api`)}`,
  );
  await shows(wrongPath, "#trouble", /^\[ERROR\] .*POST \/games/);

  const page = await open(t, `http://127.0.0.1:${await serve(`127.0.0.1:${await freePort()}`)}`);
  await shows(page, "#trouble", /Trying \/bridge again: a 502 that is not the game's/);
  await page.locator("#trouble", { hasText: "Gave up" }).waitFor({ timeout: 60000 });
});
