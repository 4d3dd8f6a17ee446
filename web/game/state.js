// All that the page knows. It knows nothing of the view or the network; main.js joins them to it.

/** @import { Action, Game } from "../common/client.js" */
/** @import { Proof } from "../common/proof.js" */
/** @import { Bridge } from "./rules/bridges.js" */
/** @import { Entry, Row } from "./rules/entries.js" */
/** @import { Key, Language } from "./view/text.js" */
import { dateOf } from "./rules/bridges.js";
import { restsOnUnfinishedGames, todaysResult } from "./rules/daily.js";

/**
 * @typedef {object} Notice
 * @property {Key} key
 * @property {number} [until] the time at which its countdown ends
 * @property {boolean} [isWait] a request is unanswered, and will be sent again
 * @property {number} [since] when that request first failed
 * @property {number} [triedAt] when the player last had that request sent at once
 *
 * @typedef {{kind: "result" | "challenge"} | {kind: "watch", token: string}} Offer
 * @typedef {Offer & {entry: Entry, title?: Key}} Sharing what the dialog shows
 *
 * @typedef {object} Lasting what stays from one screen to the next
 * @property {Language} language
 * @property {number} size the length chosen for the next game
 * @property {string} today the local date, such as 2027-01-01
 * @property {boolean} hasKeyboard a key has been pressed
 * @property {Entry[]} unfinished latest first
 * @property {boolean} hasFreshAnswers the server has lately said which of those are alive
 * @property {Entry[]} days the first result of each date's bridge
 * @property {string[]} watchedDays the dates whose bridges this browser has watched
 * @property {Entry[]} endedWhileAway saved games that have turned out expired or over; they stay until
 *   a screen has told of them
 *
 * @typedef {object} Screen what belongs to one screen
 * @property {"start" | "invited" | "game" | "warned" | "watching"} screen
 * @property {number} screenNumber it grows with each new screen, even one of the same kind
 * @property {Action[]} queue the accepted presses; the first is on its way
 * @property {Row[]} rows the start screen's list of unfinished games
 * @property {Bridge} [bridge] the one that is offered, played or watched
 * @property {boolean} [isTyped] that bridge's name was typed, so its length can still be chosen
 * @property {string} [token] of the game to watch
 * @property {boolean} [hasWatchFailed] the server has refused that token
 * @property {Game} [game]
 * @property {Entry} [entry] a watcher has none; a saved result comes without its game
 * @property {boolean} [replacesExpired] the player's earlier game on this bridge has expired
 * @property {boolean} [isGone] the server no longer has the game
 * @property {boolean} [isUnsaved] the browser has refused to save it
 * @property {Proof} [proof]
 * @property {Notice} [notice]
 * @property {Key} [nameError]
 * @property {Sharing} [sharing]
 *
 * @typedef {Lasting & Screen} State
 * @typedef {Exclude<Screen["screen"], "game"> | "opening" | "playing" | "fell" | "over"
 *   | "gone"} Phase a word of index.html's data-on lists
 */

/** @type {State} */
export let state = {
  language: "en",
  size: 5,
  today: "",
  hasKeyboard: false,
  unfinished: [],
  hasFreshAnswers: false,
  days: [],
  watchedDays: [],
  endedWhileAway: [],
  screen: "start",
  screenNumber: 0,
  queue: [],
  rows: [],
};

/** @type {(state: State) => void} */
let listener = () => {};

/** @param {(state: State) => void} newListener */
export function onChange(newListener) {
  listener = newListener;
}

/** @param {Partial<State>} changes */
export function update(changes) {
  state = { ...state, ...changes };
  listener(state);
}

/**
 * Drops all that belonged to the present screen.
 * @param {Screen["screen"]} screen
 * @param {Partial<State>} content
 */
export function replaceScreen(screen, content) {
  /** @type {Lasting} */
  const lasting = {
    language: state.language,
    size: state.size,
    today: state.today,
    hasKeyboard: state.hasKeyboard,
    unfinished: state.unfinished,
    hasFreshAnswers: state.hasFreshAnswers,
    days: state.days,
    watchedDays: state.watchedDays,
    endedWhileAway: offersGames(state) ? [] : state.endedWhileAway,
  };
  state = { ...lasting, screen, screenNumber: state.screenNumber + 1, queue: [], rows: [] };
  update(content);
}

/**
 * @param {State} state
 * @returns {Phase}
 */
export function phaseOf({ screen, game, entry, isGone }) {
  if (screen !== "game") return screen;
  if (isGone) return "gone";
  if (!game) return entry ? "over" : "opening";
  if (game.reveal) return "over";
  return game.status === "fell" ? "fell" : "playing";
}

/** @param {State} state */
export function showsDailyCard(state) {
  const hasFinishedDaily = state.entry?.day !== undefined && phaseOf(state) === "over";
  return state.screen === "start" || hasFinishedDaily;
}

/**
 * Only these screens tell what has become of the games that were left.
 * @param {State} state
 */
function offersGames(state) {
  return state.screen === "invited" || showsDailyCard(state);
}

/** @param {State} state */
export function endedGamesToTell(state) {
  return offersGames(state) ? state.endedWhileAway : [];
}

/** @param {State} state */
export function gameToContinue({ unfinished }) {
  return unfinished.find((entry) => !entry.foundExpiredAt);
}

/**
 * A streak that waits on a game is known only while the server says that the game is alive.
 * @param {State} state
 */
export function isStreakKnown(state) {
  return state.hasFreshAnswers || !restsOnUnfinishedGames(state);
}

/**
 * After a date's bridge, the way on is today's, until that has its result.
 * @param {State} state
 */
export function leadsToToday(state) {
  const isDated = state.bridge !== undefined && dateOf(state.bridge) !== undefined;
  return isDated && !todaysResult(state);
}
