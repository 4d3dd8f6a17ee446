// Chooses the words for a state. text.js has the words themselves.

/** @import { Seeded } from "./bridges.js" */
/** @import { Game } from "./client.js" */
/** @import { Entry } from "./saved.js" */
/** @import { State } from "./state.js" */
/** @import { Say } from "./text.js" */
import { dateOf, kindOf } from "./bridges.js";
import { countsForDate, statistics } from "./daily.js";
import { phaseOf } from "./state.js";
import { countCrossed, shownGame } from "./turns.js";

/** @typedef {{headline: string, advice: string}} Banner */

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
 * @param {Say} say
 * @param {Seeded} bridge
 * @param {string} today
 */
export function sayBridge(say, bridge, today) {
  const kind = kindOf(bridge, today);
  if (kind === "today") return say("daily");
  if (kind === "named") return say("namedBridge", bridge.seed ?? "");
  if (kind === "random") return say("randomBridge", bridge.size);
  return say("datedBridge", dateOf(bridge) ?? "");
}

/**
 * The line above the headline, which says which bridge this is.
 * @param {Say} say
 * @param {State} state
 */
export function sayWhich(say, { screen, bridge, entry, today }) {
  const isWatcher = screen === "warned" || screen === "watching";
  if (isWatcher && bridge) return sayBridge(say, bridge, today);
  if (screen !== "game" || !entry) return "";
  const parts = [];
  if (entry.isReplay) parts.push(say("replay"));
  if (kindOf(entry, today) !== "random") parts.push(sayBridge(say, entry, today));
  return parts.join(" · ");
}

/**
 * @param {Say} say
 * @param {State} state
 * @param {Seeded} bridge
 * @returns {Banner}
 */
function invitationBanner(say, { today, days, watchedDays }, bridge) {
  const kind = kindOf(bridge, today);
  if (kind === "random") {
    return { headline: say("invited"), advice: say("invitedAdvice", bridge.size) };
  }
  const headline = sayBridge(say, bridge, today);
  if (kind === "named") return { headline, advice: say("namedAdvice", bridge.size) };
  if (days.some(({ day }) => day === dateOf(bridge))) {
    return { headline, advice: say("replayAdvice") };
  }
  if (watchedDays.some((day) => day === dateOf(bridge))) {
    return { headline, advice: say("watchedAdvice") };
  }
  return { headline, advice: say(`${kind}Advice`) };
}

/**
 * @param {Say} say
 * @param {Game} game one that has fallen
 */
function sayFall(say, { steps }) {
  return say("sideBroke", say(steps[steps.length - 1].move), steps.length);
}

/**
 * @param {Say} say
 * @param {Game} game one that is being played
 */
function sayLastStep(say, { steps }) {
  const last = steps.at(-1);
  return last ? say("sideHeld", say(last.move)) : "";
}

/**
 * @param {Say} say
 * @param {State} state
 */
function sayChoiceAfterFall(say, state) {
  if (!state.entry || !countsForDate(state.entry)) return say("retryOrQuit");
  const { streak } = statistics(state);
  return say(streak > 0 ? "quitEndsStreak" : "quitIsFinal");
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
    default:
      return {
        headline: say("playing", game.steps.length + 1, game.size),
        advice: `${sayLastStep(say, game)} ${say("upOrDown")}`.trim(),
      };
  }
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
    default:
      return {
        headline: say("playing", game.steps.length + 1, game.size),
        advice: sayLastStep(say, game),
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
  const { bridge, token, entry } = state;
  const { game } = shownGame(state);
  const phase = phaseOf(state);
  if (phase === "start") return { headline: say("welcome"), advice: say("rules") };
  if (phase === "invited" && bridge) return invitationBanner(say, state, bridge);
  if (phase === "warned") {
    return { headline: say("warned"), advice: say(bridge ? "warnedAdvice" : "warnedOfAnyBridge") };
  }
  if (phase === "gone") return { headline: say("gone"), advice: say("goneAdvice") };
  if (phase === "watching" && !token) return { headline: say("unwatchable"), advice: "" };
  if (!game && entry) return resultBanner(say, entry);
  if (!game) return { headline: say("opening"), advice: "" };
  return phase === "watching" ? watcherBanner(say, game) : playerBanner(say, state, game);
}

/**
 * The line below the bridge, while a game goes on.
 * @param {Say} say
 * @param {State} state
 */
export function sayStatus(say, state) {
  const { screen, token, notice, isGone } = state;
  const { game } = shownGame(state);
  if (!game || game.reveal || isGone) return "";
  const progress = say("progress", game.attempts, countCrossed(game), game.size);
  const isLive = screen === "watching" && token && !notice;
  return isLive ? `${say("live")} · ${progress}` : progress;
}

/**
 * What has become of the player's saved games. These stand beside any notice.
 * @param {Say} say
 * @param {State} state
 */
export function sayRemarks(say, { screen, news = [], isUnsaved }) {
  const remarks = new Set();
  for (const entry of news) {
    if (screen === "game") remarks.add(say("startedAfresh"));
    else if (entry.foundExpiredAt) remarks.add(say("hasExpired"));
    else remarks.add(say("hadEnded", sayResult(say, entry)));
  }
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
 * @param {Say} say
 * @param {State} state
 */
export function sayCountdown(say, { notice }) {
  if (!notice?.until) return "";
  const seconds = Math.ceil((notice.until - Date.now()) / 1000);
  if (notice.isWait) return seconds > 0 ? say("resendIn", seconds) : say("resending");
  return seconds > 0 ? say("tryIn", seconds) : say("tryNow");
}
