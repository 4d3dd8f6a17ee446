// Turns keys and taps into presses, and drops those that nobody meant.

/** @import { Action } from "./client.js" */
/** @import { Press } from "./turns.js" */
import { element } from "./dom.js";

const DOUBLE_TAP_MS = 250;
const SPOT_PIXELS = 32;

/**
 * The pause that a finger must make before its spot may work a button that has newly come under
 * it. Retry needs none, since it waits for the fall to be seen.
 * @type {Record<string, number>}
 */
const PAUSES_MS = { U: DOUBLE_TAP_MS, D: DOUBLE_TAP_MS, R: 0, Q: 1500, leave: 1500, share: 1500 };

/** @type {Record<string, Action>} */
const KEYS = { arrowup: "U", arrowdown: "D", u: "U", d: "D", r: "R", q: "Q" };
const NOT_LATIN = /^(Process|Unidentified|[^\p{Script=Latin}\p{Script=Common}]+)$/u;

/**
 * A Latin layout is read by the letter. Any other is read by the position: Korean types ㅕ for U.
 * @param {KeyboardEvent} event
 * @returns {Action | undefined}
 */
function actionOf({ key, code, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey) return undefined;
  return KEYS[(NOT_LATIN.test(key) ? code.replace("Key", "") : key).toLowerCase()];
}

/** Enter and Space all land on one spot, so any other key counts as moving the finger. */
function dropStrayTaps() {
  /** @type {{x: number, y: number, at: number, id: string} | undefined} */
  let last;
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") last = undefined;
    if (event.key === "Enter" && event.repeat) event.preventDefault();
  });
  /** @param {MouseEvent} event */
  const judge = (event) => {
    const { clientX: x, clientY: y, timeStamp: at, target } = event;
    const id = (target instanceof Element && target.closest("button")?.id) || "";
    const near = last && Math.hypot(x - last.x, y - last.y) < SPOT_PIXELS;
    const meant = last && near && at - last.at < (PAUSES_MS[id] ?? 0) ? last.id : id;
    if (meant !== id) event.stopPropagation();
    last = { x, y, at, id: meant };
  };
  document.addEventListener("click", judge, { capture: true });
}

/**
 * @param {(press: Press) => void} onPress
 * @param {() => boolean} steering whether the arrow keys are the game's rather than the page's
 */
export function listen(onPress, steering) {
  let last = { action: "", at: 0 };
  /** @type {(event: Event, press: Press) => void} */
  const pass = ({ timeStamp: at }, press) => {
    const doubled = press.action === last.action && at - last.at < DOUBLE_TAP_MS;
    last = { action: press.action, at };
    onPress({ ...press, doubled });
  };

  dropStrayTaps();
  for (const action of new Set(Object.values(KEYS))) {
    element(action).addEventListener("click", (event) => pass(event, { action, tapped: true }));
  }
  element("tiles").addEventListener("click", (event) => {
    const { side, tile } = /** @type {HTMLElement} */ (event.target).dataset;
    if (side === "U" || side === "D") pass(event, { action: side, tile: Number(tile) });
  });
  // A held arrow goes on as it began, so that a step which ends in a fall does not start scrolling.
  let taken = false;
  document.addEventListener("keydown", (event) => {
    const action = actionOf(event);
    if (!action || element("sheet").hasAttribute("open")) return;
    if (!event.repeat) taken = steering() || !event.key.startsWith("Arrow");
    if (taken) event.preventDefault();
    if (!event.repeat) pass(event, { action });
  });
}
