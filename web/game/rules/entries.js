// What the browser keeps of a game, and the list of those that are unfinished.

/** @import { Game } from "../../common/client.js" */
/** @import { Seeded } from "./bridges.js" */
import { dateOf } from "./bridges.js";
import { hasOtherResult } from "./daily.js";
import { countCrossed } from "./turns.js";

/**
 * @typedef {object} Origin what the server does not keep, or cannot be trusted to
 * @property {string} id
 * @property {string} commitment as it was first seen
 * @property {string} [seed]
 * @property {string} [friendsToken] for a game that the player is to watch after this one
 * @property {number} [foundExpiredAt] when the server said that it no longer has the game
 * @property {number} [removedAt] when the player took it off the list
 * @property {string} [day] the date of its bridge, if the game began on that date or before it
 * @property {boolean} [isReplay] this browser knew some of the way across already
 * @property {number} [tried] the furthest tile ever stepped on
 *
 * @typedef {Pick<Game, "size" | "status" | "attempts" | "falls" | "expires_at">} Summary
 * @typedef {Origin & Summary & {tried: number, crossed: number}} Entry
 *
 * @typedef {object} Row one of the list of unfinished games
 * @property {Entry} entry
 * @property {"listed" | "removed" | "ended"} standing
 */

/** @param {Origin & {status?: string}} game */
export function isOver({ status }) {
  return status === "won" || status === "quit";
}

/**
 * @param {Seeded} bridge
 * @param {string} today
 * @returns {string | undefined} the date for which a game on that bridge counts, if it begins today
 */
export function dayIfBegunToday(bridge, today) {
  const date = dateOf(bridge);
  return date && date >= today ? date : undefined;
}

/**
 * Joins what the browser knows of a game to what the server has just said.
 * @param {Origin} origin
 * @param {Game} game
 * @param {Entry[]} days the result of each date
 * @returns {Entry}
 */
export function describeGame(origin, game, days) {
  const { id, commitment, seed, friendsToken, day } = origin;
  const { size, status, attempts, falls, steps, expires_at } = game;
  return {
    id,
    commitment,
    seed,
    friendsToken,
    day,
    isReplay: origin.isReplay || hasOtherResult(days, { id, day }),
    tried: Math.max(origin.tried ?? 0, steps.length, ...(falls ?? [])),
    crossed: countCrossed(game),
    size,
    status,
    attempts,
    falls,
    expires_at,
  };
}

/**
 * A row for each attempt, which shows how far it got but no side.
 * @param {Summary} result
 */
export function attemptRows({ falls = [], status, attempts, size }) {
  const rows = falls.map((tile) => `${"🟩".repeat(tile - 1)}💥`);
  const trueFalls = status === "won" ? attempts - 1 : attempts;
  if (falls.length < trueFalls) rows.push("…");
  if (status === "won") rows.push(`${"🟩".repeat(size)}🏁`);
  return rows;
}

/**
 * Brings the list up to date. No row leaves it or changes its place, so none moves under a finger or
 * the focus. A game that is new to it goes at the end.
 * @param {Row[]} rows
 * @param {Entry[]} saved every unfinished game, removed or not
 * @returns {Row[]}
 */
export function refreshRows(rows, saved) {
  /** @type {Row[]} */
  const refreshed = [];
  for (const row of rows) {
    const entry = saved.find(({ id }) => id === row.entry.id);
    if (entry) refreshed.push({ entry, standing: entry.removedAt ? "removed" : "listed" });
    else refreshed.push({ entry: row.entry, standing: "ended" });
  }
  for (const entry of saved) {
    const hasRow = rows.some((row) => row.entry.id === entry.id);
    if (!hasRow && !entry.removedAt) refreshed.push({ entry, standing: "listed" });
  }
  return refreshed;
}
