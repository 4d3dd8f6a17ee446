// Which keys and taps count.
// Needs: node_modules chromium
// Slow.
// Release build only.
import assert from "node:assert/strict";
import test from "node:test";
import { startServer } from "../support/server.js";
import { sleep } from "../support/tools.js";
import { centreOf, click, delayTurns, open, preset, settled, shows, start } from "./browser.js";

const server = await startServer("memory");

const TOUCH = { hasTouch: true, isMobile: true };
const movesOf = ({ steps }) => steps.map(({ move }) => move).join("");

async function type(page, keys, gapMs) {
  for (const key of keys) await Promise.all([page.keyboard.press(key), sleep(gapMs)]);
  return settled(page);
}

async function tap(page, spots, gapMs) {
  for (const spot of spots) await Promise.all([page.touchscreen.tap(...spot), sleep(gapMs)]);
  return settled(page);
}

/** From inside the page, so that a busy machine cannot stretch the gap. */
const doubleTap = (page, first, second = first) =>
  page.evaluate(
    async (ids) => {
      const [early, late] = ids.map(() => new MouseEvent("click", { bubbles: true }));
      document.getElementById(ids[0]).dispatchEvent(early);
      await new Promise((resolve) => setTimeout(resolve, 100));
      document.getElementById(ids[1]).dispatchEvent(late);
    },
    [first, second],
  );

test("presses 250 ms apart on new tiles all count", async (t) => {
  const page = await open(t, server.url);
  await start(page, "UDUDUD");
  assert.equal(movesOf(await type(page, "udu", 250)), "UDU");
});

for (const [gapMs, replyMs] of [
  [100, 0],
  [100, 500],
  [450, 700],
]) {
  test(`a replay counts in full, ${gapMs} ms apart with replies in ${replyMs} ms`, async (t) => {
    const page = await open(t, server.url, TOUCH);
    const game = await start(page, "UUDDUDU");
    const spots = { u: await centreOf(page, "#U"), d: await centreOf(page, "#D") };
    await server.play(game, "UUDDD");
    await page.reload();
    await settled(page);
    const sent = await delayTurns(page, replyMs);
    assert.equal((await type(page, "ruuddd", gapMs)).status, "fell");
    await page.click("#R");
    const taps = [..."uuddu"].map((key) => spots[key]);
    assert.equal(movesOf(await tap(page, taps, gapMs)), "UUDDU");
    assert.equal(sent.join(""), "RUUDDDRUUDDU");
  });
}

test("a press for a new tile that is not drawn yet is dropped", async (t) => {
  const page = await open(t, server.url);
  await start(page, "UDUD");
  const sent = await delayTurns(page, 900);
  await type(page, "udd", 100);
  assert.deepEqual(sent, ["U"]);
});

test("a double tap acts once, also when its button gives way to another", async (t) => {
  const page = await open(t, server.url);
  await preset(page, "UUD");
  await doubleTap(page, "start", "U");
  assert.equal((await settled(page)).version, 0);
  await sleep(300);
  await doubleTap(page, "U");
  assert.equal((await settled(page)).version, 1);
  await click(page, "D");
  await page.waitForSelector("#R[aria-disabled=false]");
  await doubleTap(page, "R", "D");
  assert.equal((await settled(page)).version, 3);
});

test("a fall or a win drops what is queued", async (t) => {
  const page = await open(t, server.url);
  await server.play(await start(page, "UDUD"), "UDUU");
  await page.reload();
  await settled(page);
  const sent = await delayTurns(page, 600);
  assert.equal((await type(page, "ruuud", 100)).status, "fell");
  assert.equal((await type(page, "rududdu", 100)).status, "won");
  assert.equal(sent.join(""), "RUURUDUD");
});

test("a held key acts once, Enter included", async (t) => {
  const page = await open(t, server.url);
  await start(page, "UUUUU");
  await page.focus("#U");
  for (const [index, key] of ["u", "ArrowUp", "Enter", "Space"].entries()) {
    for (let repeat = 0; repeat < 3; repeat++) {
      await page.keyboard.down(key);
      await sleep(300);
    }
    await page.keyboard.up(key);
    assert.equal((await settled(page)).version, index + 1, key);
  }
});

for (const [gapMs, replyMs] of [
  [100, 0],
  [400, 0],
  [450, 600],
]) {
  test(`tapping on and on, ${gapMs} ms apart with replies in ${replyMs} ms, never quits`, async (t) => {
    const page = await open(t, server.url, TOUCH);
    await start(page, "DDUDDD");
    await click(page, "DD");
    const sent = await delayTurns(page, replyMs);
    await sleep(260);
    await tap(page, Array(Math.round(4000 / gapMs)).fill(await centreOf(page, "#D")), gapMs);
    assert.match(sent.join(""), /^DR[DR]*$/);
  });
}

test("tapping on and on, or Enter, never clears a result", async (t) => {
  const page = await open(t, server.url, TOUCH);
  await start(page, "DDD");
  await tap(page, Array(8).fill(await centreOf(page, "#D")), 400);
  await type(page, Array(5).fill("Enter"), 300);
  await shows(page, "#outcome", "success");
  await page.click("#leave");
  await start(page, "UUU");
  await click(page, "D");
  await page.waitForSelector("#Q[aria-disabled=false]");
  await tap(page, Array(8).fill(await centreOf(page, "#Q")), 300);
  await shows(page, "#outcome", "failure");
  assert.equal(await page.isVisible("#sheet"), false);
});

test("taps that began before Quit came under them do not quit", async (t) => {
  const page = await open(t, server.url, TOUCH);
  await start(page, "UUU");
  await click(page, "D");
  const quit = await centreOf(page, "#Q");
  await click(page, "R");
  await delayTurns(page, 600);
  await page.keyboard.press("d");
  assert.equal((await tap(page, Array(8).fill(quit), 400)).status, "fell");
  await sleep(1500);
  assert.equal((await tap(page, [quit], 0)).status, "quit");
});

test("a fall is on show before a tap can retry it", async (t) => {
  const page = await open(t, server.url);
  await start(page, "UUU");
  const shownMs = await page.evaluate(async () => {
    const wait = () => new Promise((resolve) => setTimeout(resolve, 10));
    document.getElementById("D").click();
    while (document.body.dataset.phase !== "fell") await wait();
    const fellAt = performance.now();
    for (; document.body.dataset.phase === "fell"; await wait())
      document.getElementById("R").click();
    return performance.now() - fellAt;
  });
  assert.ok(shownMs > 500, `${shownMs}`);
});

test("shortcuts follow the letter on Latin layouts, and the position on others", async (t) => {
  const page = await open(t, server.url);
  await start(page, "UDUU");
  for (const [key, code, version] of [
    ["ㅕ", "KeyU", 1],
    ["в", "KeyD", 2],
    ["g", "KeyU", 2],
    ["U", "KeyF", 3],
    ["Process", "KeyD", 4],
    ["a", "KeyQ", 4],
    ["'", "KeyQ", 4],
    ["é", "KeyQ", 4],
    ["q", "KeyA", 5],
  ]) {
    await page.dispatchEvent("body", "keydown", { key, code });
    assert.equal((await settled(page)).version, version, `${key} at ${code}`);
  }
});

test("arrow keys scroll the page where they make no move", async (t) => {
  const page = await open(t, server.url, { viewport: { width: 640, height: 360 } });
  await start(page, "DUU");
  await type(page, ["ArrowDown", "ArrowDown"], 400);
  assert.equal(await page.evaluate(() => scrollY), 0);
  await page.keyboard.press("ArrowDown");
  await page.waitForFunction(() => scrollY > 0);
});

test("the keyboard alone plays a game", async (t) => {
  const page = await open(t, server.url);
  await preset(page, "UDDU");
  const press = async (...keys) => {
    for (const key of keys) await type(page, [key], 300);
    return page.evaluate(() => document.activeElement.id);
  };
  assert.equal(await press("Tab", "Tab", "Tab", "Enter"), "U");
  assert.equal(await press("ArrowUp", "ArrowDown", "u"), "R");
  assert.equal(await press("d", "r", "Alt+d"), "U");
  assert.equal(await press("u", "d", "Space", "q"), "outcome");
  await shows(page, "#advice", "You quit on attempt 2");
  assert.equal(await press("Tab", "Enter"), "start");
});

test("twenty tiles by touching them, on a 360 px screen", async (t) => {
  const page = await open(t, server.url, { ...TOUCH, reducedMotion: "reduce" });
  const bridge = "UDDUU".repeat(4);
  await start(page, bridge);
  for (const [tile, side] of [...bridge].entries()) {
    const { x, y, width } = await page.locator(`.next[data-side=${side}]`).boundingBox();
    assert.ok(x >= 0 && x + width <= 360 && width >= 36, `tile ${tile} is at ${x}`);
    assert.equal((await tap(page, [[x + width / 2, y + 20]], 300)).version, tile + 1);
  }
  await shows(page, "#headline", "You made it");
});
