// Draws the bridge and the player on it. Each look has a mark as well as a colour.

/** @import { State } from "./state.js" */
import { element, setChildren, setText } from "./dom.js";

const scene = element("scene");
let drawn = { size: 0, column: 0 };

/**
 * Keeps the player and the next tiles in the middle.
 * @param {ScrollBehavior} behavior
 */
function follow(behavior) {
  const middle = (scene.scrollWidth * (drawn.column + 1)) / (drawn.size + 2);
  scene.scrollTo({ left: middle - scene.clientWidth / 2, behavior });
}

new ResizeObserver(() => follow("instant")).observe(scene);

/**
 * @param {State} state
 * @param {number} tile counted from 0
 * @param {string} side
 * @returns {[look: string, mark: string]}
 */
function lookOf({ game, entry, queue }, tile, side) {
  const step = game?.steps[tile];
  if (step?.move === side) return step.safe ? ["held", "✓"] : ["broke", "✕"];
  if (game?.reveal?.bridge[tile] === side) return ["", "•"];
  if (step || game?.reveal) return ["passed", ""];
  if (game?.status !== "playing" || !entry) return ["", ""];
  if (queue[tile - game.steps.length] === side) return ["chosen", "…"];
  return tile === game.steps.length ? ["next", side === "U" ? "▲" : "▼"] : ["", ""];
}

/**
 * @param {State} state
 * @param {number} size
 */
export function drawScene(state, size) {
  const { game } = state;
  const won = game?.status === "won";
  const column = won ? size + 1 : (game?.steps.length ?? 0);
  const move = won ? undefined : game?.steps.at(-1)?.move;
  scene.style.setProperty("--size", `${size}`);
  scene.style.setProperty("--at", `${column}`);
  scene.style.setProperty("--side", `${move ? "UD".indexOf(move) : 0.5}`);
  for (const [index, cell] of setChildren(element("tiles"), "div", 2 * size).entries()) {
    const tile = Math.floor(index / 2);
    const side = "UD"[index % 2];
    const [look, mark] = lookOf(state, tile, side);
    cell.className = `tile ${look}`;
    Object.assign(cell.dataset, { side, tile: tile + 1 });
    setText(cell, mark);
  }
  if (size === drawn.size && column === drawn.column) return;
  const oneStep = size === drawn.size && column === drawn.column + 1;
  drawn = { size, column };
  scene.classList.toggle("stepping", oneStep);
  follow(oneStep ? "auto" : "instant");
}
