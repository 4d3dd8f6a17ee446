// Turns keys, touches and clicks into presses, and drops those that nobody meant.
//
// Up and Down never share their places with another control, so one timed rule is enough. A press
// within 300 ms of another on the same spot or key is the second half of a double tap if what is
// there has changed, or if the tile is new. This file decides the first case, and turns.js the second.
// A press that is dropped does not extend that time.

/** @import { Action } from "./client.js" */
/** @import { Press } from "./turns.js" */
import { element } from "./dom.js";

/**
 * @typedef {object} Contact one press of a finger, a mouse button or a key
 * @property {number} at
 * @property {string} control what was there; it is "" for nothing
 * @property {string} [key]
 * @property {{x: number, y: number}} [spot] on the screen, since the page may scroll in between
 *
 * @typedef {object} Handlers
 * @property {(press: Press) => boolean} onPress it returns whether the press counted
 * @property {() => boolean} isSteering whether the keys are the game's rather than the page's
 */

const DOUBLE_TAP_MS = 300;
const SPOT_PIXELS = 40;
const CLICKING_KEY = "Enter or Space";

/** @type {Record<string, Action>} */
const KEYS = { arrowup: "U", arrowdown: "D", u: "U", d: "D", r: "R", q: "Q" };
const NOT_LATIN = /^(Process|Unidentified|[^\p{Script=Latin}\p{Script=Common}]+)$/u;

/** @type {Contact[]} */
let recent = [];

/**
 * @param {Contact} one
 * @param {Contact} other
 */
function isSamePlace(one, other) {
  if (!one.spot || !other.spot) return one.key === other.key;
  if (one.control !== "" && one.control === other.control) return true;
  return Math.hypot(one.spot.x - other.spot.x, one.spot.y - other.spot.y) < SPOT_PIXELS;
}

/**
 * @param {Contact} contact
 * @returns {Contact[]} those of which it may be the second half
 */
function firstHalvesOf(contact) {
  return recent.filter(
    (first) => contact.at - first.at < DOUBLE_TAP_MS && isSamePlace(first, contact),
  );
}

/** @param {Contact} contact */
function remember(contact) {
  recent = recent.filter((earlier) => contact.at - earlier.at < DOUBLE_TAP_MS);
  recent.push(contact);
}

/**
 * @param {EventTarget | null} target
 * @returns {string} a name for the control that is there, which for a tile is its side
 */
function controlAt(target) {
  if (!(target instanceof Element)) return "";
  const control = target.closest("button, a, input, summary, .tile");
  if (!(control instanceof HTMLElement)) return "";
  return control.dataset.side ?? (control.id || control.outerHTML);
}

/**
 * Up and Down stand still, so a press on one of them just after a press on the other, or on the gap
 * between them, is not a matter of anything having changed.
 * @param {Contact} contact
 */
function hasChangedUnderFinger(contact) {
  return firstHalvesOf(contact).some((first) => {
    const isOnPad = ["U", "D"].includes(contact.control) && ["U", "D", ""].includes(first.control);
    return first.control !== contact.control && !isOnPad;
  });
}

/**
 * @param {Handlers} handlers
 * @param {Contact} contact
 * @param {Press} press
 */
function offer({ onPress }, contact, press) {
  const isRepeat = firstHalvesOf(contact).some((first) => first.control === contact.control);
  const hasCounted = onPress({ ...press, isRepeat });
  if (hasCounted) remember(contact);
}

/**
 * Browsers send no click for touches that overlap, as two thumbs' do. So Up, Down and Retry act as a
 * finger comes down. A tile acts as the finger lifts, since it may instead be swiping the bridge.
 * @param {Handlers} handlers
 */
function listenToPointers(handlers) {
  /** @type {Map<number, {contact: Contact, press: Press}>} */
  const onTiles = new Map();
  /** @type {string | undefined} the control that the latest finger may click; "" is none */
  let mayClick;

  /** @param {PointerEvent} event */
  function onDown(event) {
    if (event.button !== 0) return;
    const control = controlAt(event.target);
    const contact = { at: event.timeStamp, control, spot: { x: event.clientX, y: event.clientY } };
    const tile = event.target instanceof HTMLElement ? event.target.dataset.tile : undefined;
    mayClick = "";
    if (hasChangedUnderFinger(contact)) return;
    if (tile && (control === "U" || control === "D")) {
      onTiles.set(event.pointerId, { contact, press: { action: control, tile: Number(tile) } });
    } else if (control === "U" || control === "D" || control === "R") {
      offer(handlers, contact, { action: control });
    } else {
      mayClick = control;
      remember(contact);
    }
  }

  /** @param {PointerEvent} event */
  function onUp(event) {
    const touch = onTiles.get(event.pointerId);
    onTiles.delete(event.pointerId);
    if (touch && event.type === "pointerup") offer(handlers, touch.contact, touch.press);
  }

  /** @param {MouseEvent} event */
  function onClick(event) {
    const control = controlAt(event.target);
    // Enter, Space and screen readers click with no finger.
    const hasFinger = event.detail > 0 && mayClick !== undefined;
    const contact = { at: event.timeStamp, control, key: CLICKING_KEY };
    const isRefused = hasFinger ? control !== mayClick : hasChangedUnderFinger(contact);
    mayClick = undefined;
    if (isRefused) {
      event.preventDefault();
      event.stopPropagation();
    } else if (control === "U" || control === "D" || control === "R" || control === "Q") {
      offer(handlers, contact, { action: control });
    } else if (!hasFinger) {
      remember(contact);
    }
  }

  document.addEventListener("pointerdown", onDown);
  document.addEventListener("pointerup", onUp);
  document.addEventListener("pointercancel", onUp);
  document.addEventListener("click", onClick, { capture: true });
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

/** @param {Handlers} handlers */
function listenToKeys(handlers) {
  document.addEventListener("keydown", (event) => {
    // A held Enter would click again and again.
    if (event.key === "Enter" && event.repeat) event.preventDefault();
    // Tab moves to another spot.
    if (event.key === "Tab") recent = [];
    if (!handlers.isSteering() || element("sheet").hasAttribute("open")) return;
    const action = actionOf(event);
    if (!action) return;
    // Even an arrow that makes no move must not scroll a fall or a result out of view.
    event.preventDefault();
    if (event.repeat) return;
    offer(handlers, { at: event.timeStamp, control: action, key: action }, { action });
  });
}

/** @param {Handlers} handlers */
export function listen(handlers) {
  listenToPointers(handlers);
  listenToKeys(handlers);
}
