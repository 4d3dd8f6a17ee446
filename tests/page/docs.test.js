// The page at /docs, on which the API can be tried.
// Needs: node_modules chromium curl
// Slow.
// Release build only.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { parse } from "yaml";
import { curlLine } from "../../web/assets/curl.js";
import { startServer } from "../support/server.js";
import { launch, seeded, times } from "../support/tools.js";
import { audit, listen, open, shows, underPrefix } from "./browser.js";

const server = await startServer("memory");

/** Presses a button of an operation, and returns the status line and the reply that follow. */
async function send(page, operation, button = "send") {
  await page.click(`#${operation} [name=${button}]`);
  await shows(page, `#${operation} .status`, /^\d{3} /);
  const text = await page.textContent(`#${operation} .reply`);
  return {
    status: await page.textContent(`#${operation} .status`),
    json: text && JSON.parse(text),
  };
}

async function sendExample(page, operation, example) {
  await page.locator(`#${operation} .examples button`, { hasText: example }).click();
  return send(page, operation);
}

async function runInShell(shell, line) {
  const started = launch([shell, "-c", line], { env: { ...process.env, no_proxy: "*" } });
  assert.equal(await started.wait(), 0, started.err);
  return started.out;
}

function describedOperations() {
  const { paths } = parse(readFileSync("openapi.yaml", "utf8"));
  const described = [];
  for (const [path, item] of Object.entries(paths)) {
    for (const [method, { tags = [], operationId }] of Object.entries(item)) {
      if (tags.includes("games") || tags.includes("watching")) {
        described.push(`${operationId}: ${method.toUpperCase()} ${path}`);
      }
    }
  }
  return described;
}

test("it has every operation of the tags games and watching", async (t) => {
  const page = await open(t, `${server.url}/docs`);
  const shown = await page.$$eval("#operations section", (sections) =>
    sections.map((section) => `${section.id}: ${section.querySelector(".route").textContent}`),
  );
  assert.deepEqual(shown.sort(), describedOperations().sort());
  await audit(page, "docs-new");
});

test("a whole game takes no typing, under a prefix, and asks nobody else", async (t) => {
  const home = await underPrefix(t, server);
  const way = await server.wayOf("monday", 5);
  const step = (side) => sendExample(page, "move", side === "U" ? "Up" : "Down");
  const page = await open(t, home);
  const requested = [];
  page.on("request", (request) => requested.push(request.url()));
  await page.click("footer a");

  await page.click("#move [name=send]");
  await shows(page, "#move .status", "Start a game first");
  await sendExample(page, "createGame", "Seeded");
  const fall = await step(way[0] === "U" ? "D" : "U");
  assert.equal(fall.json.status, "fell");
  const resent = await send(page, "move", "again");
  assert.deepEqual(resent.json, fall.json);
  assert.match(resent.status, /^200 OK: the same reply/);

  await send(page, "createWatchToken");
  await page.click("text=Wait for a change");
  await page.click("#watchGame [name=send]");
  await shows(page, "#watchGame .status", "Waiting");
  await send(page, "retryOrQuit");
  await shows(page, "#watchGame .reply", '"attempts": 2');
  for (const side of way) await step(side);
  assert.equal((await send(page, "getGame")).json.status, "won");
  await audit(page, "docs-played");
  assert.match((await send(page, "deleteGame")).status, /^204 /);

  await page.click("#home");
  await shows(page, "#headline", "Which side holds?");
  const elsewhere = requested.filter((url) => !url.startsWith(home));
  assert.deepEqual(elsewhere, []);
});

test("its curl line gets the page's reply, in the language that was chosen", async (t) => {
  const page = await open(t, `${server.url}/docs/`);
  await page.selectOption("#language", "ko");
  const { json } = await sendExample(page, "createGame", "Too long");
  assert.match(json.detail, /다리 길이는/);
  const printed = await runInShell("sh", await page.innerText("#createGame .curl"));
  assert.deepEqual(JSON.parse(printed), json);
});

test("a move from a shell is a 409 on the page, which then goes on from it", async (t) => {
  const page = await open(t, `${server.url}/docs`);
  await page.fill("#createGame textarea", '{"bridge": "UDD"}');
  const { json: game } = await send(page, "createGame");
  await server.play(game, "U");
  assert.equal((await sendExample(page, "move", "Down")).json.code, "stale_version");
  assert.equal((await send(page, "move")).json.version, 2);
});

test("a curl line is one line, and sends any body byte for byte", async (t) => {
  const url = await listen(t, (request, response) => request.pipe(response));
  const pieces = [..."'\"\\$`!@%-*~;&|<>(){} \t\n\r\0\u001b\u0085a7한😀", "\\n", "\\c", "$(id)"];
  const random = seeded(26);
  const randomBody = () => times(random(8), () => pieces[random(pieces.length)]).join("");
  for (const body of ["", "@/dev/null", ...times(60, randomBody)]) {
    const line = curlLine({ method: "POST", url: `${url}/?a=[1-2]'`, headers: {}, body });
    assert.doesNotMatch(line, /\p{Cc}/u);
    for (const shell of ["sh", "bash"]) assert.equal(await runInShell(shell, line), body, line);
  }
});
