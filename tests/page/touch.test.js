// Fingers on a page that has only its own listeners. Playwright's locators and waitForFunction add a
// touch listener, which changes what Chromium sends, so these tests use page.evaluate alone.
// Needs: tests/node_modules chromium
// Slow.
// Release build only.
import assert from "node:assert/strict";
import test from "node:test";
import { startServer } from "../support/server.js";
import { sleep, until } from "../support/tools.js";
import { open, preset, settled, stateOf } from "./browser.js";
import { Fingers, holdTurns } from "./fingers.js";

const server = await startServer("memory");

function openOnPhone(t, height) {
  return open(t, server.url, { hasTouch: true, isMobile: true, viewport: { width: 360, height } });
}

/** Opens a game on which those actions have been played. `sent` gives the moves made since. */
async function openGame(t, bridge, actions, height = 740) {
  const page = await openOnPhone(t, height);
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

/** Its fingers have a clock of their own, so that a busy machine cannot make a rest of a tap. */
async function openGameForThumbs(t, bridge, actions, height) {
  const game = await openGame(t, bridge, actions, height);
  game.fingers.useOwnClockFrom(Date.now());
  return game;
}

const tile = (number, side) => `[data-tile="${number}"][data-side=${side}]`;

test("a stylus moves, on the pad and on the tiles", async (t) => {
  const { page, fingers, sent } = await openGame(t, "UDU", "");
  // A tablet sends a stylus as a touch of this type, which the protocol has no way to ask for.
  await page.evaluate(() => {
    Object.defineProperty(PointerEvent.prototype, "pointerType", { value: "pen" });
  });
  await fingers.tap("#U", 0);
  assert.equal(await sent(), "U");
  await fingers.tap(tile(2, "D"), 0);
  assert.equal(await sent(), "UD");
});

test("every tile of a game under way has the cursor for which iOS sends a click", async (t) => {
  const cursorsOfTiles = () => [
    ...new Set([...document.querySelectorAll(".tile")].map((it) => getComputedStyle(it).cursor)),
  ];
  for (const actions of ["U", "UD"]) {
    const { page } = await openGame(t, "UUUU", actions);
    assert.deepEqual(await page.evaluate(cursorsOfTiles), ["pointer"], actions);
  }
});

for (const [where, placeOf] of [
  ["the pad", (_, side) => `#${side}`],
  ["the tiles", tile],
]) {
  for (const lifts of ["in the order in which they landed", "in the other order"]) {
    test(`two thumbs on ${where} count as they land, when they lift ${lifts}`, async (t) => {
      const { fingers, sent } = await openGameForThumbs(t, "UDUDU", "UDUDDR");
      for (const first of [1, 3]) {
        const thumbs = [
          await fingers.down(placeOf(first, "U"), 100),
          await fingers.down(placeOf(first + 1, "D"), 50),
        ];
        if (lifts === "in the other order") thumbs.reverse();
        for (const thumb of thumbs) await fingers.up(thumb, 30);
        await sent();
      }
      assert.equal(await sent(), "UDUD");
    });
  }
}

test("a run of touches that each overlap the next loses no move, from Retry on", async (t) => {
  const { fingers, sent } = await openGameForThumbs(t, "UDUDUD", "UDUDD");
  let previous;
  for (const action of "RUDUDU") {
    const finger = await fingers.down(`#${action}`, 60);
    if (previous !== undefined) await fingers.up(previous, 20);
    previous = finger;
  }
  await fingers.up(previous, 20);
  assert.equal(await sent(), "RUDUDU");
});

test("a thumb that lands just beside the pad does not cancel the other's tap", async (t) => {
  for (const strayLandsFirst of [false, true]) {
    const { fingers, sent } = await openGameForThumbs(t, "UUU", "");
    const places = strayLandsFirst ? ["#strip", "#U"] : ["#U", "#strip"];
    const thumbs = [await fingers.down(places[0], 0), await fingers.down(places[1], 40)];
    for (const thumb of thumbs) await fingers.up(thumb, 30);
    assert.equal(await sent(), "U");
  }
});

test("a thumb that rests on Up makes no move when another finger taps elsewhere", async (t) => {
  const { fingers, sent } = await openGameForThumbs(t, "UUU", "");
  const thumb = await fingers.down("#U", 0);
  await fingers.tap("#headline", 600);
  await fingers.up(thumb, 50);
  assert.equal(await sent(), "");
});

const SWIPES = [
  ["#headline", 0, -60],
  ["#D", 0, -60],
  ["#D", -60, 0],
  [tile(1, "D"), 0, -60],
  [tile(1, "D"), 60, 0],
];

// These are over within the time of a tap, so only their travel tells them from one.
test("a thumb on Up makes no move while another finger swipes", async (t) => {
  const { page, fingers, sent } = await openGameForThumbs(t, "UUU", "", 560);
  for (const [place, right, down] of SWIPES) {
    await page.evaluate(() => scrollTo(0, 0));
    const thumb = await fingers.down("#U", 1000);
    const finger = await fingers.down(place, 50);
    await fingers.drag([[finger, right, down]], 15);
    await fingers.up(finger, 150);
    await fingers.up(thumb, 50);
    assert.equal(await sent(), "", `${place}, ${right}, ${down}`);
  }
});

test("nor does one that lands while another finger is swiping already", async (t) => {
  const { page, fingers, sent } = await openGameForThumbs(t, "UUU", "", 560);
  for (const [place, right, down] of SWIPES) {
    await page.evaluate(() => scrollTo(0, 0));
    const finger = await fingers.down(place, 1000);
    await fingers.drag([[finger, right / 2, down / 2]], 15);
    const thumb = await fingers.down("#U", 15);
    await fingers.drag([[finger, right / 2, down / 2]], 15);
    await fingers.up(thumb, 150);
    await fingers.up(finger, 50);
    assert.equal(await sent(), "", `${place}, ${right}, ${down}`);
  }
});

for (const [gesture, places, travels] of [
  [
    "a two-finger scroll from Up",
    ["#U", "#D"],
    [
      [0, -60],
      [0, -60],
    ],
  ],
  [
    "a pinch on the bridge",
    [tile(1, "U"), tile(2, "D")],
    [
      [-30, -20],
      [40, 20],
    ],
  ],
]) {
  test(`${gesture} makes no move`, async (t) => {
    const { fingers, sent } = await openGameForThumbs(t, "UUU", "", 560);
    const first = await fingers.down(places[0], 0);
    const second = await fingers.down(places[1], 20);
    const moves = [first, second].map((finger, index) => [finger, ...travels[index]]);
    await fingers.drag(moves, 15);
    await fingers.up(first, 150);
    await fingers.up(second, 20);
    assert.equal(await sent(), "");
  });
}

/** Runs in the page. Gives a glide room to go on for seconds, and keeps the pad in view meanwhile. */
function makeRoomToGlide() {
  document.body.style.minHeight = "50000px";
  document.querySelector("#bridge").style.minWidth = "50000px";
  const pad = document.querySelector("#pad");
  Object.assign(pad.style, { position: "fixed", inset: "auto 0 0", height: "100px", zIndex: 1 });
}

for (const [what, scroller, travel] of [
  ["page", "html", [0, -120]],
  ["bridge", "#scene", [-120, 0]],
]) {
  test(`a finger that stops the ${what} gliding makes no move, and a tap after it does`, async (t) => {
    const { page, fingers, sent } = await openGame(t, "UUU", "", 560);
    await page.evaluate(makeRoomToGlide);
    const down = await fingers.spotOf("#D");
    await fingers.flick("#scene", travel);
    await fingers.tap(down, 100);
    await fingers.tap("#U", 400);
    assert.equal(await sent(), "U");
    const scrolled = await page.evaluate((selector) => {
      const { scrollTop, scrollLeft } = document.querySelector(selector);
      return scrollTop + scrollLeft;
    }, scroller);
    assert.ok(scrolled > 200, `it scrolled by ${scrolled}`);
  });
}

test("quick taps each count once, while the bridge scrolls to follow the player", async (t) => {
  const way = "UUDUDDUDUUDDUDU";
  const { page, fingers, sent } = await openGame(t, `${way}UU`, `${way}DR`);
  for (const side of way) await fingers.tap(`#${side}`, 70);
  assert.equal(await sent(), way);
  assert.ok(await page.evaluate(() => document.querySelector("#scene").scrollLeft > 100));
});

const LONG_WAY = "UUDUDDUDUUDDUDUD";

/** Opens a bridge that scrolls, on which the player knows the way, and has crossed four tiles again. */
function openLongGame(t) {
  return openGame(t, LONG_WAY, `${LONG_WAY.slice(0, 15)}UR${LONG_WAY.slice(0, 4)}`);
}

async function addLatency({ session }, latency) {
  const conditions = { offline: false, latency, downloadThroughput: -1, uploadThroughput: -1 };
  await session.send("Network.enable");
  await session.send("Network.emulateNetworkConditions", conditions);
}

for (const player of ["aims at each tile", "stays in one column"]) {
  test(`every tap on a gliding bridge counts, for a player who ${player}`, async (t) => {
    for (const latency of [0, 100, 200, 300]) {
      const { page, fingers, sent } = await openLongGame(t);
      await addLatency(fingers, latency);
      const [firstColumn] = await fingers.spotOf(tile(5, "U"));
      for (let number = 5; number <= 13; number++) {
        await sleep(125);
        const [column, y] = await fingers.spotOf(tile(number, LONG_WAY[number - 1]));
        const x = player === "aims at each tile" ? column : firstColumn;
        const finger = await fingers.down([x, y], 65);
        await fingers.up(finger, 60);
      }
      assert.equal(await sent(), LONG_WAY.slice(4, 13), `replies after ${latency} ms`);
      await page.close();
    }
  });
}

test("the bridge glides at the press, and stays still at the reply", async (t) => {
  const { page, fingers } = await openLongGame(t);
  const turns = await holdTurns(page);
  const [column] = await fingers.spotOf(tile(5, "D"));
  async function isInThatColumn(number) {
    const [x] = await fingers.spotOf(tile(number, "D"));
    return Math.abs(x - column) < 1;
  }
  for (const number of [5, 6]) {
    await fingers.tap(tile(number, "D"), 100);
    await until(() => isInThatColumn(number + 1), "the glide", 5);
  }
  await turns.release();
  await sleep(400);
  assert.ok(await isInThatColumn(7));
});

test("no tap can fall between two columns", async (t) => {
  const { page, fingers } = await openLongGame(t);
  const [from, y] = await fingers.spotOf(tile(5, "D"));
  const [to] = await fingers.spotOf(tile(6, "D"));
  for (let x = from; x < to; x++) {
    const side = await page.evaluate((at) => document.elementFromPoint(...at).dataset.side, [x, y]);
    assert.equal(side, "D", `at ${x}`);
  }
});

test("on a still bridge, a double tap on a known tile is one move, and a far tile is none", async (t) => {
  const { fingers, sent } = await openGameForThumbs(t, "UUUUU", "UUUUDR");
  await fingers.tap(tile(3, "U"));
  assert.equal(await sent(), "");
  await fingers.tap(tile(1, "U"));
  await fingers.tap(tile(1, "U"), 150);
  assert.equal(await sent(), "U");
});

test("a new tile that glides under a finger is not stepped on before it is drawn as next", async (t) => {
  const { page, fingers } = await openGame(t, "U".repeat(16), "UUUUU");
  const turns = await holdTurns(page);
  const spot = await fingers.spotOf(tile(6, "U"));
  for (let taps = 0; taps < 3; taps++) await fingers.tap(spot, 400);
  assert.deepEqual((await stateOf(page)).queue, ["U"]);
  await turns.release();
  await fingers.tap(spot, 400);
  await until(() => turns.sent.join("") === "UU", "the next tile to be stepped on");
});

test("a swipe is no move, one that goes up scrolls, and a tap after it is a move", async (t) => {
  const { page, fingers, sent } = await openGame(t, "UUU", "", 560);
  for (const place of ["#U", "#D", tile(1, "D")]) {
    await page.evaluate(() => scrollTo(0, 0));
    await fingers.swipe(place, [60, 0]);
    await fingers.swipe(place, [0, -120]);
    await until(() => page.evaluate(() => scrollY > 50), `a swipe on ${place} to scroll`);
    assert.equal(await sent(), "", place);
  }
  await fingers.tap("#U", 100);
  assert.equal(await sent(), "U");
});

test("a finger that slides a little is still a press", async (t) => {
  const { fingers, sent } = await openGameForThumbs(t, "UUU", "");
  await fingers.swipe("#U", [10, 0]);
  assert.equal(await sent(), "U");
});

test("a scroll from the slider keeps the length, and a tap or a drag along it chooses one", async (t) => {
  const page = await openOnPhone(t, 560);
  const fingers = await Fingers.inRealTime(page);
  const length = async () => (await stateOf(page)).size;
  const [x, y] = await fingers.spotOf("#size");
  await fingers.swipe([x + 70, y], [20, -120]);
  assert.ok(await page.evaluate(() => scrollY > 50));
  assert.equal(await length(), 5);
  await page.reload();
  assert.equal(await length(), 5);

  await fingers.tap([x + 70, y], 0);
  await until(async () => (await length()) > 15, "the tap to count");
  await fingers.swipe([x + 70, y], [-120, 0]);
  await until(async () => (await length()) < 10, "the drag to count");
});

/** Runs in the page. WebKit sends a touch for VoiceOver, and then a click unless that was handled. */
function pressAsVoiceOver(isPrimary) {
  const button = document.querySelector("#U");
  const options = { bubbles: true, cancelable: true };
  const pointer = { ...options, pointerType: "touch", isPrimary };
  const changedTouches = [new Touch({ identifier: 1, target: button })];
  const touch = (type) =>
    button.dispatchEvent(new TouchEvent(type, { ...options, changedTouches }));
  button.dispatchEvent(new PointerEvent("pointerdown", pointer));
  const isStartUnhandled = touch("touchstart");
  button.dispatchEvent(new PointerEvent("pointerup", pointer));
  const isEndUnhandled = touch("touchend");
  if (isStartUnhandled && isEndUnhandled) button.click();
}

test("a press of VoiceOver's is one move", async (t) => {
  for (const isPrimary of [true, false]) {
    const { page, sent } = await openGame(t, "UUUUU", "UUUDR");
    await page.evaluate(pressAsVoiceOver, isPrimary);
    assert.equal(await sent(), "U");
  }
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
