// Starts and resumes games, and sends the presses that count, one at a time.

/** @import { Bridge } from "./bridges.js" */
/** @import { Answer, Game } from "./client.js" */
/** @import { Entry, Origin } from "./saved.js" */
/** @import { Notice, State } from "./state.js" */
/** @import { Press } from "./turns.js" */
import { isSameBridge, kindOf } from "./bridges.js";
import { clearLink } from "./links.js";
import { checkReveal } from "./proof.js";
import * as saved from "./saved.js";
import {
  client,
  enter,
  loadSavedGames,
  quietClient,
  runUntilLeft,
  screenSignal,
} from "./screens.js";
import { showStartScreen } from "./start.js";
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
  const shown = { bridge, game, entry, isUnsaved: !isSaved, notice: undefined, news: undefined };
  update({ ...loadSavedGames(), ...shown, ...changes });
  if (game.reveal) showProof(game, entry.commitment);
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
 * @returns {Notice}
 */
function noticeOfRefusal({ code, retryAfter }) {
  const key = code === "rate_limited" || code === "server_full" ? code : "refused";
  return { key, until: retryAfter > 0 ? Date.now() + 1000 * retryAfter : undefined };
}

/**
 * @param {Bridge} bridge
 * @param {Entry[]} news the game on that bridge that has expired, if there was one
 * @returns {Promise<Notice | undefined>} why the server refused, if it did
 */
async function create(bridge, news) {
  enter("game", { bridge, news });
  const { size, seed, isNamed, check = "" } = bridge;
  const answer = await client.create(size, seed, screenSignal());
  if (!answer.game) return noticeOfRefusal(answer);

  const { id, commitment } = answer.game;
  const isReplay = saved.wasRevealed(commitment);
  for (const expired of news) saved.forget(expired.id);
  clearLink();
  showGame({ id, commitment, seed, isNamed, isReplay }, answer.game, { news });
  if (!commitment.startsWith(check)) update({ notice: { key: "otherBridge" } });
  return undefined;
}

/**
 * Carries on with an unfinished game on this bridge, if the server still has one.
 * @param {Bridge} bridge
 */
export async function start(bridge) {
  const isChosen = bridge === state.bridge || kindOf(bridge, state.today) !== "random";
  const begun = saved.unfinishedGames().find((entry) => isSameBridge(entry, bridge));
  if (begun) {
    const answer = await readSavedGame(begun);
    if (answer.code !== "game_not_found") {
      clearLink();
      takeAnswer(begun, answer);
      return;
    }
  }
  const notice = await create(bridge, begun ? [begun] : []);
  if (!notice) return;
  // After a refusal, Start must try the same bridge again, unless any bridge would do.
  if (isChosen) enter("invited", { bridge, notice });
  else showStartScreen(notice);
}
