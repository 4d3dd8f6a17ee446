// Draws what lies below the stage.

/** @import { Entry, Row } from "../rules/entries.js" */
/** @import { State } from "../state.js" */
/** @import { Say } from "./text.js" */
import { element, setText } from "../../common/dom.js";
import {
  countsForDate,
  gameAwaitedByStreak,
  gameBegunFor,
  statistics,
  timeToNextDay,
  todaysResult,
} from "../rules/daily.js";
import { isStreakKnown, showsDailyCard } from "../state.js";
import { sayBridge, sayResult } from "./wording.js";

/**
 * @param {Entry} entry
 * @param {State} state
 */
function expiryOf({ expires_at }, { language }) {
  /** @type {Intl.DateTimeFormatOptions} */
  const style = { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" };
  return new Date(expires_at).toLocaleString(language, style);
}

/**
 * Each retry leads back to the first tile, so it is the furthest tile that tells games apart.
 * @param {Say} say
 * @param {Entry} entry
 */
function sayProgress(say, { attempts, tried, crossed, size }) {
  if (tried > 0) return say("furthest", attempts, tried, size);
  return say("progress", attempts, crossed, size);
}

/**
 * @param {Say} say
 * @param {State} state
 * @param {Entry} entry
 */
function sayFacts(say, state, entry) {
  const fate = entry.foundExpiredAt ? say("expired") : say("keptUntil", expiryOf(entry, state));
  return `${sayProgress(say, entry)} · ${fate}`;
}

/**
 * @param {Say} say
 * @param {State} state
 */
export function drawNextBridge(say, state) {
  const text = todaysResult(state) ? say("nextBridge", timeToNextDay(new Date())) : "";
  setText(element("next"), text);
}

/**
 * After a game the stage has given its result, so the card does not give it again.
 * @param {Say} say
 * @param {State} state
 */
function sayToday(say, state) {
  const result = todaysResult(state);
  if (result && state.screen !== "start") return "";
  if (result?.isReplay) return `${sayResult(say, result)} · ${say("replay")}`;
  if (result) return sayResult(say, result);
  const begun = gameBegunFor(state, state.today);
  if (begun) return sayFacts(say, state, begun);
  return say(state.watchedDays.includes(state.today) ? "watchedAdvice" : "dailyAdvice");
}

/**
 * @param {Say} say
 * @param {State} state
 */
function drawDaily(say, state) {
  const { screen, days } = state;
  const hasResult = todaysResult(state) !== undefined;
  const hasBegun = gameBegunFor(state, state.today) !== undefined;
  element("daily").hidden = !showsDailyCard(state);
  setText(element("today"), sayToday(say, state));
  setText(element("play-today"), say(hasBegun ? "continueToday" : "playToday"));
  element("play-today").hidden = hasResult;
  element("share-today").hidden = !hasResult || screen !== "start";
  element("statistics").hidden = days.length === 0;
  const numbers = statistics(state);
  const streak = isStreakKnown(state) ? numbers.streak : "…";
  for (const [id, value] of Object.entries({ ...numbers, streak })) {
    setText(element(id), `${value}`);
  }
}

/**
 * @param {Say} say
 * @param {State} state
 */
function drawAwaited(say, state) {
  const awaited = state.hasFreshAnswers ? gameAwaitedByStreak(state) : undefined;
  element("play-awaited").hidden = !awaited;
  if (!awaited) {
    setText(element("awaited"), "");
    return;
  }
  const { entry, streakIfWon } = awaited;
  const text = say("streakWaits", entry.day ?? "", streakIfWon, expiryOf(entry, state));
  setText(element("awaited"), text);
}

/** @param {string} id */
function makeItem(id) {
  const item = document.createElement("li");
  item.dataset.id = id;
  for (const name of ["resume", "undo", "remove"]) {
    const button = document.createElement("button");
    button.name = name;
    button.value = id;
    button.className = "quiet";
    item.append(button);
  }
  item.children[0].append(document.createElement("b"), document.createElement("small"));
  return item;
}

/**
 * A game that counts for a date cannot be removed, since a fresh start would hide its falls.
 * @param {Say} say
 * @param {State} state
 * @param {Row} row
 * @param {Element} item
 */
function drawRow(say, state, { entry, standing }, item) {
  const [resume, undo, remove] = item.querySelectorAll("button");
  const [title, details] = resume.children;
  const name = sayBridge(say, entry, state.today);
  const isRemoved = standing === "removed";
  const removeLabel = say(isRemoved ? "removed" : "remove");
  item.classList.toggle("removed", isRemoved);
  setText(title, name);
  setText(details, standing === "ended" ? say("ended") : sayFacts(say, state, entry));
  setText(undo, say("undo", name));
  undo.hidden = !isRemoved;
  setText(remove, removeLabel);
  remove.hidden = standing === "ended" || countsForDate(state.days, entry);
  remove.setAttribute("aria-label", `${removeLabel}: ${name}`);
  remove.setAttribute("aria-disabled", `${isRemoved}`);
}

/**
 * Today's game is on its own card.
 * @param {State} state
 */
function listedRows(state) {
  if (state.screen !== "start") return [];
  const todays = gameBegunFor(state, state.today);
  return state.rows.filter(({ entry }) => entry.size && entry.id !== todays?.id);
}

/**
 * Each game keeps its own item, so the focus never comes to rest on another game.
 * @param {Say} say
 * @param {State} state
 */
function drawUnfinished(say, state) {
  const rows = listedRows(state);
  const list = element("games");
  element("unfinished").hidden = rows.length === 0;
  for (const item of list.querySelectorAll("li")) {
    if (!rows.some(({ entry }) => entry.id === item.dataset.id)) item.remove();
  }
  const items = [...list.querySelectorAll("li")];
  for (const [index, row] of rows.entries()) {
    const { id } = row.entry;
    const item = items.find(({ dataset }) => dataset.id === id) ?? makeItem(id);
    if (list.children[index] !== item) list.insertBefore(item, list.children[index] ?? null);
    drawRow(say, state, row, item);
  }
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
  drawAwaited(say, state);
  drawUnfinished(say, state);
  drawMap(say, state);
  drawProof(state);
  setText(element("name-error"), state.nameError ? say(state.nameError) : "");
  element("friend").hidden = !state.entry?.friendsToken;
  element("challenge").hidden = !state.entry?.seed;
}
