// Follows someone else's game, while this tab can be seen.
//
// A browser has six connections to a server for all its windows together, and a wait holds one. So only
// the focused window waits for news, and any other asks once a second.

/** @import { Game } from "../../common/client.js" */
/** @import { Link } from "../rules/links.js" */
import { hasFocus, isHidden } from "../attention.js";
import { dateOf } from "../rules/bridges.js";
import { noteWatched } from "../saved.js";
import { state, update } from "../state.js";
import { client, enter, runUntilLeft, screenSignal } from "./screens.js";

const POLL_MS = 1000;

let following = new AbortController();

/** @param {number} ms */
function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** @param {string | undefined} code */
function stopWatching(code) {
  if (code !== "game_not_found") {
    update({ hasWatchFailed: true, notice: { key: "refused" } });
  } else {
    update({
      hasWatchFailed: true,
      notice: { key: state.game ? "goneWhileWatched" : "neverSeen" },
    });
  }
}

/**
 * Even one step gives away a part of the way across.
 * @param {string} token
 * @param {Game} game
 */
function showWatched(token, game) {
  const date = state.bridge && dateOf(state.bridge);
  if (game.steps.length > 0) noteWatched(token, game.commitment, date);
  update({ game, notice: undefined });
}

/**
 * @param {string} token
 * @param {AbortSignal} signal
 */
async function follow(token, signal) {
  /** @type {number | undefined} */
  let after;
  while (!state.game?.reveal) {
    const { game, code } = await client.watch(token, after, signal);
    if (!game) {
      stopWatching(code);
      return;
    }
    const hasNews = game.version !== state.game?.version || state.notice !== undefined;
    if (hasNews) showWatched(token, game);
    after = hasFocus() ? game.version : undefined;
    if (after === undefined) await sleep(POLL_MS);
  }
}

/** Begins afresh, in the way that suits the window's focus and visibility at this moment. */
export function refollow() {
  following.abort();
  const { screen, token, hasWatchFailed } = state;
  if (screen !== "watching" || !token || hasWatchFailed || isHidden()) return;
  following = new AbortController();
  runUntilLeft(follow(token, following.signal));
}

/** @param {Link} link */
export function startWatching({ token, bridge }) {
  enter("watching", { token, bridge });
  screenSignal().addEventListener("abort", () => following.abort());
  refollow();
}
