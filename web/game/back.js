// Gives the browser's Back a start screen to lead to. However many games are played, the history gains
// one entry: a game lies over the start screen.

const START = "start";
const GAME = "game";

export function putStartScreenBehind() {
  if (history.state === GAME) return;
  const address = location.href;
  history.replaceState(START, "", location.pathname);
  history.pushState(GAME, "", address);
}

export function hasGoneBackToStart() {
  return history.state === START;
}
