// The start screen, and its list of unfinished games. No row leaves that list without a word.

/** @import { Answer } from "./client.js" */
/** @import { Entry } from "./saved.js" */
/** @import { Notice } from "./state.js" */
import { countsForDate } from "./daily.js";
import { clearLink } from "./links.js";
import * as saved from "./saved.js";
import { enter, loadSavedGames, quietClient, runUntilLeft, screenSignal } from "./screens.js";
import { state, update } from "./state.js";

const EXPIRED_ROW_MS = 24 * 60 * 60 * 1000;

/**
 * This device's clock may be wrong, so only the server can say that a game has expired. A game that
 * counts for a date may have been won by a move whose reply never came.
 * @param {Entry} entry
 */
function isWorthAskingAfter(entry) {
  if (entry.foundExpiredAt) return false;
  const looksAlive = Date.parse(entry.expires_at) > Date.now();
  return !looksAlive || countsForDate(entry);
}

/**
 * @param {string} id
 * @param {Answer} answer
 */
function takeNews(id, { game, code }) {
  // Meanwhile it may have been removed, or finished in another tab.
  const before = saved.unfinishedGames().find((entry) => entry.id === id);
  if (!before || (!game && code !== "game_not_found")) return;
  const after = game ? saved.describeGame(before, game) : { ...before, foundExpiredAt: Date.now() };
  saved.saveGame(after);
  const news = [...(state.news ?? [])];
  if (!game || game.reveal) news.push(after);
  update({ ...loadSavedGames(), news });
}

async function askAfterGames() {
  const signal = screenSignal();
  for (const { id } of state.unfinished.filter(isWorthAskingAfter)) {
    takeNews(id, await quietClient.read(id, signal));
  }
}

function forgetLongExpiredGames() {
  for (const { id, foundExpiredAt } of saved.unfinishedGames()) {
    if (foundExpiredAt && Date.now() - foundExpiredAt > EXPIRED_ROW_MS) saved.forget(id);
  }
}

/**
 * An unfinished game stays saved, and the list offers it.
 * @param {Notice} [notice]
 */
export function showStartScreen(notice) {
  clearLink();
  saved.saveCurrent(null);
  forgetLongExpiredGames();
  enter("start", { notice });
  runUntilLeft(askAfterGames());
}

/** @param {Entry} entry */
export function removeGame(entry) {
  saved.forget(entry.id);
  update({ ...loadSavedGames(), removed: [...(state.removed ?? []), entry] });
}

/** @param {Entry} entry */
export function undoRemoval(entry) {
  saved.saveGame(entry);
  update({ ...loadSavedGames(), removed: state.removed?.filter(({ id }) => id !== entry.id) });
}
