// What is in view, and where, on screens of every size.
// Needs: tests/node_modules chromium
// Slow.
// Release build only.
import assert from "node:assert/strict";
import test from "node:test";
import { startServer } from "../support/server.js";
import { audit, click, open, settled, shows, start, wrong } from "./browser.js";

const server = await startServer("memory");

const SIZES = [
  [320, 568],
  [568, 320],
  [360, 640],
  [640, 360],
  [280, 740],
  [740, 280],
  [683, 325],
  [412, 915],
  [915, 412],
  [800, 560],
  [1366, 650],
];
const STAGE = `h1, header button, #which, #headline, #advice, #remarks, #message, #countdown, #resend,
  #scene, #length > *, #status, #verdict, #pad button, #actions button`;

/** Runs in the page. Returns what is wrong, and where each control is. */
function survey(stage) {
  const faults = [];
  const box = (part) => part.getBoundingClientRect();
  const name = (part) => part.id || part.className || part.tagName;
  const shown = (selector) =>
    [...document.querySelectorAll(selector)].filter((part) => box(part).width * box(part).height);
  const within = (a, b) =>
    a.left >= b.left - 1 &&
    a.right <= b.right + 1 &&
    a.top >= b.top - 1 &&
    a.bottom <= b.bottom + 1;
  const meet = (a, b) =>
    a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 3 && b.top < a.bottom - 3;
  const view = new DOMRect(0, 0, innerWidth, innerHeight);
  for (const part of shown(stage)) {
    const home = part.closest("header, #banner, #scene, #strip, #pad, #actions");
    if (!within(box(part), view)) faults.push(`${name(part)} is out of view`);
    if (!within(box(part), box(home))) faults.push(`${name(part)} is out of its place`);
  }
  for (const part of shown("#player svg, .next")) {
    if (!within(box(part), box(shown("#scene")[0]))) faults.push(`${name(part)} is cut off`);
  }
  const parts = shown(`${stage}, #cards :is(h2, p, dt, dd, button, pre, summary)`).filter(
    (part) => !part.closest("details:not([open]) > :not(summary)"),
  );
  for (const [index, a] of parts.entries()) {
    const spills = a.scrollWidth > a.clientWidth + 1 || a.scrollHeight > a.clientHeight + 2;
    if (spills && a.matches("button")) faults.push(`${name(a)} spills`);
    for (const b of parts.slice(index + 1)) {
      const lines = [...b.getClientRects()];
      const overlap = [...a.getClientRects()].some((line) => lines.some((it) => meet(line, it)));
      if (overlap) faults.push(`${name(a)} overlaps ${name(b)}`);
    }
  }
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page is too wide");
  const places = shown("#stage button, #scene").map((part) => [part.id, box(part).toJSON()]);
  return { faults, places: Object.fromEntries(places) };
}

/**
 * Runs in the page. Waits until the page's own observers have seen its size. requestAnimationFrame
 * would not do, because a test that sets the clock turns that into a timer.
 */
function nextLayout() {
  return new Promise((resolve) => {
    const observer = new ResizeObserver(() => {
      observer.disconnect();
      resolve();
    });
    observer.observe(document.body);
  });
}

/** Checks the present state at every size and both text sizes. Returns the places at each. */
async function surveyAll(page, state) {
  const found = [];
  const places = [];
  for (const fontSize of ["200%", "100%"]) {
    await page.evaluate((size) => (document.documentElement.style.fontSize = size), fontSize);
    for (const [width, height] of SIZES) {
      await page.setViewportSize({ width, height });
      await page.evaluate(nextLayout);
      const seen = await page.evaluate(survey, STAGE);
      found.push(
        ...seen.faults.map((fault) => `${state}, ${width}x${height}, ${fontSize}: ${fault}`),
      );
      places.push(seen.places);
    }
  }
  assert.deepEqual(found, []);
  return places;
}

const overlap = (a, b) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

for (const locale of ["en-US", "ko-KR"]) {
  test(`the stage fits every screen, and its controls keep their places, in ${locale}`, async (t) => {
    const page = await open(t, server.url, { locale, reducedMotion: "reduce" });
    const first = await surveyAll(page, "start");
    const game = await start(page, "UD".repeat(10));
    await surveyAll(page, "new");
    await server.play(game, "UD".repeat(6));
    await click(page, "U");
    await surveyAll(page, "caught up");
    await click(page, "U");
    const playing = await surveyAll(page, "playing");

    // A proxy's own refusal leads to the longest message, which advises a reload.
    await page.route("**/moves", (route) =>
      route.fulfill({ status: 403, headers: { "Retry-After": "50" } }),
    );
    await page.click("#U");
    await page.waitForSelector("#resend");
    const waiting = await surveyAll(page, "waiting");
    assert.deepEqual(
      waiting.map(({ resend: _, ...rest }) => rest),
      playing,
    );
    await page.clock.setFixedTime(Date.now() + 30000);
    await page.waitForFunction(() =>
      /reload|새로/.test(document.querySelector("#message").textContent),
    );
    await surveyAll(page, "waiting long");
    await page.unroute("**/moves");
    await page.click("#resend");
    await settled(page);
    const fell = await surveyAll(page, "fell");
    await click(page, "Q");
    const over = await surveyAll(page, "over");

    for (const size of first.keys()) {
      const { U, D } = first[size];
      for (const places of [first, playing, waiting, fell, over].map((state) => state[size])) {
        const { U: up, D: down, ...others } = places;
        assert.deepEqual([up, down], [U, D]);
        for (const other of Object.values(others))
          assert.ok(!overlap(other, U) && !overlap(other, D));
      }
      assert.deepEqual([fell[size].R, over[size].again], [first[size].start, first[size].start]);
      assert.deepEqual(over[size].share, fell[size].Q);
      assert.ok(!overlap(fell[size].Q, fell[size].R) && !overlap(fell[size].Q, fell[size].home));
    }
  });

  test(`so do the screens of links, in ${locale}`, async (t) => {
    const page = await open(t, `${server.url}/#broken`, { locale, reducedMotion: "reduce" });
    await surveyAll(page, "damaged");
    await page.goto(`${server.url}/#seed=a`);
    await surveyAll(page, "no length");
    await page.goto(`${server.url}/#seed=2099-01-01&size=10`);
    await surveyAll(page, "invited ahead");
    await page.click("#start");
    await server.play(await settled(page), wrong((await server.wayOf("2099-01-01", 10))[0]));
    await page.reload();
    await settled(page);
    await surveyAll(page, "fell on a daily bridge");
    await page.goto(`${server.url}/#seed=${"긴 이름 ".repeat(12)}&check=wrong&size=20`);
    await surveyAll(page, "invited");
    await page.click("#start");
    await settled(page);
    await surveyAll(page, "another bridge");
    const game = await server.play(await server.create("UUU"), "DQ");
    await page.goto(`${server.url}/#watch=${(await server.watchPath(game)).split("/")[2]}`);
    await surveyAll(page, "warned");
    await audit(page, `warned-${locale}`);
    await page.click("#watch");
    await settled(page);
    await surveyAll(page, "watching");
  });
}

test("the stage's text grows with the reader's, where there is room", async (t) => {
  const page = await open(t, server.url, { viewport: { width: 1280, height: 1200 } });
  await page.evaluate(() => (document.documentElement.style.fontSize = "200%"));
  const size = await page.$eval("#advice", (advice) => getComputedStyle(advice).fontSize);
  assert.equal(size, "32px");
});

test("the flag is whole at 320 px, and the tiles are numbered", async (t) => {
  const page = await open(t, server.url, { viewport: { width: 320, height: 568 } });
  const { flagEnd, sceneEnd, number } = await page.evaluate(() => {
    const goal = document.querySelector(".goal");
    const { left, width } = getComputedStyle(goal, "::before");
    return {
      flagEnd:
        goal.getBoundingClientRect().left + Number.parseFloat(left) + Number.parseFloat(width),
      sceneEnd: document.querySelector("#scene").getBoundingClientRect().right,
      number: getComputedStyle(document.querySelector('[data-tile="3"]'), "::before").content,
    };
  });
  assert.ok(flagEnd <= sceneEnd);
  assert.equal(number, '"3"');
});

test("key hints show in a narrow window, and on a touch screen once a key is pressed", async (t) => {
  assert.ok(await (await open(t, server.url)).isVisible("#U kbd"));
  const tablet = await open(t, server.url, { hasTouch: true, isMobile: true });
  assert.equal(await tablet.isVisible("#U kbd"), false);
  await tablet.keyboard.press("Shift");
  assert.ok(await tablet.isVisible("#U kbd"));
});

test("after Back, the slider and the game agree", async (t) => {
  const page = await open(t, server.url);
  await page.fill("#size", "12");
  await page.goto(`${server.url}/healthz`);
  await page.goBack();
  const size = Number(await page.inputValue("#size"));
  assert.equal(await page.textContent("#chosen"), `${size} tiles`);
  await page.click("#start");
  assert.equal((await settled(page)).size, size);
});

test("a map of twenty tiles is whole on a desktop", async (t) => {
  const page = await open(t, server.url, { viewport: { width: 1280, height: 800 } });
  await server.play(await start(page, "UD".repeat(10)), "UD".repeat(10));
  await page.reload();
  await shows(page, "#headline", "Success");
  assert.ok(await page.$eval("#map", (map) => map.scrollWidth <= map.clientWidth));
  await audit(page, "long");
});
