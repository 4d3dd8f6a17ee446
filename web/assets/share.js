// What a player sends to others, and the ways to send it.

/** @import { Entry } from "./saved.js" */
/** @import { Say } from "./text.js" */
import { element, setText } from "./dom.js";
import { bridgeLink } from "./links.js";
import { sayResult } from "./text.js";

/**
 * A row for each attempt, which shows how far it got but no side.
 * @param {Say} say
 * @param {Entry} entry of a finished game
 */
export function resultText(say, entry) {
  const { falls = [], status, attempts, size, day } = entry;
  const rows = falls.map((tile) => `${"🟩".repeat(tile - 1)}💥`);
  if (falls.length < (status === "won" ? attempts - 1 : attempts)) rows.push("…");
  if (status === "won") rows.push(`${"🟩".repeat(size)}🏁`);
  const title = `${say("title")} · ${day ?? say("tiles", size)}`;
  const outcome = sayResult(say, entry);
  return [title, outcome, ...rows, ...(entry.seed ? [bridgeLink(entry)] : [])].join("\n");
}

/**
 * Offers the system's share sheet. Failing that, shows the text, and copies it if it may.
 * @param {Say} say
 * @param {string} text
 */
export async function share(say, text) {
  try {
    return await navigator.share({ text });
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") return;
  }
  const copied = await navigator.clipboard?.writeText(text).then(
    () => true,
    () => false,
  );
  const box = /** @type {HTMLTextAreaElement} */ (element("shared"));
  setText(element("sheet-title"), say(copied ? "copied" : "copyThis"));
  box.value = text;
  /** @type {HTMLDialogElement} */ (element("sheet")).showModal();
  box.select();
}
