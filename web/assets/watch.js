// Follows someone else's game, while this tab can be seen.

import { client, enter, state, update } from "./state.js";

async function follow() {
  /** @type {number | undefined} */
  let after;
  while (state.token && !state.game?.reveal && !document.hidden) {
    const { game, code } = await client.watch(state.token, after);
    if (!game) {
      const key = code !== "game_not_found" ? "refused" : state.game ? "gone" : "neverSeen";
      return update({ token: undefined, notice: { key } });
    }
    update({ game, notice: undefined });
    after = game.version;
  }
}

export function startWatching() {
  enter("watching", { token: state.token });
  follow();
}

export function followVisibility() {
  if (state.screen !== "watching") return;
  client.abandon();
  follow();
}
