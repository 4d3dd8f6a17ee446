// Joins the state to the view, says what each control does, and chooses the first screen.

import { isValidName, randomBridge } from "./bridges.js";
import { DAILY_SIZE, localDate } from "./daily.js";
import { element, inputElement } from "./dom.js";
import { listen } from "./input.js";
import { clearLink, readLink } from "./links.js";
import { dropExpiredGames, goHome, play, removeGame, resume, start } from "./play.js";
import { loadCurrent, loadLanguage, loadSize, saveLanguage, saveSize } from "./saved.js";
import { client, enter, loadSavedGames, runUntilLeft } from "./screens.js";
import { copyShared, sendShared, shareChallenge, shareResult, shareWatchLink } from "./share.js";
import { onChange, state, update } from "./state.js";
import { browserLanguage } from "./text.js";
import { drawCountdowns, render } from "./view.js";
import { refollow, startWatching } from "./watch.js";

const TICK_MS = 250;

async function openAddress() {
  const link = readLink();
  const current = loadCurrent();
  if (link?.token) {
    enter("warned", { token: link.token });
  } else if (link?.bridge) {
    enter("invited", { bridge: link.bridge });
  } else if (link?.fault) {
    clearLink();
    enter("start", { notice: { key: link.fault } });
  } else if (current?.id) {
    await resume(current);
  } else {
    enter("start");
  }
}

function switchLanguage() {
  const language = state.language === "ko" ? "en" : "ko";
  saveLanguage(language);
  update({ language });
}

function resendNow() {
  if (!state.notice?.isWait) return;
  update({ notice: { ...state.notice, until: Date.now() } });
  client.resendNow();
}

/** @type {Record<string, () => Promise<void> | void>} */
const BUTTONS = {
  home: goHome,
  language: switchLanguage,
  resend: resendNow,
  start: () => start(state.bridge ?? randomBridge(state.size)),
  again: () => start(randomBridge(state.bridge?.size ?? state.size)),
  continue: () => resume(state.unfinished[0]),
  watch: startWatching,
  share: () => shareResult(state.entry),
  "play-today": () => start({ size: DAILY_SIZE, seed: localDate() }),
  "share-today": () => shareResult(state.days.find(({ day }) => day === state.today)),
  challenge: shareChallenge,
  "watch-me": shareWatchLink,
  send: sendShared,
  copy: copyShared,
  close: () => update({ sharing: undefined }),
};

/** @param {MouseEvent} event on the list of unfinished games */
async function onListClick({ target }) {
  const button = target instanceof Element ? target.closest("button") : null;
  const entry = state.unfinished.find(({ id }) => id === button?.value);
  if (!entry) return;
  if (button?.name === "remove") removeGame(entry.id);
  else await resume(entry);
}

function onSizeChosen() {
  const size = inputElement("size").valueAsNumber;
  saveSize(size);
  update({ size, bridge: state.bridge && { ...state.bridge, size } });
}

/** @param {SubmitEvent} event */
function onNameGiven(event) {
  event.preventDefault();
  const seed = inputElement("name").value.trim();
  if (isValidName(seed)) enter("invited", { bridge: { size: state.size, seed }, isTyped: true });
  else update({ nameError: "badName" });
}

/** @param {KeyboardEvent} event */
function noteKeyboard({ target }) {
  // Keys in a text box may come from the screen's own keyboard.
  if (!state.hasKeyboard && target !== element("name")) update({ hasKeyboard: true });
}

function tick() {
  if (localDate() !== state.today) update({ today: localDate() });
  drawCountdowns(state);
}

function listenToControls() {
  listen({ onPress: play, isSteering: () => state.screen === "game" });
  for (const [id, work] of Object.entries(BUTTONS)) {
    element(id).addEventListener("click", () => runUntilLeft(work()));
  }
  element("games").addEventListener("click", (event) => runUntilLeft(onListClick(event)));
  element("size").addEventListener("input", onSizeChosen);
  element("name-form").addEventListener("submit", onNameGiven);
  element("name").addEventListener("input", () => update({ nameError: undefined }));
  element("sheet").addEventListener("cancel", BUTTONS.close);
  document.addEventListener("keydown", noteKeyboard);
}

function listenToBrowser() {
  window.addEventListener("hashchange", () => runUntilLeft(openAddress()));
  window.addEventListener("storage", () => update(loadSavedGames()));
  window.addEventListener("pageshow", () => update(loadSavedGames()));
  window.addEventListener("focus", refollow);
  window.addEventListener("blur", refollow);
  document.addEventListener("visibilitychange", refollow);
  setInterval(tick, TICK_MS);
}

update({
  language: loadLanguage() ?? browserLanguage(),
  size: loadSize() ?? state.size,
  today: localDate(),
});
onChange(render);
listenToControls();
listenToBrowser();
runUntilLeft(openAddress());
dropExpiredGames();
