// Draws the dialog, and hands its text on. The text is always shown first, so that it can be copied even
// where there is a share sheet.

/** @import { Entry } from "../rules/entries.js" */
/** @import { Sharing, State } from "../state.js" */
/** @import { Say } from "./text.js" */
import { copyText } from "../../common/clipboard.js";
import { element, setText } from "../../common/dom.js";
import { HOME } from "../address.js";
import { isRandom } from "../rules/bridges.js";
import { attemptRows } from "../rules/entries.js";
import { bridgeLink, watchLink } from "../rules/links.js";
import { sayBridgeOnAnyDay, sayResult } from "./wording.js";

/**
 * @param {Say} say
 * @param {Entry} entry
 */
function titleOf(say, entry) {
  const bridge = isRandom(entry) ? say("tiles", entry.size) : sayBridgeOnAnyDay(say, entry);
  const parts = [say("title"), bridge];
  if (entry.isReplay) parts.push(say("replay"));
  return parts.join(" · ");
}

/**
 * @param {Say} say
 * @param {Sharing} sharing
 * @returns {{words: string[], rows: string[], link: string}} a game of release 1.0 has no link
 */
function messageOf(say, sharing) {
  const { entry } = sharing;
  const link = entry.seed ? bridgeLink(HOME, entry) : "";
  switch (sharing.kind) {
    case "result":
      return {
        words: [titleOf(say, entry), sayResult(say, entry)],
        rows: attemptRows(entry),
        link,
      };
    case "challenge":
      return { words: [say("challengeText", entry.size)], rows: [], link };
    case "watch":
      return {
        words: [titleOf(say, entry), say("watchText")],
        rows: [],
        link: watchLink(HOME, sharing.token, entry),
      };
  }
}

/**
 * @param {Say} say
 * @param {State} state
 */
export function drawDialog(say, { sharing }) {
  const dialog = /** @type {HTMLDialogElement} */ (element("sheet"));
  if (!sharing) {
    dialog.close();
    return;
  }
  const { words, rows, link } = messageOf(say, sharing);
  const longestRow = Math.max(1, ...rows.map((row) => [...row].length));
  setText(element("sheet-title"), say(sharing.title ?? "shareTitle"));
  setText(element("shared-words"), words.join("\n"));
  setText(element("shared-rows"), rows.map((row) => `\n${row}`).join(""));
  setText(element("shared-link"), link ? `\n${link}` : "");
  element("shared-rows").style.setProperty("--longest", `${longestRow}`);
  element("send").hidden = !hasShareSheet();
  if (!dialog.open) dialog.showModal();
}

export function hasShareSheet() {
  return "share" in navigator;
}

/** @returns {boolean} whether the browser has copied the dialog's text */
export function copyShared() {
  return copyText(element("shared"));
}

export async function sendShared() {
  try {
    await navigator.share({ text: element("shared").textContent ?? "" });
  } catch {
    // The player has closed the sheet, or it is open already. The text is still there to be copied.
  }
}
