// Makes the page show the state. This file draws the stage and the dialog.

/** @import { Phase, State } from "./state.js" */
/** @import { Key, Language, Say } from "./text.js" */
import { drawCards, drawNextBridge } from "./cards.js";
import { element, inputElement, setText } from "./dom.js";
import { drawScene } from "./scene.js";
import { gameToContinue, leadsToToday, phaseOf } from "./state.js";
import { speaker } from "./text.js";
import { countCrossed, counts, shownGame } from "./turns.js";
import { sayBanner, sayCountdown, sayNotice, sayRemarks, sayStatus, sayWhich } from "./wording.js";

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
  element("language").lang = language === "ko" ? "en" : "ko";
  setText(element("language"), language === "ko" ? "English" : "한국어");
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
 * @param {Say} say
 * @param {State} state
 */
function drawBanner(say, state) {
  const { headline, advice } = sayBanner(say, state);
  const hasNotice = state.notice !== undefined || Boolean(state.news?.length);
  setText(element("which"), sayWhich(say, state));
  setText(element("headline"), headline);
  setText(element("advice"), advice);
  setText(element("way"), sayWayAcross(say, state));
  setText(element("remarks"), sayRemarks(say, state));
  setText(element("message"), sayNotice(say, state));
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
    element(action).setAttribute("aria-disabled", `${!counts(state, { action })}`);
  }
}

/**
 * @param {Say} say
 * @param {State} state
 */
function drawDialog(say, { sharing }) {
  const dialog = /** @type {HTMLDialogElement} */ (element("sheet"));
  if (!sharing) {
    dialog.close();
    return;
  }
  setText(element("sheet-title"), say(sharing.title));
  setText(element("shared"), sharing.text);
  element("send").hidden = !navigator.share;
  if (!dialog.open) dialog.showModal();
}

/**
 * The focus never goes to a button, where a second Enter would press it.
 * @param {Phase} phase
 */
function focusStage(phase) {
  const isUnderWay = phase === "opening" || phase === "playing";
  element(isUnderWay ? "scene" : "headline").focus({ preventScroll: true });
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
 * Only a press leads to another screen, or changes a game's. A watcher's screen changes by itself.
 * @param {State} state
 */
function hasPressChangedStage(state) {
  if (state.screen !== drawn?.screen) return true;
  if (state.screen !== "game") return false;
  const hasNewNotice = state.notice !== undefined && drawn.notice === undefined;
  return hasNewNotice || state.queue !== drawn.queue || state.isGone !== drawn.isGone;
}

/**
 * What a press changes is in view. Nothing else scrolls the page.
 * @param {State} state
 * @param {Phase} phase
 */
function bringStageBack(state, phase) {
  if (!hasPressChangedStage(state)) return;
  const isScrolledAway = element("banner").getBoundingClientRect().top < 0;
  if (!isScrolledAway) return;
  scrollTo(0, 0);
  if (element("cards").contains(document.activeElement)) focusStage(phase);
}

/**
 * These are all that changes without a change of state. The countdown is apart from its message, which
 * a screen reader would otherwise repeat every second.
 * @param {State} state
 */
export function drawCountdowns(state) {
  const say = speaker(state.language);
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
  bringStageBack(state, phase);
  drawn = state;
}
