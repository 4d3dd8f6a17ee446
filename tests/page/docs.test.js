// The page at /docs, on which the API can be tried.
// Needs: tests/node_modules chromium curl
// Slow.
// Release build only.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { parse } from "yaml";
import { startServer } from "../support/server.js";
import { runInShell } from "../support/tools.js";
import { audit, open, press, shows, underPrefix } from "./browser.js";

const server = await startServer("memory");

/** Presses a button of an operation, and returns the status line and the reply that follow. */
async function send(page, operation, button = "send") {
  await press(page, `#${operation} [name=${button}]`);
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

async function openGame(t, bridge, options) {
  const page = await open(t, `${server.url}/docs`, options);
  await page.fill("#createGame textarea", JSON.stringify({ bridge }));
  return { page, game: (await send(page, "createGame")).json };
}

test("the game is in sight from each request on a phone, and its map does not wrap", async (t) => {
  const { page, game } = await openGame(t, "U".repeat(20));
  await server.play(game, "U".repeat(19));
  await send(page, "getGame");
  await shows(page, "#standing", "playing · 20 tiles · attempt 1 · version 19");
  for (const button of await page.locator("[name=send]").all()) {
    await button.focus();
    const panel = await page.locator("#present").boundingBox();
    const { y } = await button.boundingBox();
    assert.ok(panel.y >= 0 && panel.y + panel.height <= y);
  }
  for (const map of ["#map", "#getGame .map"]) {
    assert.ok((await page.locator(map).boundingBox()).height < 40, map);
  }
  await audit(page, "docs-long", "#getGame .reply");
  await send(page, "deleteGame");
  await shows(page, "#standing", "is gone");
});

test("a reply is marked as old once the game has changed", async (t) => {
  const { page } = await openGame(t, "UUU");
  const oldReplies = () => page.$$eval("section:has(.old)", (all) => all.map(({ id }) => id));
  await send(page, "getGame");
  assert.deepEqual(await oldReplies(), []);
  await send(page, "move");
  assert.deepEqual(await oldReplies(), ["createGame", "getGame"]);
  await audit(page, "docs-old", "#getGame .reply");
});

test("after a lost reply, only a move with a version is called safe to send again", async (t) => {
  const { page, game } = await openGame(t, "UUUUU");
  const loseReply = async (route) => {
    await route.fetch();
    await route.abort();
  };
  await page.route("**/moves", loseReply, { times: 1 });
  await press(page, "#move [name=send]");
  await shows(page, "#move .status", "It is safe");
  await shows(page, "#move .repeats", 'exactly: {"move": "U", "version": 0}');
  assert.equal((await send(page, "move", "again")).json.version, 1);

  await page.route("**/moves", loseReply, { times: 1 });
  await page.fill("#move textarea", '{"move": "U"}');
  await press(page, "#move [name=send]");
  await shows(page, "#move .status", "could act twice");
  await audit(page, "docs-lost", "#move .status");
  assert.equal((await server.read(game)).json.version, 2);
});

test("a double click on Send makes one move, even if the reply comes between its halves", async (t) => {
  const { page } = await openGame(t, "UUUUU");
  await page.click("#move [name=send]");
  await shows(page, "#standing", "version 1");
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  assert.match(await page.textContent("#move .status"), /^200 /);
  assert.equal((await send(page, "getGame")).json.version, 1);
});

test("the chosen example and its curl line show before it is sent, and the line is copied", async (t) => {
  const permissions = ["clipboard-read", "clipboard-write"];
  const { page } = await openGame(t, "DDD", { permissions });
  const chosen = () => page.locator("#move [aria-pressed=true]").allTextContents();
  assert.deepEqual(await chosen(), ["Up"]);
  await page.click("#move .examples >> text=Down");
  assert.deepEqual(await chosen(), ["Down"]);
  await shows(page, "#move .shell", "POSIX shell");
  await page.click("#move [name=copy]");
  await audit(page, "docs-chosen", "#move .curl");
  const printed = await runInShell("sh", await page.evaluate(() => navigator.clipboard.readText()));
  assert.deepEqual(JSON.parse(printed).steps, [{ move: "D", safe: true }]);
  await page.fill("#move textarea", '{"move": "X"}');
  assert.deepEqual(await chosen(), []);
});

test("from a bookmark with a password, it works and shows that password nowhere", async (t) => {
  const home = await underPrefix(t, server, "class:secret");
  const page = await open(t, `${home.replace("//", "//class:secret@")}docs`);
  assert.match((await send(page, "createGame")).status, /^201 /);
  const links = await page.$$eval("[href]", (all) => all.map(({ href }) => href));
  assert.doesNotMatch(`${links} ${await page.innerText("main")}`, /class|secret/);
});
