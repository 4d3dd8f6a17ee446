// Fingers on a page that has only its own listeners. Playwright's locators and waitForFunction add a
// touch listener, which changes what Chromium sends, so these tests use page.evaluate alone.
// Needs: node_modules chromium
// Slow.
// Release build only.
import assert from "node:assert/strict";
import test from "node:test";
import { startServer } from "../support/server.js";
import { sleep, until } from "../support/tools.js";
import { open, preset, settled } from "./browser.js";
import { Fingers } from "./fingers.js";

const server = await startServer("memory");

/** Opens a game on which those actions have been played. `sent` gives the moves made since. */
async function openGame(t, bridge, actions, height = 740) {
  const viewport = { width: 360, height };
  const page = await open(t, server.url, { hasTouch: true, isMobile: true, viewport });
  await preset(page, bridge);
  await page.evaluate(() => document.querySelector("#start").click());
  await server.play(await settled(page), actions);
  await page.reload();
  await settled(page);
  const moves = [];
  page.on("request", (request) => {
    const body = request.postDataJSON();
    if (body) moves[body.version] = body.move ?? body.command;
  });
  async function sent() {
    await sleep(400); // A click that followed the touch would have come by now.
    await settled(page);
    return moves.join("");
  }
  return { page, fingers: await Fingers.inRealTime(page), sent };
}

for (const lifts of ["in the order in which they landed", "in the other order"]) {
  test(`two thumbs count in the order in which they land, when they lift ${lifts}`, async (t) => {
    const { fingers, sent } = await openGame(t, "UDUDU", "UDUDDR");
    for (let pair = 0; pair < 2; pair++) {
      const thumbs = [await fingers.down("#U", 100), await fingers.down("#D", 50)];
      if (lifts === "in the other order") thumbs.reverse();
      for (const thumb of thumbs) await fingers.up(thumb, 30);
    }
    assert.equal(await sent(), "UDUD");
  });
}

test("a thumb that rests on Up while another finger scrolls makes no move", async (t) => {
  const { fingers, sent } = await openGame(t, "UUU", "", 560);
  const thumb = await fingers.down("#U", 0);
  await fingers.swipe("#headline", [0, -60]);
  await fingers.up(thumb, 200);
  assert.equal(await sent(), "");
});

test("a thumb that rests on Up is forgotten when another finger taps elsewhere", async (t) => {
  const { fingers, sent } = await openGame(t, "UUU", "");
  const thumb = await fingers.down("#U", 0);
  await fingers.tap("#headline", 50);
  await fingers.up(thumb, 50);
  assert.equal(await sent(), "");
});

/** Runs in the page. Scrolls as one frame of a glide does, and returns the time of that event. */
async function glide(selector) {
  const scrolled = new Promise((heard) => addEventListener("scroll", heard, { capture: true }));
  document.querySelector(selector).scrollBy({ left: 3, top: 3, behavior: "instant" });
  return performance.timeOrigin + (await scrolled).timeStamp;
}

test("a finger that stops a gliding page makes no move, and a tap soon after does", async (t) => {
  const { page, fingers, sent } = await openGame(t, "UUU", "", 560);
  fingers.useOwnClockFrom(await page.evaluate(glide, "html"));
  await fingers.tap("#D", 30);
  await fingers.tap("#U", 120);
  assert.equal(await sent(), "U");
});

test("nor does one that stops the bridge gliding after a swipe", async (t) => {
  const { page, fingers, sent } = await openGame(t, "U".repeat(20), "UUUUUU");
  await fingers.swipe(".next[data-side=U]", [-40, 0]);
  fingers.useOwnClockFrom(await page.evaluate(glide, "#scene"));
  await fingers.tap(".next[data-side=D]", 30);
  await fingers.tap("#U", 120);
  assert.equal(await sent(), "U");
});

test("quick taps each count once, while the bridge scrolls to follow the player", async (t) => {
  const way = "UUDUDDUDUUDDUDU";
  const { page, fingers, sent } = await openGame(t, `${way}UU`, `${way}DR`);
  for (const side of way) await fingers.tap(`#${side}`, 70);
  assert.equal(await sent(), way);
  assert.ok(await page.evaluate(() => document.querySelector("#scene").scrollLeft > 100));
});

test("a swipe from a button scrolls and makes no move, and a tap after it makes one", async (t) => {
  const { page, fingers, sent } = await openGame(t, "UUU", "", 560);
  await fingers.swipe("#D", [0, -100]);
  await until(() => page.evaluate(() => scrollY > 50), "the page to scroll");
  await fingers.tap("#U", 500);
  assert.equal(await sent(), "U");
});

test("a tap on a stalled page counts once", async (t) => {
  const { page, fingers, sent } = await openGame(t, "UUU", "UUDR");
  const spot = await fingers.spotOf("#U");
  const stall = page.evaluate(() => {
    const end = performance.now() + 1200;
    while (performance.now() < end) {
      // The thread does nothing else meanwhile.
    }
  });
  await fingers.tapWithoutWaiting([{ spot, gapMs: 200 }]);
  await stall;
  assert.equal(await sent(), "U");
});
