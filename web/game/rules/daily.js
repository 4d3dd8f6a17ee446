// The calendar of the daily bridge, whose seed is the player's local date.

/** @import { Entry } from "./entries.js" */
/** @typedef {{days: Entry[], unfinished: Entry[], today: string}} Calendar */

export const DAILY_SIZE = 10;

const DAY_MS = 24 * 60 * 60 * 1000;

/** @param {number} number */
function twoDigits(number) {
  return `${number}`.padStart(2, "0");
}

/**
 * @param {Date} now
 * @returns {string} such as 2027-01-01
 */
export function localDate(now) {
  return `${now.getFullYear()}-${twoDigits(now.getMonth() + 1)}-${twoDigits(now.getDate())}`;
}

/**
 * A bare date is read as UTC, in which every day has 24 hours.
 * @param {string} date
 * @param {number} days
 */
function addDays(date, days) {
  return new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);
}

/** @param {string} text */
export function isDate(text) {
  if (!/^\d{4}-\d\d-\d\d$/.test(text) || Number.isNaN(Date.parse(text))) return false;
  // Some browsers read 30 February as a day in March.
  return addDays(text, 0) === text;
}

/**
 * It goes by the calendar, since a day has 23 or 25 hours when the clocks change.
 * @param {Date} now
 * @returns {string} such as 7:05:09
 */
export function timeToNextDay(now) {
  const midnight = new Date(now.getFullYear(), now.getMonth(), now.getDate() + 1);
  const seconds = Math.ceil((midnight.getTime() - now.getTime()) / 1000);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  return `${hours}:${twoDigits(minutes % 60)}:${twoDigits(seconds % 60)}`;
}

/**
 * @param {Entry[]} days
 * @param {{id: string, day?: string}} game
 */
export function hasOtherResult(days, { id, day }) {
  return days.some((result) => result.day === day && result.id !== id);
}

/**
 * The first game that is finished on a date's bridge is that date's result, replay or not.
 * @param {Entry[]} days
 * @param {Entry} entry
 */
export function countsForDate(days, entry) {
  return entry.day !== undefined && !entry.foundExpiredAt && !hasOtherResult(days, entry);
}

/**
 * @param {Calendar} calendar
 * @param {string | undefined} date
 * @returns {Entry | undefined} the unfinished game that will be that date's result
 */
export function gameBegunFor({ days, unfinished }, date) {
  return unfinished.find((entry) => entry.day === date && countsForDate(days, entry));
}

/**
 * @param {Calendar} calendar
 * @param {string | undefined} date
 */
export function resultFor({ days }, date) {
  return days.find(({ day }) => day === date);
}

/** @param {Calendar} calendar */
export function todaysResult(calendar) {
  return resultFor(calendar, calendar.today);
}

/**
 * @param {Calendar} calendar
 * @param {string} date today, or an earlier one
 */
function canStillBeWon(calendar, date) {
  if (resultFor(calendar, date)) return false;
  return date === calendar.today || gameBegunFor(calendar, date) !== undefined;
}

/**
 * A date that was crossed ahead of time joins a run when it comes.
 * @param {Calendar} calendar
 * @returns {Map<string, number>} for each crossed date, the length of the run that ends on it
 */
function runsOf({ days, today }) {
  const crossed = days.filter(({ status }) => status === "won").map(({ day }) => `${day}`);
  const runs = new Map();
  for (const date of crossed.sort()) {
    const before = runs.get(addDays(date, -1)) ?? 0;
    if (date <= today) runs.set(date, before + 1);
  }
  return runs;
}

/**
 * @param {Calendar} calendar
 * @returns {string[]} today and the dates before it, for as long as each is crossed or can still be won
 */
function datesNotLost(calendar) {
  const dates = [];
  let date = calendar.today;
  while (resultFor(calendar, date)?.status === "won" || canStillBeWon(calendar, date)) {
    dates.push(date);
    date = addDays(date, -1);
  }
  return dates;
}

/**
 * This is the longest run since a date was last lost, so no win can lower it.
 * @param {Calendar} calendar
 */
function currentStreak(calendar) {
  const runs = runsOf(calendar);
  return Math.max(0, ...datesNotLost(calendar).map((date) => runs.get(date) ?? 0));
}

/**
 * @param {Calendar} calendar
 * @returns {boolean} whether the streak would be lower if the unfinished games had expired
 */
export function restsOnUnfinishedGames(calendar) {
  return currentStreak({ ...calendar, unfinished: [] }) < currentStreak(calendar);
}

/**
 * @param {Calendar} calendar
 * @param {Entry} entry one that counts for its date
 * @param {"won" | "quit"} status
 */
function streakAfter(calendar, entry, status) {
  return currentStreak({ ...calendar, days: [...calendar.days, { ...entry, status }] });
}

/**
 * @param {Calendar} calendar
 * @returns {{entry: Entry, streakIfWon: number} | undefined} of the earlier dates' unfinished games, the
 *   one that would add most to the streak
 */
export function gameAwaitedByStreak(calendar) {
  let longest = currentStreak(calendar);
  if (longest === 0) return undefined;
  let awaited;
  for (const date of datesNotLost(calendar)) {
    const entry = gameBegunFor(calendar, date);
    if (!entry || date === calendar.today) continue;
    const streakIfWon = streakAfter(calendar, entry, "won");
    if (streakIfWon <= longest) continue;
    longest = streakIfWon;
    awaited = { entry, streakIfWon };
  }
  return awaited;
}

/**
 * @param {Calendar} calendar
 * @param {Entry} entry one that counts for its date
 */
export function wouldQuitEndStreak(calendar, entry) {
  return streakAfter(calendar, entry, "quit") < currentStreak(calendar);
}

/** @param {Calendar} calendar */
export function statistics(calendar) {
  const wins = calendar.days.filter(({ status }) => status === "won");
  // A replay keeps the streak, but sets no record.
  const records = wins.filter(({ isReplay }) => !isReplay).map(({ attempts }) => attempts);
  return {
    streak: currentStreak(calendar),
    best: Math.max(0, ...runsOf(calendar).values()),
    played: calendar.days.length,
    wins: wins.length,
    fewest: records.length > 0 ? Math.min(...records) : "–",
  };
}
