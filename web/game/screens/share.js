// What a player sends to others, and the ways to send it. The text is always shown first, so that it can
// be copied even where there is a share sheet.

/** @import { Entry } from "./saved.js" */
/** @import { Say } from "./text.js" */
import { kindOf } from "./bridges.js";
import { element } from "./dom.js";
import { bridgeLink, watchLink } from "./links.js";
import { showGone } from "./play.js";
import { noteOwnToken } from "./saved.js";
import { client, screenSignal } from "./screens.js";
import { state, update } from "./state.js";
import { speaker } from "./text.js";
import { sayBridge, sayResult } from "./wording.js";

/**
 * A row for each attempt, which shows how far it got but no side.
 * @param {Entry} entry of a finished game
 */
function rowsOf({ falls = [], status, attempts, size }) {
  const rows = falls.map((tile) => `${"🟩".repeat(tile - 1)}💥`);
  const trueFalls = status === "won" ? attempts - 1 : attempts;
  if (falls.length < trueFalls) rows.push("…");
  if (status === "won") rows.push(`${"🟩".repeat(size)}🏁`);
  return rows;
}

/**
 * The reader may be on another day, so a daily bridge goes by its date.
 * @param {Say} say
 * @param {Entry} entry
 */
function titleOf(say, entry) {
  const isRandom = kindOf(entry, state.today) === "random";
  const parts = [say("title"), isRandom ? say("tiles", entry.size) : sayBridge(say, entry, "")];
  if (entry.isReplay) parts.push(say("replay"));
  return parts.join(" · ");
}

/** navigator.clipboard is missing on plain HTTP, and chat apps' browsers refuse it. This works in both. */
export function copyShared() {
  if (!state.sharing) return;
  getSelection()?.selectAllChildren(element("shared"));
  const isCopied = document.execCommand("copy");
  update({ sharing: { ...state.sharing, title: isCopied ? "copied" : "copyThis" } });
}

export async function sendShared() {
  try {
    await navigator.share({ text: state.sharing?.text });
  } catch {
    // The player has closed the sheet, or it is open already. The text is still there to be copied.
  }
}

/** @param {string[]} lines */
function share(lines) {
  update({ sharing: { text: lines.join("\n"), title: "shareTitle" } });
  if (!navigator.share) copyShared();
}

/** @param {Entry | undefined} entry */
export function shareResult(entry) {
  if (!entry) return;
  const say = speaker(state.language);
  const lines = [titleOf(say, entry), sayResult(say, entry), ...rowsOf(entry)];
  if (entry.seed) lines.push(bridgeLink(entry));
  share(lines);
}

export function shareChallenge() {
  const { entry, language } = state;
  if (entry) share([speaker(language)("challengeText", entry.size), bridgeLink(entry)]);
}

export async function shareWatchLink() {
  const { game, entry, language } = state;
  if (!game || !entry) return;
  const say = speaker(language);
  const { token, code } = await client.makeToken(game, screenSignal());
  if (token) {
    update({ notice: undefined });
    noteOwnToken(token);
    share([titleOf(say, entry), say("watchText"), watchLink(token, entry)]);
  } else if (code === "game_not_found") {
    showGone(game.id);
  } else {
    update({ notice: { key: "refused" } });
  }
}
