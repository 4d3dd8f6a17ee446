// Draws what lies below the stage.

/** @import { Entry } from "./saved.js" */
/** @import { State } from "./state.js" */
/** @import { Say } from "./text.js" */
import { dateOf } from "./bridges.js";
import { countsForDate, statistics, timeToNextDay, todaysResult } from "./daily.js";
import { element, setChildren, setText } from "./dom.js";
import { latestFirst } from "./saved.js";
import { phaseOf } from "./state.js";
import { sayBridge, sayResult } from "./wording.js";

/**
 * @param {State} state
 * @param {Entry} entry
 */
function isTodaysGame({ today }, entry) {
  return countsForDate(entry) && dateOf(entry) === today;
}

/**
 * @param {Say} say
 * @param {State} state
 */
export function drawNextBridge(say, state) {
  setText(element("next"), todaysResult(state) ? say("nextBridge", timeToNextDay()) : "");
}

/**
 * After a game the stage has given its result, so the card does not give it again.
 * @param {Say} say
 * @param {State} state
 */
function sayToday(say, state) {
  const result = todaysResult(state);
  if (!result)
    return say(state.watchedDays.includes(state.today) ? "watchedAdvice" : "dailyAdvice");
  return state.screen === "start" ? sayResult(say, result) : "";
}

/**
 * @param {Say} say
 * @param {State} state
 */
function drawDaily(say, state) {
  const { screen, days, unfinished, entry } = state;
  const hasFinishedDaily = entry?.day !== undefined && phaseOf(state) === "over";
  const hasResult = todaysResult(state) !== undefined;
  const hasBegun = unfinished.some((other) => isTodaysGame(state, other));
  element("daily").hidden = screen !== "start" && !hasFinishedDaily;
  setText(element("today"), sayToday(say, state));
  setText(element("play-today"), say(hasBegun ? "continueToday" : "playToday"));
  element("play-today").hidden = hasResult;
  element("share-today").hidden = !hasResult || screen !== "start";
  element("statistics").hidden = days.length === 0;
  for (const [id, value] of Object.entries(statistics(state))) {
    setText(element(id), `${value}`);
  }
}

function makeRow() {
  const row = document.createElement("li");
  for (const name of ["resume", "undo", "remove"]) {
    const button = document.createElement("button");
    button.name = name;
    button.className = "quiet";
    row.append(button);
  }
  row.children[0].append(document.createElement("b"), document.createElement("small"));
  return row;
}

/**
 * @param {Say} say
 * @param {State} state
 * @param {Entry} entry
 */
function sayFacts(say, { language }, entry) {
  /** @type {Intl.DateTimeFormatOptions} */
  const style = { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" };
  const facts = [say("progress", entry.attempts, entry.crossed, entry.size)];
  if (entry.foundExpiredAt) facts.push(say("expired"));
  else facts.push(say("keptUntil", new Date(entry.expires_at).toLocaleString(language, style)));
  return facts.join(" · ");
}

/**
 * A game that counts for a date cannot be removed, since a fresh start would hide its falls.
 * @param {Say} say
 * @param {State} state
 * @param {Entry} entry
 * @param {HTMLElement} row
 */
function drawRow(say, state, entry, row) {
  const [resume, undo, remove] = row.querySelectorAll("button");
  const [title, details] = resume.children;
  const name = sayBridge(say, entry, state.today);
  const isRemoved = !state.unfinished.includes(entry);
  const removeLabel = say(isRemoved ? "removed" : "remove");
  for (const button of [resume, undo, remove]) button.value = entry.id;
  row.classList.toggle("removed", isRemoved);
  setText(title, name);
  setText(details, sayFacts(say, state, entry));
  setText(undo, say("undo", name));
  undo.hidden = !isRemoved;
  setText(remove, removeLabel);
  remove.hidden = countsForDate(entry);
  remove.setAttribute("aria-label", `${removeLabel}: ${name}`);
  remove.setAttribute("aria-disabled", `${isRemoved}`);
}

/**
 * Today's game is on its own card.
 * @param {Say} say
 * @param {State} state
 */
function drawUnfinished(say, state) {
  const { unfinished, removed = [] } = state;
  const listed = unfinished.filter((entry) => entry.size && !isTodaysGame(state, entry));
  const entries = [...listed, ...removed].sort(latestFirst);
  element("unfinished").hidden = state.screen !== "start" || entries.length === 0;
  const rows = setChildren(element("games"), entries.length, makeRow);
  for (const [index, entry] of entries.entries()) drawRow(say, state, entry, rows[index]);
}

/**
 * @param {Say} say
 * @param {State} state
 */
function drawMap(say, { game }) {
  element("record").hidden = !game;
  if (!game) return;
  const map = element("map");
  const rows = game.map.join("\n");
  const hasChanged = map.textContent !== rows;
  const steps = game.steps.map(({ move, safe }) => say(safe ? "held" : "broke", say(move)));
  setText(map, rows);
  map.setAttribute("aria-label", steps.join(", ") || say("noSteps"));
  if (hasChanged) map.scrollLeft = map.scrollWidth;
}

/** @param {State} state */
function drawProof({ proof, entry }) {
  const card = element("by-hand");
  const isNew = proof !== undefined && card.hidden;
  if (isNew) card.toggleAttribute("open", proof.verdict !== "proven");
  card.hidden = !proof;
  setText(element("command"), proof?.command ?? "");
  setText(element("commitment"), entry?.commitment ?? "");
}

/**
 * @param {Say} say
 * @param {State} state
 */
export function drawCards(say, state) {
  drawDaily(say, state);
  drawUnfinished(say, state);
  drawMap(say, state);
  drawProof(state);
  setText(element("name-error"), state.nameError ? say(state.nameError) : "");
  element("challenge").hidden = !state.entry?.seed;
}
