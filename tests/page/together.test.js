// Today's bridge, results, challenges and watching.
// Needs: tests/node_modules chromium
// Slow.
// Release build only.
import assert from "node:assert/strict";
import test from "node:test";
import { startServer } from "../support/server.js";
import { until } from "../support/tools.js";
import {
  audit,
  click,
  open,
  openTab,
  playOut,
  press,
  settled,
  sharedBy,
  shows,
  start,
  underPrefix,
  wrong,
} from "./browser.js";
import { PLAIN_HOST } from "./chromium.js";

const server = await startServer("memory");

const linkIn = (text) => text.split("\n").at(-1);
const watchLinkTo = async (game) =>
  `${server.url}/#watch=${(await server.watchPath(game)).split("/")[2]}`;
const numbers = (page) => page.locator("#statistics dd").allTextContents();

test("today's bridge follows the local date, keeps its day, and builds a streak", async (t) => {
  const page = await open(t, server.url, { timezoneId: "Asia/Seoul" });
  const begin = async (time) => {
    await page.clock.setFixedTime(`${time}+09:00`);
    await press(page, "#play-today");
    return settled(page);
  };
  const first = await begin("2027-02-28T00:30:00");
  assert.equal(first.commitment, (await server.createSeeded("2027-02-28")).commitment);
  await page.click("#home");
  assert.equal((await begin("2027-02-28T23:58:00")).id, first.id);
  await page.clock.setFixedTime("2027-03-01T00:02:00+09:00");
  await playOut(server, page, await server.wayOf("2027-02-28", 10));
  assert.match(await sharedBy(page, "#share"), /^Cross the Bridge · Bridge of 2027-02-28\n/);
  assert.deepEqual(await numbers(page), ["1", "1", "1", "1", "1"]);

  await begin("2027-03-01T21:29:55");
  const way = await server.wayOf("2027-03-01", 10);
  await playOut(server, page, `${wrong(way[0])}R${way}`);
  await shows(page, "#next", "opens in 2:30:05");
  await audit(page, "daily-won");
  await page.click("#home");
  await shows(page, "#today", "Success in 2 attempts");
  assert.equal(await page.isVisible("#play-today"), false);
  assert.deepEqual(await numbers(page), ["2", "2", "2", "2", "1"]);
  assert.match(await sharedBy(page, "#share-today"), /2027-03-01/);
  await audit(page, "daily-done");

  await begin("2027-03-02T12:00:00");
  await playOut(server, page, `${wrong((await server.wayOf("2027-03-02", 10))[0])}Q`);
  assert.deepEqual(await numbers(page), ["0", "2", "3", "2", "1"]);
  await begin("2027-03-03T12:00:00");
  await playOut(server, page, await server.wayOf("2027-03-03", 10));
  assert.equal((await numbers(page))[0], "1");
  await page.clock.setFixedTime("2027-03-05T12:00:00+09:00");
  await until(async () => (await numbers(page))[0] === "0");
});

test("a date's first result counts for it, if its game began on it or before it", async (t) => {
  const page = await open(t, server.url);
  const openOn = async (today, date) => {
    await page.clock.setFixedTime(`${today}T12:00:00`);
    await page.goto(`${server.url}/healthz`);
    await page.goto(`${server.url}/#seed=${date}&size=10`);
  };
  const cross = async (date) => playOut(server, page, await server.wayOf(date, 10));
  await openOn("2027-04-01", "2027-04-01");
  await shows(page, "#headline", "Today’s bridge");
  await page.click("#start");
  await cross("2027-04-01");

  await openOn("2027-04-01", "2027-04-02");
  await shows(page, "#headline", "Bridge of 2027-04-02");
  await audit(page, "invited-ahead");
  await page.click("#start");
  await shows(page, "#which", "Bridge of 2027-04-02");
  await page.clock.setFixedTime("2027-04-02T12:00:00");
  await shows(page, "#which", "Today’s bridge");
  await cross("2027-04-02");
  assert.deepEqual(await numbers(page), ["2", "2", "2", "2", "1"]);

  await openOn("2027-04-04", "2027-04-03");
  await shows(page, "#advice", "has passed");
  await page.click("#start");
  await cross("2027-04-03");
  await page.click("#home");
  assert.deepEqual(await numbers(page), ["0", "2", "2", "2", "1"]);
});

test("a quit of today's bridge is warned of, and a replay says that it is one", async (t) => {
  const page = await open(t, server.url);
  const way = await server.wayOf("2027-06-02", 10);
  await page.clock.setFixedTime("2027-06-01T12:00:00");
  await page.click("#play-today");
  await playOut(server, page, await server.wayOf("2027-06-01", 10));
  await page.clock.setFixedTime("2027-06-02T12:00:00");
  const link = `${server.url}/#seed=2027-06-02&size=10`;
  await page.goto(link);
  await shows(page, "#advice", "quitting ends your streak");
  await page.click("#start");
  await playOut(server, page, wrong(way[0]));
  await shows(page, "#advice", "Quitting ends your streak");
  await audit(page, "daily-fell");
  await click(page, "Q");

  await page.goto(link);
  await shows(page, "#advice", "A replay does not change your result");
  await press(page, "#start");
  await shows(page, "#which", "Replay · Today’s bridge");
  await playOut(server, page, way);
  await audit(page, "replay");
  assert.match(await sharedBy(page, "#share"), /^.*2027-06-02 · Replay\nSuccess in 1 attempt\n/);
  await press(page, "#home");
  assert.match(await sharedBy(page, "#share-today"), /^.*2027-06-02\nFailure after 1 attempt\n/);
  assert.deepEqual(await numbers(page), ["0", "1", "2", "1", "1"]);
});

test("a second game on a class's bridge is a replay too", async (t) => {
  const page = await open(t, `${server.url}/#seed=twice&size=3`);
  await page.click("#start");
  await playOut(server, page, await server.wayOf("twice", 3));
  await page.goto(`${server.url}/#seed=TWICE&size=3`);
  await page.click("#start");
  await shows(page, "#which", "Replay · Bridge “TWICE”");
});

test("a result is a row for each attempt, with no side, and leads to the same bridge", async (t) => {
  const url = await underPrefix(t, server);
  const page = await open(t, `${url}#seed=Grid&size=4`, {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const way = await server.wayOf("grid", 4);
  await page.click("#start");
  const game = await playOut(
    server,
    page,
    `${wrong(way[0])}R${way.slice(0, 2)}${wrong(way[2])}R${way}`,
  );
  await page.click("#share");
  await shows(page, "#sheet-title", "Copied");
  await audit(page, "shared");
  assert.deepEqual((await page.evaluate(() => navigator.clipboard.readText())).split("\n"), [
    "Cross the Bridge · Bridge “Grid”",
    "Success in 3 attempts",
    "💥",
    "🟩🟩💥",
    "🟩🟩🟩🟩🏁",
    `${url}#seed=Grid&check=${game.commitment.slice(0, 8)}&size=4`,
  ]);
});

test("the longest row of a result fits a phone, and is copied as plain text alone", async (t) => {
  const page = await open(t, server.url, { permissions: ["clipboard-read", "clipboard-write"] });
  await start(page, "U".repeat(20));
  await playOut(server, page, `${"U".repeat(14)}DR${"U".repeat(20)}`);
  await press(page, "#share");
  await audit(page, "shared-long");
  for (const width of [280, 360, 1280]) {
    await page.setViewportSize({ width, height: 740 });
    const rows = await page.$eval("#shared-rows", (span) =>
      [...span.getClientRects()].filter(({ width }) => width > 0).map(({ right }) => right),
    );
    const box = await page.locator("#shared").boundingBox();
    assert.equal(rows.length, 2);
    assert.ok(rows[1] <= box.x + box.width, `at ${width} px`);
  }
  const types = await page.evaluate(async () => (await navigator.clipboard.read())[0].types);
  assert.deepEqual(types, ["text/plain"]);
});

test("a result of many attempts is shown whole", async (t) => {
  const page = await open(t, server.url);
  await start(page, "UUU");
  await playOut(server, page, `${"DR".repeat(29)}DQ`);
  assert.match(await sharedBy(page, "#share"), /Failure after 30 attempts\n(💥\n){24}…\n/u);
  await press(page, "#share");
  assert.ok(await page.$eval("#shared", (text) => text.scrollHeight <= text.clientHeight));
});

test("beside a share sheet there is a way to copy, and it works on plain HTTP too", async (t) => {
  const addSheet = () => {
    navigator.share = ({ text }) => {
      if (window.offered) return Promise.reject(new DOMException("open", "InvalidStateError"));
      window.offered = text;
      return new Promise(() => {});
    };
  };
  const page = await open(t, server.url, {
    prepare: (context) => context.addInitScript(addSheet),
    permissions: ["clipboard-read", "clipboard-write"],
  });
  await start(page, "UUU");
  await page.dblclick("#challenge");
  await audit(page, "share-sheet");
  for (const button of ["#send", "#send", "#copy"]) await press(page, button);
  await shows(page, "#sheet-title", "Copied");
  const offered = await page.evaluate(() => window.offered);
  assert.match(offered, /3 tiles\?\nhttp.*#seed=/);
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), offered);
  await page.keyboard.press("Escape");
  await click(page, "U");
  assert.equal(await page.isVisible("#sheet"), false);

  const plain = await openTab(page.context(), `http://${PLAIN_HOST}:${server.port}`);
  await start(plain, "UUUU");
  await plain.click("#challenge");
  await press(plain, "#copy");
  await shows(plain, "#sheet-title", "Copied");
  await page.bringToFront();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^Can you.*\n.*size=4$/);

  await plain.evaluate(() => {
    document.execCommand = () => false;
  });
  await press(plain, "#copy");
  await shows(plain, "#sheet-title", "would not copy");
  assert.match(await plain.evaluate(() => `${getSelection()}`), /^Can you.*size=4$/s);
  await audit(plain, "copy-refused");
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
  await friend.click("#home");
  await friend.click("text=0 of 4");
  assert.equal((await settled(friend)).id, own.id);

  const stranger = await open(t, link.replace(url, `${(await startServer("memory")).url}/`));
  await stranger.click("#start");
  await shows(stranger, "#message", "not your friend’s bridge");
});

test("a watcher is told of a token that is not ours", async (t) => {
  const page = await open(t, `${server.url}/#watch=abc`);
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
  await watcher.click("#U", { force: true });
  await audit(watcher, "watching");

  const waitDropped = watcher.waitForEvent("requestfailed");
  await setHidden(true);
  await waitDropped;
  const before = asked.length;
  await click(page, "U");
  // Any request of the watcher's would have been seen before this one.
  await watcher.evaluate(() => fetch("healthz"));
  assert.equal(asked.length, before);
  assert.equal(await watcher.textContent("#headline"), "Tile 2 of 3");
  await setHidden(false);
  await shows(watcher, "#headline", "The player fell");
  await click(page, "RUDU");
  await shows(watcher, "#headline", "Success");
  await shows(watcher, "#advice", "crossed in 2 attempts");
  await audit(watcher, "watched");
  assert.deepEqual([...new Set(asked)], ["GET"]);
});

/** Begins the bridge of that date, and returns the page and its link for watchers. */
async function beginWatchedDaily(t, date) {
  const player = await open(t, server.url);
  await player.clock.setFixedTime(`${date}T12:00:00`);
  await player.click("#play-today");
  await settled(player);
  return { player, link: linkIn(await sharedBy(player, "#watch-me")) };
}

test("a watch link says which bridge it shows, and a game on that bridge is then a replay", async (t) => {
  const way = await server.wayOf("2027-11-01", 10);
  const { player, link } = await beginWatchedDaily(t, "2027-11-01");
  await playOut(server, player, way);
  const watcher = await open(t, link);
  await watcher.clock.setFixedTime("2027-11-01T12:00:00");
  await shows(watcher, "#which", "Today’s bridge");
  await audit(watcher, "warned-of-today");
  await watcher.click("#watch");
  await shows(watcher, "#headline", "Success");
  await watcher.click("#home");
  await shows(watcher, "#today", "You have watched this bridge");
  await audit(watcher, "watched-today", "#daily");
  await press(watcher, "#play-today");
  await playOut(server, watcher, way);
  assert.match(await sharedBy(watcher, "#share"), /Replay\nSuccess in 1 attempt/);
  await watcher.clock.setFixedTime("2027-11-02T00:00:01");
  await shows(watcher, "#which", "Bridge of 2027-11-01");
  assert.deepEqual(await numbers(watcher), ["1", "1", "1", "1", "–"]);
});

test("after a watch link with only a token, today's bridge is offered until it is finished", async (t) => {
  const way = await server.wayOf("2027-11-05", 10);
  const game = await server.play(await server.createSeeded("2027-11-05"), way);
  const page = await open(t, await watchLinkTo(game));
  await page.clock.setFixedTime("2027-11-05T12:00:00");
  await page.click("#watch");
  await shows(page, "#headline", "Success");
  await page.click("#home");
  await press(page, "#play-today");
  await playOut(server, page, way);
  await shows(page, "#again", "Play again");
  await page.click("#home");
  await shows(page, "#today", "Success in 1 attempt · Replay");
  await audit(page, "daily-replayed", "#daily");
});

test("a player who plays first can watch afterwards, even after a reload", async (t) => {
  const { link } = await beginWatchedDaily(t, "2027-11-06");
  const friend = await open(t, link);
  await friend.click("#play-first");
  await playOut(server, friend, await server.wayOf("2027-11-06", 10));
  await audit(friend, "played-first");
  await press(friend, "#watch-friend");
  await shows(friend, "#status", "Watching live");
});

test("a watcher who has skipped a fall is told of it", async (t) => {
  const game = await server.play(await server.create("UUU"), "UDR");
  const page = await open(t, await watchLinkTo(game));
  await page.click("#watch");
  await shows(page, "#advice", "Attempt 1 ended in a fall on tile 2.");
  await server.play(game, "U");
  await shows(page, "#advice", "a fall on tile 2. The upper side of tile 1 held.");
  await audit(page, "skipped-fall");
});

test("watching a friend makes a begun game a replay, and watching oneself does not", async (t) => {
  const way = await server.wayOf("2027-11-02", 10);
  const { player, link } = await beginWatchedDaily(t, "2027-11-02");
  const friend = await open(t, link);
  await friend.click("#play-first");
  await shows(friend, "#headline", "Tile 1 of 10");
  await click(player, way[0]);
  for (const page of [player, friend]) {
    const tab = await openTab(page.context(), link);
    await tab.click("#watch");
    await shows(tab, "#headline", "Tile 2 of 10");
  }
  await click(player, way[1]);
  await click(friend, way[0]);
  assert.doesNotMatch(await player.textContent("#which"), /Replay/);
  assert.match(await friend.textContent("#which"), /Replay/);
});

test("windows without the focus poll, and so leave connections for a player", async (t) => {
  const game = await server.create();
  const link = await watchLinkTo(game);
  const player = await open(t, server.url);
  const waits = [];
  player.context().on("request", (sent) => sent.url().includes("after=") && waits.push(sent));
  const watchers = [];
  while (watchers.length < 6) {
    const watcher = await openTab(player.context(), link);
    await watcher.evaluate(() => (document.hasFocus = () => false));
    await watcher.click("#watch");
    watchers.push(watcher);
  }
  await start(player, "UUU");
  await click(player, "U");
  await server.play(game, "U");
  for (const watcher of watchers) await shows(watcher, "#headline", "Tile 2 of 3");
  assert.deepEqual(waits, []);
  await watchers[0].evaluate(() => {
    document.hasFocus = () => true;
    dispatchEvent(new Event("focus"));
  });
  await until(() => waits.length === 1);
});

test("a watcher's page does not say live while the server is away", async (t) => {
  const own = await startServer("memory");
  const path = await own.watchPath(await own.create());
  const page = await open(t, `${own.url}/#watch=${path.split("/")[2]}`);
  await page.click("#watch");
  await shows(page, "#status", "Watching live");
  await own.process.kill("SIGKILL");
  await shows(page, "#message", "Reconnecting");
  assert.doesNotMatch(await page.innerText("#stage"), /live/);
});

test("a watcher is told when the game has gone", async (t) => {
  const game = await server.create();
  const page = await open(t, await watchLinkTo(game));
  await page.click("#watch");
  await shows(page, "#status", "Watching live");
  await settled(page);
  await server.send("DELETE", `/games/${game.id}`);
  await shows(page, "#message", "This game is gone. It has");
  await audit(page, "gone");
});
