// Going from one screen to another, which ends the requests of the one that is left.

/** @import { State } from "./state.js" */
import { putStartScreenBehind } from "./back.js";
import { Client } from "./client.js";
import { finishedDays, unfinishedGames, watchedDays } from "./saved.js";
import { replaceScreen, update } from "./state.js";

let presentScreen = new AbortController();

export const client = new Client(document.baseURI, ({ cause, until, triedAt }) => {
  update({ notice: { key: cause, until, triedAt, isWait: true } });
});

// This is for requests that the player is not waiting for.
export const quietClient = new Client(document.baseURI);

/** @returns {AbortSignal} it is aborted when the present screen is left */
export function screenSignal() {
  return presentScreen.signal;
}

/** @returns {Pick<State, "unfinished" | "days" | "watchedDays">} */
export function loadSavedGames() {
  return { unfinished: unfinishedGames(), days: finishedDays(), watchedDays: watchedDays() };
}

/**
 * @param {State["screen"]} screen
 * @param {Partial<State>} [content]
 */
export function enter(screen, content) {
  presentScreen.abort();
  presentScreen = new AbortController();
  if (screen === "game") putStartScreenBehind();
  replaceScreen(screen, { ...loadSavedGames(), ...content });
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
