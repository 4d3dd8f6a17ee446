// Asks the server after the saved games. The streak, the offer of a game and the warning that quitting
// ends a streak all rest on which of them are alive. This device's clock may be wrong, and a game may have
// been won by a move whose reply never came, so only the server can say.

/** @import { Answer } from "../../common/client.js" */
/** @import { Entry } from "../rules/entries.js" */
import { hasFocus, isHidden } from "../attention.js";
import { countsForDate } from "../rules/daily.js";
import { isOver } from "../rules/entries.js";
import * as saved from "../saved.js";
import { phaseOf, state, update } from "../state.js";
import { showGone } from "./play.js";
import { quietClient, runUntilLeft, updateFromSaved } from "./screens.js";

const ASK_AGAIN_MS = 60 * 1000;
const FRESH_MS = 2 * ASK_AGAIN_MS;

let asking = new AbortController();
let lastOccasion = "";
let askedAt = 0;
let answeredAt = 0;

/**
 * The clock may also have been put back.
 * @param {number} time
 */
function distanceFromNow(time) {
  return Math.abs(Date.now() - time);
}

/** @param {Entry} entry */
function looksExpired({ expires_at }) {
  return Date.parse(expires_at) <= Date.now();
}

/**
 * The game that is being played has the answers to its own moves, so it is asked after only when its
 * time is up, or when another tab has marked or dropped it.
 * @returns {Entry | undefined}
 */
function ownGameInDoubt() {
  const { entry, unfinished, days, isGone, isUnsaved } = state;
  if (!entry || isOver(entry) || isGone) return undefined;
  const hasResult = days.some(({ id }) => id === entry.id);
  if (hasResult) return undefined;
  if (looksExpired(entry)) return entry;
  if (isUnsaved) return undefined;
  const kept = unfinished.find(({ id }) => id === entry.id);
  const isKeptAsAlive = kept !== undefined && !kept.foundExpiredAt;
  return isKeptAsAlive ? undefined : entry;
}

/**
 * The start screen offers every game. Elsewhere only the calendar's games matter.
 * @param {Entry} entry
 */
function isWorthAskingAfter(entry) {
  if (entry.foundExpiredAt || entry.id === state.entry?.id) return false;
  return state.screen === "start" || countsForDate(state.days, entry);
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
  const endedWhileAway = [...state.endedWhileAway];
  if (!game || game.reveal) endedWhileAway.push(after);
  updateFromSaved({ endedWhileAway });
}

/** @param {AbortSignal} signal */
async function askAfterGames(signal) {
  const own = ownGameInDoubt();
  if (own) {
    // This answer may be older than that of a move, so only the news that the game has gone is taken.
    const { code } = await quietClient.read(own.id, signal);
    if (code === "game_not_found") showGone(own);
  }
  for (const { id } of state.unfinished.filter(isWorthAskingAfter)) {
    takeAnswer(id, await quietClient.read(id, signal));
  }
  answeredAt = Date.now();
  if (!state.hasFreshAnswers) update({ hasFreshAnswers: true });
}

/** Whenever this changes, the server is asked again. */
function presentOccasion() {
  const expiredCount = state.unfinished.filter(looksExpired).length;
  const doubtedId = ownGameInDoubt()?.id;
  const { screenNumber, today } = state;
  const phase = phaseOf(state);
  return [screenNumber, phase, today, expiredCount, doubtedId, isHidden(), hasFocus()].join();
}

/** This is called at each change of the state, and at each tick of the clock. */
export function keepAnswersFresh() {
  const hasGoneStale = state.hasFreshAnswers && distanceFromNow(answeredAt) > FRESH_MS;
  if (hasGoneStale) update({ hasFreshAnswers: false });

  const occasion = presentOccasion();
  if (occasion === lastOccasion && distanceFromNow(askedAt) < ASK_AGAIN_MS) return;
  lastOccasion = occasion;
  askedAt = Date.now();
  asking.abort();
  // While a game opens, its own request comes first.
  if (isHidden() || phaseOf(state) === "opening") return;
  asking = new AbortController();
  runUntilLeft(askAfterGames(asking.signal));
}
