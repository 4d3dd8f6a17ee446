// Every word on the page. {0}, {1} and {2} are filled in.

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
  attempt: "Attempt",
  crossed: "Crossed",
  U: "upper",
  D: "lower",

  opening: "One moment…",
  playing: "Tile {0} of {1}",
  upOrDown: "Up or down?",
  sideHeld: "The {0} side held.",
  fell: "✕ You fell!",
  sideBroke: "The {0} side of tile {1} broke.",
  retryOrQuit: "Retry the same bridge, or quit.",
  won: "★ You made it!",
  wonAdvice: "You crossed all {0} tiles on attempt {1}.",
  gaveUp: "Game over",
  gaveUpAdvice: "You quit on attempt {0}. The small marks show the way across.",
  success: "Result: success\nAttempts: {0}",
  failure: "Result: failure\nAttempts: {0}",
  way: "The way across: {0}.",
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

  unfinished: "Unfinished games",
  carryOn: "Continue: {0} of {1} tiles, attempt {2}",
  daily: "Today’s bridge",
  dailyAdvice: "Ten tiles, the same for everyone today.",
  playToday: "Play today’s bridge",
  shareToday: "Share today’s result",
  nextBridge: "The next bridge opens in {0}.",
  streak: "Streak",
  played: "Played",
  wins: "Won",
  fewest: "Fewest attempts",

  share: "Share",
  challenge: "Challenge a friend",
  challengeText: "Can you cross my bridge of {0} tiles?",
  invited: "A challenge!",
  invitedAdvice: "Cross the same {0} tiles as your friend. Only one side of each holds.",
  copied: "Copied. Paste it anywhere.",
  copyThis: "Copy this, and send it.",
  close: "Close",
  watchMe: "Watch me",
  spoiler: "Watchers cannot play your game, but they see the way across.",
  watchText: "Watch me cross the bridge. This link shows the way across.",
  warned: "Watch a game live",
  warnedAdvice: "This shows the way across. If you mean to play this bridge, play it first.",
  watch: "Watch",
  live: "You are watching live.",
  notLive: "Watching has stopped.",
  theyFell: "✕ The player fell!",
  ended: "The game has ended",
  theyWon: "The player made it across.",
  theyQuit: "The player quit. The small marks show the way across.",
  unwatchable: "Nothing to watch",

  slow: "The server is slow to answer.",
  reconnecting: "Reconnecting.",
  unavailable: "The server is not available.",
  resend: "Try now",
  resendIn: "Next try in {0} s.",
  resending: "Trying…",
  rate_limited: "Too many new games from your network.",
  server_full: "The server is full.",
  tryIn: "Try again in {0} s.",
  tryNow: "You can try again now.",
  caughtUp: "This game moved on in another tab. You are now up to date.",
  wentBack: "The server has gone back to an earlier move. Carry on from here.",
  game_not_found: "That game has expired. Start a new one.",
  refused: "The server refused that. Try again, or start a new game.",
  damaged: "That link is damaged. Ask for it again, or start your own game.",
  otherBridge: "This is not your friend’s bridge: the link or the server has changed.",
  gone: "This game is gone. It has expired or been deleted.",
  neverSeen: "This game is gone, or its link is damaged.",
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
  attempt: "시도",
  crossed: "건넌 칸",
  U: "위",
  D: "아래",

  opening: "잠시만요…",
  playing: "{1}칸 중 {0}번째",
  upOrDown: "위일까요, 아래일까요?",
  sideHeld: "{0}쪽은 안전했습니다.",
  fell: "✕ 떨어졌습니다!",
  sideBroke: "{1}번째 칸의 {0}쪽이 깨졌습니다.",
  retryOrQuit: "같은 다리에 다시 도전할까요?",
  won: "★ 다리를 건넜습니다!",
  wonAdvice: "{1}번째 시도에서 {0}칸을 모두 건넜습니다.",
  gaveUp: "게임 종료",
  gaveUpAdvice: "{0}번째 시도에서 멈췄습니다. 작은 표시가 안전한 길입니다.",
  success: "게임 성공 여부: 성공\n총 시도한 횟수: {0}",
  failure: "게임 성공 여부: 실패\n총 시도한 횟수: {0}",
  way: "안전한 길: {0}.",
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

  unfinished: "진행 중인 게임",
  carryOn: "이어 하기: {1}칸 중 {0}칸, {2}번째 시도",
  daily: "오늘의 다리",
  dailyAdvice: "오늘은 모두가 같은 10칸을 건넙니다.",
  playToday: "오늘의 다리 건너기",
  shareToday: "오늘의 결과 공유",
  nextBridge: "다음 다리까지 {0} 남았습니다.",
  streak: "연속 성공",
  played: "도전",
  wins: "성공",
  fewest: "최소 시도",

  share: "결과 공유",
  challenge: "친구에게 도전장",
  challengeText: "내가 도전한 {0}칸 다리, 건널 수 있을까요?",
  invited: "도전장이 왔습니다!",
  invitedAdvice: "친구와 같은 {0}칸 다리입니다. 칸마다 한쪽만 안전합니다.",
  copied: "복사했습니다. 원하는 곳에 붙여 넣으세요.",
  copyThis: "아래 내용을 복사해서 보내세요.",
  close: "닫기",
  watchMe: "관전 링크",
  spoiler: "관전자는 게임을 조작할 수 없지만, 안전한 길은 보게 됩니다.",
  watchText: "다리 건너는 모습을 구경하세요. 이 링크를 열면 안전한 길이 보입니다.",
  warned: "실시간 관전",
  warnedAdvice: "안전한 길이 보입니다. 이 다리에 도전하려면 먼저 플레이하세요.",
  watch: "관전하기",
  live: "실시간으로 관전 중입니다.",
  notLive: "관전이 끝났습니다.",
  theyFell: "✕ 떨어졌습니다!",
  ended: "게임이 끝났습니다",
  theyWon: "플레이어가 다리를 건넜습니다.",
  theyQuit: "플레이어가 멈췄습니다. 작은 표시가 안전한 길입니다.",
  unwatchable: "관전할 수 없습니다",

  slow: "서버 응답이 늦습니다.",
  reconnecting: "다시 연결하는 중입니다.",
  unavailable: "서버를 쓸 수 없습니다.",
  resend: "지금 시도",
  resendIn: "{0}초 뒤 다시 시도합니다.",
  resending: "시도하는 중…",
  rate_limited: "이 네트워크에서 만든 게임이 너무 많습니다.",
  server_full: "서버가 가득 찼습니다.",
  tryIn: "{0}초 뒤에 다시 해 보세요.",
  tryNow: "이제 다시 해 보세요.",
  caughtUp: "다른 탭에서 게임이 진행되어 최신 상태로 맞췄습니다.",
  wentBack: "서버가 이전 상태로 돌아갔습니다. 여기서부터 이어 하세요.",
  game_not_found: "게임이 만료되었습니다. 새 게임을 시작하세요.",
  refused: "서버가 요청을 거절했습니다. 다시 시도하거나 새 게임을 시작하세요.",
  damaged: "링크가 손상되었습니다. 다시 받거나 새 게임을 시작하세요.",
  otherBridge: "친구의 다리와 다릅니다. 링크나 서버가 바뀌었습니다.",
  gone: "게임이 만료되었거나 삭제되었습니다.",
  neverSeen: "게임이 사라졌거나 링크가 손상되었습니다.",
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

/**
 * A finished game's result, in the console's words.
 * @param {Say} say
 * @param {{status: string, attempts: number}} game
 * @param {string} [separator] between its two lines
 */
export const sayResult = (say, { status, attempts }, separator = " · ") =>
  say(status === "won" ? "success" : "failure", attempts).replace("\n", separator);
