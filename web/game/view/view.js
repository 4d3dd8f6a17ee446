// Makes the page show the state. This file draws the stage.

/** @import { Phase, State } from "../state.js" */
/** @import { Key, Language, Say } from "./text.js" */
import { element, inputElement, setText } from "../../common/dom.js";
import { acceptsPress, countCrossed, shownGame } from "../rules/turns.js";
import { endedGamesToTell, gameToContinue, leadsToToday, phaseOf } from "../state.js";
import { drawCards, drawNextBridge } from "./cards.js";
import { drawDialog } from "./dialog.js";
import { drawScene } from "./scene.js";
import { LANGUAGES, languageAfter, speaker } from "./text.js";
import {
  sayBanner,
  sayCountdown,
  sayNotice,
  sayReloadAdvice,
  sayRemarks,
  sayStatus,
  sayWhich,
} from "./wording.js";

/** @type {State | undefined} the state that was drawn last */
let drawn;

/**
 * @param {Say} say
 * @param {Language} language
 */
function drawLabels(say, language) {
  document.documentElement.lang = language;
  for (const label of document.querySelectorAll("[data-text]")) {
    const key = /** @type {Key} */ (label.getAttribute("data-text"));
    setText(label, say(key));
  }
  const offered = languageAfter(language);
  element("language").lang = offered;
  setText(element("language"), LANGUAGES[offered].name);
}

/**
 * @param {State} state
 * @param {Phase} phase
 */
function showPartsOfPhase(state, phase) {
  document.body.dataset.phase = phase;
  const summary = shownGame(state).game ?? state.entry;
  document.body.dataset.status = summary && !state.isGone ? summary.status : "";
  document.body.classList.toggle("has-keyboard", state.hasKeyboard);
  element("unloaded").hidden = true;
  element("stage").hidden = false;
  element("cards").hidden = false;
  element("home").hidden = phase === "start";
  for (const part of document.querySelectorAll("[data-on]")) {
    part.toggleAttribute("hidden", !part.matches(`[data-on~=${phase}]`));
  }
}

/**
 * The dots on the bridge, for a screen reader.
 * @param {Say} say
 * @param {State} state
 */
function sayWayAcross(say, { game }) {
  if (!game?.reveal) return "";
  const sides = [...game.reveal.bridge].map((side) => say(side === "U" ? "U" : "D"));
  return say("way", sides.join(", "));
}

/**
 * A new headline is announced, unless focusStage goes on to give it the focus.
 * @param {string} text
 */
function drawHeadline(text) {
  const headline = element("headline");
  if (headline.textContent !== text) headline.setAttribute("aria-live", "polite");
  setText(headline, text);
}

/**
 * @param {Say} say
 * @param {State} state
 */
function drawBanner(say, state) {
  const { headline, advice } = sayBanner(say, state);
  const tellsOfEnding = endedGamesToTell(state).length > 0;
  const hasNotice = Boolean(state.notice || state.replacesExpired || tellsOfEnding);
  setText(element("which"), sayWhich(say, state));
  drawHeadline(headline);
  setText(element("advice"), advice);
  setText(element("way"), sayWayAcross(say, state));
  setText(element("remarks"), sayRemarks(say, state));
  element("banner").classList.toggle("noticed", hasNotice);
  element("resend").hidden = !state.notice?.isWait;
}

/**
 * @param {Say} say
 * @param {State} state
 */
function drawStrip(say, state) {
  const { screen, isTyped, size, proof } = state;
  element("length").hidden = screen !== "start" && !isTyped;
  inputElement("size").value = `${size}`;
  setText(element("chosen"), say("tiles", size));
  setText(element("status"), sayStatus(say, state));
  setText(element("verdict"), proof ? say(proof.verdict) : "");
  element("verdict").className = proof?.verdict ?? "";
}

/**
 * @param {Say} say
 * @param {State} state
 */
function drawControls(say, state) {
  element("continue").hidden = state.screen !== "start" || !gameToContinue(state);
  element("play-first").hidden = state.screen !== "warned" || !state.bridge;
  setText(element("again"), say(leadsToToday(state) ? "daily" : "again"));
  // `disabled` would take the focus away.
  for (const action of /** @type {const} */ (["U", "D", "R", "Q"])) {
    element(action).setAttribute("aria-disabled", `${!acceptsPress(state, { action })}`);
  }
}

/**
 * The focus never goes to a button, where a second Enter would press it.
 * @param {Phase} phase
 */
function focusStage(phase) {
  const isUnderWay = phase === "opening" || phase === "playing";
  const target = element(isUnderWay ? "scene" : "headline");
  if (target === document.activeElement) return;
  // A screen reader says what takes the focus, and would say it again as a live region.
  target.removeAttribute("aria-live");
  target.focus({ preventScroll: true });
}

/**
 * A result takes the focus, and so does the stage when the focused control has just been hidden. After
 * Undo, the focus stays in its row.
 * @param {Element | null} focused
 * @param {Phase} phase
 */
function moveFocus(focused, phase) {
  const hasEnded = phase === "over" && drawn !== undefined && phaseOf(drawn) !== "over";
  const isLost = focused !== null && (!focused.isConnected || focused.closest("[hidden]") !== null);
  if (isLost && focused.matches("[name=undo]")) {
    focused.parentElement?.querySelector("button")?.focus({ preventScroll: true });
  } else if (hasEnded || isLost) {
    focusStage(phase);
  }
}

/**
 * A key, a new screen or a new notice brings the stage back, and the focus with it. A touch does not,
 * since what it touched is in view, and the page must not move under a finger.
 * @param {State} state
 */
export function bringStageBack(state) {
  const isScrolledAway = element("banner").getBoundingClientRect().top < 0;
  if (isScrolledAway) scrollTo(0, 0);
  if (document.activeElement?.closest("#cards, footer")) focusStage(phaseOf(state));
}

/** @param {State} state */
function hasNewScreenOrNotice({ screenNumber, isGone, notice }) {
  if (screenNumber !== drawn?.screenNumber || isGone !== drawn.isGone) return true;
  return notice !== undefined && notice.key !== drawn.notice?.key;
}

/**
 * These are all that changes without a change of state. The countdown is apart from its message, which
 * a screen reader would otherwise repeat every second.
 * @param {State} state
 */
export function drawCountdowns(state) {
  const say = speaker(state.language);
  const message = `${sayNotice(say, state)} ${sayReloadAdvice(say, state)}`;
  setText(element("message"), message.trim());
  setText(element("countdown"), sayCountdown(say, state));
  drawNextBridge(say, state);
}

/** @param {State} state */
export function render(state) {
  const say = speaker(state.language);
  const phase = phaseOf(state);
  const focused = document.activeElement;
  const { game } = shownGame(state);
  const size = game?.size ?? state.bridge?.size ?? state.size;

  if (state.language !== drawn?.language) drawLabels(say, state.language);
  showPartsOfPhase(state, phase);
  drawBanner(say, state);
  drawScene(state, size);
  element("scene").setAttribute("aria-label", say("scene", size, game ? countCrossed(game) : 0));
  drawStrip(say, state);
  drawControls(say, state);
  drawCards(say, state);
  drawCountdowns(state);
  drawDialog(say, state);
  moveFocus(focused, phase);
  if (hasNewScreenOrNotice(state)) bringStageBack(state);
  drawn = state;
}
