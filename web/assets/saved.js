// What outlives a reload. Each game and each day has a key of its own in localStorage, so no tab
// can write over another's. Which game a tab shows is in its sessionStorage.

/** @import { Game } from "./client.js" */

/**
 * @typedef {object} Origin what the server does not keep, or cannot be trusted to
 * @property {string} id
 * @property {string} commitment as first seen
 * @property {string} [seed]
 * @property {string} [day] set if this was the day's bridge when it began
 * @property {number} [tried] the furthest tile ever stepped on
 *
 * @typedef {Pick<Game, "size" | "status" | "attempts" | "falls" | "expires_at">} Summary
 * @typedef {Origin & Summary & {tried: number, crossed: number}} Entry
 * @typedef {"localStorage" | "sessionStorage"} Shelf
 */

// Two servers can share an origin under different path prefixes.
const PREFIX = `bridge-game:${location.pathname}:`;

/**
 * Storage may be blocked or full. The game then goes on, but a reload will not find it.
 * @template T
 * @param {() => T} work
 */
function attempt(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** @type {(shelf: Shelf, name: string) => any} */
const load = (shelf, name) => attempt(() => JSON.parse(`${window[shelf].getItem(PREFIX + name)}`));

/** @type {(shelf: Shelf, name: string, value: unknown) => void} */
const save = (shelf, name, value) =>
  attempt(() => window[shelf].setItem(PREFIX + name, JSON.stringify(value)));

/**
 * @param {string} kind
 * @returns {[name: string, entry: Entry][]}
 */
function loadAll(kind) {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  const names = keys.filter((key) => key.startsWith(PREFIX + kind));
  return names.flatMap((key) => {
    const name = key.slice(PREFIX.length);
    const entry = load("localStorage", name);
    return entry?.id ? [[name, entry]] : [];
  });
}

/** @returns {"en" | "ko" | undefined} */
export const loadLanguage = () =>
  /** @type {const} */ (["en", "ko"]).find((tag) => tag === load("localStorage", "language"));

/** @param {string} language */
export const saveLanguage = (language) => save("localStorage", "language", language);

/** @returns {Origin | null | undefined} */
export const loadCurrent = () => load("sessionStorage", "game");

/** @param {Origin | null} origin */
export const saveCurrent = (origin) => save("sessionStorage", "game", origin);

/**
 * Latest first. Release 1.0 kept one game under the bare name "game", as an Origin alone.
 * @returns {Entry[]}
 */
export const unfinishedGames = () =>
  loadAll("game")
    .map(([, entry]) => entry)
    .sort((a, b) => Date.parse(b.expires_at) - Date.parse(a.expires_at));

/** @returns {Entry[]} the first finished game of each day's bridge */
export const finishedDays = () => loadAll("day:").map(([, entry]) => entry);

/** @param {string} id */
export function forget(id) {
  for (const [name, entry] of loadAll("game")) {
    if (entry.id === id) localStorage.removeItem(PREFIX + name);
  }
}

/**
 * @param {Origin} origin
 * @param {Game} game
 * @returns {Entry}
 */
export function remember(origin, game) {
  const { id, size, status, attempts, falls, steps, expires_at } = game;
  const tried = Math.max(origin.tried ?? 0, steps.length, ...(falls ?? []));
  const crossed = steps.filter((step) => step.safe).length;
  const entry = { ...origin, size, status, attempts, falls, expires_at, tried, crossed };
  const day = `day:${origin.day}`;
  forget(id);
  if (!game.reveal) save("localStorage", `game:${id}`, entry);
  else if (origin.day && !load("localStorage", day)) save("localStorage", day, entry);
  return entry;
}
