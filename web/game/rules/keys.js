// Which key stands for which action.

/** @import { Action } from "../../common/client.js" */

/** @type {Record<string, Action>} */
const ACTIONS = { arrowup: "U", arrowdown: "D", u: "U", d: "D", r: "R", q: "Q" };

// Dvorak is a Latin layout, and has its quotes where others have Q.
const NOT_LATIN = /^(Process|Unidentified|[^\p{Script=Latin}'"]+)$/u;

/**
 * A key that types a Latin letter is read by that letter. Any other is read by its position: Korean
 * types ㅕ for U, and Greek types a semicolon for Q.
 * @param {Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "altKey">} press
 * @returns {Action | undefined}
 */
export function actionOfKey({ key, code, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey) return undefined;
  const name = NOT_LATIN.test(key) ? code.replace("Key", "") : key;
  return ACTIONS[name.toLowerCase()];
}
