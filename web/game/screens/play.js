// Starts and resumes games, and sends the presses that are accepted, one at a time.

/** @import { Answer, Game } from "../../common/client.js" */
/** @import { Bridge } from "../rules/bridges.js" */
/** @import { Entry, Origin } from "../rules/entries.js" */
/** @import { Press } from "../rules/turns.js" */
/** @import { State } from "../state.js" */
import { checkReveal } from "../../common/proof.js";
import { clearLink } from "../address.js";
import { randomBridge } from "../rules/bridges.js";
import { localDate } from "../rules/daily.js";
import { dayIfBegunToday } from "../rules/entries.js";
import { acceptsPress } from "../rules/turns.js";
import * as saved from "../saved.js";
import { state, update } from "../state.js";
import {
  client,
  enter,
  quietClient,
  runUntilLeft,
  screenSignal,
  updateFromSaved,
} from "./screens.js";
import { showStartScreen } from "./start.js";

/** @typedef {NonNullable<State["notice"]>} Refusal why the server would not start a game */

/**
 * @param {Game} game
 * @param {string} commitment
 */
async function showProof(game, commitment) {
  const proof = await checkReveal(game, commitment);
  if (state.game === game) update({ proof });
}

/**
 * @param {Origin} origin
 * @param {Game} game
 * @param {Partial<State>} [changes] others to make at the same time
 */
function showGame(origin, game, changes) {
  const entry = saved.describe(origin, game);
  const isSaved = saved.saveGame(entry);
  saved.saveCurrent(entry);
  updateFromSaved({
    bridge: { size: game.size, seed: entry.seed ?? "" },
    game,
    entry,
    isUnsaved: !isSaved,
    notice: undefined,
    replacesExpired: false,
    ...changes,
  });
  if (game.reveal) showProof(game, entry.commitment);
}

/**
 * The game's screen stays, so that no control takes the place of the one that was just pressed.
 * @param {Origin} origin of a game that the server no longer has
 */
export function showGone(origin) {
  saved.forget(origin.id);
  // Another tab may have finished the game before it expired.
  const result = saved.resultOf(origin);
  saved.saveCurrent(result ?? null);
  if (result) updateFromSaved({ game: undefined, entry: result, queue: [], notice: undefined });
  else updateFromSaved({ isGone: true, queue: [], notice: undefined });
}

/**
 * The server is always right, even with a lower version: its store may have been restored.
 * @param {Origin} origin
 * @param {Answer} answer
 */
function takeAnswer(origin, { game, code }) {
  if (code === "game_not_found") {
    showGone(origin);
  } else if (!game) {
    update({ queue: [], notice: { key: "refused" } });
  } else if (code) {
    const hasGoneBack = game.version < (state.game?.version ?? 0);
    showGame(origin, game, { queue: [], notice: { key: hasGoneBack ? "wentBack" : "caughtUp" } });
  } else {
    // A fall or a win drops the presses that were made before it was known.
    const queue = game.status === "playing" ? state.queue.slice(1) : [];
    showGame(origin, game, { queue });
  }
}

async function sendQueue() {
  const signal = screenSignal();
  while (state.game && state.entry && state.queue.length > 0) {
    const { game, entry, queue } = state;
    const answer = await client.act(game, queue[0], signal);
    takeAnswer(entry, answer);
  }
}

/**
 * @param {Press} press
 * @returns {boolean} whether it was accepted
 */
export function play(press) {
  if (!acceptsPress(state, press)) return false;
  const isSending = state.queue.length > 0;
  update({ queue: [...state.queue, press.action] });
  if (!isSending) runUntilLeft(sendQueue());
  return true;
}

/** @param {Origin & {size?: number}} origin */
function readSavedGame(origin) {
  const { size, seed = "" } = origin;
  enter("game", { bridge: size ? { size, seed } : undefined });
  return client.read(origin.id, screenSignal());
}

/**
 * The result needs no server. One that still has the game adds its map and its proof.
 * @param {Entry} result
 */
async function showResult(result) {
  enter("game", { bridge: { size: result.size, seed: result.seed ?? "" }, entry: result });
  const { game } = await quietClient.read(result.id, screenSignal());
  if (game) showGame(result, game);
}

/** @param {Origin} origin */
export async function resume(origin) {
  clearLink();
  saved.saveCurrent(origin);
  const result = saved.resultOf(origin);
  if (result) await showResult(result);
  else takeAnswer(origin, await readSavedGame(origin));
}

/**
 * @param {Answer} answer
 * @returns {Refusal}
 */
function refusalIn({ code, retryAfter }) {
  const key = code === "rate_limited" || code === "server_full" ? code : "refused";
  return { key, until: retryAfter > 0 ? Date.now() + 1000 * retryAfter : undefined };
}

/**
 * @param {Bridge} bridge
 * @param {string} [ownId]
 * @returns {Entry | undefined} a game that another tab has begun on that bridge
 */
function twinOn(bridge, ownId) {
  return saved
    .unfinishedGamesOn(bridge)
    .find((entry) => entry.id !== ownId && !entry.foundExpiredAt);
}

/**
 * Two tabs whose new games arrive at the same instant each save their own. While nobody has moved, the
 * game with the greater id gives way.
 */
export async function giveWayToTwin() {
  const { bridge, game, entry, queue } = state;
  if (!bridge || !entry || game?.version !== 0 || queue.length > 0) return;
  const twin = twinOn(bridge, entry.id);
  if (!twin || twin.id > entry.id) return;
  saved.forget(entry.id);
  await resume(twin);
}

/**
 * @param {Bridge} bridge
 * @param {string} [day] the date for which the game is to count
 * @param {Entry} [expired] the player's earlier game on that bridge
 * @returns {Promise<Refusal | undefined>}
 */
async function create(bridge, day, expired) {
  const replacesExpired = expired !== undefined;
  enter("game", { bridge, replacesExpired });
  const { size, seed, friendsToken, check = "" } = bridge;
  const answer = await client.create(size, seed, screenSignal());
  if (!answer.game) return refusalIn(answer);
  if (expired) saved.forget(expired.id);

  const begunMeanwhile = twinOn(bridge);
  if (begunMeanwhile) {
    await resume({ friendsToken, ...begunMeanwhile });
    return undefined;
  }

  const { id, commitment } = answer.game;
  const isReplay = saved.knowsSomeOfWay(commitment);
  clearLink();
  showGame({ id, commitment, seed, friendsToken, day, isReplay }, answer.game, { replacesExpired });
  if (!commitment.startsWith(check)) update({ notice: { key: "otherBridge" } });
  return undefined;
}

/**
 * @param {Entry} begun
 * @param {Bridge} bridge
 * @returns {Promise<boolean>} false if the server no longer has the game
 */
async function carryOn(begun, { friendsToken = begun.friendsToken }) {
  const answer = await readSavedGame(begun);
  if (answer.code === "game_not_found") return false;
  clearLink();
  takeAnswer({ ...begun, friendsToken }, answer);
  return true;
}

/**
 * Carries on with the unfinished game on this bridge, or else starts one. After a refusal, Start
 * offers the same bridge again.
 * @param {Bridge} bridge
 */
export async function startOn(bridge) {
  // The day is fixed now, since the server's reply may come after midnight.
  const day = dayIfBegunToday(bridge, localDate(new Date()));
  const [begun] = saved.unfinishedGamesOn(bridge);
  if (begun) {
    const hasCarriedOn = await carryOn(begun, bridge);
    if (hasCarriedOn) return;
  }
  const refusal = await create(bridge, day, begun);
  if (refusal) enter("invited", { bridge, notice: refusal });
}

/** @param {number} size */
export async function startRandom(size) {
  const [chance] = crypto.getRandomValues(new BigUint64Array(1));
  const refusal = await create(randomBridge(size, chance));
  if (refusal) showStartScreen(refusal);
}
