// Says what each control does, and which screen comes first.

/** @import { Entry } from "./saved.js" */
import { DAILY_SIZE, dayName } from "./daily.js";
import { element } from "./dom.js";
import { listen } from "./input.js";
import { bridgeLink, clearLink, readLink, watchLink } from "./links.js";
import { dropExpiredGames, leave, play, randomBridge, resume, start } from "./play.js";
import { loadCurrent, saveLanguage } from "./saved.js";
import { resultText, share } from "./share.js";
import { client, enter, savedGames, state, update } from "./state.js";
import { speaker } from "./text.js";
import { nextTile } from "./turns.js";
import { followVisibility, startWatching } from "./watch.js";

function openAddress() {
  const link = readLink();
  const current = loadCurrent();
  if (link?.token) enter("warned", { token: link.token });
  else if (link?.bridge) enter("start", { invitation: link.bridge });
  else if (link) {
    clearLink();
    enter("start", { notice: { key: "damaged" } });
  } else if (current?.id) resume(current);
  else enter("start");
}

/** @param {Entry} [entry] */
function shareResult(entry) {
  const say = speaker(state.language);
  if (entry) share(say, resultText(say, entry));
}

function challenge() {
  const { entry, language } = state;
  const say = speaker(language);
  if (entry) share(say, `${say("challengeText", entry.size)}\n${bridgeLink(entry)}`);
}

async function inviteWatchers() {
  if (!state.game) return;
  const say = speaker(state.language);
  const { token } = await client.makeToken(state.game);
  update({ notice: token ? undefined : { key: "refused" } });
  if (token) share(say, `${say("watchText")}\n${watchLink(token)}`);
}

function switchLanguage() {
  update({ language: state.language === "ko" ? "en" : "ko" });
  saveLanguage(state.language);
}

const BUTTONS = {
  start: () => start(state.invitation ?? randomBridge()),
  "play-today": () => start({ size: DAILY_SIZE, seed: dayName() }),
  leave: () => leave(),
  resend: () => state.notice?.resend?.(),
  watch: startWatching,
  share: () => shareResult(state.entry),
  "share-today": () => shareResult(state.days.find(({ day }) => day === dayName())),
  challenge,
  "watch-me": inviteWatchers,
  close: () => /** @type {HTMLDialogElement} */ (element("sheet")).close(),
  language: switchLanguage,
};

for (const [id, work] of Object.entries(BUTTONS)) element(id).addEventListener("click", work);
listen(play, () => state.screen === "game" && nextTile(state) > 0);
element("games").addEventListener("click", ({ target }) => {
  const entry = state.unfinished.find(({ id }) => id === /** @type {any} */ (target).value);
  if (entry) resume(entry);
});
element("size").addEventListener("input", ({ target }) => {
  update({ size: /** @type {HTMLInputElement} */ (target).valueAsNumber });
});
window.addEventListener("hashchange", openAddress);
for (const type of ["storage", "pageshow"]) {
  window.addEventListener(type, () => update(savedGames()));
}
document.addEventListener("visibilitychange", followVisibility);
// Waits count down, and the date turns.
setInterval(() => update({}), 500);

openAddress();
dropExpiredGames();
