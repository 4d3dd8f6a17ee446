// Chooses the words for a state. The words themselves are in the folder words.

/** @import { Game } from "../../common/client.js" */
/** @import { Seeded } from "../rules/bridges.js" */
/** @import { Entry } from "../rules/entries.js" */
/** @import { State } from "../state.js" */
/** @import { Key, Say } from "./text.js" */
import { dateOf, isRandom } from "../rules/bridges.js";
import {
  countsForDate,
  gameBegunFor,
  resultFor,
  statistics,
  wouldQuitEndStreak,
} from "../rules/daily.js";
import { countCrossed, shownGame } from "../rules/turns.js";
import { endedGamesToTell, isStreakKnown, phaseOf } from "../state.js";

/** @typedef {{headline: string, advice: string}} Banner */

const LONG_WAIT_MS = 30000;

/**
 * @param {Say} say
 * @param {number} attempts
 */
function sayAttempts(say, attempts) {
  return say(attempts === 1 ? "oneAttempt" : "attempts", attempts);
}

/**
 * A finished game's result, in one line.
 * @param {Say} say
 * @param {{status: string, attempts: number}} game
 */
export function sayResult(say, { status, attempts }) {
  return say(status === "won" ? "successIn" : "failureAfter", sayAttempts(say, attempts));
}

/**
 * This is for a reader who may be on another day, so a daily bridge goes by its date.
 * @param {Say} say
 * @param {Seeded} bridge
 */
export function sayBridgeOnAnyDay(say, bridge) {
  const date = dateOf(bridge);
  if (date) return say("datedBridge", date);
  if (isRandom(bridge)) return say("randomBridge", bridge.size);
  return say("namedBridge", bridge.seed ?? "");
}

/**
 * @param {Say} say
 * @param {Seeded} bridge
 * @param {string} today
 */
export function sayBridge(say, bridge, today) {
  return dateOf(bridge) === today ? say("daily") : sayBridgeOnAnyDay(say, bridge);
}

/**
 * The line above the headline, which says which bridge this is.
 * @param {Say} say
 * @param {State} state
 * @returns {string}
 */
export function sayWhich(say, { screen, bridge, entry, today }) {
  switch (screen) {
    case "start":
    case "invited":
      return "";
    case "warned":
    case "watching":
      return bridge ? sayBridge(say, bridge, today) : "";
    case "game": {
      const parts = [];
      if (entry?.isReplay) parts.push(say("replay"));
      if (entry && !isRandom(entry)) parts.push(sayBridge(say, entry, today));
      return parts.join(" · ");
    }
  }
}

/**
 * @param {State} state
 * @param {string} date
 * @returns {Key} what a game on that date's bridge would mean
 */
function adviceForDate(state, date) {
  if (resultFor(state, date)) return "replayAdvice";
  if (gameBegunFor(state, date)) return "begunAdvice";
  if (date < state.today) return "pastAdvice";
  if (state.watchedDays.includes(date)) return "watchedAdvice";
  if (date > state.today) return "futureAdvice";
  const hasStreak = isStreakKnown(state) && statistics(state).streak > 0;
  return hasStreak ? "todayAdviceWithStreak" : "todayAdvice";
}

/**
 * @param {Say} say
 * @param {State} state
 * @returns {Banner}
 */
function invitationBanner(say, state) {
  const { bridge = { size: state.size }, today } = state;
  if (isRandom(bridge)) {
    return { headline: say("invited"), advice: say("invitedAdvice", bridge.size) };
  }
  const date = dateOf(bridge);
  return {
    headline: sayBridge(say, bridge, today),
    advice: date ? say(adviceForDate(state, date)) : say("namedAdvice", bridge.size),
  };
}

/**
 * @param {Say} say
 * @param {Game} game one that has fallen
 */
function sayFall(say, { steps }) {
  return say("sideBroke", say(steps[steps.length - 1].move), steps.length);
}

/**
 * This names its tile, since a screen reader says nothing of a text that has not changed.
 * @param {Say} say
 * @param {Game} game one that is being played
 */
function sayLastStep(say, { steps }) {
  const last = steps.at(-1);
  return last ? say("sideHeld", say(last.move), steps.length) : "";
}

/**
 * @param {Say} say
 * @param {State} state
 */
function sayChoiceAfterFall(say, state) {
  const { entry, days } = state;
  if (!entry || !countsForDate(days, entry)) return say("retryOrQuit");
  const endsStreak = isStreakKnown(state) && wouldQuitEndStreak(state, entry);
  return say(endsStreak ? "quitEndsStreak" : "quitIsFinal");
}

/**
 * @param {Say} say
 * @param {State} state
 * @param {Game} game
 * @returns {Banner}
 */
function playerBanner(say, state, game) {
  const attempts = sayAttempts(say, game.attempts);
  switch (game.status) {
    case "won":
      return { headline: say("won"), advice: say("wonAdvice", game.size, attempts) };
    case "quit":
      return { headline: say("gaveUp"), advice: say("gaveUpAdvice", attempts) };
    case "fell":
      return {
        headline: say("fell"),
        advice: `${sayFall(say, game)} ${sayChoiceAfterFall(say, state)}`,
      };
    case "playing":
      return {
        headline: say("playing", game.steps.length + 1, game.size),
        advice: `${sayLastStep(say, game)} ${say("upOrDown")}`.trim(),
      };
  }
}

/**
 * A watcher may skip states, and so may not have seen the fall itself.
 * @param {Say} say
 * @param {Game} game
 */
function sayLastFall(say, { attempts, falls = [] }) {
  const attempt = attempts - 1;
  if (attempt === 0) return "";
  const tile = falls[attempt - 1];
  return tile ? say("lastFall", attempt, tile) : say("earlierFall", attempt);
}

/**
 * @param {Say} say
 * @param {Game} game
 * @returns {Banner}
 */
function watcherBanner(say, game) {
  const attempts = sayAttempts(say, game.attempts);
  switch (game.status) {
    case "won":
      return { headline: say("won"), advice: say("theyWon", attempts) };
    case "quit":
      return { headline: say("gaveUp"), advice: say("theyQuit", attempts) };
    case "fell":
      return { headline: say("theyFell"), advice: sayFall(say, game) };
    case "playing":
      return {
        headline: say("playing", game.steps.length + 1, game.size),
        advice: `${sayLastFall(say, game)} ${sayLastStep(say, game)}`.trim(),
      };
  }
}

/**
 * This is for a result that the browser has saved, without its game.
 * @param {Say} say
 * @param {Entry} entry
 * @returns {Banner}
 */
function resultBanner(say, { status, size, attempts }) {
  const count = sayAttempts(say, attempts);
  if (status === "won") return { headline: say("won"), advice: say("wonAdvice", size, count) };
  return { headline: say("gaveUp"), advice: say("stoppedAfter", count) };
}

/**
 * @param {Say} say
 * @param {State} state
 * @returns {Banner}
 */
export function sayBanner(say, state) {
  const { bridge, entry } = state;
  const { game } = shownGame(state);
  const opening = { headline: say("opening"), advice: "" };
  switch (phaseOf(state)) {
    case "start":
      return { headline: say("welcome"), advice: say("rules") };
    case "invited":
      return invitationBanner(say, state);
    case "opening":
      return opening;
    case "playing":
    case "fell":
    case "over":
      if (game) return playerBanner(say, state, game);
      return entry ? resultBanner(say, entry) : opening;
    case "gone":
      return { headline: say("gone"), advice: say("goneAdvice") };
    case "warned":
      return {
        headline: say("warned"),
        advice: say(bridge ? "warnedAdvice" : "warnedOfAnyBridge"),
      };
    case "watching":
      if (state.hasWatchFailed) return { headline: say("unwatchable"), advice: "" };
      return game ? watcherBanner(say, game) : opening;
  }
}

/**
 * The line below the bridge, while a game goes on.
 * @param {Say} say
 * @param {State} state
 */
export function sayStatus(say, state) {
  const { screen, notice, isGone } = state;
  const { game } = shownGame(state);
  if (!game || game.reveal || isGone) return "";
  const progress = say("progress", game.attempts, countCrossed(game), game.size);
  const isLive = screen === "watching" && !notice;
  return isLive ? `${say("live")} · ${progress}` : progress;
}

/**
 * What has become of the player's saved games. These stand beside any notice.
 * @param {Say} say
 * @param {State} state
 */
export function sayRemarks(say, state) {
  const { replacesExpired, isUnsaved } = state;
  const remarks = new Set();
  for (const entry of endedGamesToTell(state)) {
    if (entry.foundExpiredAt) remarks.add(say("hasExpired"));
    else remarks.add(say("hadEnded", sayResult(say, entry)));
  }
  if (replacesExpired) remarks.add(say("startedAfresh"));
  if (isUnsaved) remarks.add(say("unsaved"));
  return [...remarks].join(" ");
}

/**
 * @param {Say} say
 * @param {State} state
 */
export function sayNotice(say, { notice, language }) {
  if (!notice) return "";
  if (!notice.triedAt) return say(notice.key);
  const time = new Date(notice.triedAt).toLocaleTimeString(language, { hourCycle: "h23" });
  return say("triedAt", time);
}

/**
 * When a proxy's sign-in has run out, only a reload brings its form back. With the server down, or
 * offline, a reload would lose the page, and without storage it would lose the game.
 * @param {Say} say
 * @param {State} state
 */
export function sayReloadAdvice(say, { notice, isUnsaved }) {
  if (!notice?.since || notice.key !== "intercepted") return "";
  if (!navigator.onLine || isUnsaved) return "";
  return Date.now() - notice.since >= LONG_WAIT_MS ? say("tryReload") : "";
}

/**
 * @param {Say} say
 * @param {State} state
 */
export function sayCountdown(say, { notice }) {
  if (!notice?.until) return "";
  const seconds = Math.ceil((notice.until - Date.now()) / 1000);
  if (notice.isWait) return seconds > 0 ? say("resendIn", seconds) : say("resending");
  return seconds > 0 ? say("tryIn", seconds) : say("tryNow");
}
