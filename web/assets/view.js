// Makes the stage show the state: the message, the bridge and the controls.

/** @import { State } from "./state.js" */
/** @import { Key, Language, Say } from "./text.js" */
import { drawCards } from "./cards.js";
import { element, setText } from "./dom.js";
import { drawScene } from "./scene.js";
import { sayResult, speaker } from "./text.js";
import { counts, nextTile } from "./turns.js";

/**
 * Up and Down come back as soon as a retry is sent, so that the replay need not wait for it.
 * @param {State} state
 * @returns {string} a word of index.html's data-on lists
 */
function phaseOf(state) {
  const { screen, invitation, game } = state;
  if (screen !== "game") return invitation ? "invited" : screen;
  if (!game) return "opening";
  if (game.reveal) return "over";
  return nextTile(state) ? "playing" : "fell";
}

/**
 * @param {Say} say
 * @param {State} state
 * @returns {[headline: string, advice: string]}
 */
function bannerOf(say, { screen, invitation, game, token }) {
  if (invitation) return [say("invited"), say("invitedAdvice", invitation.size)];
  if (screen === "start") return [say("welcome"), say("rules")];
  if (screen === "warned") return [say("warned"), say("warnedAdvice")];
  if (screen === "watching" && !token) return [say("unwatchable"), ""];
  if (!game) return [say("opening"), ""];
  const { status, steps, size, attempts } = game;
  const last = steps.at(-1);
  const side = last ? say(last.move) : "";
  const place = say("playing", steps.length + 1, size);
  const held = last ? say("sideHeld", side) : "";
  const broke = say("sideBroke", side, steps.length);
  if (screen === "watching") {
    if (game.reveal) return [say("ended"), say(status === "won" ? "theyWon" : "theyQuit")];
    return status === "fell" ? [say("theyFell"), broke] : [place, held];
  }
  if (status === "won") return [say("won"), say("wonAdvice", size, attempts)];
  if (status === "quit") return [say("gaveUp"), say("gaveUpAdvice", attempts)];
  if (status === "fell") return [say("fell"), `${broke} ${say("retryOrQuit")}`];
  return [place, `${held} ${say("upOrDown")}`.trim()];
}

/**
 * @param {Say} say
 * @param {State} state
 */
function drawBanner(say, state) {
  const { game, notice } = state;
  const [headline, advice] = bannerOf(say, state);
  const way = [...(game?.reveal?.bridge ?? "")].map((side) => say(side === "U" ? "U" : "D"));
  setText(element("headline"), headline);
  setText(element("advice"), advice);
  setText(element("way"), way.length ? say("way", way.join(", ")) : "");
  element("advice").classList.toggle("unseen", Boolean(notice));
  element("banner").classList.toggle("noticed", Boolean(notice));
  element("resend").hidden = !notice?.resend;
  setText(element("message"), notice ? say(notice.key) : "");
  // It is apart from the message, which a screen reader would otherwise repeat every second.
  const seconds = Math.ceil(((notice?.until ?? 0) - Date.now()) / 1000);
  const counting = notice?.resend ? say("resendIn", seconds) : say("tryIn", seconds);
  const due = notice?.resend ? say("resending") : say("tryNow");
  setText(element("countdown"), notice?.until ? (seconds > 0 ? counting : due) : "");
}

/**
 * @param {Say} say
 * @param {State} state
 */
function drawControls(say, state) {
  const { game, screen, token, size } = state;
  const result = game?.reveal && sayResult(say, game, "\n");
  setText(element("outcome"), result ?? say(token ? "live" : "notLive"));
  setText(element("leave"), say(screen === "game" && result ? "again" : "leave"));
  setText(element("chosen"), say("tiles", size));
  /** @type {HTMLInputElement} */ (element("size")).value = `${size}`;
  // Not `disabled`, which would take the focus away.
  for (const action of /** @type {const} */ (["U", "D", "R", "Q"])) {
    element(action).setAttribute("aria-disabled", `${!counts(state, { action, tapped: true })}`);
  }
}

/**
 * @param {Say} say
 * @param {Language} language
 */
function drawLabels(say, language) {
  document.documentElement.lang = language;
  for (const label of document.querySelectorAll("[data-text]")) {
    setText(label, say(/** @type {Key} */ (label.getAttribute("data-text"))));
  }
  element("language").lang = language === "ko" ? "en" : "ko";
  setText(element("language"), language === "ko" ? "English" : "한국어");
}

/**
 * The focus would be lost with a control that has just been hidden. It goes to the pad, which
 * never holds anything that ends a game or clears a result.
 * @param {Element | null} focused
 */
function passFocusOn(focused) {
  if (!focused || (focused.isConnected && !focused.closest("[hidden]"))) return;
  const heir = element("pad").querySelector(":scope > :not([hidden])");
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/** @param {State} state */
export function render(state) {
  const { game, invitation, language } = state;
  const say = speaker(language);
  const focused = document.activeElement;
  const phase = phaseOf(state);
  const size = game?.size ?? invitation?.size ?? state.size;
  const crossed = game?.steps.filter((step) => step.safe).length ?? 0;
  Object.assign(document.body.dataset, { phase, status: game?.status ?? "" });
  element("unloaded").hidden = true;
  element("stage").hidden = element("cards").hidden = false;
  for (const part of document.querySelectorAll("[data-on]")) {
    part.toggleAttribute("hidden", !part.matches(`[data-on~=${phase}]`));
  }
  drawLabels(say, language);
  drawBanner(say, state);
  drawScene(state, size);
  element("scene").setAttribute("aria-label", say("scene", size, crossed));
  drawControls(say, state);
  drawCards(say, state, crossed);
  passFocusOn(focused);
}
