// Going from one screen to another, which ends the requests of the one that is left.

/** @import { Row } from "../rules/entries.js" */
/** @import { State } from "../state.js" */
import { Client } from "../../common/client.js";
import { HOME } from "../address.js";
import { putStartScreenBehind } from "../back.js";
import { refreshRows } from "../rules/entries.js";
import { finishedDays, savedGames, unfinishedGames, watchedDays } from "../saved.js";
import { replaceScreen, state, update } from "../state.js";

let presentScreen = new AbortController();

export const client = new Client(HOME, ({ cause, until, since, triedAt }) => {
  update({ notice: { key: cause, until, since, triedAt, isWait: true } });
});

// This is for requests that the player is not waiting for.
export const quietClient = new Client(HOME);

/** @returns {AbortSignal} it is aborted when the present screen is left */
export function screenSignal() {
  return presentScreen.signal;
}

/**
 * @param {Row[]} rows those that the screen has so far
 * @returns {Partial<State>}
 */
function loadSaved(rows) {
  return {
    unfinished: unfinishedGames(),
    days: finishedDays(),
    watchedDays: watchedDays(),
    rows: refreshRows(rows, savedGames()),
  };
}

/**
 * What is saved is the truth for every tab, so this reads it again.
 * @param {Partial<State>} [changes] others to make at the same time
 */
export function updateFromSaved(changes) {
  update({ ...loadSaved(state.rows), ...changes });
}

/**
 * @param {State["screen"]} screen
 * @param {Partial<State>} [content]
 */
export function enter(screen, content) {
  presentScreen.abort();
  presentScreen = new AbortController();
  if (screen === "game") putStartScreenBehind();
  replaceScreen(screen, { ...loadSaved([]), ...content });
}

/**
 * Lets work go on by itself. It is no error for the work to end because its request was aborted.
 * @param {Promise<void> | void} work
 */
export async function runUntilLeft(work) {
  try {
    await work;
  } catch (error) {
    const wasAborted = error instanceof DOMException && error.name === "AbortError";
    if (!wasAborted) throw error;
  }
}
