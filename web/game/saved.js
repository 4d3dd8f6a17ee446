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
 * @property {boolean} [isNamed] a person wrote the seed
 * @property {number} [foundExpiredAt] when the server said that it no longer has the game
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

const LIST_LIMIT = 500;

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

/**
 * The id settles a tie, so that a row never changes its place.
 * @param {Entry} one
 * @param {Entry} other
 */
export function latestFirst(one, other) {
  const difference = Date.parse(other.expires_at) - Date.parse(one.expires_at);
  return difference || one.id.localeCompare(other.id);
}

/** @returns {Entry[]} one of release 1.0 has no size until it has been read again */
export function unfinishedGames() {
  // Release 1.1 gave no day to a game that began before its date.
  const entries = loadEntries("game").map((entry) => ({ ...entry, day: dayOf(entry, entry.size) }));
  return entries.sort(latestFirst);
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

/**
 * @param {"revealed" | "watched-days" | "tokens"} name
 * @returns {string[]}
 */
function loadList(name) {
  const list = load("localStorage", name);
  return Array.isArray(list) ? list : [];
}

/**
 * @param {"revealed" | "watched-days" | "tokens"} name
 * @param {string} item
 */
function addToList(name, item) {
  const others = loadList(name).filter((other) => other !== item);
  save("localStorage", name, [...others, item].slice(-LIST_LIMIT));
}

/** @param {string} commitment */
export function wasRevealed(commitment) {
  const isDaily = finishedDays().some((entry) => entry.commitment === commitment);
  return isDaily || loadList("revealed").includes(commitment);
}

/** @returns {string[]} the dates whose bridges this browser has watched */
export function watchedDays() {
  return loadList("watched-days");
}

/** @param {string} token one for a game of this browser's own, which it may watch without harm */
export function noteOwnToken(token) {
  addToList("tokens", token);
}

/**
 * Makes a replay of every game on a watched bridge, whether it has begun or is still to come.
 * @param {string} token
 * @param {string} commitment
 * @param {string} [date] of that bridge, if it is known to be a daily one
 */
export function noteWatched(token, commitment, date) {
  if (loadList("tokens").includes(token)) return;
  addToList("revealed", commitment);
  if (date) addToList("watched-days", date);
  for (const entry of unfinishedGames()) {
    if (entry.commitment === commitment) saveUnfinished({ ...entry, isReplay: true });
  }
}

/** @param {Origin & {status?: string}} game */
export function isOver({ status }) {
  return status === "won" || status === "quit";
}

/**
 * @param {Origin} origin
 * @returns {Entry | undefined} the game's result, if this browser has it
 */
export function resultOf(origin) {
  if (isOver(origin)) return /** @type {Entry} */ (origin);
  return finishedDays().find(({ id }) => id === origin.id);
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
  const hasOtherResult = Boolean(firstResult) && firstResult.id !== id;
  // Another tab may have watched the bridge since this one read the game.
  const savedAsReplay = load("localStorage", `game:${id}`)?.isReplay;
  const isReplay = Boolean(origin.isReplay || savedAsReplay || hasOtherResult);
  const tried = Math.max(origin.tried ?? 0, steps.length, ...(falls ?? []));
  const crossed = countCrossed(game);
  const summary = { size, status, attempts, falls, expires_at };
  return { ...origin, ...summary, day, isReplay, tried, crossed, foundExpiredAt: undefined };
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
  addToList("revealed", entry.commitment);
  return isSaved;
}

/**
 * @param {Entry} entry
 * @returns {boolean} whether the game, or the day's result, has been saved
 */
export function saveGame(entry) {
  return isOver(entry) ? saveFinished(entry) : saveUnfinished(entry);
}
