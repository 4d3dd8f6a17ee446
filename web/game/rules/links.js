// Writing links, and reading them as they come out of chat apps, mail and people's own hands. The
// page's own keep their data in the fragment, which reaches no server's log. None holds a game's id.

/** @import { Bridge } from "./bridges.js" */
/** @import { Entry } from "./saved.js" */
/** @import { Key } from "./text.js" */
import { isValidName, LONGEST, SHORTEST } from "./bridges.js";

/** @typedef {{bridge?: Bridge, token?: string, fault?: Key}} Link a token may come with its bridge */

const NAMES = ["seed", "size", "check", "watch"];

/** @type {Record<string, string>} */
const OPENERS = { ")": "(", "]": "[", ">": "<" };

/** @param {Record<string, string>} data */
function linkTo(data) {
  return `${location.origin}${location.pathname}#${new URLSearchParams(data)}`;
}

/**
 * The size comes last, so that a link which is cut short is never a link to another bridge. The check
 * shows a friend if the seed has come to give another, as it does after a restart of the memory store.
 * @param {Entry} entry
 */
function bridgeData({ seed = "", commitment, size }) {
  return { seed, check: commitment.slice(0, 8), size: `${size}` };
}

/** @param {Entry} entry */
export function bridgeLink(entry) {
  return linkTo(bridgeData(entry));
}

/**
 * @param {string} token
 * @param {Entry} entry
 */
export function watchLink(token, entry) {
  if (!entry.seed) return linkTo({ watch: token });
  return linkTo({ watch: token, ...bridgeData(entry) });
}

/**
 * @param {string} text a link, or its query and fragment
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
 * A name can hold anything, so only what is seldom a part of one is taken from its end. A name that
 * does end in punctuation is safe if `size` comes after it.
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
  // The page's own links all have a check, so one without it was written by hand.
  return { bridge: { size, seed, check, isNamed: !check } };
}

/**
 * @param {string} text
 * @returns {Link | undefined} nothing, if it has none of our parameters
 */
function readLink(text) {
  const parameters = readParameters(text);
  if (!parameters.some(([name]) => NAMES.includes(name))) return undefined;

  const { watch } = Object.fromEntries(parameters);
  if (watch === undefined) return readBridge(parameters);
  const token = leadingPart(watch, /^[\w-]{1,200}/);
  if (!token) return { fault: "damaged" };
  return { token, bridge: readBridge(parameters).bridge };
}

/** @returns {Link | undefined} what the address asks for, if anything */
export function readAddress() {
  const link = readLink(location.search + location.hash);
  // A query that is not ours is a tracker's, but a fragment is what is left of a link.
  if (!link && location.hash.length > 1) return { fault: "damaged" };
  return link;
}

/**
 * @param {string} text it may be the whole of a message that was shared
 * @returns {Link | undefined} nothing, if the text is no link
 */
export function readPastedLink(text) {
  if (!/https?:\/\/|[#?](seed|size|watch)=/i.test(text)) return undefined;
  return readLink(text) ?? { fault: "linkLacksName" };
}

export function clearLink() {
  if (location.search || location.hash) history.replaceState(history.state, "", location.pathname);
}
