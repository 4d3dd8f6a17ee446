// Turns clicks and keys into presses, and drops those that nobody meant.
//
// The browser decides what a tap is, so a press is a click, whether of a finger, a pen, a mouse, Enter or
// a screen reader. It sends none while fingers overlap, and overlap.js makes up for those.
//
// A press within 300 ms of an accepted one may be the second half of a double tap. This file drops it
// if its control has only just come under the finger. turns.js drops it if it would step on a new tile.

/** @import { Action } from "../../common/client.js" */
/** @import { Press } from "../rules/turns.js" */
import { element } from "../../common/dom.js";
import { actionOfKey } from "../rules/keys.js";
import { listenToOverlappingFingers } from "./overlap.js";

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
const SPOT_PIXELS = 40;
const CONTROLS = "button, a, input, summary";

/** @type {Action[]} each is also its button's id */
const ACTIONS = ["U", "D", "R", "Q"];

/** @type {Contact[]} the latest presses that were accepted */
let accepted = [];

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
  if (isAccepted) remember(contact);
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
  // Even an arrow that makes no move must not scroll a fall out of view.
  event.preventDefault();
  handlers.onKey();
  if (!event.repeat) offer(handlers, contactOf(event, element(action)), { action });
}

/** @param {Handlers} handlers */
export function listen(handlers) {
  listenToOverlappingFingers((landing, lift) => hear(handlers, lift, landing.target, landing));
  document.addEventListener("click", (event) => onClick(handlers, event), { capture: true });
  document.addEventListener("keydown", (event) => onKey(handlers, event));
}
