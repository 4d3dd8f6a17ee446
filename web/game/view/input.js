// Turns keys, touches and clicks into presses, and drops those that nobody meant.
//
// Browsers send no click for touches that overlap, as two thumbs' do. So a finger that lands on Up, Down,
// Retry or a tile is held, one at a time, and is heard once:
//
//   what happens next                                      the held finger
//   it lifts                                               is a press
//   another lands on one of those, and is held in turn     is a press, so presses keep their order
//   it is cancelled, or travels more than 24 px            is forgotten
//   another lands anywhere else                            is forgotten
//
// A finger that lands within 100 ms of a scroll is stopping a glide, and is not held. All else acts on
// click, which is what a mouse, Enter and a screen reader send.
//
// A press within 300 ms of an accepted one may be the second half of a double tap. This file drops it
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
 * @property {(press: Press) => boolean} onPress it returns whether the press was accepted
 * @property {() => void} onKey one of the game's keys has been pressed
 * @property {() => boolean} isSteering whether the keys are the game's rather than the page's
 */

const DOUBLE_TAP_MS = 300;
const GLIDE_MS = 100;
const SPOT_PIXELS = 40;
const SWIPE_PIXELS = 24;
const CONTROLS = "button, a, input, summary";
const TOUCH_CONTROLS = "#U, #D, #R, .tile";

/** @type {Action[]} each is also its button's id */
const ACTIONS = ["U", "D", "R", "Q"];

/** @type {Contact[]} the latest presses that were accepted */
let accepted = [];

/** @type {PointerEvent | undefined} the landing of the finger that is held */
let held;

let scrolledAt = Number.NEGATIVE_INFINITY;
let hasSwipedSinceLastPress = false;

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
  return accepted.filter((earlier) => contact.at - earlier.at < DOUBLE_TAP_MS);
}

/** @param {Contact} contact */
function remember(contact) {
  accepted = [...pressesJustBefore(contact), contact];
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
  const isAccepted = onPress({ ...press, isRepeat });
  if (!isAccepted) return;
  remember(contact);
  hasSwipedSinceLastPress = false;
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

/** @param {Event} event */
function isOnTouchControl({ target }) {
  return target instanceof Element && target.closest(TOUCH_CONTROLS) !== null;
}

/**
 * After a press, the bridge scrolls by itself to follow the player, and that is no glide.
 * @param {Event} event
 */
function onScroll({ target, timeStamp }) {
  if (target === document || hasSwipedSinceLastPress) scrolledAt = timeStamp;
}

/**
 * @param {Handlers} handlers
 * @param {PointerEvent} event
 */
function onPointerDown(handlers, event) {
  if (event.pointerType !== "touch") return;
  const earlier = held;
  const isStoppingGlide = Math.abs(event.timeStamp - scrolledAt) < GLIDE_MS;
  held = isOnTouchControl(event) && !isStoppingGlide ? event : undefined;
  if (earlier && held) hear(handlers, event, earlier.target, earlier);
}

/** @param {PointerEvent} event */
function forgetIfTravelled({ pointerId, clientX, clientY }) {
  if (pointerId !== held?.pointerId) return;
  const distance = Math.hypot(clientX - held.clientX, clientY - held.clientY);
  if (distance > SWIPE_PIXELS) held = undefined;
}

/**
 * A browser cancels a pointer when it takes that for a swipe.
 * @param {PointerEvent} event
 */
function onPointerCancel({ pointerId }) {
  hasSwipedSinceLastPress = true;
  if (pointerId === held?.pointerId) held = undefined;
}

/**
 * @param {Handlers} handlers
 * @param {PointerEvent} event
 */
function onPointerUp(handlers, event) {
  forgetIfTravelled(event);
  if (event.pointerId !== held?.pointerId) return;
  const { target } = held;
  held = undefined;
  hear(handlers, event, target, event);
}

/**
 * The pointer's events have dealt with this touch, so no click is to follow it.
 * @param {TouchEvent} event
 */
function onTouchEnd(event) {
  if (event.cancelable && isOnTouchControl(event)) event.preventDefault();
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
  document.addEventListener("scroll", onScroll, { capture: true });
  document.addEventListener("pointerdown", (event) => onPointerDown(handlers, event));
  document.addEventListener("pointermove", forgetIfTravelled);
  document.addEventListener("pointercancel", onPointerCancel);
  document.addEventListener("pointerup", (event) => onPointerUp(handlers, event));
  document.addEventListener("touchend", onTouchEnd);
  document.addEventListener("click", (event) => onClick(handlers, event), { capture: true });
  document.addEventListener("keydown", (event) => onKey(handlers, event));
}
