// All that the page knows. Every change to it is drawn.

/** @import { Action, Game } from "./client.js" */
/** @import { Bridge } from "./links.js" */
/** @import { Proof } from "./proof.js" */
/** @import { Entry } from "./saved.js" */
/** @import { Key, Language } from "./text.js" */
import { Client } from "./client.js";
import { finishedDays, loadLanguage, unfinishedGames } from "./saved.js";
import { browserLanguage } from "./text.js";
import { render } from "./view.js";

/**
 * @typedef {object} State
 * @property {Language} language
 * @property {number} size the length chosen for the next game
 * @property {Entry[]} unfinished
 * @property {Entry[]} days
 * @property {"start" | "game" | "warned" | "watching"} screen
 * @property {Bridge} [invitation] the bridge of the link that was opened
 * @property {string} [token] of the game to watch
 * @property {Game} [game]
 * @property {Entry} [entry] absent for a watcher
 * @property {Action[]} queue presses that count; the first is on its way
 * @property {boolean} [fallSeen]
 * @property {Proof} [proof]
 * @property {{key: Key, until?: number, resend?: () => void}} [notice]
 */

/** @type {State} */
export let state = {
  language: loadLanguage() ?? browserLanguage(),
  size: 5,
  unfinished: [],
  days: [],
  screen: "start",
  queue: [],
};

export const client = new Client(document.baseURI, (notice) => update({ notice }));

/** @param {Partial<State>} changes */
export function update(changes) {
  state = { ...state, ...changes };
  render(state);
}

/** @returns {Pick<State, "unfinished" | "days">} */
export const savedGames = () => ({ unfinished: unfinishedGames(), days: finishedDays() });

/**
 * Leaves the present screen, with any request that it was waiting for.
 * @param {State["screen"]} screen
 * @param {Partial<State>} [content]
 */
export function enter(screen, content) {
  client.abandon();
  state = { language: state.language, size: state.size, ...savedGames(), screen, queue: [] };
  update({ ...content });
  scrollTo(0, 0);
}
