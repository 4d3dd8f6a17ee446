// What the types cannot check of the page's words.
// Release build only.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { chooseLanguage, LANGUAGES, languageAfter } from "../../web/game/view/text.js";

const { words: english } = LANGUAGES.en;

test("every data-text is a key", () => {
  const page = readFileSync("web/game/index.html", "utf8");
  const keys = [...page.matchAll(/data-text="(.*?)"/g)].map((match) => match[1]);
  assert.ok(keys.length > 20);
  for (const key of keys) assert.ok(Object.hasOwn(english, key), key);
});

test("each language fills in the same values", () => {
  const marksIn = (text) => text.match(/\{\d\}/g)?.sort();
  for (const { words } of Object.values(LANGUAGES)) {
    for (const key of Object.keys(english)) {
      assert.deepEqual(marksIn(words[key]), marksIn(english[key]), key);
    }
  }
});

test("the button reaches every language", () => {
  const reached = new Set();
  for (let code = "en"; !reached.has(code); code = languageAfter(code)) reached.add(code);
  assert.deepEqual([...reached], Object.keys(LANGUAGES));
});

test("the first language that the page has is chosen", () => {
  assert.equal(chooseLanguage(["", "kok-IN", "KO-kr", "en"]), "ko");
  assert.equal(chooseLanguage(["constructor", "tlh"]), "en");
});
