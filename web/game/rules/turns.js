// Which presses are accepted. On tiles that the player knows, every press is, in order, however slow the
// replies are. On a new tile a press is accepted once that tile is drawn as next, and not as the second
// half of a double tap, so nobody steps on it without having seen it.

/** @import { Action, Game } from "../../common/client.js" */
/** @import { State } from "../state.js" */

/**
 * @typedef {object} Press
 * @property {Action} action
 * @property {boolean} [isRepeat] it follows another on the same control as a double tap would
 * @property {number} [tile] the tile that was touched, counted from 1
 */

/** @param {Game} game */
export function countCrossed({ steps }) {
  return steps.filter((step) => step.safe).length;
}

/**
 * A retry that is on its way is shown as if it had arrived, so that the presses queued behind it can be
 * seen on the bridge.
 * @param {State} state
 * @returns {{game: Game | undefined, moves: Action[]}} the game to show, and the moves queued on it
 */
export function shownGame({ game, queue }) {
  if (!game || queue[0] !== "R") return { game, moves: queue };
  const retried = { ...game, status: /** @type {const} */ ("playing"), steps: [] };
  return { game: { ...retried, attempts: game.attempts + 1 }, moves: queue.slice(1) };
}

/**
 * @param {State} state
 * @returns {number} the tile that a move would step on once the queue is sent, or 0 for none
 */
export function nextTile(state) {
  const { game, moves } = shownGame(state);
  return game?.status === "playing" ? game.steps.length + moves.length + 1 : 0;
}

/**
 * @param {State} state
 * @param {Press} press
 */
export function acceptsPress(state, { action, isRepeat, tile }) {
  const { game, entry, queue, isGone } = state;
  if (!game || !entry || isGone) return false;
  if (action === "R" || action === "Q") return game.status === "fell" && queue.length === 0;

  const next = nextTile(state);
  if (next === 0) return false;
  const isOnNext = tile === undefined || tile === next;
  const knownTiles = entry.isReplay ? game.size : entry.tried;
  // While a finger comes down on the next tile, a glide may bring the one after it under that finger.
  if (next <= knownTiles) return isOnNext || tile === next + 1;
  const isDrawnAsNext = queue.length === 0;
  return isOnNext && isDrawnAsNext && !isRepeat;
}
