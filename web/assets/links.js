// Writing links, and reading them as they come out of chat apps, mail and people's own hands. The
// page's own keep their data in the fragment, which reaches no server's log. None holds a game's id.

/** @import { Bridge } from "./bridges.js" */
/** @import { Entry } from "./saved.js" */
/** @import { Key } from "./text.js" */
import { isValidName, LONGEST, SHORTEST } from "./bridges.js";

/** @typedef {{bridge?: Bridge, token?: string, fault?: Key}} Link it has one of the three */

const NAMES = ["seed", "size", "check", "watch"];

/** @type {Record<string, string>} */
const OPENERS = { ")": "(", "]": "[", ">": "<" };

/** @param {Record<string, string>} data */
function linkTo(data) {
  return `${location.origin}${location.pathname}#${new URLSearchParams(data)}`;
}

/**
 * The size comes last, so that a link which is cut short is never a link to another bridge.
 * @param {Entry} entry
 */
export function bridgeLink({ seed = "", commitment, size }) {
  return linkTo({ seed, check: commitment.slice(0, 8), size: `${size}` });
}

/** @param {string} token */
export function watchLink(token) {
  return linkTo({ watch: token });
}

/**
 * @param {string} text a query and a fragment, each with its first character
 * @returns {[name: string, value: string][]} in their order, with the names in lower case
 */
function readParameters(text) {
  const separated = text
    .replace(/&(amp(;|%3B))+/gi, "&")
    // A query or a fragment begins here. A tracker may have added a second query at the very end.
    .replace(/(\?|#|%23)(?=[\w-]+=)/g, "&");
  return [...new URLSearchParams(separated)].map(([name, value]) => [name.toLowerCase(), value]);
}

/**
 * A link is often copied with a bit of the sentence that follows it: "8].", or "8에서".
 * @param {string} value
 * @param {RegExp} pattern what it should begin with
 * @returns {string | undefined} that beginning, unless more Latin letters or digits follow
 */
function leadingPart(value, pattern) {
  const part = value.trim().match(pattern)?.[0];
  if (part === undefined) return undefined;
  const rest = value.trim().slice(part.length);
  return /[a-z0-9]/i.test(rest) ? undefined : part;
}

/**
 * A name can hold anything, so only what is seldom a part of one is taken from its end.
 * @param {string} name
 * @returns {string}
 */
function withoutSentence(name) {
  const last = name.slice(-1);
  const isLoneBracket = last in OPENERS && !name.includes(OPENERS[last]);
  if (isLoneBracket || /[.,!/]/.test(last)) return withoutSentence(name.slice(0, -1));
  if (name.endsWith("에서")) return withoutSentence(name.slice(0, -2));
  return name;
}

/**
 * @param {[string, string][]} parameters
 * @returns {Link}
 */
function readBridge(parameters) {
  const values = Object.fromEntries(parameters);
  const endsWithSeed = parameters.at(-1)?.[0] === "seed";
  const written = values.seed ?? "";
  const seed = (endsWithSeed ? withoutSentence(written) : written).trim();
  if (seed === "") return { fault: "linkLacksName" };
  // U+FFFD stands for bytes that were cut off, or that were not UTF-8.
  if (!isValidName(seed) || seed.includes("\uFFFD")) return { fault: "linkHasBadName" };
  if (!values.size) return { fault: "linkLacksSize" };

  const size = Number(leadingPart(values.size, /^\d+/));
  if (!(size >= SHORTEST && size <= LONGEST)) return { fault: "linkHasBadSize" };
  const check = leadingPart(values.check ?? "", /^[0-9a-z]+/i)?.toLowerCase();
  return { bridge: { size, seed, check } };
}

/** @returns {Link | undefined} what the address asks for, if anything */
export function readLink() {
  const parameters = readParameters(location.search + location.hash);
  const hasOurs = parameters.some(([name]) => NAMES.includes(name));
  // A query that is not ours is a tracker's, but a fragment is what is left of a link.
  if (!hasOurs) return location.hash.length > 1 ? { fault: "damaged" } : undefined;

  const { watch } = Object.fromEntries(parameters);
  if (watch === undefined) return readBridge(parameters);
  const token = leadingPart(watch, /^[\w-]{1,200}/);
  return token ? { token } : { fault: "damaged" };
}

export function clearLink() {
  if (location.search || location.hash) history.replaceState(null, "", location.pathname);
}
