// Draws the bridge and the player on it. Each look has a mark as well as a colour.

/** @import { State } from "../state.js" */
import { element, setChildren, setText } from "../../common/dom.js";
import { nextTile, shownGame } from "../rules/turns.js";

const SIDES = ["U", "D"];

const scene = element("scene");
let drawn = { screen: "", size: 0, column: 0, followed: 0 };

/**
 * Keeps the followed column and the next tiles in the middle.
 * @param {ScrollBehavior} behavior
 */
function followPlayer(behavior) {
  const columnWidth = scene.scrollWidth / (drawn.size + 2);
  const rightEdge = columnWidth * (drawn.followed + 1);
  scene.scrollTo({ left: rightEdge - scene.clientWidth / 2, behavior });
}

/** Browsers before Safari 16 and Firefox 110 have no cqh, so scene.css is given the same unit. */
function onResize() {
  scene.style.setProperty("--unit", `${scene.clientHeight / 100}px`);
  followPlayer("instant");
}

new ResizeObserver(onResize).observe(scene);

/**
 * @param {State} state
 * @param {number} tile counted from 0
 * @param {string} side
 * @returns {{look: string, mark: string}}
 */
function lookOf(state, tile, side) {
  const { game, moves } = shownGame(state);
  const step = game?.steps[tile];
  if (step?.move === side && step.safe) return { look: "held", mark: "✓" };
  if (step?.move === side) return { look: "broke", mark: "✕" };
  if (game?.reveal?.bridge[tile] === side) return { look: "", mark: "•" };
  if (step || game?.reveal) return { look: "passed", mark: "" };

  const canMove = game?.status === "playing" && state.entry && !state.isGone;
  if (!canMove) return { look: "", mark: "" };
  const tilesAhead = tile - game.steps.length;
  if (moves[tilesAhead] === side) return { look: "chosen", mark: "…" };
  if (tilesAhead === 0) return { look: "next", mark: side === "U" ? "▲" : "▼" };
  return { look: "", mark: "" };
}

/**
 * @param {State} state
 * @returns {{column: number, row: number}} column 0 is the near bank; on a bank the row is 0.5
 */
function placeOfPlayer(state) {
  const { game } = shownGame(state);
  const summary = game ?? state.entry;
  if (summary?.status === "won") return { column: summary.size + 1, row: 0.5 };
  const lastStep = game?.steps.at(-1);
  if (!game || !lastStep) return { column: 0, row: 0.5 };
  return { column: game.steps.length, row: SIDES.indexOf(lastStep.move) };
}

/**
 * @param {State} state
 * @param {number} size
 */
function drawTiles(state, size) {
  const cells = setChildren(element("tiles"), 2 * size, () => document.createElement("div"));
  for (const [index, cell] of cells.entries()) {
    const tile = Math.floor(index / 2);
    const side = SIDES[index % 2];
    const { look, mark } = lookOf(state, tile, side);
    cell.className = `tile ${look}`;
    cell.dataset.side = side;
    cell.dataset.tile = `${tile + 1}`;
    setText(cell, mark);
  }
}

/**
 * @param {State} state
 * @param {number} size
 */
export function drawScene(state, size) {
  const { column, row } = placeOfPlayer(state);
  scene.style.setProperty("--size", `${size}`);
  scene.style.setProperty("--at", `${column}`);
  scene.style.setProperty("--side", `${row}`);
  drawTiles(state, size);

  // The view follows the last tile that is chosen, since a reply may arrive in the middle of a tap.
  const followed = Math.max(column, nextTile(state) - 1);
  const before = drawn;
  drawn = { screen: state.screen, size, column, followed };

  // A new screen brings the player back into view, wherever the last one had been swiped to.
  if (state.screen !== before.screen || size !== before.size) {
    scene.classList.remove("stepping");
    followPlayer("instant");
    return;
  }
  if (column !== before.column) scene.classList.toggle("stepping", column === before.column + 1);
  if (followed !== before.followed) {
    followPlayer(followed === before.followed + 1 ? "auto" : "instant");
  }
}
