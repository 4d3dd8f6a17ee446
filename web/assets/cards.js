// Draws what lies below the stage.

/** @import { State } from "./state.js" */
/** @import { Say } from "./text.js" */
import { dayName, statistics, timeToNextDay } from "./daily.js";
import { element, setChildren, setText } from "./dom.js";
import { sayResult } from "./text.js";

/**
 * @param {Say} say
 * @param {State} state
 */
function drawUnfinished(say, { screen, unfinished }) {
  const entries = unfinished.filter(({ size }) => size);
  element("unfinished").hidden = screen !== "start" || entries.length === 0;
  for (const [index, button] of setChildren(element("games"), "button", entries.length).entries()) {
    const { id, day, crossed, size, attempts } = entries[index];
    Object.assign(button, { value: id, className: "quiet" });
    setText(button, say("carryOn", crossed, size, attempts) + (day ? ` (${day})` : ""));
  }
}

/**
 * @param {Say} say
 * @param {State} state
 */
function drawDaily(say, { screen, days, entry, game }) {
  const finishedHere = entry?.day && game?.reveal ? [entry] : [];
  const today = [...days, ...finishedHere].find(({ day }) => day === dayName());
  element("daily").hidden = screen !== "start" && finishedHere.length === 0;
  setText(element("today"), today ? sayResult(say, today) : say("dailyAdvice"));
  setText(element("next"), today ? say("nextBridge", timeToNextDay()) : "");
  element("play-today").hidden = Boolean(today);
  element("share-today").hidden = !today || screen !== "start";
  element("statistics").hidden = days.length === 0;
  for (const [id, value] of Object.entries(statistics(days))) setText(element(id), `${value}`);
}

/**
 * @param {Say} say
 * @param {State} state
 * @param {number} crossed
 */
function drawRecord(say, { game }, crossed) {
  element("record").hidden = !game;
  if (!game) return;
  setText(element("attempts"), `${game.attempts}`);
  setText(element("progress"), `${crossed} / ${game.size}`);
  const map = element("map");
  const steps = game.steps.map(({ move, safe }) => say(safe ? "held" : "broke", say(move)));
  const changed = map.textContent !== game.map.join("\n");
  setText(map, game.map.join("\n"));
  map.setAttribute("aria-label", say("map", steps.join(", ") || say("noSteps")));
  if (changed) map.scrollLeft = map.scrollWidth;
}

/**
 * @param {Say} say
 * @param {State} state
 */
function drawProof(say, { proof, entry }) {
  if (proof && element("proof").hidden) {
    element("by-hand").toggleAttribute("open", proof.verdict !== "proven");
  }
  element("proof").hidden = !proof;
  element("proof").classList.toggle("disproven", proof?.verdict === "disproven");
  setText(element("verdict"), proof ? say(proof.verdict) : "");
  setText(element("command"), proof?.command ?? "");
  setText(element("commitment"), entry?.commitment ?? "");
}

/**
 * @param {Say} say
 * @param {State} state
 * @param {number} crossed
 */
export function drawCards(say, state, crossed) {
  drawUnfinished(say, state);
  drawDaily(say, state);
  drawRecord(say, state, crossed);
  drawProof(say, state);
  element("challenge").hidden = !state.entry?.seed;
}
