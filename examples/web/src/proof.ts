import type { WatchedGame } from "./api.js";

/**
 * Checks that a finished game was played on the bridge that the server promised. Pass the
 * commitment from the game's start, since the one in its last reply would prove nothing.
 */
export async function checkProof(game: WatchedGame, commitment: string): Promise<string> {
  if (!game.reveal) return "";
  // Browsers have crypto.subtle only on HTTPS and localhost, so http://192.168.0.5 has none.
  if (!crypto.subtle) return "The proof can be checked only over HTTPS, or on localhost.";

  const { salt, bridge } = game.reveal;
  const text = new TextEncoder().encode(`${salt}:${bridge}`);
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", text));
  const hex = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const stepsFit = game.steps.every(({ move, safe }, tile) => safe === (move === bridge[tile]));
  if (hex !== commitment || !stepsFit) return "This is not the bridge that the server promised.";
  return `Proven: the bridge was ${bridge} from the start.`;
}
