// Today's bridge, results, challenges and watching.
// Needs: node_modules chromium
// Slow.
// Release build only.
import assert from "node:assert/strict";
import test from "node:test";
import { startServer } from "../support/server.js";
import { sleep, until } from "../support/tools.js";
import {
  audit,
  click,
  open,
  openTab,
  PLAIN_HOST,
  settled,
  shows,
  start,
  underPrefix,
} from "./browser.js";

const server = await startServer("memory");

const wrong = (side) => (side === "U" ? "D" : "U");

/** Plays the page's game on the server, and shows it the outcome. */
async function playOut(page, actions) {
  await server.play(await settled(page), actions);
  await page.reload();
  return settled(page);
}

/** Returns the text that a button offers, where the browser has no share sheet. */
async function sharedBy(page, button) {
  await page.click(button);
  await page.waitForSelector("#sheet");
  const text = await page.inputValue("#shared");
  await page.click("#close");
  return text;
}

const linkIn = (text) => text.split("\n").at(-1);
const numbers = (page) => page.locator("#statistics dd").allTextContents();

test("today's bridge follows the local date, keeps its day, and builds a streak", async (t) => {
  const page = await open(t, server.url, { timezoneId: "Asia/Seoul" });
  const begin = async (time) => {
    await page.clock.setFixedTime(`${time}+09:00`);
    await page.click("#play-today");
    return settled(page);
  };
  const first = await begin("2027-02-28T00:30:00");
  assert.equal(first.commitment, (await server.createSeeded("2027-02-28")).commitment);
  await page.click("#leave");
  assert.equal((await begin("2027-02-28T23:58:00")).id, first.id);
  await page.clock.setFixedTime("2027-03-01T00:02:00+09:00");
  await playOut(page, await server.wayOf("2027-02-28", 10));
  assert.match(await sharedBy(page, "#share"), /^Cross the Bridge · 2027-02-28\n/);
  assert.deepEqual(await numbers(page), ["1", "1", "1", "1"]);

  await begin("2027-03-01T21:29:55");
  const way = await server.wayOf("2027-03-01", 10);
  await playOut(page, `${wrong(way[0])}R${way}`);
  await shows(page, "#next", "opens in 2:30:05");
  await audit(page, "daily-won");
  await page.click("#leave");
  await shows(page, "#today", "Result: success · Attempts: 2");
  assert.equal(await page.isVisible("#play-today"), false);
  assert.deepEqual(await numbers(page), ["2", "2", "2", "1"]);
  assert.match(await sharedBy(page, "#share-today"), /2027-03-01/);
  await audit(page, "daily-done");

  await begin("2027-03-02T12:00:00");
  await playOut(page, `${wrong((await server.wayOf("2027-03-02", 10))[0])}Q`);
  assert.deepEqual(await numbers(page), ["0", "3", "2", "1"]);
  await begin("2027-03-03T12:00:00");
  await playOut(page, await server.wayOf("2027-03-03", 10));
  assert.equal((await numbers(page))[0], "1");
  await page.clock.setFixedTime("2027-03-05T12:00:00+09:00");
  await until(async () => (await numbers(page))[0] === "0");
});

test("the time to the next bridge allows for a change of the clocks", async (t) => {
  const page = await open(t, server.url, { timezoneId: "Europe/London" });
  await page.clock.setFixedTime("2027-03-28T00:00:00Z");
  await page.click("#play-today");
  await playOut(page, await server.wayOf("2027-03-28", 10));
  await shows(page, "#next", "opens in 23:00:00");
});

test("a result is a row for each attempt, with no side, and leads to the same bridge", async (t) => {
  const url = await underPrefix(t, server);
  const page = await open(t, `${url}#seed=Grid&size=4`, {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const way = await server.wayOf("grid", 4);
  await page.click("#start");
  const game = await playOut(page, `${wrong(way[0])}R${way.slice(0, 2)}${wrong(way[2])}R${way}`);
  await page.click("#share");
  await shows(page, "#sheet-title", "Copied");
  await audit(page, "shared");
  assert.deepEqual((await page.evaluate(() => navigator.clipboard.readText())).split("\n"), [
    "Cross the Bridge · 4 tiles",
    "Result: success · Attempts: 3",
    "💥",
    "🟩🟩💥",
    "🟩🟩🟩🟩🏁",
    `${url}#seed=grid&check=${game.commitment.slice(0, 8)}&size=4`,
  ]);
});

test("falls past those that are kept are marked as left out", async (t) => {
  const page = await open(t, server.url);
  await start(page, "UUU");
  await playOut(page, `${"DR".repeat(29)}DQ`);
  assert.match(await sharedBy(page, "#share"), /failure · Attempts: 30\n(💥\n){24}…\n/u);
});

test("the share sheet is used where there is one, and selected text where there is nothing", async (t) => {
  const addSheet = () => {
    navigator.share = async ({ text }) => {
      window.offered = text;
      throw new DOMException("closed", "AbortError");
    };
  };
  const page = await open(t, server.url, { prepare: (context) => context.addInitScript(addSheet) });
  await start(page, "UUU");
  await page.click("#challenge");
  assert.match(await page.evaluate(() => window.offered), /3 tiles\?\nhttp.*#seed=/);
  assert.equal(await page.isVisible("#sheet"), false);

  const plain = await open(t, `http://${PLAIN_HOST}:${server.port}`);
  await start(plain, "UUU");
  await plain.click("#challenge");
  await shows(plain, "#sheet-title", "Copy this");
  assert.match(await plain.evaluate(() => `${getSelection()}`), /^Can you.*size=3$/s);
  await plain.keyboard.press("u");
  assert.equal((await settled(plain)).version, 0);
});

test("a challenge opens the same bridge, and keeps the friend's own game", async (t) => {
  const url = await underPrefix(t, server);
  const page = await open(t, url);
  await page.click("#start");
  const game = await settled(page);
  const link = linkIn(await sharedBy(page, "#challenge"));
  assert.ok(link.startsWith(`${url}#`) && !link.includes(game.id), link);

  const friend = await open(t, url);
  const own = await start(friend, "UUUU");
  await friend.goto(`${link}.`);
  await shows(friend, "#advice", "the same 5 tiles");
  await audit(friend, "invited");
  await friend.click("#start");
  const same = await settled(friend);
  assert.equal(same.commitment, game.commitment);
  assert.notEqual(same.id, game.id);
  assert.equal(await friend.textContent("#message"), "");
  await friend.reload();
  assert.equal((await settled(friend)).id, same.id);
  await friend.click("#leave");
  await friend.click("text=0 of 4");
  assert.equal((await settled(friend)).id, own.id);

  const stranger = await open(t, link.replace(url, `${(await startServer("memory")).url}/`));
  await stranger.click("#start");
  await shows(stranger, "#message", "not your friend’s bridge");
});

test("a damaged link gets a plain message", async (t) => {
  const page = await open(t, server.url);
  await start(page, "UUU");
  const link = "seed=abc&check=01234567&size=12";
  const cut = [3, 7, 20, link.length - 2, link.length - 1].map((end) => link.slice(0, end));
  const markup = encodeURIComponent("<img src=x>");
  for (const fragment of [...cut, "%", "watch=", "watch=../metrics", `seed=${markup}&size=5`]) {
    const tab = await openTab(page.context(), `${server.url}/#${fragment}`);
    assert.match(await tab.textContent("#message"), /^That link is damaged/, fragment);
    assert.equal(await tab.locator("#games button").count(), 1);
    await tab.close();
  }
  await page.goto(`${server.url}/#watch=abc`);
  await page.click("#watch");
  await shows(page, "#message", "link is damaged");
  await audit(page, "never-seen");
});

test("a watcher is warned, follows live, rests while hidden, and sees the end", async (t) => {
  const url = await underPrefix(t, server);
  const page = await open(t, url);
  const game = await start(page, "UDU");
  const text = await sharedBy(page, "#watch-me");
  assert.match(text, /shows the way across/);
  assert.ok(linkIn(text).startsWith(`${url}#watch=`) && !text.includes(game.id), text);

  const watcher = await open(t, linkIn(text));
  const asked = [];
  watcher.on("request", (sent) => /games|watch\//.test(sent.url()) && asked.push(sent.method()));
  const setHidden = (value) =>
    watcher.evaluate((hidden) => {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);
  await shows(watcher, "#advice", "shows the way across");
  await audit(watcher, "warned");
  assert.deepEqual(asked, []);
  await watcher.click("#watch");
  await click(page, "U");
  await shows(watcher, "#headline", "Tile 2 of 3");
  await watcher.keyboard.press("d");
  await watcher.click('[data-tile="2"][data-side=D]');
  await audit(watcher, "watching");

  await setHidden(true);
  const before = asked.length;
  await click(page, "U");
  await sleep(500);
  assert.equal(asked.length, before);
  assert.equal(await watcher.textContent("#headline"), "Tile 2 of 3");
  await setHidden(false);
  await shows(watcher, "#headline", "The player fell");
  await click(page, "RUDU");
  await shows(watcher, "#headline", "The game has ended");
  await shows(watcher, "#outcome", "success");
  await audit(watcher, "watched");
  assert.deepEqual([...new Set(asked)], ["GET"]);
});

test("a watcher is told when the game has gone", async (t) => {
  const game = await server.create();
  const page = await open(
    t,
    `${server.url}/#watch=${(await server.watchPath(game)).split("/")[2]}`,
  );
  await page.click("#watch");
  await shows(page, "#outcome", "watching live");
  await settled(page);
  await server.send("DELETE", `/games/${game.id}`);
  await shows(page, "#message", "This game is gone. It has");
  await audit(page, "gone");
});
