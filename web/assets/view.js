// Makes the page show the state. This file draws the stage and the dialog.

/** @import { Phase, State } from "./state.js" */
/** @import { Key, Language, Say } from "./text.js" */
import { drawCards, drawNextBridge } from "./cards.js";
import { element, inputElement, setText } from "./dom.js";
import { drawScene } from "./scene.js";
import { phaseOf } from "./state.js";
import { speaker } from "./text.js";
import { countCrossed, counts, shownGame } from "./turns.js";
import { sayBanner, sayCountdown, sayNotice, sayStatus, sayWhich } from "./wording.js";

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
  document.body.dataset.status = state.isGone ? "" : (shownGame(state).game?.status ?? "");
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
  const hasNotice = state.notice !== undefined;
  setText(element("which"), sayWhich(say, state));
  setText(element("headline"), headline);
  setText(element("advice"), advice);
  setText(element("way"), sayWayAcross(say, state));
  setText(element("message"), sayNotice(say, state));
  element("advice").classList.toggle("unseen", hasNotice);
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
  element("status").classList.toggle("warning", Boolean(state.isUnsaved));
  setText(element("verdict"), proof ? say(proof.verdict) : "");
  element("verdict").className = proof?.verdict ?? "";
}

/** @param {State} state */
function drawControls(state) {
  element("continue").hidden = state.screen !== "start" || state.unfinished.length === 0;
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
  if (sharing.title === "copyThis") getSelection()?.selectAllChildren(element("shared"));
}

/**
 * A result takes the focus, and so does the stage when the focused control has just been hidden. The
 * focus never goes to a button, where a second Enter would press it.
 * @param {Element | null} focused
 * @param {Phase} phase
 */
function moveFocus(focused, phase) {
  const hasEnded = phase === "over" && drawn !== undefined && phaseOf(drawn) !== "over";
  const isLost = focused !== null && (!focused.isConnected || focused.closest("[hidden]") !== null);
  if (!hasEnded && !isLost) return;
  const isUnderWay = phase === "opening" || phase === "playing";
  element(isUnderWay ? "scene" : "headline").focus({ preventScroll: true });
}

/**
 * A screen that was chosen from a card below has to be brought into view. Nothing else scrolls the page,
 * so it never jumps under a finger that is playing.
 * @param {State} state
 * @param {Phase} phase
 */
function revealNewScreen(state, phase) {
  const isNew = state.screen !== drawn?.screen || (phase === "opening" && phaseOf(drawn) !== phase);
  if (isNew && element("headline").getBoundingClientRect().top < 0) scrollTo(0, 0);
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
  drawControls(state);
  drawCards(say, state);
  drawCountdowns(state);
  drawDialog(say, state);
  moveFocus(focused, phase);
  revealNewScreen(state, phase);
  drawn = state;
}
