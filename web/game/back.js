// What the browser's Back leads to. However many games are played, the history gains one entry: a game
// lies over the start screen. The dialog has an entry too, for as long as it is open.

const START = "start";
const GAME = "game";
const DIALOG = "dialog";

let isDroppingDialog = false;

export function putStartScreenBehind() {
  if (history.state === GAME) return;
  const link = location.search + location.hash;
  history.replaceState(START, "", "./");
  history.pushState(GAME, "", `./${link}`);
}

export function hasGoneBackToStart() {
  return history.state === START;
}

export function addDialogToHistory() {
  if (history.state !== DIALOG) history.pushState(DIALOG, "");
}

export function dropDialogFromHistory() {
  if (history.state !== DIALOG) return;
  isDroppingDialog = true;
  history.back();
}

/** A reload closes the dialog, but leaves its entry. This goes back from it, and waits until it has. */
export async function dropDialogAfterReload() {
  if (history.state !== DIALOG) return;
  dropDialogFromHistory();
  await new Promise((moved) => window.addEventListener("popstate", moved, { once: true }));
}

/** @param {() => void} listener it hears of the player's moves through the history, and not of ours */
export function onHistoryMoved(listener) {
  window.addEventListener("popstate", () => {
    const isOurs = isDroppingDialog;
    isDroppingDialog = false;
    if (!isOurs) listener();
    // Forward can lead to the entry of a dialog that has been closed.
    dropDialogFromHistory();
  });
}
