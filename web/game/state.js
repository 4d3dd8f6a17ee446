// All that the page knows. It knows nothing of the view or the network; main.js joins them to it.

/** @import { Bridge } from "./bridges.js" */
/** @import { Action, Game } from "./client.js" */
/** @import { Proof } from "./proof.js" */
/** @import { Entry } from "./saved.js" */
/** @import { Key, Language } from "./text.js" */
import { dateOf } from "./bridges.js";
import { todaysResult } from "./daily.js";

/**
 * @typedef {object} Notice
 * @property {Key} key
 * @property {number} [until] the time at which its countdown ends
 * @property {boolean} [isWait] a request is unanswered, and will be sent again
 * @property {number} [triedAt] when the player last had that request sent at once
 *
 * @typedef {object} Lasting what stays from one screen to the next
 * @property {Language} language
 * @property {number} size the length chosen for the next game
 * @property {string} today the local date, such as 2027-01-01
 * @property {boolean} hasKeyboard a key has been pressed
 * @property {Entry[]} unfinished latest first
 * @property {Entry[]} days the first result of each date's bridge
 * @property {string[]} watchedDays the dates whose bridges this browser has watched
 *
 * @typedef {object} Screen what belongs to one screen
 * @property {"start" | "invited" | "game" | "warned" | "watching"} screen
 * @property {Action[]} queue the presses that count; the first is on its way
 * @property {Bridge} [bridge] the one that is offered, played or watched
 * @property {boolean} [isTyped] that bridge's name was typed, so its length can still be chosen
 * @property {string} [token] of the game to watch
 * @property {Game} [game]
 * @property {Entry} [entry] a watcher has none; a saved result comes without its game
 * @property {Entry[]} [removed] from the list, which keeps their rows so that it can be undone
 * @property {Entry[]} [news] saved games that have turned out to be expired or over
 * @property {boolean} [isGone] the server no longer has the game
 * @property {boolean} [isUnsaved] the browser has refused to save it
 * @property {Proof} [proof]
 * @property {Notice} [notice]
 * @property {Key} [nameError]
 * @property {{text: string, title: Key}} [sharing] what the dialog shows
 *
 * @typedef {Lasting & Screen} State
 * @typedef {"start" | "invited" | "opening" | "playing" | "fell" | "over" | "gone" | "warned"
 *   | "watching"} Phase a word of index.html's data-on lists
 */

/** @type {State} */
export let state = {
  language: "en",
  size: 5,
  today: "",
  hasKeyboard: false,
  unfinished: [],
  days: [],
  watchedDays: [],
  screen: "start",
  queue: [],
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
  const { language, size, today, hasKeyboard, unfinished, days, watchedDays } = state;
  state = { language, size, today, hasKeyboard, unfinished, days, watchedDays, screen, queue: [] };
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
export function gameToContinue({ unfinished }) {
  return unfinished.find((entry) => !entry.foundExpiredAt);
}

/**
 * After a date's bridge, the way on is today's, for as long as that can count.
 * @param {State} state
 */
export function leadsToToday(state) {
  const isDated = state.bridge !== undefined && dateOf(state.bridge) !== undefined;
  return isDated && !todaysResult(state) && !state.watchedDays.includes(state.today);
}
