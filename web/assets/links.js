// Links keep their data in the fragment, which reaches no server's log. None holds a game's id.

/** @import { Entry } from "./saved.js" */

/**
 * @typedef {object} Bridge
 * @property {number} size
 * @property {string} seed
 * @property {string} [check] how its commitment begins
 */

/** @param {Record<string, string>} data */
const linkTo = (data) => `${location.origin}${location.pathname}#${new URLSearchParams(data)}`;

/**
 * The size comes last, so that a link which is cut short is never a link to another bridge.
 * @param {Entry} entry
 */
export const bridgeLink = ({ seed = "", commitment, size }) =>
  linkTo({ seed, check: commitment.slice(0, 8), size: `${size}` });

/** @param {string} token */
export const watchLink = (token) => linkTo({ watch: token });

/** @returns {{bridge?: Bridge, token?: string} | undefined} neither member if the link is damaged */
export function readLink() {
  // A sentence's punctuation is often copied with the link that ends it.
  const fragment = location.hash.slice(1).replace(/[.,)!]{1,3}$/, "");
  if (!fragment) return undefined;
  const { watch = "", seed = "", size, check } = Object.fromEntries(new URLSearchParams(fragment));
  if (/^[\w-]{1,200}$/.test(watch)) return { token: watch };
  const whole = /^[\w.-]{1,64}$/.test(seed) && /^([3-9]|1\d|20)$/.test(size);
  return whole ? { bridge: { size: Number(size), seed: seed.toLowerCase(), check } } : {};
}

export function clearLink() {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}
