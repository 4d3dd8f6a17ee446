// Nothing that the browser has saved vanishes without a word.
// Needs: tests/node_modules chromium
// Slow.
// Release build only.
import assert from "node:assert/strict";
import test from "node:test";
import { startServer } from "../support/server.js";
import { sleep, until } from "../support/tools.js";
import {
  audit,
  centreOf,
  click,
  open,
  openTab,
  playOut,
  press,
  settled,
  sharedBy,
  shows,
  start,
  wrong,
} from "./browser.js";

const server = await startServer("memory");

const expire = (game) => server.send("DELETE", `/games/${game.id}`);
const namesIn = (page) => page.locator("#games b").allTextContents();

async function beginDaily(page, date) {
  await page.clock.setFixedTime(`${date}T12:00:00`);
  await press(page, "#play-today");
  return settled(page);
}

async function winDaily(page, date) {
  await beginDaily(page, date);
  return playOut(server, page, await server.wayOf(date, 10));
}

async function leaveGames(page, bridges) {
  for (const bridge of bridges) {
    await start(page, bridge);
    await page.click("#home");
  }
}

test("an expired game is told of, on the start screen and when its bridge is opened again", async (t) => {
  const link = `${server.url}/#seed=stale&size=4`;
  const page = await open(t, link);
  await page.click("#start");
  const old = await settled(page);
  await page.click("#home");
  await shows(page, "#games small", /kept until \w+ \d+, \d+:\d\d/);
  // A page that stayed open could tell of the expiry first, and it is told only once.
  await page.goto(`${server.url}/healthz`);
  await expire(old);
  await page.clock.setFixedTime(Date.parse(old.expires_at) + 1000);
  await page.goto(server.url);
  await shows(page, "#remarks", "has expired");
  await shows(page, "#games small", "expired");
  assert.equal(await page.isVisible("#continue"), false);
  await audit(page, "expired-row");

  const tab = await openTab(page.context(), link);
  await tab.click("#start");
  assert.notEqual((await settled(tab)).id, old.id);
  await shows(tab, "#remarks", "earlier game on this bridge has expired");
  await audit(tab, "started-afresh");
  await tab.click("#home");
  assert.deepEqual(await namesIn(tab), ["Bridge “stale”"]);
});

test("yesterday's result is shown after its game has expired, and leads to today's bridge", async (t) => {
  const page = await open(t, server.url);
  await expire(await winDaily(page, "2027-07-01"));
  await page.clock.setFixedTime("2027-07-02T13:00:00");
  await page.reload();
  await shows(page, "#advice", "You crossed all 10 tiles in 1 attempt");
  await audit(page, "saved-result");
  assert.match(await sharedBy(page, "#share"), /2027-07-01\nSuccess in 1 attempt/);
  await shows(page, "#again", "Today’s bridge");
  await press(page, "#again");
  await shows(page, "#headline", "Tile 1 of 10");
  assert.equal(
    (await settled(page)).commitment,
    (await server.createSeeded("2027-07-02")).commitment,
  );
});

test("the start screen learns of a win whose reply never came", async (t) => {
  const page = await open(t, server.url);
  // The game must not look expired, so its date is in the past.
  const date = "2020-06-01";
  const game = await beginDaily(page, date);
  await server.play(game, await server.wayOf(date, 10));
  const tab = await openTab(page.context(), server.url);
  await shows(tab, "#today", "Success in 1 attempt");
  await shows(tab, "#remarks", "is over: Success in 1 attempt");
  assert.equal(await tab.textContent("#streak"), "1");
  await audit(tab, "ended-away");
});

test("two taps on Remove remove one game, whose row stays until it is undone", async (t) => {
  const page = await open(t, server.url);
  await leaveGames(page, ["UUU", "UUUU"]);
  const names = await namesIn(page);
  await page.locator("#games").scrollIntoViewIfNeeded();
  const spot = await centreOf(page, "li:first-child [name=remove]");
  for (let taps = 0; taps < 2; taps++) {
    await sleep(400);
    await page.mouse.click(...spot);
  }
  assert.deepEqual(await namesIn(page), names);
  assert.deepEqual(await namesIn(await openTab(page.context(), server.url)), [names[1]]);
  await audit(page, "removed", "#unfinished");
  await press(page, "li:first-child [name=undo]");
  await page.reload();
  assert.deepEqual(await namesIn(page), names);
});

async function resumeInTab(page, size) {
  const tab = await openTab(page.context(), server.url);
  await tab.click(`[name=resume]:has-text("${size} tiles")`);
  await settled(tab);
  return tab;
}

test("a game that is removed while another tab plays it is listed once, as it stands", async (t) => {
  const page = await open(t, server.url);
  await leaveGames(page, ["UUU"]);
  const tab = await resumeInTab(page, 3);
  await press(page, "[name=remove]");
  await click(tab, "U");
  await shows(page, "#games small", "1 of 3");
  assert.equal((await namesIn(page)).length, 1);
  assert.equal(await page.isVisible("[name=undo]"), false);

  await press(page, "[name=remove]");
  await click(tab, "UU");
  await shows(page, "#games small", "no longer in progress");
  assert.equal(await page.isVisible("[name=undo]"), false);
  await audit(page, "ended-row", "#unfinished");
  await page.reload();
  assert.deepEqual(await namesIn(page), []);
});

test("a move in another tab leaves the keyboard's focus on its own game", async (t) => {
  const page = await open(t, server.url);
  await leaveGames(page, ["UUU", "UUUU"]);
  const names = await namesIn(page);
  const tab = await resumeInTab(page, names[1].match(/\d/)[0]);
  await page.focus("li:first-child [name=remove]");
  // Games are ordered by their expiry, which is in whole seconds.
  await sleep(1000);
  await click(tab, "U");
  await shows(page, "#games small", "1 of");
  await page.keyboard.press("Enter");
  await page.reload();
  assert.deepEqual(await namesIn(page), [names[1]]);
});

test("a stale tab shows the result of a daily game that has been won and has expired", async (t) => {
  const stale = await open(t, server.url);
  const game = await beginDaily(stale, "2027-07-10");
  const tab = await openTab(stale.context(), server.url);
  await tab.click("#play-today");
  await playOut(server, tab, await server.wayOf("2027-07-10", 10));
  await expire(game);
  await press(stale, "#U");
  await shows(stale, "#advice", "You crossed all 10 tiles");
});

test("an unfinished daily game shows its progress, and its link the next day says that it counts", async (t) => {
  const page = await open(t, server.url);
  const game = await beginDaily(page, "2027-07-20");
  await click(page, (await server.wayOf("2027-07-20", 10))[0]);
  await page.click("#home");
  await shows(page, "#today", /furthest tile 1 of 10 · kept until/);
  await audit(page, "daily-begun", "#daily");
  await page.clock.setFixedTime("2027-07-21T09:00:00");
  await page.goto(`${server.url}/#seed=2027-07-20&size=10`);
  await shows(page, "#advice", "which counts for this date");
  await audit(page, "invited-begun");
  await press(page, "#start");
  assert.equal((await settled(page)).id, game.id);
});

test("a game that runs past midnight cannot be removed, and keeps the streak alive", async (t) => {
  const page = await open(t, server.url);
  await winDaily(page, "2027-08-01");
  await page.click("#home");
  await beginDaily(page, "2027-08-02");
  await page.clock.setFixedTime("2027-08-03T00:05:00");
  await shows(page, "#which", "Bridge of 2027-08-02");
  await click(page, wrong((await server.wayOf("2027-08-02", 10))[0]));
  await shows(page, "#advice", "Quitting ends your streak");
  await page.click("#home");
  assert.equal(await page.textContent("#streak"), "1");
  assert.deepEqual(await namesIn(page), ["Bridge of 2027-08-02"]);
  assert.equal(await page.isVisible("[name=remove]"), false);
  await audit(page, "past-midnight", "#unfinished");
});

test("a streak that waits on an earlier date's game says so, and offers it", async (t) => {
  const page = await open(t, server.url);
  for (const date of ["2028-01-01", "2028-01-02", "2028-01-03"]) await winDaily(page, date);
  const left = await beginDaily(page, "2028-01-04");
  await page.click("#home");
  assert.equal(await page.isVisible("#play-awaited"), false);
  await winDaily(page, "2028-01-05");
  await shows(page, "#awaited", /of 2028-01-04.* streak 5\. .* kept until \w+ \d+, \d+:\d\d/);
  assert.equal(await page.textContent("#streak"), "3");
  await audit(page, "streak-waits-after-win", "#daily");
  await page.click("#home");
  await audit(page, "streak-waits", "#daily");
  await press(page, "#play-awaited");
  assert.equal((await settled(page)).id, left.id);
  await playOut(server, page, await server.wayOf("2028-01-04", 10));
  assert.equal(await page.textContent("#streak"), "5");
  assert.equal(await page.isVisible("#play-awaited"), false);
});

/** Presses "Play today's bridge". Returns a function that lets its request go. */
async function pressTodayUnanswered(page) {
  const held = [];
  await page.route("**/games", (route) => held.push(route));
  await press(page, "#play-today");
  await until(() => held.length > 0);
  return () => held[0].continue();
}

test("a game counts for the date of its press, though its reply comes after midnight", async (t) => {
  const page = await open(t, server.url);
  await winDaily(page, "2028-02-01");
  await page.clock.setFixedTime("2028-02-02T23:59:59");
  const release = await pressTodayUnanswered(page);
  await page.clock.setFixedTime("2028-02-03T00:00:01");
  await release();
  await playOut(server, page, await server.wayOf("2028-02-02", 10));
  assert.equal(await page.textContent("#streak"), "2");
});

const savedGames = (page) =>
  page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes(":game:")));

test("two tabs that ask for today's bridge while the server is away share one game", async (t) => {
  const first = await open(t, server.url);
  const second = await openTab(first.context(), server.url);
  const releaseFirst = await pressTodayUnanswered(first);
  const releaseSecond = await pressTodayUnanswered(second);
  await releaseFirst();
  const game = await settled(first);
  await releaseSecond();
  assert.equal((await settled(second)).id, game.id);
  assert.equal((await savedGames(second)).length, 1);
});

/** Saves a second game on the page's bridge, as a tab would whose reply came at the same instant. */
async function saveTwin(page, id) {
  const [key] = await savedGames(page);
  await page.evaluate(
    ([ownKey, twinId]) => {
      const twin = { ...JSON.parse(localStorage.getItem(ownKey)), id: twinId };
      localStorage.setItem(`bridge-game:/:game:${twinId}`, JSON.stringify(twin));
    },
    [key, id],
  );
}

test("of two games that were saved at the same instant, one gives way", async (t) => {
  const page = await open(t, server.url);
  const game = await beginDaily(page, "2028-03-01");
  const twin = await until(async () => {
    const other = await server.createSeeded("2028-03-01");
    return other.id < game.id && other;
  });
  await saveTwin(await openTab(page.context(), `${server.url}/healthz`), twin.id);
  await until(async () => (await settled(page)).id === twin.id);
  assert.equal((await savedGames(page)).length, 1);
});

test("a second game that an earlier release saved for today is listed", async (t) => {
  const page = await open(t, server.url);
  await beginDaily(page, "2028-03-02");
  await page.click("#home");
  await saveTwin(page, (await server.createSeeded("2028-03-02")).id);
  await page.reload();
  assert.deepEqual(await namesIn(page), ["Today’s bridge"]);
});

test("a bridge that was stepped on is a replay, after its game is removed or has expired", async (t) => {
  const page = await open(t, server.url);
  async function begin(name) {
    await page.goto(`${server.url}/#seed=${name}&size=5`);
    await press(page, "#start");
    return settled(page);
  }
  async function remove(name) {
    await page.click("#home");
    await press(page, `li:has-text('${name}') [name=remove]`);
  }
  await begin("removed");
  await remove("removed");
  await begin("removed");
  assert.equal(await page.textContent("#which"), "Bridge “removed”");
  await click(page, "U");
  await page.reload();
  await remove("removed");
  await begin("removed");
  assert.equal(await page.textContent("#which"), "Replay · Bridge “removed”");
  await audit(page, "replay-after-removal");

  await begin("expired");
  await expire(await click(page, "U"));
  await begin("expired");
  assert.equal(await page.textContent("#which"), "Replay · Bridge “expired”");
});

test("a notice takes no other message's place", async (t) => {
  const page = await open(t, server.url);
  await winDaily(page, "2027-09-01");
  await page.click("#home");
  const game = await beginDaily(page, "2027-09-02");
  const [first] = await server.wayOf("2027-09-02", 10);
  await server.play(game, wrong(first));
  await page.evaluate(() => {
    Storage.prototype.setItem = () => JSON.parse("full");
  });
  await click(page, first);
  for (const text of ["had moved on", "Not saved", "ends your streak", "Attempt 1"]) {
    const { width } = await page.locator("#stage p", { hasText: text }).boundingBox();
    assert.ok(width > 100, text);
  }
  await audit(page, "three-messages");
});

test("after today's bridge has been refused, Start tries it again", async (t) => {
  const page = await open(t, server.url);
  const json = { code: "server_full", detail: "[ERROR] The server is full." };
  await page.clock.setFixedTime("2027-10-01T12:00:00");
  await page.route("**/games", (route) => route.fulfill({ status: 503, json }), { times: 1 });
  await page.click("#play-today");
  await shows(page, "#message", "full");
  await audit(page, "daily-refused");
  await press(page, "#start");
  assert.equal(
    (await settled(page)).commitment,
    (await server.createSeeded("2027-10-01")).commitment,
  );
});

test("Back leads from a game to the start screen, and from there off the site", async (t) => {
  const before = `${server.url}/healthz`;
  const page = await open(t, before);
  await page.goto(`${server.url}/#seed=back&size=4`);
  await page.click("#start");
  const game = await settled(page);
  await page.reload();
  await settled(page);
  await page.goBack();
  await shows(page, "#headline", "Which side holds?");
  await press(page, "#continue");
  assert.equal((await settled(page)).id, game.id);
  await page.click("#home");
  await page.evaluate(() => history.back());
  await page.waitForURL(before);
});

test("Back closes the dialog and no more, and a dialog that was closed leaves nothing behind", async (t) => {
  const page = await open(t, server.url);
  await winDaily(page, "2027-12-01");
  for (const [button, headline] of [
    ["#share", "★ Success!"],
    ["#share-today", "Which side holds?"],
  ]) {
    await sharedBy(page, button);
    await press(page, button);
    await page.goBack();
    await page.waitForSelector("#sheet", { state: "hidden" });
    assert.equal(await page.textContent("#headline"), headline);
    if (button === "#share") await page.goBack();
  }
});

for (const [way, closeDialog] of Object.entries({
  "a reload": (page) => page.reload(),
  "Back and Forward": async (page) => {
    await page.goBack();
    await page.waitForSelector("#sheet", { state: "hidden" });
    await page.goForward();
  },
})) {
  test(`after ${way} with the dialog open, the next Back leaves the game`, async (t) => {
    const page = await open(t, server.url);
    await start(page, "UUU");
    await playOut(server, page, "UUU");
    await press(page, "#share");
    await closeDialog(page);
    await page.waitForFunction(() => history.state !== "dialog");
    await shows(page, "#headline", "Success");
    await page.goBack();
    await shows(page, "#headline", "Which side holds?");
    assert.equal(await page.evaluate(() => history.length), 4);
  });
}
