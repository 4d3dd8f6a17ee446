// Which bridge a seed and a length stand for. It does not matter how the player came by them.

import { DAILY_SIZE, isDate } from "./daily.js";

/**
 * @typedef {object} Bridge
 * @property {number} size
 * @property {string} seed
 * @property {string} [check] how its commitment begins
 * @property {string} [friendsToken] for a game on it that the player is to watch afterwards
 *
 * @typedef {{size: number, seed?: string}} Seeded a game of release 1.0 has no seed
 */

export const SHORTEST = 3;
export const LONGEST = 20;

const LONGEST_NAME = 64;
const RANDOM_SEED = /^random-[0-9a-z]+$/;

/**
 * It is seeded, so that it can be sent to a friend.
 * @param {number} size
 * @param {bigint} chance 64 random bits
 * @returns {Bridge}
 */
export function randomBridge(size, chance) {
  return { size, seed: `random-${chance.toString(36)}` };
}

/** @param {string} name */
export function isValidName(name) {
  const characters = [...name.normalize("NFC")].length;
  return fold(name) !== "" && characters <= LONGEST_NAME && !/\p{Cc}/u.test(name);
}

/**
 * The server tells one space from two, and a class that types a name does not. U+2800 is a blank too. A
 * phone curls each quote as it is typed, and makes one long dash of two hyphens.
 * @param {string} typed
 */
export function tidyName(typed) {
  return typed
    .replace(/[\s\u2800][\s\u2800\p{Default_Ignorable_Code_Point}]*/gu, " ")
    .replace(/[‘’‚‛]/g, "'")
    .replace(/[“”„‟]/g, '"')
    .replace(/[-\u2010-\u2015\u2212]+/g, "-")
    .trim();
}

/**
 * This is as near as JavaScript comes to the form in which the server compares seeds.
 * @param {string} seed
 */
function fold(seed) {
  const folded = seed.normalize("NFKC").toUpperCase().toLowerCase();
  return folded.replace(/\p{Default_Ignorable_Code_Point}/gu, "").trim();
}

/**
 * @param {Seeded} one
 * @param {Seeded} other
 */
export function isSameBridge(one, other) {
  if (one.seed === undefined || other.seed === undefined) return false;
  return one.size === other.size && fold(one.seed) === fold(other.seed);
}

/**
 * @param {Seeded} bridge
 * @returns {string | undefined} the date whose daily bridge it is
 */
export function dateOf({ size, seed = "" }) {
  const folded = fold(seed);
  return size === DAILY_SIZE && isDate(folded) ? folded : undefined;
}

/** @param {Seeded} bridge */
export function isRandom({ seed }) {
  return !seed || RANDOM_SEED.test(seed);
}
