// Draws the bridge and the player on it. Each look has a mark as well as a colour.

/** @import { Game } from "./client.js" */
import { element, setText } from "./dom.js";

/**
 * @param {Game | undefined} game
 * @param {number} tile
 * @param {string} side
 * @returns {[look: string, mark: string]}
 */
function lookOf(game, tile, side) {
  const step = game?.steps[tile];
  if (step?.move === side) return step.safe ? ["held", "✓"] : ["broke", "✕"];
  if (game?.reveal?.bridge[tile] === side) return ["", "•"];
  if (step || game?.reveal) return ["passed", ""];
  const next = game?.status === "playing" && tile === game.steps.length;
  return next ? ["next", side === "U" ? "▲" : "▼"] : ["", ""];
}

/**
 * @param {number} size
 * @param {Game} [game]
 */
function drawTiles(size, game) {
  const tiles = element("tiles");
  while (tiles.children.length > 2 * size) tiles.lastElementChild?.remove();
  while (tiles.children.length < 2 * size) tiles.append(document.createElement("div"));
  for (const [index, cell] of [...tiles.children].entries()) {
    const side = index % 2 ? "D" : "U";
    const [look, mark] = lookOf(game, Math.floor(index / 2), side);
    cell.className = `tile ${look}`;
    cell.setAttribute("data-side", side);
    setText(cell, mark);
  }
}

/**
 * @param {number} size
 * @param {Game} [game] none shows an empty bridge
 */
export function drawScene(size, game) {
  const won = game?.status === "won";
  const column = won ? size + 1 : (game?.steps.length ?? 0);
  const move = won ? undefined : game?.steps.at(-1)?.move;
  const scene = element("scene");
  const { style } = scene;
  style.setProperty("--size", `${size}`);
  style.setProperty("--at", `${column}`);
  style.setProperty("--side", `${move ? "UD".indexOf(move) : 0.5}`);
  drawTiles(size, game);
  scene.scrollLeft = (scene.scrollWidth * (column + 1)) / (size + 2) - scene.clientWidth / 2;
}
