// The start screen, and its list of unfinished games. No row leaves that list without a word.

/** @import { Answer } from "../../common/client.js" */
/** @import { Entry } from "../rules/entries.js" */
/** @import { Notice } from "../state.js" */
import { clearLink } from "../address.js";
import { countsForDate } from "../rules/daily.js";
import * as saved from "../saved.js";
import { state } from "../state.js";
import { enter, quietClient, runUntilLeft, screenSignal, updateFromSaved } from "./screens.js";

const DROPPED_GAME_MS = 24 * 60 * 60 * 1000;

/**
 * This device's clock may be wrong, so only the server can say that a game has expired. A game that
 * counts for a date may have been won by a move whose reply never came.
 * @param {Entry} entry
 */
function isWorthAskingAfter(entry) {
  if (entry.foundExpiredAt) return false;
  const looksAlive = Date.parse(entry.expires_at) > Date.now();
  return !looksAlive || countsForDate(state.days, entry);
}

/**
 * @param {string} id
 * @param {Answer} answer
 */
function takeAnswer(id, { game, code }) {
  // Meanwhile it may have been removed, or finished in another tab.
  const before = saved.unfinishedGames().find((entry) => entry.id === id);
  if (!before || (!game && code !== "game_not_found")) return;
  const after = game ? saved.describe(before, game) : { ...before, foundExpiredAt: Date.now() };
  saved.saveGame(after);
  const endedWhileAway = [...(state.endedWhileAway ?? [])];
  if (!game || game.reveal) endedWhileAway.push(after);
  updateFromSaved({ endedWhileAway });
}

async function askAfterGames() {
  const signal = screenSignal();
  for (const { id } of state.unfinished.filter(isWorthAskingAfter)) {
    takeAnswer(id, await quietClient.read(id, signal));
  }
}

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
  runUntilLeft(askAfterGames());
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
