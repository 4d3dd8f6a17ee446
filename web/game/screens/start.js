// The start screen, and its list of unfinished games. No row leaves that list without a word.

/** @import { Notice } from "../state.js" */
import { clearLink } from "../address.js";
import * as saved from "../saved.js";
import { enter, updateFromSaved } from "./screens.js";

const DROPPED_GAME_MS = 24 * 60 * 60 * 1000;

/** A game that has expired, or has been removed, stays saved for a day. */
function forgetLongDroppedGames() {
  for (const { id, foundExpiredAt, removedAt } of saved.savedGames()) {
    const droppedAt = removedAt ?? foundExpiredAt;
    if (droppedAt && Date.now() - droppedAt > DROPPED_GAME_MS) saved.forget(id);
  }
}

/**
 * An unfinished game stays saved, and the list offers it.
 * @param {Notice} [notice]
 */
export function showStartScreen(notice) {
  clearLink();
  saved.saveCurrent(null);
  forgetLongDroppedGames();
  enter("start", { notice });
}

/**
 * The game is only marked, so Undo has nothing old to write back, and another tab can play on.
 * @param {string} id
 */
export function removeGame(id) {
  const entry = saved.savedGame(id);
  const isMarked = entry !== undefined && saved.saveGame({ ...entry, removedAt: Date.now() });
  // A full storage has no room for the mark.
  if (!isMarked) saved.forget(id);
  updateFromSaved();
}

/** @param {string} id */
export function undoRemoval(id) {
  const entry = saved.savedGame(id);
  if (entry) saved.saveGame({ ...entry, removedAt: undefined });
  updateFromSaved();
}
