// Turns keys, touches and clicks into presses, and drops those that nobody meant.
//
// A finger acts as it lifts, and is heard once. A touch on Up, Down, Retry or a tile counts on touchend,
// because browsers send no click for touches that overlap, as two thumbs' do. That event is cancelled, so
// that no click follows it. All else acts on click, which is what a mouse, Enter and a screen reader send.
//
// A press within 300 ms of one that counted may be the second half of a double tap. This file drops it
// if its control has only just come under the finger. turns.js drops it if it would step on a new tile.

/** @import { Action } from "../../common/client.js" */
/** @import { Press } from "../rules/turns.js" */
import { element } from "../../common/dom.js";
import { actionOfKey } from "../rules/keys.js";

/**
 * @typedef {object} Contact one press of a finger, a mouse button or a key
 * @property {number} at
 * @property {Element} control a key or a tile stands for the button that does the same
 * @property {{x: number, y: number}} [spot] on the screen, since the page may scroll in between
 * @property {Map<Element, string>} places where each control was, before the press had any effect
 *
 * @typedef {object} Handlers
 * @property {(press: Press) => boolean} onPress it returns whether the press counted
 * @property {() => void} onKey one of the game's keys has been pressed
 * @property {() => boolean} isSteering whether the keys are the game's rather than the page's
 */

const DOUBLE_TAP_MS = 300;
const SPOT_PIXELS = 40;
const SWIPE_PIXELS = 24;
const CONTROLS = "button, a, input, summary";
const TOUCH_CONTROLS = "#U, #D, #R, .tile";

/** @type {Action[]} each is also its button's id */
const ACTIONS = ["U", "D", "R", "Q"];

/** @type {Contact[]} the latest presses that counted */
let counted = [];

/** @type {Map<number, {x: number, y: number}>} where each finger that may yet be a press came down */
const fingers = new Map();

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
  // WebKit on iOS is reported to give every key event a time of 0.
  const at = event.timeStamp || performance.now();
  return { at, control, spot, places };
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
 * @param {Event} event
 * @param {EventTarget | null} target
 * @param {{clientX: number, clientY: number}} [point]
 */
function hear(handlers, event, target, point) {
  if (!(target instanceof HTMLElement)) return;
  const { side, tile } = target.dataset;
  const control = side ? element(side) : target.closest(CONTROLS);
  if (!control) return;

  const contact = contactOf(event, control, point);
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

/** @param {TouchEvent} event */
function noteFingersDown({ changedTouches }) {
  for (const { identifier, target, clientX, clientY } of changedTouches) {
    const mayBePress = target instanceof Element && target.closest(TOUCH_CONTROLS) !== null;
    if (mayBePress) fingers.set(identifier, { x: clientX, y: clientY });
    else fingers.delete(identifier);
  }
}

/** @param {TouchEvent} event */
function forgetSwipes({ changedTouches }) {
  for (const { identifier, clientX, clientY } of changedTouches) {
    const down = fingers.get(identifier);
    const hasTravelled = down && Math.hypot(clientX - down.x, clientY - down.y) > SWIPE_PIXELS;
    if (hasTravelled) fingers.delete(identifier);
  }
}

/**
 * @param {Handlers} handlers
 * @param {TouchEvent} event
 */
function onFingersLifted(handlers, event) {
  forgetSwipes(event);
  for (const touch of event.changedTouches) {
    // A touch that the browser has taken for a scroll cannot be cancelled.
    const isPress = fingers.has(touch.identifier) && event.cancelable;
    fingers.delete(touch.identifier);
    if (!isPress) continue;
    event.preventDefault();
    hear(handlers, event, touch.target, touch);
  }
}

/**
 * This hears each click before the control's own listener does.
 * @param {Handlers} handlers
 * @param {MouseEvent} event
 */
function onClick(handlers, event) {
  const hasPointer = event.detail > 0;
  hear(handlers, event, event.target, hasPointer ? event : undefined);
}

/**
 * @param {Handlers} handlers
 * @param {KeyboardEvent} event
 */
function onKey(handlers, event) {
  // A held Enter would click again and again.
  if (event.key === "Enter" && event.repeat) event.preventDefault();
  const action = actionOfKey(event);
  if (!action || !handlers.isSteering()) return;
  // Even an arrow that makes no move must not scroll a fall or a result out of view.
  event.preventDefault();
  handlers.onKey();
  if (!event.repeat) offer(handlers, contactOf(event, element(action)), { action });
}

/** @param {Handlers} handlers */
export function listen(handlers) {
  document.addEventListener("touchstart", noteFingersDown, { passive: true });
  document.addEventListener("touchmove", forgetSwipes, { passive: true });
  document.addEventListener("touchend", (event) => onFingersLifted(handlers, event));
  document.addEventListener("click", (event) => onClick(handlers, event), { capture: true });
  document.addEventListener("keydown", (event) => onKey(handlers, event));
}
