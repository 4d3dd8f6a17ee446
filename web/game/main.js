// Joins the screens to the view, says what each control does, and chooses the first screen.

/** @import { Link } from "./rules/links.js" */
import { element, inputElement } from "../common/dom.js";
import { mendAddress, readAddress } from "./address.js";
import {
  dropDialogAfterReload,
  hasGoneBackToStart,
  onHistoryMoved,
  putStartScreenBehind,
} from "./back.js";
import { isValidName, tidyName } from "./rules/bridges.js";
import { DAILY_SIZE, gameAwaitedByStreak, localDate, todaysResult } from "./rules/daily.js";
import { isOver } from "./rules/entries.js";
import { readPastedLink } from "./rules/links.js";
import { loadCurrent, loadLanguage, loadSize, saveLanguage, saveSize } from "./saved.js";
import { keepAnswersFresh } from "./screens/asking.js";
import { giveWayToTwin, play, resume, startOn, startRandom } from "./screens/play.js";
import { client, enter, runUntilLeft, updateFromSaved } from "./screens/screens.js";
import {
  closeDialog,
  noteCopy,
  shareChallenge,
  shareResult,
  shareWatchLink,
} from "./screens/share.js";
import { removeGame, showStartScreen, undoRemoval } from "./screens/start.js";
import { refollow, startWatching } from "./screens/watch.js";
import { gameToContinue, leadsToToday, onChange, phaseOf, state, update } from "./state.js";
import { copyShared, hasShareSheet, sendShared } from "./view/dialog.js";
import { listen } from "./view/input.js";
import { chooseLanguage, languageAfter } from "./view/text.js";
import { bringStageBack, drawCountdowns, render } from "./view/view.js";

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
function followHistory() {
  if (state.sharing) {
    closeDialog();
    return;
  }
  if (!hasGoneBackToStart()) return;
  if (state.screen === "start") history.back();
  else showStartScreen();
}

function startChosen() {
  return state.bridge ? startOn(state.bridge) : startRandom(state.size);
}

function startToday() {
  return startOn({ size: DAILY_SIZE, seed: localDate(new Date()) });
}

/** A bridge whose game has gone was never finished, and may be one that friends are playing too. */
function playAgain() {
  const { bridge, entry, isGone } = state;
  if (leadsToToday(state)) return startToday();
  if (isGone && bridge?.seed) return startOn({ ...bridge, friendsToken: entry?.friendsToken });
  return startRandom(bridge?.size ?? state.size);
}

async function playBeforeWatching() {
  if (state.bridge) await startOn({ ...state.bridge, friendsToken: state.token });
}

/** A player who has finished has nothing left to be warned of. */
function watchFriend() {
  const { entry, bridge } = state;
  if (!entry) return;
  const link = { token: entry.friendsToken, bridge };
  if (isOver(entry)) startWatching(link);
  else showLink(link);
}

async function continueLatest() {
  const entry = gameToContinue(state);
  if (entry) await resume(entry);
}

async function continueAwaited() {
  const awaited = gameAwaitedByStreak(state);
  if (awaited) await resume(awaited.entry);
}

function switchLanguage() {
  const language = languageAfter(state.language);
  saveLanguage(language);
  update({ language });
}

function resendNow() {
  if (!state.notice?.isWait) return;
  update({ notice: { ...state.notice, until: Date.now() } });
  client.resendNow();
}

/** Where there is no share sheet, copying is all that the dialog is for. */
function copyUnlessSendable() {
  if (state.sharing && !hasShareSheet()) noteCopy(copyShared());
}

/** @type {Record<string, () => Promise<void> | void>} */
const BUTTONS = {
  home: () => showStartScreen(),
  language: switchLanguage,
  resend: resendNow,
  start: startChosen,
  again: playAgain,
  continue: continueLatest,
  watch: () => startWatching(state),
  "watch-friend": watchFriend,
  "play-first": playBeforeWatching,
  "play-today": startToday,
  "play-awaited": continueAwaited,
  send: sendShared,
  copy: () => noteCopy(copyShared()),
  close: closeDialog,
};

/** @type {typeof BUTTONS} these open the dialog */
const SHARE_BUTTONS = {
  share: () => shareResult(state.entry),
  "share-today": () => shareResult(todaysResult(state)),
  challenge: shareChallenge,
  "watch-me": shareWatchLink,
};

/** @param {MouseEvent} event on the list of unfinished games */
async function onListClick({ target }) {
  const button = target instanceof Element ? target.closest("button") : null;
  const row = state.rows.find(({ entry }) => entry.id === button?.value);
  if (!row) return;
  if (button?.name === "resume") await resume(row.entry);
  if (button?.name === "remove" && row.standing === "listed") removeGame(row.entry.id);
  if (button?.name === "undo") undoRemoval(row.entry.id);
}

/** @param {number} size */
function chooseSize(size) {
  saveSize(size);
  update({ size, bridge: state.bridge && { ...state.bridge, size } });
}

/**
 * Chromium moves the slider as soon as a finger lands on it. If that finger turns out to be scrolling,
 * the browser cancels its pointer, and the length is put back.
 */
function listenToSlider() {
  const slider = inputElement("size");
  let sizeBeforeTouch = state.size;
  slider.addEventListener("input", () => chooseSize(slider.valueAsNumber));
  slider.addEventListener("pointerdown", () => {
    sizeBeforeTouch = state.size;
  });
  slider.addEventListener("pointercancel", () => chooseSize(sizeBeforeTouch));
}

/** @param {SubmitEvent} event */
function onNameGiven(event) {
  event.preventDefault();
  const typed = inputElement("name").value;
  const link = readPastedLink(typed);
  const seed = tidyName(typed);
  if (link?.fault) {
    update({ nameError: link.fault });
  } else if (link) {
    putStartScreenBehind();
    showLink(link);
  } else if (isValidName(seed)) {
    putStartScreenBehind();
    enter("invited", { bridge: { size: state.size, seed }, isTyped: true });
  } else {
    update({ nameError: "badName" });
  }
}

/** @param {KeyboardEvent} event */
function noteKeyboard({ target }) {
  // Keys in a text box may come from the screen's own keyboard.
  if (!state.hasKeyboard && target !== element("name")) update({ hasKeyboard: true });
}

/** Unless there is a move to make, the arrows are the browser's, and scroll the page. */
function isSteering() {
  const phase = phaseOf(state);
  return (phase === "playing" || phase === "fell") && !state.sharing;
}

function tick() {
  const today = localDate(new Date());
  if (today !== state.today) update({ today });
  keepAnswersFresh();
  drawCountdowns(state);
}

function listenToControls() {
  listen({
    onPress: play,
    onKey: () => bringStageBack(state),
    isSteering,
  });
  for (const [id, work] of Object.entries(BUTTONS)) {
    element(id).addEventListener("click", () => runUntilLeft(work()));
  }
  for (const [id, share] of Object.entries(SHARE_BUTTONS)) {
    element(id).addEventListener("click", async () => {
      await runUntilLeft(share());
      copyUnlessSendable();
    });
  }
  element("games").addEventListener("click", (event) => runUntilLeft(onListClick(event)));
  listenToSlider();
  element("name-form").addEventListener("submit", onNameGiven);
  element("name").addEventListener("input", () => update({ nameError: undefined }));
  element("sheet").addEventListener("cancel", closeDialog);
  document.addEventListener("keydown", noteKeyboard);
}

function listenToBrowser() {
  // The browser would put back the scrolling of a screen that is no longer there.
  history.scrollRestoration = "manual";
  onHistoryMoved(followHistory);
  window.addEventListener("hashchange", () => runUntilLeft(openAddress()));
  window.addEventListener("storage", () => updateFromSaved());
  window.addEventListener("storage", () => runUntilLeft(giveWayToTwin()));
  window.addEventListener("pageshow", () => updateFromSaved());
  window.addEventListener("focus", refollow);
  window.addEventListener("blur", refollow);
  document.addEventListener("visibilitychange", refollow);
  document.addEventListener("visibilitychange", tick);
  setInterval(tick, TICK_MS);
}

// This is for reading the state in the browser's console, and in tests.
Object.defineProperty(window, "bridgeState", { get: () => state });

mendAddress();
update({
  language: chooseLanguage([loadLanguage(), ...navigator.languages]),
  size: loadSize() ?? state.size,
  today: localDate(new Date()),
});
onChange((changed) => {
  render(changed);
  keepAnswersFresh();
});
listenToControls();
listenToBrowser();
runUntilLeft(dropDialogAfterReload().then(openAddress));
