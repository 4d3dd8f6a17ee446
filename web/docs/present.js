// The game as it stands, which is gathered from the replies and shown once.

/** @import { Game } from "../common/client.js" */
import { element, setText } from "../common/dom.js";
import { parse } from "./requests.js";

/** @type {{game?: Game, token?: string, isGone?: boolean}} */
export let present = {};

/** @param {{code: number, text: string}} reply */
export function takeReply({ code, text }) {
  const json = parse(text);
  // A 409 brings the current game inside it, and a watcher's game has no id.
  const seen = json.game ?? json;
  if (seen.id && seen.id !== present.game?.id) present = { game: seen };

  const { game } = present;
  // Replies can overtake each other. Only a 409 tells of a server that has really gone back.
  const isNewer = game && seen.commitment && (seen.version > game.version || code === 409);
  if (isNewer) present.game = { ...seen, id: game.id };
  if (json.token) present.token = json.token;
  if (code === 204 || json.code === "game_not_found") present.isGone = true;
}

function sayStanding() {
  const { game, isGone } = present;
  if (!game) return "There is no game yet.";
  const name = `Game ${game.id.slice(0, 8)}`;
  if (isGone) return `${name} is gone.`;
  const { status, size, attempts, version } = game;
  return `${name}: ${status} · ${size} tiles · attempt ${attempts} · version ${version}`;
}

export function drawPresent() {
  const map = element("map");
  const rows = present.game && !present.isGone ? present.game.map.join("\n") : "";
  const hasChanged = map.textContent !== rows;
  setText(element("standing"), sayStanding());
  setText(map, rows);
  if (hasChanged) map.scrollLeft = map.scrollWidth;
}
