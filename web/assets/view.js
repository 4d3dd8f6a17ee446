// Makes the page show the state.

/** @import { Action, Game } from "./client.js" */
/** @import { Proof } from "./proof.js" */
/** @import { Key, Language, Say } from "./text.js" */
import { element, setText } from "./dom.js";
import { drawScene } from "./scene.js";
import { speaker } from "./text.js";

/**
 * @typedef {object} State
 * @property {Language} language
 * @property {number} size the length chosen for the next game
 * @property {Game} [game]
 * @property {string} [commitment] as first seen
 * @property {Proof} [proof]
 * @property {{key: Key, seconds?: number}} [notice]
 * @property {() => void} [resendNow] set while the client waits to resend
 * @property {boolean} resuming
 * @property {boolean} locked
 */

/** @type {Record<Game["status"], Action[]>} */
export const ALLOWED = { playing: ["U", "D"], fell: ["R", "Q"], won: [], quit: [] };

/**
 * @param {Say} say
 * @param {Game} [game]
 * @returns {[headline: string, advice: string]}
 */
function banner(say, game) {
  if (!game) return [say("welcome"), say("rules")];
  const { status, steps, size, attempts } = game;
  const last = steps.at(-1);
  const side = last ? say(last.move) : "";
  if (status === "won") return [say("won"), say("wonAdvice", size, attempts)];
  if (status === "quit") return [say("gaveUp"), say("gaveUpAdvice", attempts)];
  if (status === "fell") return [say("fell"), say("fellAdvice", side, steps.length)];
  return [say("playing", steps.length + 1, size), last ? say("next", side) : say("first")];
}

/**
 * @param {Say} say
 * @param {Language} language
 */
function showLabels(say, language) {
  document.documentElement.lang = language;
  for (const label of document.querySelectorAll("[data-text]")) {
    setText(label, say(/** @type {Key} */ (label.getAttribute("data-text"))));
  }
  element("language").lang = language === "ko" ? "en" : "ko";
  setText(element("language"), language === "ko" ? "English" : "한국어");
}

/**
 * @param {Say} say
 * @param {Game} game
 * @param {number} crossed
 */
function showGame(say, game, crossed) {
  const allowed = ALLOWED[game.status];
  for (const action of [...ALLOWED.playing, ...ALLOWED.fell]) {
    element(action).hidden = !allowed.includes(action);
  }
  element("again").hidden = allowed.length > 0;
  element("leave").hidden = allowed.length === 0;
  setText(element("attempts"), `${game.attempts}`);
  setText(element("progress"), `${crossed} / ${game.size}`);
  const map = element("map");
  const steps = game.steps.map(({ move, safe }) => say(safe ? "held" : "broke", say(move)));
  setText(map, game.map.join("\n"));
  map.setAttribute("aria-label", say("map", steps.join(", ") || say("noSteps")));
  map.scrollLeft = map.scrollWidth;
}

/**
 * @param {Say} say
 * @param {State} state
 */
function showProof(say, { proof, commitment }) {
  if (proof && element("proof").hidden) {
    element("by-hand").toggleAttribute("open", proof.verdict !== "proven");
  }
  element("proof").hidden = !proof;
  element("proof").classList.toggle("disproven", proof?.verdict === "disproven");
  setText(element("verdict"), proof ? say(proof.verdict) : "");
  setText(element("command"), proof?.command ?? "");
  setText(element("commitment"), commitment ?? "");
}

/**
 * The focus would be lost with a control that has just been hidden.
 * @param {Element | null} focused
 */
function passFocusOn(focused) {
  if (!focused?.closest("[hidden]")) return;
  const controls = ["size", "U", "R", "again"].map(element);
  controls.find((control) => !control.closest("[hidden]"))?.focus({ preventScroll: true });
}

/** @param {State} state */
export function render(state) {
  const { game, notice } = state;
  const say = speaker(state.language);
  const focused = document.activeElement;
  const size = game?.size ?? state.size;
  const crossed = game?.steps.filter((step) => step.safe).length ?? 0;
  const [headline, advice] = banner(say, game);
  document.body.dataset.status = game?.status ?? (state.resuming ? "resuming" : "setup");
  showLabels(say, state.language);
  setText(element("headline"), headline);
  setText(element("advice"), advice);
  drawScene(size, game);
  element("scene").setAttribute("aria-label", say("scene", size, crossed));
  element("notice").classList.toggle("shown", Boolean(notice));
  setText(element("message"), notice ? say(notice.key, notice.seconds ?? 0) : "");
  element("resend").hidden = notice?.key !== "reconnecting" && notice?.key !== "unavailable";
  element("setup").hidden = Boolean(game) || state.resuming;
  element("game").hidden = !game;
  setText(element("chosen"), say("tiles", state.size));
  // Not `disabled`, which would take the focus away.
  for (const button of document.querySelectorAll("#start, #game button")) {
    button.setAttribute("aria-disabled", `${state.locked}`);
  }
  if (game) showGame(say, game, crossed);
  showProof(say, state);
  passFocusOn(focused);
}
