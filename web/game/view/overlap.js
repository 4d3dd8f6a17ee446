// Browsers send no click while fingers overlap, as two quick thumbs do. Only then does the page listen
// for itself, with a list of the pointers that have landed:
//
//   what happens                                           the list
//   a primary pointer lands                                starts afresh, and a click will follow
//   any other pointer lands                                gains it, and fingers now overlap
//   a pointer is cancelled, or travels more than 24 px     is emptied
//   a pointer lifts while fingers overlap                  loses it, and those that landed before it
//
// Each that leaves in the last way is a tap, if it landed on Up, Down, Retry or a tile within 500 ms.

/** @typedef {(landing: PointerEvent, lift: PointerEvent) => void} TapListener */

const LONGEST_TAP_MS = 500;
const SWIPE_PIXELS = 24;
const THUMB_CONTROLS = "#U, #D, #R, .tile";

/** @type {Map<number, PointerEvent>} the landing of each pointer since the last primary one, by its id */
const landings = new Map();

/** @type {PointerEvent[]} those that may still become taps, the earliest first */
let waiting = [];

let areFingersOverlapping = false;

/** @param {Event} event */
function isOnThumbControl({ target }) {
  return target instanceof Element && target.closest(THUMB_CONTROLS) !== null;
}

function forgetWaiting() {
  waiting = [];
}

/** @param {PointerEvent} landing */
function onPointerDown(landing) {
  if (landing.isPrimary) {
    landings.clear();
    forgetWaiting();
  }
  areFingersOverlapping = !landing.isPrimary;
  landings.set(landing.pointerId, landing);
  waiting.push(landing);
}

/** @param {PointerEvent} event */
function forgetIfTravelled({ pointerId, clientX, clientY }) {
  const landing = landings.get(pointerId);
  if (!landing) return;
  const distance = Math.hypot(clientX - landing.clientX, clientY - landing.clientY);
  if (distance > SWIPE_PIXELS) forgetWaiting();
}

/**
 * @param {PointerEvent} lift
 * @param {TapListener} onTap
 */
function onPointerUp(lift, onTap) {
  forgetIfTravelled(lift);
  if (!areFingersOverlapping) return;
  const count = waiting.findIndex(({ pointerId }) => pointerId === lift.pointerId) + 1;
  const leaving = waiting.slice(0, count);
  waiting = waiting.slice(count);
  for (const landing of leaving) {
    const isBrief = lift.timeStamp - landing.timeStamp <= LONGEST_TAP_MS;
    if (isBrief && isOnThumbControl(landing)) onTap(landing, lift);
  }
}

/**
 * This keeps a browser from adding a click to a tap that has been heard here.
 * @param {TouchEvent} event
 */
function onTouchEnd(event) {
  if (areFingersOverlapping && event.cancelable && isOnThumbControl(event)) event.preventDefault();
}

/** @param {TapListener} onTap */
export function listenToOverlappingFingers(onTap) {
  document.addEventListener("pointerdown", onPointerDown);
  document.addEventListener("pointermove", forgetIfTravelled);
  document.addEventListener("pointercancel", forgetWaiting);
  document.addEventListener("pointerup", (lift) => onPointerUp(lift, onTap));
  document.addEventListener("touchend", onTouchEnd);
}
