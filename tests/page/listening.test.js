// The markup that a screen reader needs.
// Needs: tests/node_modules chromium
// Slow.
// Release build only.
import assert from "node:assert/strict";
import test from "node:test";
import { startServer } from "../support/server.js";
import { audit, click, open, press, settled, shows, start, wrong } from "./browser.js";

const server = await startServer("memory");

/** Runs in the page. Notes what a reader says: a live region that changes, and a focused headline. */
function listenAsReader() {
  window.said = [];
  const observer = new MutationObserver((changes) => {
    for (const { target } of changes) {
      if (target.matches("[aria-live=polite]")) window.said.push(target.textContent);
    }
  });
  observer.observe(document.querySelector("#stage"), { childList: true, subtree: true });
  const headline = document.querySelector("#headline");
  headline.addEventListener("focus", () => window.said.push(headline.textContent));
}

async function openGame(t, bridge, actions) {
  const page = await open(t, server.url);
  const game = await start(page, bridge);
  await click(page, actions);
  await page.evaluate(listenAsReader);
  return { page, game };
}

/** Returns what has been said since the last call. */
const heard = (page) => page.evaluate(() => window.said.splice(0));

const timesSaid = (said, text) => said.filter((each) => each === text).length;

test("no text has the role status, which Orca reads as 'statusbar' alone", async (t) => {
  for (const [path, regions] of [
    ["/", "#advice, #way, #remarks, #verdict"],
    ["/docs", "#standing, .status"],
  ]) {
    const page = await open(t, server.url + path);
    assert.equal(await page.locator("[role=status]").count(), 0, path);
    const manners = await page.$$eval(regions, (all) => all.map((region) => region.ariaLive));
    assert.deepEqual([...new Set(manners)], ["polite"], path);
  }
});

test("each step is said with its outcome, even on the same side twice", async (t) => {
  const { page } = await openGame(t, "UUUU", "U");
  await click(page, "U");
  assert.deepEqual(await heard(page), [
    "Tile 3 of 4",
    "The upper side of tile 2 held. Up or down?",
  ]);
  await click(page, "D");
  assert.deepEqual(await heard(page), [
    "✕ You fell!",
    "The lower side of tile 3 broke. Retry the same bridge, or quit.",
  ]);
});

for (const [headline, actions, end] of [
  ["★ Success!", "UU", (page) => press(page, "#U")],
  ["Failure, this time", "D", (page) => press(page, "#Q")],
  [
    "This game is gone",
    "D",
    async (page, game) => {
      await server.send("DELETE", `/games/${game.id}`);
      await press(page, "#R");
    },
  ],
]) {
  test(`"${headline}" is said once, and so is the next game's headline`, async (t) => {
    const { page, game } = await openGame(t, "UUU", actions);
    await end(page, game);
    await shows(page, "#headline", headline);
    assert.equal(timesSaid(await heard(page), headline), 1);
    await press(page, "#again");
    await shows(page, "#headline", "Tile 1 of 3");
    assert.equal(timesSaid(await heard(page), "Tile 1 of 3"), 1);
  });
}

test("an ending is said though its headline has the focus already", async (t) => {
  const { page } = await openGame(t, "UUU", "D");
  await page.focus("#headline");
  await page.keyboard.press("q");
  await shows(page, "#headline", "Failure");
  assert.equal(timesSaid(await heard(page), "Failure, this time"), 1);
});

test("a fall on today's bridge says that the player can retry", async (t) => {
  const [first] = await server.wayOf("2027-05-01", 10);
  for (const [locale, retry] of [
    ["en-US", "You can retry."],
    ["ko-KR", "재시도할 수 있습니다."],
  ]) {
    const page = await open(t, server.url, { locale });
    await page.clock.setFixedTime("2027-05-01T12:00:00");
    await page.click("#play-today");
    await settled(page);
    await click(page, wrong(first));
    assert.ok((await page.textContent("#advice")).includes(retry), locale);
    await audit(page, `daily-retry-${locale}`);
  }
});

test("the bridge is one picture, with nothing to read inside it", async (t) => {
  const page = await open(t, server.url);
  const areHidden = await page.$$eval("#scene > *", (all) => all.map((part) => part.ariaHidden));
  assert.deepEqual(areHidden, ["true"]);
});

test("the focused button says that the text has been copied, and nothing stays selected", async (t) => {
  const { page } = await openGame(t, "UUU", "");
  await press(page, "#challenge");
  await shows(page, "#sheet-title", "Copied");
  assert.equal(await page.getAttribute(":focus", "aria-describedby"), "sheet-title");
  assert.equal(await page.evaluate(() => `${getSelection()}`), "");
});

/** Runs in the page. A deferred script has not yet run when the parser reaches the document's end. */
function noteLanguageWhenParsed() {
  function note() {
    window.languageWhenParsed = document.documentElement.lang;
  }
  document.addEventListener("readystatechange", note, { once: true });
}

test("the language is set by the time that the document has been parsed", async (t) => {
  const prepare = (context) => context.addInitScript(noteLanguageWhenParsed);
  const page = await open(t, server.url, { locale: "ko-KR", prepare });
  assert.equal(await page.evaluate(() => window.languageWhenParsed), "ko");
});
