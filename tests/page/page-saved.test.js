// Nothing that the browser has saved vanishes without a word.
// Needs: node_modules chromium
// Slow.
// Release build only.
import assert from "node:assert/strict";
import test from "node:test";
import { startServer } from "../support/server.js";
import { sleep } from "../support/tools.js";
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
  await expire(old);
  await page.clock.setFixedTime(Date.parse(old.expires_at) + 1000);
  await page.reload();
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
  await shows(page, "#today", /1 of 10 crossed · kept until/);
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
