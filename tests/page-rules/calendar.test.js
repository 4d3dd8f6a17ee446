// Streaks, and which game is a date's result.
// Release build only.
import assert from "node:assert/strict";
import test from "node:test";
import {
  countsForDate,
  gameAwaitedByStreak,
  localDate,
  statistics,
  timeToNextDay,
  wouldQuitEndStreak,
} from "../../web/game/rules/daily.js";
import {
  attemptRows,
  dayIfBegunToday,
  describeGame,
  refreshRows,
} from "../../web/game/rules/entries.js";
import { seeded, times } from "../support/tools.js";

// The first of these is 26 February, so that runs cross the end of a month.
const dateAt = (index) => new Date(Date.UTC(2027, 1, 26 + index)).toISOString().slice(0, 10);

/**
 * Makes a calendar from a letter for each date, up to today: W won, R won as a replay, Q quit,
 * b begun, x begun and expired, and a dot for a date that was not played.
 */
function calendarOf(letters) {
  const calendar = { days: [], unfinished: [], today: dateAt(letters.length - 1) };
  for (const [index, letter] of [...letters].entries()) {
    const entry = { id: `${index}`, day: dateAt(index), attempts: 5 };
    if (letter === "W") calendar.days.push({ ...entry, status: "won" });
    if (letter === "R")
      calendar.days.push({ ...entry, status: "won", attempts: 1, isReplay: true });
    if (letter === "Q") calendar.days.push({ ...entry, status: "quit" });
    if (letter === "b") calendar.unfinished.push(entry);
    if (letter === "x") calendar.unfinished.push({ ...entry, foundExpiredAt: 1 });
  }
  return calendar;
}

function streaksOf(letters) {
  const { streak, best } = statistics(calendarOf(letters));
  return [streak, best];
}

const randomLetters = (random) => times(1 + random(10), () => "WWWRQbbx."[random(9)]).join("");
const longestRunIn = (letters) => Math.max(...letters.split(/[^WR]/).map((run) => run.length));

test("a streak is a run of crossed dates, with no gap", () => {
  assert.deepEqual(streaksOf("WbW"), [1, 1]);
  assert.deepEqual(streaksOf("WWWbW"), [3, 3]);
  assert.deepEqual(streaksOf("WWWxW"), [1, 3]);
  assert.deepEqual(streaksOf("WWW"), [3, 3]);
  assert.deepEqual(streaksOf("WWb."), [2, 2]);
  assert.deepEqual(streaksOf("WWx."), [0, 2]);
  assert.deepEqual(streaksOf("WW.."), [0, 2]);
  assert.deepEqual(streaksOf("WWQ"), [0, 2]);
  assert.deepEqual(streaksOf("."), [0, 0]);
});

test("on any calendar, the streaks are those that its letters show", () => {
  const random = seeded(34);
  for (let round = 0; round < 3000; round++) {
    const letters = randomLetters(random);
    const best = longestRunIn(letters);
    const sinceLastLoss = letters.match(/[WRb]*[x.]?$/)[0];
    assert.deepEqual(streaksOf(letters), [longestRunIn(sinceLastLoss), best], letters);
    // No game that expires or is given up, and no day that passes, takes a record away.
    for (const later of [
      letters.replaceAll("b", "x"),
      letters.replaceAll("b", "Q"),
      `${letters}..`,
    ]) {
      assert.equal(streaksOf(later)[1], best, later);
    }
  }
});

test("no win lowers a streak", () => {
  const random = seeded(41);
  for (let round = 0; round < 3000; round++) {
    const letters = randomLetters(random);
    for (const { index } of letters.matchAll(/b|[x.]$/g)) {
      const afterWin = `${letters.slice(0, index)}W${letters.slice(index + 1)}`;
      assert.ok(streaksOf(afterWin)[0] >= streaksOf(letters)[0], `${letters} to ${afterWin}`);
    }
  }
});

test("a streak waits on the earlier game that would add most to it", () => {
  for (const [letters, index, streakIfWon] of [
    ["WWWbW", 3, 5],
    ["WWb.", 2, 3],
    ["WbbWWW", 2, 4],
    ["WWbWbW", 2, 4],
    ["WWb"],
    ["WbQW"],
    ["WWxW"],
    ["b."],
  ]) {
    const awaited = gameAwaitedByStreak(calendarOf(letters));
    assert.deepEqual([awaited?.entry.id, awaited?.streakIfWon], [index?.toString(), streakIfWon]);
  }
});

test("a replay keeps the streak, and sets no record of fewest attempts", () => {
  const expected = { streak: 3, best: 3, played: 3, wins: 3, fewest: 5 };
  assert.deepEqual(statistics(calendarOf("WRW")), expected);
  assert.equal(statistics(calendarOf("R")).fewest, "–");
});

test("a date that was crossed ahead of time joins the streak when it comes", () => {
  const calendar = calendarOf("WW");
  assert.equal(statistics({ ...calendar, today: dateAt(0) }).streak, 1);
  assert.equal(statistics({ ...calendar, today: dateAt(0) }).best, 1);
});

test("a quit is said to end the streak only if it would", () => {
  for (const [letters, wouldEnd] of [
    ["Wb", true],
    ["Wb.", true],
    ["WbW", false],
    ["WWbW", true],
    ["Qb", false],
  ]) {
    const calendar = calendarOf(letters);
    assert.equal(wouldQuitEndStreak(calendar, calendar.unfinished[0]), wouldEnd, letters);
  }
});

const GAME = { size: 10, status: "playing", attempts: 1, falls: [], steps: [] };

test("a game counts for its date if it began on it or before it, and none has finished first", () => {
  const bridge = { size: 10, seed: dateAt(1) };
  const begunOn = (index, days = []) =>
    describeGame({ id: "a", day: dayIfBegunToday(bridge, dateAt(index)) }, GAME, days);
  assert.ok(countsForDate([], begunOn(0)));
  assert.ok(countsForDate([], begunOn(1)));
  assert.equal(countsForDate([], begunOn(2)), false);
  assert.ok(countsForDate([], describeGame(begunOn(1), GAME, [])));
  assert.ok(countsForDate([], { ...begunOn(1), isReplay: true }));

  const { days } = calendarOf(".Q");
  assert.equal(countsForDate(days, begunOn(1)), false);
  assert.ok(begunOn(1, days).isReplay);
});

test("the date is the local one, and the time to the next allows for a change of the clocks", () => {
  process.env.TZ = "Asia/Seoul";
  assert.equal(localDate(new Date("2027-02-28T15:30:00Z")), "2027-03-01");
  process.env.TZ = "Europe/London";
  assert.equal(timeToNextDay(new Date("2027-03-28T00:00:00Z")), "23:00:00");
  assert.equal(timeToNextDay(new Date("2027-10-30T23:00:00Z")), "25:00:00");
});

test("a result has a row for each attempt, and marks the falls that were not kept", () => {
  const won = { size: 3, status: "won", attempts: 3, falls: [1, 3] };
  assert.deepEqual(attemptRows(won), ["💥", "🟩🟩💥", "🟩🟩🟩🏁"]);
  const quit = { size: 3, status: "quit", attempts: 30, falls: times(24, () => 1) };
  assert.deepEqual(attemptRows(quit), [...times(24, () => "💥"), "…"]);
});

test("whatever other tabs save, no row is doubled, lost or moved", () => {
  const random = seeded(35);
  const idsOf = (rows) => rows.map(({ entry }) => entry.id);
  for (let round = 0; round < 200; round++) {
    let rows = [];
    for (let change = 0; change < 10; change++) {
      const ids = new Set(times(random(6), () => "abcdef"[random(6)]));
      const saved = [...ids].map((id) => ({ id, removedAt: random(3) === 0 ? 1 : undefined }));
      const before = idsOf(rows);
      rows = refreshRows(rows, saved);
      assert.deepEqual(idsOf(rows).slice(0, before.length), before);
      assert.equal(new Set(idsOf(rows)).size, rows.length);
      const listed = rows.filter(({ standing }) => standing === "listed");
      const kept = saved.filter(({ removedAt }) => !removedAt).map(({ id }) => id);
      assert.deepEqual(idsOf(listed).sort(), kept.sort());
    }
  }
});
