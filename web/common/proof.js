// Checks that the bridge was fixed before the first move.

/** @import { Game } from "./client.js" */
/** @typedef {{verdict: "proven" | "disproven" | "unchecked", command: string}} Proof */

/**
 * @param {Game} game one that is over
 * @param {string} commitment as seen at the start: the one in `game` would prove nothing
 * @returns {Promise<Proof>}
 */
export async function checkReveal({ reveal, size, steps }, commitment) {
  const text = `${reveal?.salt}:${reveal?.bridge}`;
  // The command is for pasting into a shell, so it is made only from text of the right form.
  if (!reveal || !/^[0-9a-f]{32}:[UD]+$/.test(text)) return { verdict: "disproven", command: "" };
  const command = `printf %s ${text} | sha256sum`;
  const fits = steps.every(({ move, safe }, tile) => safe === (move === reveal.bridge[tile]));
  if (!fits || reveal.bridge.length !== size) return { verdict: "disproven", command };
  // Browsers offer Web Crypto only on HTTPS and localhost.
  if (!globalThis.crypto?.subtle) return { verdict: "unchecked", command };
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  const hex = Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0"));
  return { verdict: hex.join("") === commitment ? "proven" : "disproven", command };
}
