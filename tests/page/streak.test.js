// A streak waits only on a game that the server still has.
// Needs: tests/node_modules chromium
// Slow.
// Release build only.
import assert from "node:assert/strict";
import test from "node:test";
import { startServer } from "../support/server.js";
import { until } from "../support/tools.js";
import { audit, open, playOut, press, shows, wrong } from "./browser.js";

const server = await startServer("memory");

const expire = (game) => server.send("DELETE", `/games/${game.id}`);
const showsStreak = (page, streak) => shows(page, "#streak", new RegExp(`^${streak}$`));

// These dates are in the past, so that no game looks expired by the page's own clock.
const dateOf = (day) => `2020-03-0${day}`;
const setDay = (page, day, time = "12:00:00") => page.clock.setFixedTime(`${dateOf(day)}T${time}`);
const wayOn = (day) => server.wayOf(dateOf(day), 10);

async function playDay(page, day, actions) {
  await setDay(page, day);
  await press(page, "#play-today");
  return playOut(server, page, actions);
}

const firstFallOn = async (day) => wrong((await wayOn(day))[0]);

/** Wins on three days, and falls on the fourth. */
async function fallOnFourthDay(t) {
  const page = await open(t, server.url);
  for (const day of [1, 2, 3]) await playDay(page, day, await wayOn(day));
  const left = await playDay(page, 4, await firstFallOn(4));
  await shows(page, "#advice", "Quitting ends your streak");
  return { page, left };
}

/** Goes on to win on the fifth day, while the game of the fourth is alive. */
async function winOnFifthDay(t) {
  const { page, left } = await fallOnFourthDay(t);
  await page.click("#home");
  await playDay(page, 5, await wayOn(5));
  await shows(page, "#awaited", "make the streak 5");
  return { page, left };
}

async function assertStreakIsLost(page) {
  await showsStreak(page, 1);
  assert.equal(await page.isVisible("#play-awaited"), false);
  await shows(page, "#remarks", "A game that you had left has expired.");
}

test("a friend's link tells of the expiry, and a win on it makes a streak of 1", async (t) => {
  const { page, left } = await fallOnFourthDay(t);
  await page.goto(`${server.url}/healthz`);
  await expire(left);
  await setDay(page, 5);
  await page.goto(`${server.url}/#seed=${dateOf(5)}&size=10`);
  await shows(page, "#remarks", "has expired");
  assert.equal(await page.textContent("#advice"), "Your first result counts for today.");
  await audit(page, "link-after-expiry");
  await page.click("#start");
  await playOut(server, page, await firstFallOn(5));
  await shows(page, "#advice", "Quitting is this date’s result.");
  await playOut(server, page, `R${await wayOn(5)}`);
  await showsStreak(page, 1);
  assert.equal(await page.isVisible("#play-awaited"), false);
  await audit(page, "streak-after-expiry", "#daily");
});

test("a reload on a result asks again", async (t) => {
  const { page, left } = await winOnFifthDay(t);
  await expire(left);
  await page.reload();
  await assertStreakIsLost(page);
  await audit(page, "result-after-expiry");
});

test("a tab that is left open asks again", async (t) => {
  const { page, left } = await winOnFifthDay(t);
  await expire(left);
  await setDay(page, 5, "12:01:00");
  await assertStreakIsLost(page);
});

test("a new date asks again", async (t) => {
  const { page, left } = await winOnFifthDay(t);
  await setDay(page, 5, "23:59:59");
  await page.reload();
  await showsStreak(page, 3);
  await expire(left);
  await setDay(page, 6, "00:00:00");
  await assertStreakIsLost(page);
});

test("a fall that is left open stops warning once its game has expired", async (t) => {
  const { page, left } = await fallOnFourthDay(t);
  await expire(left);
  await page.clock.setFixedTime(Date.parse(left.expires_at));
  await shows(page, "#headline", "This game is gone");
});

test("until the server has answered, no streak that waits on a game is shown", async (t) => {
  const { page, left } = await winOnFifthDay(t);
  const held = [];
  await page.route(`**/games/${left.id}`, (route) => held.push(route));
  await page.reload();
  await until(() => held.length > 0);
  await showsStreak(page, "…");
  assert.equal(await page.isVisible("#play-awaited"), false);
  await audit(page, "streak-unknown", "#daily");
  await page.unroute(`**/games/${left.id}`);
  await showsStreak(page, 3);
  assert.equal(await page.isVisible("#play-awaited"), true);
});
