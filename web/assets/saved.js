// What outlives a reload. Each game and each day has a key of its own in localStorage, so no tab can
// write over another's. Which game a tab shows is in its sessionStorage. What a release has saved
// here must be readable by every later one.

/** @import { Game } from "./client.js" */
/** @import { Language } from "./text.js" */
import { dateOf, LONGEST, SHORTEST } from "./bridges.js";
import { localDate } from "./daily.js";
import { countCrossed } from "./turns.js";

/**
 * @typedef {object} Origin what the server does not keep, or cannot be trusted to
 * @property {string} id
 * @property {string} commitment as it was first seen
 * @property {string} [seed]
 * @property {number} [begunAt]
 * @property {string} [day] the date for which the game's result counts, unless it is a replay
 * @property {boolean} [isReplay] this browser had been shown the way across already
 * @property {number} [tried] the furthest tile ever stepped on
 *
 * @typedef {Pick<Game, "size" | "status" | "attempts" | "falls" | "expires_at">} Summary
 * @typedef {Origin & Summary & {tried: number, crossed: number}} Entry
 * @typedef {"localStorage" | "sessionStorage"} Area
 */

// Two servers can share an origin under different path prefixes.
const PREFIX = `bridge-game:${location.pathname}:`;

// Release 1.0 kept one game under this name, as an Origin alone.
const OLD_GAME = "game";

const REVEALED_LIMIT = 500;

/**
 * Storage may be blocked, and what is in it may be broken.
 * @param {Area} area
 * @param {string} name
 * @returns {any}
 */
function load(area, name) {
  try {
    return JSON.parse(window[area].getItem(PREFIX + name) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {Area} area
 * @param {string} name
 * @param {unknown} value
 * @returns {boolean} false if storage is blocked or full, in which case the old value stays
 */
function save(area, name, value) {
  try {
    window[area].setItem(PREFIX + name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** @param {string} name */
function remove(name) {
  if (load("localStorage", name)) localStorage.removeItem(PREFIX + name);
}

/** @returns {string[]} */
function savedNames() {
  try {
    const ours = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return ours.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

/**
 * @param {string} kind how their names begin
 * @returns {Entry[]}
 */
function loadEntries(kind) {
  const names = savedNames().filter((name) => name.startsWith(kind));
  return names.map((name) => load("localStorage", name)).filter((entry) => entry?.id);
}

/** @returns {Language | undefined} */
export function loadLanguage() {
  const language = load("localStorage", "language");
  return language === "en" || language === "ko" ? language : undefined;
}

/** @param {Language} language */
export function saveLanguage(language) {
  save("localStorage", "language", language);
}

/** @returns {number | undefined} */
export function loadSize() {
  const size = load("localStorage", "size");
  return Number.isInteger(size) && size >= SHORTEST && size <= LONGEST ? size : undefined;
}

/** @param {number} size */
export function saveSize(size) {
  save("localStorage", "size", size);
}

/** @returns {Origin | null} */
export function loadCurrent() {
  return load("sessionStorage", "game");
}

/** @param {Origin | null} origin */
export function saveCurrent(origin) {
  save("sessionStorage", "game", origin);
}

/** @returns {Entry[]} latest first; one of release 1.0 has no size until it has been read again */
export function unfinishedGames() {
  const entries = loadEntries("game");
  return entries.sort((a, b) => Date.parse(b.expires_at) - Date.parse(a.expires_at));
}

/** @returns {Entry[]} the first finished game of each date's bridge */
export function finishedDays() {
  return loadEntries("day:");
}

/** @param {string} id */
function forgetOldGame(id) {
  if (load("localStorage", OLD_GAME)?.id === id) remove(OLD_GAME);
}

/** @param {string} id */
export function forget(id) {
  remove(`game:${id}`);
  forgetOldGame(id);
}

/** @returns {string[]} the commitments of the last bridges that were revealed here */
function revealedBridges() {
  const revealed = load("localStorage", "revealed");
  return Array.isArray(revealed) ? revealed : [];
}

/** @param {string} commitment */
export function wasRevealed(commitment) {
  const isDaily = finishedDays().some((entry) => entry.commitment === commitment);
  return isDaily || revealedBridges().includes(commitment);
}

/**
 * A game counts for its bridge's date if it began on that date or before it.
 * @param {Origin} origin
 * @param {number} size
 */
function dayOf({ day, seed }, size) {
  const date = dateOf({ size, seed });
  return date && date >= localDate() ? date : day;
}

/**
 * @param {Origin} origin
 * @param {Game} game
 * @returns {Entry}
 */
export function describeGame(origin, game) {
  const { id, size, status, attempts, falls, steps, expires_at } = game;
  const day = dayOf(origin, size);
  const firstResult = day && load("localStorage", `day:${day}`);
  const isReplay = origin.isReplay || Boolean(firstResult && firstResult.id !== id);
  const tried = Math.max(origin.tried ?? 0, steps.length, ...(falls ?? []));
  const crossed = countCrossed(game);
  return { ...origin, day, isReplay, size, status, attempts, falls, expires_at, tried, crossed };
}

/** @param {Entry} entry */
function saveUnfinished(entry) {
  const isSaved = save("localStorage", `game:${entry.id}`, entry);
  if (isSaved) forgetOldGame(entry.id);
  return isSaved;
}

/** @param {Entry} entry */
function saveFinished(entry) {
  forget(entry.id);
  let isSaved = true;
  if (entry.day && !entry.isReplay) isSaved = save("localStorage", `day:${entry.day}`, entry);
  const others = revealedBridges().filter((commitment) => commitment !== entry.commitment);
  save("localStorage", "revealed", [...others, entry.commitment].slice(-REVEALED_LIMIT));
  return isSaved;
}

/**
 * @param {Entry} entry
 * @returns {boolean} whether the game, or the day's result, has been saved
 */
export function saveGame(entry) {
  const isOver = entry.status === "won" || entry.status === "quit";
  return isOver ? saveFinished(entry) : saveUnfinished(entry);
}
