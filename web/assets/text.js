// Every word on the page. {0} and {1} are filled in.

const en = {
  title: "Cross the Bridge",
  api: "Build on the API (openapi.yaml)",
  welcome: "Which side holds?",
  rules: "Pick the upper or lower side of each tile, and remember what held.",
  length: "Bridge length",
  tiles: "{0} tiles",
  start: "Start",
  up: "Up",
  down: "Down",
  retry: "Retry",
  quit: "Quit",
  again: "Play again",
  leave: "New game",
  resend: "Try now",
  attempt: "Attempt",
  crossed: "Crossed",
  U: "upper",
  D: "lower",
  playing: "Tile {0} of {1}",
  first: "Up or down?",
  next: "The {0} side held. Up or down?",
  fell: "✕ You fell!",
  fellAdvice: "The {0} side of tile {1} broke. Retry the same bridge, or quit.",
  won: "★ You made it across!",
  wonAdvice: "All {0} tiles, on attempt {1}.",
  gaveUp: "Game over",
  gaveUpAdvice: "You quit on attempt {0}. The small marks show the way across.",
  scene: "A bridge of {0} tiles, {1} crossed",
  map: "Map: {0}",
  noSteps: "no steps yet",
  held: "{0} held",
  broke: "{0} broke",
  proven: "✓ Checked: this is the bridge that the server committed to before your first step.",
  disproven: "✕ The bridge does not match what the server committed to at the start.",
  unchecked: "This page can check the bridge only over HTTPS, but you can do it yourself.",
  byHand: "Check it yourself",
  run: "Run this:",
  expect: "It should print the commitment from the start:",
  reconnecting: "Reconnecting… The game will carry on from here.",
  unavailable: "The server cannot reach its games just now. Trying again…",
  caughtUp: "This game moved on in another tab. You are now up to date.",
  game_not_found: "That game has expired. Start a new one.",
  rate_limited: "Too many new games from your network. Press Start again in {0} s.",
  server_full: "The server is full. Press Start again in {0} s.",
  refused: "The server refused that. Try again, or start a new game.",
};

/** @type {typeof en} */
const ko = {
  title: "다리 건너기",
  api: "API로 만들어 보기 (openapi.yaml)",
  welcome: "어느 쪽이 안전할까요?",
  rules: "칸마다 위와 아래 중 하나를 고르고, 안전했던 쪽을 기억하세요.",
  length: "다리 길이",
  tiles: "{0}칸",
  start: "시작",
  up: "위",
  down: "아래",
  retry: "재시도",
  quit: "종료",
  again: "한 판 더",
  leave: "새 게임",
  resend: "지금 시도",
  attempt: "시도",
  crossed: "건넌 칸",
  U: "위",
  D: "아래",
  playing: "{1}칸 중 {0}번째",
  first: "위일까요, 아래일까요?",
  next: "{0}쪽은 안전했습니다. 다음은 어디일까요?",
  fell: "✕ 떨어졌습니다!",
  fellAdvice: "{1}번째 칸의 {0}쪽이 깨졌습니다. 같은 다리에 다시 도전할까요?",
  won: "★ 다리를 건넜습니다!",
  wonAdvice: "{1}번째 시도에서 {0}칸을 모두 건넜습니다.",
  gaveUp: "게임 종료",
  gaveUpAdvice: "{0}번째 시도에서 멈췄습니다. 작은 표시가 안전한 길입니다.",
  scene: "{0}칸짜리 다리, {1}칸 건넘",
  map: "지도: {0}",
  noSteps: "아직 이동하지 않음",
  held: "{0} 안전",
  broke: "{0} 깨짐",
  proven: "✓ 확인 완료: 첫걸음 전에 서버가 약속한 바로 그 다리입니다.",
  disproven: "✕ 다리가 서버가 처음에 약속한 것과 다릅니다.",
  unchecked: "자동 확인은 HTTPS에서만 가능합니다. 아래 방법으로 직접 확인할 수 있습니다.",
  byHand: "직접 확인하기",
  run: "다음 명령을 실행하세요:",
  expect: "시작할 때 받은 이 값이 나와야 합니다:",
  reconnecting: "다시 연결하는 중… 연결되면 여기서부터 이어집니다.",
  unavailable: "서버가 지금 게임 저장소를 쓸 수 없습니다. 다시 시도하는 중…",
  caughtUp: "다른 탭에서 게임이 진행되어 최신 상태로 맞췄습니다.",
  game_not_found: "게임이 만료되었습니다. 새 게임을 시작하세요.",
  rate_limited: "이 네트워크에서 만든 게임이 너무 많습니다. {0}초 뒤에 다시 시작을 누르세요.",
  server_full: "서버가 가득 찼습니다. {0}초 뒤에 다시 시작을 누르세요.",
  refused: "서버가 요청을 거절했습니다. 다시 시도하거나 새 게임을 시작하세요.",
};

/**
 * @typedef {"en" | "ko"} Language
 * @typedef {keyof typeof en} Key
 * @typedef {(key: Key, ...values: (string | number)[]) => string} Say
 */

/** @returns {Language} whichever of the two the browser ranks first */
export function browserLanguage() {
  const first = navigator.languages.find((tag) => /^(en|ko)\b/i.test(tag));
  return first?.toLowerCase().startsWith("ko") ? "ko" : "en";
}

/**
 * @param {Language} language
 * @returns {Say}
 */
export function speaker(language) {
  const words = language === "ko" ? ko : en;
  return (key, ...values) => words[key].replace(/\{(\d)\}/g, (_, index) => `${values[index]}`);
}
