// Which keys and taps count.
// Needs: tests/node_modules chromium
// Slow.
// Release build only.
import assert from "node:assert/strict";
import test from "node:test";
import { startServer } from "../support/server.js";
import { seeded, sleep, times, until } from "../support/tools.js";
import {
  audit,
  centreOf,
  open,
  playOut,
  preset,
  settled,
  shows,
  start,
  stateOf,
} from "./browser.js";
import { Fingers, holdTurns } from "./fingers.js";

const server = await startServer("memory");

const movesOf = ({ steps }) => steps.map(({ move }) => move).join("");

async function openWithFingers(t, options) {
  const page = await open(t, server.url, { hasTouch: true, isMobile: true, ...options });
  return { page, fingers: await Fingers.on(page) };
}

/** Opens a game on which those actions have been played already. */
async function openGame(t, bridge, actions, options) {
  const { page, fingers } = await openWithFingers(t, options);
  const game = await server.play(await start(page, bridge), actions);
  await page.reload();
  await settled(page);
  return { page, fingers, game };
}

async function type(page, keys, gapMs) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await sleep(gapMs);
  }
  return settled(page);
}

test("after a fall on a scrolled page, Retry leaves Up where it is", async (t) => {
  const { page, fingers } = await openGame(t, "UUU", "UD", {
    viewport: { width: 360, height: 640 },
  });
  await page.evaluate(() => scrollTo(0, 130));
  const up = await centreOf(page, "#U");
  await fingers.tap("#R");
  await settled(page);
  await fingers.tap(up);
  assert.equal(movesOf(await settled(page)), "U");
  assert.equal(await page.evaluate(() => scrollY), 130);
});

test("keys count though their events have a time of 0", async (t) => {
  const page = await open(t, server.url);
  await start(page, "UUUUU");
  await page.evaluate(() =>
    Object.defineProperty(KeyboardEvent.prototype, "timeStamp", { value: 0 }),
  );
  for (const version of [1, 2, 3]) assert.equal((await type(page, "u", 320)).version, version);
});

test("a key brings the focus back from the footer, even if it makes no move", async (t) => {
  const page = await open(t, server.url, { viewport: { width: 360, height: 500 } });
  await start(page, "UUU");
  for (const key of "ur") {
    await page.focus("footer a");
    await type(page, key, 0);
    assert.deepEqual(await page.evaluate(() => [scrollY, document.activeElement.id]), [0, "scene"]);
  }
});

test("a run of taps 200 ms apart counts in full on tried tiles, and by halves on new ones", async (t) => {
  const { page, fingers } = await openGame(t, "U".repeat(12), "UUUD");
  await fingers.tap("#R");
  const versions = [];
  while (versions.length < 9) {
    await fingers.tap("#U", 200);
    versions.push((await settled(page)).steps.length);
  }
  assert.deepEqual(versions, [1, 2, 3, 4, 4, 5, 5, 6, 6]);
});

test("a slip in a tapped replay costs one attempt, however long the taps go on", async (t) => {
  const { page, fingers } = await openGame(t, "UDUDUDUD", "UDUDUDD");
  await fingers.tap("#R");
  for (const side of `UU${"UD".repeat(8)}`) {
    await fingers.tap(`#${side}`, 250);
    await settled(page);
  }
  const game = await settled(page);
  assert.deepEqual([game.status, game.attempts, movesOf(game)], ["fell", 2, "UU"]);
});

test("a double tap on any control that goes on acts once", async (t) => {
  const { page, fingers } = await openWithFingers(t);
  const doubleTap = async (selector) => {
    const spot = await centreOf(page, selector);
    await fingers.tap(spot);
    await until(() => page.isHidden(selector));
    await settled(page);
    await fingers.untilHeard(1, () => fingers.tap(spot, 200));
    return settled(page);
  };
  const play = async (action) => {
    await fingers.tap(`#${action}`);
    await settled(page);
  };
  await preset(page, "UUUUU");
  assert.equal((await doubleTap("#start")).version, 0);
  await play("D");
  assert.equal((await doubleTap("#R")).version, 2);
  await play("D");
  await fingers.tap("#home");
  assert.equal((await doubleTap("#continue")).status, "fell");
  assert.equal((await doubleTap("#Q")).status, "quit");
  assert.equal(await page.isVisible("#sheet"), false);
  const next = await doubleTap("#again");
  assert.deepEqual([next.size, next.version], [5, 0]);
  await fingers.tap("#home");
  assert.equal(await page.inputValue("#size"), "5");
});

test("a double tap on a card below is dropped, whatever the new screen puts under it", async (t) => {
  const { page, fingers } = await openWithFingers(t, { viewport: { width: 360, height: 500 } });
  const spot = await centreOf(page, "#U");
  const [, y] = await centreOf(page, "#play-today");
  await page.evaluate((by) => scrollBy(0, by), y - spot[1]);
  await fingers.tap(spot);
  await shows(page, "#headline", "Tile 1 of 10");
  await fingers.untilHeard(1, () => fingers.tap(spot, 200));
  assert.equal((await settled(page)).version, 0);
});

test("during a slow Retry, taps on it do nothing, and moves are shown as they queue", async (t) => {
  const { page, fingers } = await openGame(t, "UDUD", "UDD");
  const turns = await holdTurns(page);
  for (const action of "RRRUDUD") await fingers.tap(`#${action}`, 400);
  assert.deepEqual(
    await page.locator(".chosen").evaluateAll((all) => all.map((tile) => tile.dataset.side)),
    [..."UDU"],
  );
  while ((await stateOf(page)).queue.length > 0) await turns.release();
  assert.equal(turns.sent.join(""), "RUDU");
});

test("for random taps and reply delays, only the moves that were meant are sent", async (t) => {
  const random = seeded(21);
  for (let round = 0; round < 4; round++) {
    const bridge = times(12, () => "UD"[random(2)]).join("");
    const { page, fingers } = await openGame(t, bridge, "");
    const turns = await holdTurns(page);
    // This is what the player has been shown, and what they have asked for since.
    const seen = { tile: 0, tried: 0, hasFallen: false };
    const lastMeantAt = { U: -Infinity, D: -Infinity };
    const expected = [];
    let asked = [];

    for (let step = 0; step < 120 && seen.tile < bridge.length; step++) {
      if (asked.length > 0 && random(5) < 2) {
        const action = asked.shift();
        await turns.release();
        expected.push(action);
        seen.tried = Math.max(seen.tried, action === "R" ? 0 : seen.tile + 1);
        seen.hasFallen = action !== "R" && action !== bridge[seen.tile];
        seen.tile = action === "R" || seen.hasFallen ? 0 : seen.tile + 1;
        if (seen.hasFallen) asked = [];
        continue;
      }
      const gapMs = [40, 120, 200, 280, 320, 700][random(6)];
      const isRetrying = asked[0] === "R";
      if (seen.hasFallen && !isRetrying && random(4) === 0) {
        await fingers.tap("#R", 400);
        asked.push("R");
        continue;
      }
      const tile = seen.tile + asked.filter((action) => action !== "R").length;
      const side = (random(6) > 0 && bridge[tile]) || "UD"[random(2)];
      await fingers.tap(`#${side}`, gapMs);
      const canMove = !seen.hasFallen || isRetrying;
      const isDeliberate = asked.length === 0 && fingers.now - lastMeantAt[side] >= 300;
      if (canMove && (tile < seen.tried || isDeliberate)) {
        asked.push(side);
        lastMeantAt[side] = fingers.now;
      }
    }
    if (seen.tile < bridge.length) expected.push(...asked.slice(0, 1));
    await until(() => turns.sent.length >= expected.length);
    assert.equal(turns.sent.join(""), expected.join(""), `round ${round}`);
    assert.ok(expected.length >= bridge.length);
  }
});

/** Keeps the page's main thread busy for that long, again and again. */
function stallOften(page, ms) {
  return page.evaluate((stallMs) => {
    setInterval(() => {
      const end = performance.now() + stallMs;
      while (performance.now() < end) {
        // The thread does nothing else meanwhile.
      }
    }, 2 * stallMs);
  }, ms);
}

test("on a slow page that stalls, a quick replay of the known way sends exactly its moves", async (t) => {
  const random = seeded(29);
  for (let round = 0; round < 4; round++) {
    const known = times(11, () => "UD"[random(2)]).join("");
    const { page, fingers, game } = await openGame(t, `${known}UU`, `${known}D`);
    const spots = {};
    for (const action of "RUD") spots[action] = await centreOf(page, `#${action}`);
    const taps = [...`R${known}`].map((action) => ({
      spot: spots[action],
      gapMs: 60 + random(160),
    }));
    await fingers.session.send("Emulation.setCPUThrottlingRate", { rate: 4 });
    await stallOften(page, 100 + 50 * round);
    await fingers.untilHeard(taps.length, () => fingers.tapWithoutWaiting(taps));
    const after = await settled(page);
    assert.deepEqual([movesOf(after), after.version], [known, game.version + taps.length]);
    await page.close();
  }
});

test("Down counts just after Retry, however near the two taps are", async (t) => {
  const { page, fingers } = await openGame(t, "DDD", "DU", {
    viewport: { width: 320, height: 400 },
  });
  const retry = await page.locator("#R").boundingBox();
  const down = await page.locator("#D").boundingBox();
  await fingers.tap([retry.x + 20, retry.y + 1]);
  await fingers.tap([retry.x + 20, down.y + down.height - 1], 260);
  assert.equal(movesOf(await settled(page)), "D");
});

test("a thumb that lands below the pad after a slip neither quits nor retries", async (t) => {
  for (const viewport of [
    { width: 360, height: 740 },
    { width: 640, height: 330 },
  ]) {
    const { page, fingers } = await openGame(t, "UUU", "D", { viewport });
    const up = await page.locator("#U").boundingBox();
    const down = await page.locator("#D").boundingBox();
    for (const x of [up.x + 30, down.x + down.width - 30]) {
      for (const below of [10, 20, 30]) await fingers.tap([x, down.y + down.height + below], 400);
    }
    assert.equal((await settled(page)).version, 1);
  }
});

test("on a replay, quick taps count on every tile", async (t) => {
  const way = await server.wayOf("known", 8);
  const link = `${server.url}/#seed=known&size=8`;
  const { page, fingers } = await openWithFingers(t);
  await page.goto(link);
  await fingers.tap("#start");
  await playOut(server, page, way);
  await page.goto(link);
  await fingers.tap("#start");
  await shows(page, "#which", "Replay");
  const turns = await holdTurns(page);
  for (const side of way) await fingers.tap(`#${side}`, 100);
  while ((await stateOf(page)).queue.length > 0) await turns.release();
  assert.equal(turns.sent.join(""), way);
});

test("a key or a late notice brings back a stage that was scrolled away", async (t) => {
  const page = await open(t, server.url, { viewport: { width: 640, height: 330 } });
  const scrolled = () => page.evaluate(() => scrollY);
  await start(page, "UUU");
  await page.focus("#D");
  await page.keyboard.press("Tab");
  assert.ok((await scrolled()) > 20);
  await type(page, ["d"], 0);
  assert.equal(await scrolled(), 0);
  assert.ok(await page.evaluate(() => document.activeElement.closest("#stage") !== null));

  await page.route("**/watch", (route) => route.abort());
  await page.click("#watch-me");
  await shows(page, "#message", "Reconnecting");
  assert.equal(await scrolled(), 0);
});

test("a replay by keys counts in full, and a fall or a win drops what is queued", async (t) => {
  const { page } = await openGame(t, "UDUD", "UDUU");
  const turns = await holdTurns(page);
  for (const keys of ["ruuud", "rududdu"]) {
    for (const key of keys) await page.keyboard.press(key);
    while ((await stateOf(page)).queue.length > 0) await turns.release();
  }
  assert.equal(turns.sent.join(""), "RUURUDUD");
});

test("when a game expires, taps go on doing nothing, and the message stays", async (t) => {
  const { page, fingers, game } = await openGame(t, "UUUU", "U");
  await server.send("DELETE", `/games/${game.id}`);
  const games = await server.metric("bridge_games_live");
  for (const side of "UUDUD") {
    await fingers.tap(`#${side}`, 400);
    await shows(page, "#headline", "This game is gone");
  }
  assert.equal(await server.metric("bridge_games_live"), games);
});

test("the page stays where it is under spare arrows, and under a finger", async (t) => {
  const { page, fingers } = await openGame(t, "UUU", "", { viewport: { width: 360, height: 500 } });
  await type(page, Array(4).fill("ArrowDown"), 150);
  await shows(page, "#headline", "You fell");
  assert.equal(await page.evaluate(() => scrollY), 0);
  await page.evaluate(() => scrollTo(0, 30));
  for (const action of "RU") await fingers.tap(`#${action}`);
  assert.equal((await settled(page)).version, 3);
  assert.equal(await page.evaluate(() => scrollY), 30);
});

test("on a finished game, the arrows scroll the page, so that the proof can be read", async (t) => {
  const page = await open(t, server.url, { viewport: { width: 640, height: 330 } });
  await start(page, "UUU");
  await playOut(server, page, "UUU");
  const isProofInView = () =>
    page.$eval("#by-hand", (card) => card.getBoundingClientRect().bottom <= innerHeight);
  await shows(page, "#verdict", "Checked");
  assert.equal(await isProofInView(), false);
  await type(page, Array(6).fill("ArrowDown"), 150);
  await until(isProofInView, "the proof to come into view", 5);
  await audit(page, "proof-by-arrows", "#by-hand");
});

test("a preview that was swiped starts with the player in view", async (t) => {
  const page = await open(t, server.url, { reducedMotion: "reduce" });
  await page.fill("#size", "20");
  await page.$eval("#scene", (scene) => scene.scrollTo(500, 0));
  await page.click("#start");
  await settled(page);
  assert.equal(await page.$eval("#scene", (scene) => scene.scrollLeft), 0);
});

test("a held key acts once, Enter included", async (t) => {
  const page = await open(t, server.url);
  await start(page, "UUUUU");
  await page.focus("#U");
  for (const [index, key] of ["u", "ArrowUp", "Enter", "Space"].entries()) {
    for (let repeat = 0; repeat < 3; repeat++) {
      await page.keyboard.down(key);
      await sleep(320);
    }
    await page.keyboard.up(key);
    assert.equal((await settled(page)).version, index + 1, key);
  }
});

test("the keyboard alone plays a game, and Enter never clears a result", async (t) => {
  const page = await open(t, server.url);
  await preset(page, "UDDU");
  const focusAfter = async (...keys) => {
    for (const key of keys) await type(page, [key], 320);
    return page.evaluate(() => document.activeElement.id);
  };
  assert.equal(await focusAfter(...Array(6).fill("Tab")), "start");
  assert.equal(await focusAfter("Enter", "Enter"), "scene");
  await focusAfter("ArrowUp", "ArrowDown", "u", "d", "r", "Alt+d", "u", "u");
  assert.equal(await focusAfter("q", "Enter", "Enter"), "headline");
  await shows(page, "#advice", "after 2 attempts");
  assert.equal(await page.$eval("#headline", (it) => getComputedStyle(it).outlineStyle), "solid");
});

test("twenty tiles by touching them, on a 360 px screen", async (t) => {
  const { page, fingers } = await openWithFingers(t, { reducedMotion: "reduce" });
  const bridge = "UDDUU".repeat(4);
  await start(page, bridge);
  for (const [tile, side] of [...bridge].entries()) {
    const { x, y, width } = await page.locator(`.next[data-side=${side}]`).boundingBox();
    assert.ok(x >= 0 && x + width <= 360 && width >= 36, `tile ${tile} is at ${x}`);
    await fingers.tap([x + width / 2, y + 20]);
    assert.equal((await settled(page)).version, tile + 1);
  }
  await shows(page, "#headline", "Success");
});
