// Which presses count. A remembered path can be replayed at any speed, but nobody steps on a new
// tile without having seen it.

/** @import { Action } from "./client.js" */
/** @import { State } from "./state.js" */

/**
 * @typedef {object} Press
 * @property {Action} action
 * @property {boolean} [doubled] it is the second half of a double tap
 * @property {boolean} [tapped] it came from a button, which may just have appeared under the finger
 * @property {number} [tile] the tile that was touched, counted from 1
 */

/**
 * @param {State} state
 * @returns {number} the tile that a move would step on once the queue is sent, or 0 for none
 */
export function nextTile({ game, queue }) {
  if (queue[0] === "R") return queue.length;
  return game?.status === "playing" ? game.steps.length + queue.length + 1 : 0;
}

/**
 * @param {State} state
 * @param {Press} press
 */
export function counts(state, { action, doubled, tapped, tile }) {
  const { game, entry, queue, fallSeen } = state;
  if (!game || !entry) return false;
  if (action === "R" || action === "Q") {
    return game.status === "fell" && queue.length === 0 && (fallSeen || !tapped);
  }
  const next = nextTile(state);
  if (next === 0 || (tile ?? next) !== next) return false;
  return next <= entry.tried || (queue.length === 0 && !doubled);
}
