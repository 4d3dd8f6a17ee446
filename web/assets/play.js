// Starts and resumes games, and sends the presses that count, one at a time.

/** @import { Bridge } from "./bridges.js" */
/** @import { Answer, Game } from "./client.js" */
/** @import { Origin } from "./saved.js" */
/** @import { Notice, State } from "./state.js" */
/** @import { Press } from "./turns.js" */
import { isSameBridge } from "./bridges.js";
import { Client } from "./client.js";
import { clearLink } from "./links.js";
import { checkReveal } from "./proof.js";
import * as saved from "./saved.js";
import { client, enter, loadSavedGames, runUntilLeft, screenSignal } from "./screens.js";
import { state, update } from "./state.js";
import { counts } from "./turns.js";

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
  const entry = saved.describeGame(origin, game);
  const isSaved = saved.saveGame(entry);
  saved.saveCurrent(entry);
  const bridge = { size: game.size, seed: entry.seed ?? "" };
  update({ bridge, game, entry, isUnsaved: !isSaved, notice: undefined, ...changes });
  if (!game.reveal) return;
  update(loadSavedGames());
  if (!isSaved) update({ notice: { key: "resultUnsaved" } });
  showProof(game, entry.commitment);
}

/**
 * The game's screen stays, so that no control takes the place of the one that was just pressed.
 * @param {string} id
 */
export function showGone(id) {
  saved.forget(id);
  saved.saveCurrent(null);
  update({ isGone: true, queue: [], notice: undefined });
}

/**
 * The server is always right, even with a lower version: its store may have been restored.
 * @param {Origin} origin
 * @param {Answer} answer
 */
function takeAnswer(origin, { game, code }) {
  if (code === "game_not_found") {
    showGone(origin.id);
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
 * @returns {boolean} whether it counted
 */
export function play(press) {
  if (!counts(state, press)) return false;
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

/** @param {Origin} origin */
export async function resume(origin) {
  clearLink();
  saved.saveCurrent(origin);
  takeAnswer(origin, await readSavedGame(origin));
}

/**
 * @param {Answer} answer
 * @returns {Notice}
 */
function noticeOfRefusal({ code, retryAfter }) {
  const key = code === "rate_limited" || code === "server_full" ? code : "refused";
  return { key, until: retryAfter > 0 ? Date.now() + 1000 * retryAfter : undefined };
}

/**
 * @param {Bridge} bridge
 * @param {boolean} isInvited whether a refusal is to lead back to the bridge's invitation
 */
async function create(bridge, isInvited) {
  enter("game", { bridge });
  const answer = await client.create(bridge.size, bridge.seed, screenSignal());
  if (!answer.game) {
    const notice = noticeOfRefusal(answer);
    if (isInvited) enter("invited", { bridge, notice });
    else enter("start", { notice });
    return;
  }
  const { id, commitment } = answer.game;
  const isReplay = saved.wasRevealed(commitment);
  clearLink();
  showGame({ id, commitment, seed: bridge.seed, begunAt: Date.now(), isReplay }, answer.game);
  if (!commitment.startsWith(bridge.check ?? "")) update({ notice: { key: "otherBridge" } });
}

/**
 * Carries on with an unfinished game on this bridge, if the server still has one.
 * @param {Bridge} bridge
 */
export async function start(bridge) {
  const isInvited = state.screen === "invited";
  const begun = saved.unfinishedGames().find((entry) => isSameBridge(entry, bridge));
  if (begun) {
    const answer = await readSavedGame(begun);
    if (answer.code !== "game_not_found") {
      clearLink();
      takeAnswer(begun, answer);
      return;
    }
    saved.forget(begun.id);
  }
  await create(bridge, isInvited);
}

/** An unfinished game stays saved, and the start screen offers it. */
export function goHome() {
  clearLink();
  saved.saveCurrent(null);
  enter("start");
}

/** @param {string} id */
export function removeGame(id) {
  saved.forget(id);
  update(loadSavedGames());
}

/** Asks after the saved games that look expired, since this device's clock may be wrong. */
export async function dropExpiredGames() {
  const quietClient = new Client(document.baseURI);
  const never = new AbortController().signal;
  for (const entry of saved.unfinishedGames()) {
    if (Date.parse(entry.expires_at) > Date.now()) continue;
    const { game, code } = await quietClient.read(entry.id, never);
    if (game) saved.saveGame(saved.describeGame(entry, game));
    if (code === "game_not_found") saved.forget(entry.id);
    update(loadSavedGames());
  }
}
