// The page's languages.

import { en } from "./words/en.js";
import { ko } from "./words/ko.js";

/**
 * @typedef {keyof typeof LANGUAGES} Language
 * @typedef {keyof typeof en} Key
 * @typedef {(key: Key, ...values: (string | number)[]) => string} Say
 */

/**
 * A language that is added here is offered. The first is for a browser that asks for none of them.
 * @satisfies {Record<string, {name: string, words: typeof en}>}
 */
export const LANGUAGES = {
  en: { name: "English", words: en },
  ko: { name: "한국어", words: ko },
};

const CODES = /** @type {Language[]} */ (Object.keys(LANGUAGES));

/**
 * @param {string[]} tags such as ko-KR, the most wanted first
 * @returns {Language}
 */
export function chooseLanguage(tags) {
  for (const tag of tags) {
    const [wanted] = tag.toLowerCase().split("-");
    const language = CODES.find((code) => code === wanted);
    if (language) return language;
  }
  return CODES[0];
}

/**
 * The page has one button, which goes round the languages.
 * @param {Language} language
 */
export function languageAfter(language) {
  const next = CODES.indexOf(language) + 1;
  return CODES[next % CODES.length];
}

/**
 * @param {Language} language
 * @returns {Say}
 */
export function speaker(language) {
  const { words } = LANGUAGES[language];
  return (key, ...values) => words[key].replace(/\{(\d)\}/g, (_, index) => `${values[index]}`);
}
