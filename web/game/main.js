// Joins the state to the view, says what each control does, and chooses the first screen.

/** @import { Link } from "./links.js" */
import { hasGoneBackToStart, putStartScreenBehind } from "./back.js";
import { isValidName, randomBridge, tidyName } from "./bridges.js";
import { DAILY_SIZE, localDate, todaysResult } from "./daily.js";
import { element, inputElement } from "./dom.js";
import { listen } from "./input.js";
import { readAddress, readPastedLink } from "./links.js";
import { play, resume, start } from "./play.js";
import { loadCurrent, loadLanguage, loadSize, saveLanguage, saveSize } from "./saved.js";
import { client, enter, loadSavedGames, runUntilLeft } from "./screens.js";
import { copyShared, sendShared, shareChallenge, shareResult, shareWatchLink } from "./share.js";
import { removeGame, showStartScreen, undoRemoval } from "./start.js";
import { gameToContinue, leadsToToday, onChange, state, update } from "./state.js";
import { browserLanguage } from "./text.js";
import { drawCountdowns, render } from "./view.js";
import { refollow, startWatching } from "./watch.js";

const TICK_MS = 250;

/** @param {Link} link one that has no fault */
function showLink({ token, bridge }) {
  enter(token ? "warned" : "invited", { token, bridge });
}

async function openAddress() {
  const link = readAddress();
  const current = loadCurrent();
  if (link?.fault) showStartScreen({ key: link.fault });
  else if (link) showLink(link);
  else if (current?.id && !hasGoneBackToStart()) await resume(current);
  else showStartScreen();
}

/** After Home, the start screen is showing already, so Back goes on to the page before it. */
function onHistoryMoved() {
  if (!hasGoneBackToStart()) return;
  if (state.screen === "start") history.back();
  else showStartScreen();
}

function startChosen() {
  return start(state.bridge ?? randomBridge(state.size));
}

function startToday() {
  return start({ size: DAILY_SIZE, seed: localDate() });
}

function playAgain() {
  if (leadsToToday(state)) return startToday();
  return start(randomBridge(state.bridge?.size ?? state.size));
}

async function continueLatest() {
  const entry = gameToContinue(state);
  if (entry) await resume(entry);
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
  home: () => showStartScreen(),
  language: switchLanguage,
  resend: resendNow,
  start: startChosen,
  again: playAgain,
  continue: continueLatest,
  watch: startWatching,
  share: () => shareResult(state.entry),
  "play-first": startChosen,
  "play-today": startToday,
  "share-today": () => shareResult(todaysResult(state)),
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
  const removed = state.removed?.find(({ id }) => id === button?.value);
  if (entry && button?.name === "resume") await resume(entry);
  if (entry && button?.name === "remove") removeGame(entry);
  if (removed && button?.name === "undo") undoRemoval(removed);
}

function onSizeChosen() {
  const size = inputElement("size").valueAsNumber;
  saveSize(size);
  update({ size, bridge: state.bridge && { ...state.bridge, size } });
}

/** @param {SubmitEvent} event */
function onNameGiven(event) {
  event.preventDefault();
  const seed = tidyName(inputElement("name").value);
  const link = readPastedLink(seed);
  if (link?.fault) {
    update({ nameError: link.fault });
  } else if (link) {
    putStartScreenBehind();
    showLink(link);
  } else if (isValidName(seed)) {
    putStartScreenBehind();
    enter("invited", { bridge: { size: state.size, seed, isNamed: true }, isTyped: true });
  } else {
    update({ nameError: "badName" });
  }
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
  // The browser would put back the scrolling of a screen that is no longer there.
  history.scrollRestoration = "manual";
  window.addEventListener("popstate", onHistoryMoved);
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
