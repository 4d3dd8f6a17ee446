// Real touch events, several at once, through the DevTools protocol.
import { sleep, until } from "../support/tools.js";
import { stateOf } from "./browser.js";

/** Runs in the page. A tap ends either in a cancelled touchend or in a click. */
function countTaps() {
  window.tapsHeard = 0;
  addEventListener("click", () => window.tapsHeard++, { capture: true });
  function countIfCancelled(event) {
    // The page's own listener comes after this one.
    setTimeout(() => {
      if (event.defaultPrevented) window.tapsHeard++;
    });
  }
  addEventListener("touchend", countIfCancelled, { capture: true });
}

export class Fingers {
  now = Date.now() + 60000; // It starts ahead, so that no real click can seem to come later.
  #touching = new Map();
  #nextId = 0;

  /**
   * These have a clock of their own. Each event carries the time that the test gives it, so a busy
   * machine cannot stretch the gap between two.
   */
  static async on(page) {
    await page.addInitScript(countTaps);
    await page.evaluate(countTaps);
    return Object.assign(new Fingers(), {
      page,
      session: await page.context().newCDPSession(page),
    });
  }

  /** These really wait out each gap, and add no listener to the page. */
  static async inRealTime(page) {
    const session = await page.context().newCDPSession(page);
    return Object.assign(new Fingers(), { page, session, isRealTime: true });
  }

  useOwnClockFrom(time) {
    this.isRealTime = false;
    this.now = time;
  }

  async #pass(ms) {
    if (this.isRealTime) {
      await sleep(ms);
      this.now = Date.now();
    } else {
      this.now += ms;
    }
  }

  /** Unlike centreOf, this uses no locator, and so adds no listener to the page. */
  spotOf(selector) {
    return this.page.evaluate((wanted) => {
      const { x, y, width, height } = document.querySelector(wanted).getBoundingClientRect();
      return [x + width / 2, y + height / 2];
    }, selector);
  }

  /** Runs the work, and then waits until the page has dealt with that many more taps. */
  async untilHeard(taps, work) {
    const heard = () => this.page.evaluate(() => window.tapsHeard);
    const before = await heard();
    await work();
    await until(async () => (await heard()) === before + taps, `${taps} taps to be heard`);
  }

  #send(type, touchPoints, ms) {
    return this.session.send("Input.dispatchTouchEvent", {
      type,
      touchPoints,
      timestamp: ms / 1000,
    });
  }

  /** Puts a finger on a selector or a spot, that long after the last event. Returns the finger. */
  async down(place, gapMs) {
    const [x, y] = Array.isArray(place) ? place : await this.spotOf(place);
    const id = this.#nextId++ % 8;
    await this.#pass(gapMs);
    this.#touching.set(id, { id, x, y });
    await this.#send("touchStart", [...this.#touching.values()], this.now);
    return id;
  }

  async up(id, gapMs) {
    await this.#pass(gapMs);
    await this.#send("touchEnd", [this.#touching.get(id)], this.now);
    this.#touching.delete(id);
  }

  async tap(place, gapMs = 1000) {
    await this.up(await this.down(place, gapMs), 0);
  }

  /** Moves each of those fingers, given as [finger, right, down], that far in ten steps. */
  async drag(moves, stepMs = 50) {
    for (let step = 0; step < 10; step++) {
      for (const [id, right, down] of moves) {
        this.#touching.get(id).x += right / 10;
        this.#touching.get(id).y += down / 10;
      }
      await this.#pass(stepMs);
      await this.#send("touchMove", [...this.#touching.values()], this.now);
    }
  }

  /** Puts a finger down, drags it that far, and lifts it once it has come to rest. */
  async swipe(place, [right, down]) {
    const id = await this.down(place, 1000);
    await this.drag([[id, right, down]]);
    await this.up(id, 300);
  }

  /** A swipe that lifts at speed, so that what it has scrolled glides on for seconds. */
  async flick(place, [right, down]) {
    this.useOwnClockFrom(Date.now() - 30);
    const id = await this.down(place, 0);
    await this.drag([[id, right, down]], 3);
    await this.up(id, 0);
    this.isRealTime = true;
  }

  /** Taps those spots in real time, and does not wait for the page to take one before the next. */
  async tapWithoutWaiting(taps) {
    const events = [];
    for (const { spot, gapMs } of taps) {
      await sleep(gapMs);
      this.now = this.isRealTime ? Date.now() : this.now + gapMs;
      const finger = { id: 0, x: spot[0], y: spot[1] };
      events.push(this.#send("touchStart", [finger], this.now));
      events.push(this.#send("touchEnd", [finger], this.now + 20));
    }
    await Promise.all(events);
  }
}

/** Holds back each move or command until `release`, which returns once the page has its reply. */
export async function holdTurns(page) {
  const sent = [];
  const held = [];
  await page.route(/moves|retry/, (route) => {
    const { move, command, version } = route.request().postDataJSON();
    sent[version] = move ?? command; // A copy that is sent again takes the same place.
    held.push(route);
  });
  const versionShown = async () => (await stateOf(page)).game.version;
  const first = await versionShown();
  return {
    get sent() {
      return sent.slice(first);
    },
    async release() {
      const before = await versionShown();
      const isCurrent = (route) => route.request().postDataJSON().version === before;
      await (await until(() => held.find(isCurrent))).continue();
      await until(async () => (await versionShown()) > before);
    },
  };
}
