// Turns input into requests, one at a time, and answers into state.

/** @import { Action, Answer, Delay } from "./client.js" */
/** @import { State } from "./view.js" */
import { Client } from "./client.js";
import { element } from "./dom.js";
import { checkReveal } from "./proof.js";
import { load, save } from "./saved.js";
import { browserLanguage } from "./text.js";
import { ALLOWED, render } from "./view.js";

// Input is locked for this long even if the reply comes sooner, so a double tap moves once.
const STEP_MS = 300;

/**
 * By position, because a Korean input method turns the key U into ㅕ.
 * @type {Record<string, Action>}
 */
const KEYS = { ArrowUp: "U", ArrowDown: "D", KeyU: "U", KeyD: "D", KeyR: "R", KeyQ: "Q" };

const slider = /** @type {HTMLInputElement} */ (element("size"));
const client = new Client(document.baseURI, pauseBeforeResend);

/** @type {State} */
const state = {
  language: load("language") ?? browserLanguage(),
  size: slider.valueAsNumber,
  resuming: false,
  locked: false,
};

/** @param {Partial<State>} changes */
function update(changes) {
  render(Object.assign(state, changes));
}

/**
 * @param {Delay} delay
 * @param {number} ms
 * @returns {Promise<void>}
 */
function pauseBeforeResend(delay, ms) {
  return new Promise((resendNow) => {
    setTimeout(resendNow, ms);
    update({ notice: { key: delay }, resendNow });
  });
}

/** @param {State["notice"]} [notice] */
function backToSetup(notice) {
  update({ game: undefined, commitment: undefined, proof: undefined, notice });
}

/** @param {Answer} answer */
async function take({ game, code, retryAfter }) {
  state.resuming = false;
  if (game && game.version >= (state.game?.version ?? 0)) {
    const commitment = state.commitment ?? game.commitment;
    const proof = game.reveal && (await checkReveal(game, commitment));
    save("game", { id: game.id, commitment });
    update({ game, commitment, proof, notice: code ? { key: "caughtUp" } : undefined });
  } else if (code === "game_not_found") {
    save("game", null);
    backToSetup({ key: code });
  } else {
    const key = code === "rate_limited" || code === "server_full" ? code : "refused";
    update({ notice: { key, seconds: retryAfter } });
  }
}

/** @param {() => Promise<Answer> | void} work */
async function step(work) {
  if (state.locked) return;
  update({ locked: true, notice: undefined });
  const stepTime = new Promise((resolve) => setTimeout(resolve, STEP_MS));
  const answer = await work();
  if (answer) await take(answer);
  await stepTime;
  update({ locked: false });
}

/** @param {Action} action */
function act(action) {
  const { game } = state;
  if (game && ALLOWED[game.status].includes(action)) step(() => client.act(game, action));
}

function start() {
  state.commitment = undefined;
  return client.create(state.size);
}

// A game left unfinished stays saved until another starts, so a reload undoes a slip.
function leave() {
  if (state.game?.reveal) save("game", null);
  backToSetup();
}

element("start").addEventListener("click", () => step(start));
element("again").addEventListener("click", () => step(leave));
element("leave").addEventListener("click", () => step(leave));
element("resend").addEventListener("click", () => state.resendNow?.());
slider.addEventListener("input", () => update({ size: slider.valueAsNumber }));
// Turning a phone would otherwise leave the player scrolled out of sight.
window.addEventListener("resize", () => update({}));

for (const action of new Set(Object.values(KEYS))) {
  element(action).addEventListener("click", () => act(action));
}

element("tiles").addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.matches(".next")) {
    act(target.matches("[data-side=U]") ? "U" : "D");
  }
});

element("language").addEventListener("click", () => {
  update({ language: state.language === "ko" ? "en" : "ko" });
  save("language", state.language);
});

document.addEventListener("keydown", (event) => {
  const action = KEYS[event.code];
  const inPlay = state.game && !state.game.reveal;
  if (!action || !inPlay || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat) act(action);
});

const saved = load("game");
update({ resuming: Boolean(saved), commitment: saved?.commitment });
if (saved) step(() => client.read(saved.id));
