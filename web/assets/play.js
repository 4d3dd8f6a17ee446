// Starts and resumes games, and sends the presses that count, one at a time.

/** @import { Answer } from "./client.js" */
/** @import { Bridge } from "./links.js" */
/** @import { Origin } from "./saved.js" */
/** @import { Key } from "./text.js" */
/** @import { Press } from "./turns.js" */
import { Client } from "./client.js";
import { DAILY_SIZE, dayName } from "./daily.js";
import { clearLink } from "./links.js";
import { checkReveal } from "./proof.js";
import { forget, remember, saveCurrent, unfinishedGames } from "./saved.js";
import { client, enter, savedGames, state, update } from "./state.js";
import { counts } from "./turns.js";

// The length of the fall in scene.css, and a moment more.
const FALL_MS = 800;

/**
 * The server is always right, even with a lower version: its store may have been restored.
 * @param {Origin} origin
 * @param {Answer} answer
 */
function take(origin, { game, code }) {
  if (code === "game_not_found") {
    forget(origin.id);
    return leave(code);
  }
  if (!game) return update({ queue: [], notice: { key: "refused" } });
  const entry = remember(origin, game);
  saveCurrent(entry);
  const queue = game.status === "playing" && !code ? state.queue.slice(1) : [];
  const key = game.version < (state.game?.version ?? 0) ? "wentBack" : "caughtUp";
  const notice = code ? /** @type {const} */ ({ key }) : undefined;
  update({ game, entry, queue, notice, fallSeen: false, ...(game.reveal && savedGames()) });
  if (game.status === "fell") {
    setTimeout(() => state.game === game && update({ fallSeen: true }), FALL_MS);
  } else if (game.reveal) {
    checkReveal(game, entry.commitment).then((proof) => state.game === game && update({ proof }));
  }
}

/** @param {Press} press */
export async function play(press) {
  if (!counts(state, press)) return;
  update({ queue: [...state.queue, press.action] });
  scrollTo(0, 0);
  if (state.queue.length > 1) return;
  while (state.game && state.entry && state.queue.length > 0) {
    take(state.entry, await client.act(state.game, state.queue[0]));
  }
}

/** @param {Origin} origin */
export async function resume(origin) {
  clearLink();
  saveCurrent(origin);
  enter("game");
  take(origin, await client.read(origin.id));
}

/** @returns {Bridge} seeded, so that it can be sent to a friend */
export function randomBridge() {
  const [number] = crypto.getRandomValues(new BigUint64Array(1));
  return { size: state.size, seed: number.toString(36) };
}

/**
 * Carries on with an unfinished game on this bridge, if there is one.
 * @param {Bridge} bridge
 */
export async function start({ size, seed, check = "" }) {
  const begun = unfinishedGames().find((entry) => entry.size === size && entry.seed === seed);
  if (begun) return resume(begun);
  const { invitation } = state;
  const day = size === DAILY_SIZE && seed === dayName() ? seed : undefined;
  enter("game");
  const answer = await client.create(size, seed);
  const { game, code, retryAfter } = answer;
  if (!game) {
    const key = code === "rate_limited" || code === "server_full" ? code : "refused";
    const until = retryAfter ? Date.now() + 1000 * retryAfter : undefined;
    return enter("start", { invitation, notice: { key, until } });
  }
  clearLink();
  take({ id: game.id, commitment: game.commitment, seed, day }, answer);
  if (!game.commitment.startsWith(check)) update({ notice: { key: "otherBridge" } });
}

/**
 * An unfinished game stays saved, and the start screen offers it.
 * @param {Key} [key] a reason to give
 */
export function leave(key) {
  clearLink();
  saveCurrent(null);
  enter("start", { notice: key && { key } });
}

/** Asks after the saved games that look expired, since this device's clock may be wrong. */
export async function dropExpiredGames() {
  const quiet = new Client(document.baseURI);
  for (const entry of unfinishedGames()) {
    if (Date.parse(entry.expires_at) > Date.now()) continue;
    const { game, code } = await quiet.read(entry.id);
    if (game) remember(entry, game);
    if (code === "game_not_found") forget(entry.id);
    update(savedGames());
  }
}
