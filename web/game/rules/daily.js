// The calendar of the daily bridge, whose seed is the player's local date.

/** @import { Entry } from "./saved.js" */
/** @typedef {{days: Entry[], unfinished: Entry[], today: string}} Calendar */

export const DAILY_SIZE = 10;

const DAY_MS = 24 * 60 * 60 * 1000;

/** @param {number} number */
function twoDigits(number) {
  return `${number}`.padStart(2, "0");
}

/** @returns {string} such as 2027-01-01 */
export function localDate() {
  const now = new Date();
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
 * @returns {string} such as 7:05:09
 */
export function timeToNextDay() {
  const now = new Date();
  const midnight = new Date(now.getFullYear(), now.getMonth(), now.getDate() + 1);
  const seconds = Math.ceil((midnight.getTime() - now.getTime()) / 1000);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  return `${hours}:${twoDigits(minutes % 60)}:${twoDigits(seconds % 60)}`;
}

/**
 * @param {Set<string | undefined>} wonDates
 * @param {string} last
 */
function lengthOfRunEndingOn(wonDates, last) {
  let length = 0;
  while (wonDates.has(addDays(last, -length))) length++;
  return length;
}

/** @param {Entry} entry */
export function countsForDate({ day, isReplay, foundExpiredAt }) {
  return day !== undefined && !isReplay && !foundExpiredAt;
}

/**
 * A streak is a run of dates whose bridges were crossed. A date that can still be won does not break it:
 * that is today, or one whose game goes on. A date that was crossed ahead of time joins it when it comes.
 * @param {Calendar} calendar
 */
function currentStreak({ days, unfinished, today }) {
  const results = new Map(days.map(({ day, status }) => [day, status]));
  const openDates = [today, ...unfinished.filter(countsForDate).map(({ day }) => day)];
  let streak = 0;
  for (let date = today; ; date = addDays(date, -1)) {
    const isOpen = !results.has(date) && openDates.includes(date);
    if (results.get(date) === "won") streak++;
    else if (!isOpen) return streak;
  }
}

/** @param {Calendar} calendar */
export function todaysResult({ days, today }) {
  return days.find(({ day }) => day === today);
}

/** @param {Calendar} calendar */
export function statistics(calendar) {
  const { days, today } = calendar;
  const wins = days.filter(({ status }) => status === "won");
  const wonDates = new Set(wins.map(({ day }) => day));
  const streak = currentStreak(calendar);

  const runs = wins.map(({ day = today }) =>
    day > today ? 0 : lengthOfRunEndingOn(wonDates, day),
  );
  const best = Math.max(streak, ...runs);

  const fewest = wins.length > 0 ? Math.min(...wins.map(({ attempts }) => attempts)) : "–";
  return { streak, best, played: days.length, wins: wins.length, fewest };
}
