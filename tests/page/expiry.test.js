// An expired game is told of in its own place.
// Needs: tests/node_modules chromium
// Slow.
// Release build only.
import assert from "node:assert/strict";
import test from "node:test";
import { startServer } from "../support/server.js";
import { until } from "../support/tools.js";
import { click, open, openTab, press, settled, shows, start, stateOf, wrong } from "./browser.js";

const server = await startServer("memory");

const expire = (game) => server.send("DELETE", `/games/${game.id}`);

async function assertBannerIsPlain(page) {
  assert.equal(await page.textContent("#remarks"), "");
  assert.equal(await page.locator("#banner.noticed").count(), 0);
}

test("a game that expires while another is played is told of on the start screen, once", async (t) => {
  const page = await open(t, server.url);
  await page.clock.setFixedTime("2020-04-01T12:00:00");
  await page.click("#play-today");
  const left = await settled(page);
  await page.click("#home");
  await start(page, "UUU");
  await expire(left);
  await page.clock.setFixedTime("2020-04-01T12:01:00");
  await until(async () => {
    const { unfinished } = await stateOf(page);
    return unfinished.some((entry) => entry.foundExpiredAt);
  }, "the page to learn of the expiry");
  await assertBannerIsPlain(page);
  await click(page, "UUU");
  await assertBannerIsPlain(page);

  await press(page, "#home");
  await shows(page, "#remarks", "A game that you had left has expired.");
  await start(page, "UUU");
  await press(page, "#home");
  await assertBannerIsPlain(page);
});

/** Starts the bridge of that link, and falls on its first tile. */
async function fallOn(t, seed, size) {
  const [first] = await server.wayOf(seed, size);
  const page = await open(t, `${server.url}/#seed=${seed}&size=${size}`);
  await page.click("#start");
  await settled(page);
  return { page, game: await click(page, wrong(first)) };
}

for (const [kind, seed, size] of [
  ["a named bridge", "tuesday", 4],
  ["a date's bridge", "2099-01-01", 10],
]) {
  test(`a fall on ${kind} is gone once another tab has listed it as expired`, async (t) => {
    const { page, game } = await fallOn(t, seed, size);
    await expire(game);
    await openTab(page.context(), server.url);
    await shows(page, "#headline", "This game is gone");
    assert.equal(await page.isVisible("#R"), false);
  });
}

test("a fall is gone once another tab has started its bridge afresh", async (t) => {
  const { page, game } = await fallOn(t, "wednesday", 4);
  await expire(game);
  const tab = await openTab(page.context(), `${server.url}/#seed=wednesday&size=4`);
  await tab.click("#start");
  await shows(tab, "#remarks", "so this is a new one");
  await shows(page, "#headline", "This game is gone");
});

for (const [kind, seed] of [
  ["a named bridge", "monday"],
  ["a friend's challenge", "random-3k9x"],
]) {
  test(`after a game on ${kind} has gone, Play again starts that bridge afresh`, async (t) => {
    const { page, game } = await fallOn(t, seed, 4);
    await expire(game);
    await press(page, "#R");
    await shows(page, "#headline", "This game is gone");
    await press(page, "#again");
    await shows(page, "#headline", "Tile 1 of 4");
    const next = await settled(page);
    assert.deepEqual([next.commitment, next.version], [game.commitment, 0]);
  });
}
