// Today's bridge: its seed is the player's local date.

/** @import { Entry } from "./saved.js" */

export const DAILY_SIZE = 10;

/** @param {number} number */
const twoDigits = (number) => `${number}`.padStart(2, "0");

/**
 * By the calendar, since a day has 23 or 25 hours when the clocks change.
 * @param {number} days from today
 */
function startOfDay(days) {
  const now = new Date();
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() + days);
}

/** @param {number} [days] from today */
export function dayName(days = 0) {
  const date = startOfDay(days);
  return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
}

/** @returns {string} such as 7:05:09 */
export function timeToNextDay() {
  const seconds = Math.ceil((startOfDay(1).getTime() - Date.now()) / 1000);
  const minutes = Math.floor(seconds / 60);
  return `${Math.floor(minutes / 60)}:${twoDigits(minutes % 60)}:${twoDigits(seconds % 60)}`;
}

/**
 * A streak is a run of days whose bridges were crossed. Today breaks it only by a quit.
 * @param {Entry[]} days
 */
export function statistics(days) {
  const wins = days.filter(({ status }) => status === "won");
  const latest = days.some(({ day }) => day === dayName()) ? 0 : -1;
  const won = new Set(wins.map(({ day }) => day));
  let streak = 0;
  while (won.has(dayName(latest - streak))) streak++;
  const fewest = wins.length ? Math.min(...wins.map(({ attempts }) => attempts)) : "–";
  return { streak, played: days.length, wins: wins.length, fewest };
}
