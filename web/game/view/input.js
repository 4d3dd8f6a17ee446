// Turns keys, touches and clicks into presses, and drops those that nobody meant.
//
// A press is heard once. Up, Down and Retry act on touchstart, because browsers send no click for
// touches that overlap, as two thumbs' do. They cancel that event, so that no click follows it. All
// else acts on click, which is also what a mouse, Enter and a screen reader send.
//
// A press within 300 ms of one that counted may be the second half of a double tap. This file drops it
// if its control has only just come under the finger. turns.js drops it if it would step on a new tile.

/** @import { Action } from "./client.js" */
/** @import { Press } from "./turns.js" */
import { element } from "./dom.js";

/**
 * @typedef {object} Contact one press of a finger, a mouse button or a key
 * @property {number} at
 * @property {Element} control a key or a tile stands for the button that does the same
 * @property {{x: number, y: number}} [spot] on the screen, since the page may scroll in between
 * @property {Map<Element, string>} places where each control was, before the press had any effect
 *
 * @typedef {object} Handlers
 * @property {(press: Press) => boolean} onPress it returns whether the press counted
 * @property {() => boolean} isSteering whether the keys are the game's rather than the page's
 */

const DOUBLE_TAP_MS = 300;
const SPOT_PIXELS = 40;
const CONTROLS = "button, a, input, summary";

/** @type {Action[]} each is also its button's id */
const ACTIONS = ["U", "D", "R", "Q"];

/** @type {Record<string, Action>} */
const KEYS = { arrowup: "U", arrowdown: "D", u: "U", d: "D", r: "R", q: "Q" };
const NOT_LATIN = /^(Process|Unidentified|[^\p{Script=Latin}\p{Script=Common}]+)$/u;

/** @type {Contact[]} the latest presses that counted */
let counted = [];

/**
 * @param {Event} event
 * @param {Element} control
 * @param {{clientX: number, clientY: number}} [point]
 * @returns {Contact}
 */
function contactOf(event, control, point) {
  const places = new Map();
  for (const each of document.querySelectorAll(CONTROLS)) {
    const { x, y, width } = each.getBoundingClientRect();
    places.set(each, `${x} ${y} ${width}`);
  }
  const spot = point && { x: point.clientX, y: point.clientY };
  return { at: event.timeStamp, control, spot, places };
}

/** @param {Contact} contact */
function pressesJustBefore(contact) {
  return counted.filter((earlier) => contact.at - earlier.at < DOUBLE_TAP_MS);
}

/** @param {Contact} contact */
function remember(contact) {
  counted = [...pressesJustBefore(contact), contact];
}

/**
 * @param {Contact} one
 * @param {Contact} other
 */
function isSameSpot(one, other) {
  if (!one.spot || !other.spot) return false;
  return Math.hypot(one.spot.x - other.spot.x, one.spot.y - other.spot.y) < SPOT_PIXELS;
}

/** @param {Contact} contact */
function hasComeUnderFinger(contact) {
  const { control, places } = contact;
  const onSameSpot = pressesJustBefore(contact).filter((earlier) => isSameSpot(earlier, contact));
  return onSameSpot.some((earlier) => earlier.places.get(control) !== places.get(control));
}

/**
 * @param {Handlers} handlers
 * @param {Contact} contact
 * @param {Press} press
 */
function offer({ onPress }, contact, press) {
  const isRepeat = pressesJustBefore(contact).some(({ control }) => control === contact.control);
  const hasCounted = onPress({ ...press, isRepeat });
  if (hasCounted) remember(contact);
}

/**
 * @param {Handlers} handlers
 * @param {Action} action
 */
function listenToTouches(handlers, action) {
  const button = element(action);
  /** @param {TouchEvent} event */
  function onTouch(event) {
    // A touch that stops the page's scrolling cannot be cancelled. If it is a press, a click follows.
    if (!event.cancelable) return;
    event.preventDefault();
    const contact = contactOf(event, button, event.changedTouches[0]);
    if (!hasComeUnderFinger(contact)) offer(handlers, contact, { action });
  }
  button.addEventListener("touchstart", onTouch, { passive: false });
}

/**
 * This hears each click before the control's own listener does.
 * @param {Handlers} handlers
 * @param {MouseEvent} event
 */
function onClick(handlers, event) {
  if (!(event.target instanceof HTMLElement)) return;
  const { side, tile } = event.target.dataset;
  const control = side ? element(side) : event.target.closest(CONTROLS);
  if (!control) return;

  const hasPointer = event.detail > 0;
  const contact = contactOf(event, control, hasPointer ? event : undefined);
  const action = ACTIONS.find((id) => id === control.id);
  if (hasComeUnderFinger(contact)) {
    event.preventDefault();
    event.stopPropagation();
  } else if (action) {
    offer(handlers, contact, { action, tile: tile ? Number(tile) : undefined });
  } else {
    remember(contact);
  }
}

/**
 * A Latin layout is read by the letter. Any other is read by the position: Korean types ㅕ for U.
 * @param {KeyboardEvent} event
 * @returns {Action | undefined}
 */
function actionOf({ key, code, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey) return undefined;
  const name = NOT_LATIN.test(key) ? code.replace("Key", "") : key;
  return KEYS[name.toLowerCase()];
}

/**
 * @param {Handlers} handlers
 * @param {KeyboardEvent} event
 */
function onKey(handlers, event) {
  // A held Enter would click again and again.
  if (event.key === "Enter" && event.repeat) event.preventDefault();
  if (!handlers.isSteering() || element("sheet").hasAttribute("open")) return;
  const action = actionOf(event);
  if (!action) return;
  // Even an arrow that makes no move must not scroll a fall or a result out of view.
  event.preventDefault();
  if (!event.repeat) offer(handlers, contactOf(event, element(action)), { action });
}

/** @param {Handlers} handlers */
export function listen(handlers) {
  listenToTouches(handlers, "U");
  listenToTouches(handlers, "D");
  listenToTouches(handlers, "R");
  document.addEventListener("click", (event) => onClick(handlers, event), { capture: true });
  document.addEventListener("keydown", (event) => onKey(handlers, event));
}
