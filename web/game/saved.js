// What outlives a reload. Each game and each day has a key of its own in localStorage, so no tab can
// write over another's. Which game a tab shows is in its sessionStorage. What a release has saved
// here must be readable by every later one.

/** @import { Game } from "../common/client.js" */
/** @import { Bridge } from "./rules/bridges.js" */
/** @import { Entry, Origin } from "./rules/entries.js" */
import { FOLDER } from "./address.js";
import { isSameBridge, LONGEST, SHORTEST } from "./rules/bridges.js";
import { countsForDate, localDate } from "./rules/daily.js";
import { dayIfBegunToday, describeGame, isOver } from "./rules/entries.js";

/** @typedef {"localStorage" | "sessionStorage"} Area */

// Two servers can share an origin under different path prefixes.
const PREFIX = `bridge-game:${FOLDER}:`;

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

/** @returns {string} */
export function loadLanguage() {
  return `${load("localStorage", "language") ?? ""}`;
}

/** @param {string} language */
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
 * @param {Entry} one
 * @param {Entry} other
 */
function latestFirst(one, other) {
  const difference = Date.parse(other.expires_at) - Date.parse(one.expires_at);
  return difference || one.id.localeCompare(other.id);
}

/**
 * Release 1.1 saved no day for a game that began before its date.
 * @param {Entry} entry
 * @returns {Entry}
 */
function withDayFilledIn(entry) {
  if (entry.day) return entry;
  return { ...entry, day: dayIfBegunToday(entry, localDate(new Date())) };
}

/**
 * A game of release 1.0 has no size until it has been read again.
 * @returns {Entry[]} every unfinished game, removed or not
 */
export function savedGames() {
  return loadEntries("game").map(withDayFilledIn).sort(latestFirst);
}

/** @param {string} id */
export function savedGame(id) {
  return savedGames().find((entry) => entry.id === id);
}

export function unfinishedGames() {
  return savedGames().filter(({ removedAt }) => !removedAt);
}

/** @param {Bridge} bridge */
export function unfinishedGamesOn(bridge) {
  return unfinishedGames().filter((entry) => isSameBridge(entry, bridge));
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
function removeUnfinished(id) {
  remove(`game:${id}`);
  forgetOldGame(id);
}

/**
 * Drops an unfinished game. If it was stepped on, a later game on its bridge will be a replay.
 * @param {string} id
 */
export function forget(id) {
  const entry = savedGame(id);
  removeUnfinished(id);
  if (entry?.tried) addToList("revealed", entry.commitment);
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

/**
 * @param {string} commitment
 * @returns {boolean} whether this browser has stepped on that bridge, or has watched someone do so
 */
export function knowsSomeOfWay(commitment) {
  const steppedOn = [...finishedDays(), ...savedGames().filter(({ tried }) => tried > 0)];
  const isSaved = steppedOn.some((entry) => entry.commitment === commitment);
  return isSaved || loadList("revealed").includes(commitment);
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
  for (const entry of savedGames()) {
    if (entry.commitment === commitment) saveGame({ ...entry, isReplay: true });
  }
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
 * Another tab may have played the game, or watched its bridge, since this one read it.
 * @param {Origin} origin as this tab knows it
 * @param {Game} game
 * @returns {Entry} what is to be saved now
 */
export function describe(origin, game) {
  const days = finishedDays();
  const latest = savedGame(origin.id) ?? days.find(({ id }) => id === origin.id);
  const known = {
    ...origin,
    day: origin.day ?? latest?.day,
    isReplay: origin.isReplay || latest?.isReplay,
    friendsToken: origin.friendsToken ?? latest?.friendsToken,
  };
  return describeGame(known, game, days);
}

/**
 * An unfinished game is saved under its id. Of a finished one, only a date's result is saved, and that
 * its bridge has been revealed.
 * @param {Entry} entry
 * @returns {boolean} false if the browser has refused to save the game or the result
 */
export function saveGame(entry) {
  if (!isOver(entry)) {
    const isSaved = save("localStorage", `game:${entry.id}`, entry);
    if (isSaved) forgetOldGame(entry.id);
    return isSaved;
  }
  removeUnfinished(entry.id);
  const isResult = countsForDate(finishedDays(), entry);
  const isSaved = isResult ? save("localStorage", `day:${entry.day}`, entry) : true;
  addToList("revealed", entry.commitment);
  return isSaved;
}
