// Opens and closes the dialog that shows what a player can send to others.

/** @import { Entry } from "../rules/entries.js" */
/** @import { Sharing } from "../state.js" */
import { addDialogToHistory, dropDialogFromHistory } from "../back.js";
import { noteOwnToken } from "../saved.js";
import { state, update } from "../state.js";
import { showGone } from "./play.js";
import { client, screenSignal } from "./screens.js";

/** @param {Sharing} sharing */
function openDialog(sharing) {
  addDialogToHistory();
  update({ sharing });
}

export function closeDialog() {
  if (!state.sharing) return;
  dropDialogFromHistory();
  update({ sharing: undefined });
}

/** @param {boolean} isCopied */
export function noteCopy(isCopied) {
  if (!state.sharing) return;
  update({ sharing: { ...state.sharing, title: isCopied ? "copied" : "copyThis" } });
}

/** @param {Entry | undefined} entry */
export function shareResult(entry) {
  if (entry) openDialog({ kind: "result", entry });
}

export function shareChallenge() {
  if (state.entry) openDialog({ kind: "challenge", entry: state.entry });
}

export async function shareWatchLink() {
  const { game, entry } = state;
  if (!game || !entry) return;
  const { token, code } = await client.makeToken(game, screenSignal());
  if (token) {
    update({ notice: undefined });
    noteOwnToken(token);
    openDialog({ kind: "watch", entry, token });
  } else if (code === "game_not_found") {
    showGone(entry);
  } else {
    update({ notice: { key: "refused" } });
  }
}
