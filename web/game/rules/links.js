// Writing links, and reading them as they come out of chat apps, mail and people's own hands. The
// page's own keep their data in the fragment, which reaches no server's log. None holds a game's id.

/** @import { Key } from "../view/text.js" */
/** @import { Bridge } from "./bridges.js" */
/** @import { Entry } from "./entries.js" */
import { isValidName, LONGEST, SHORTEST, tidyName } from "./bridges.js";

/** @typedef {{bridge?: Bridge, token?: string, fault?: Key}} Link a token may come with its bridge */

const NAMES = ["seed", "size", "check", "watch"];

/** @type {Record<string, string>} */
const OPENERS = { ")": "(", "]": "[", ">": "<" };

/**
 * @param {string} path one that has led to the page: /bridge, /index.html or //, say
 * @returns {string} the page's own path, which ends in one slash
 */
export function folderOf(path) {
  const [beforeLink] = path.split("%23");
  const bare = beforeLink.replace(/(\/index\.html)?\/*$/i, "");
  return bare.replace(/\/*$/, "/");
}

/**
 * A chat app may have sent the # as %23, which leaves the fragment in the path.
 * @param {{pathname: string, hash: string}} address
 */
export function fragmentOf({ pathname, hash }) {
  const [, ...afterMark] = pathname.split("%23");
  return afterMark.length > 0 ? `#${afterMark.join("%23")}` : hash;
}

/**
 * The size comes last, so that a link which is cut short is never a link to another bridge. The check
 * shows a friend if the seed has come to give another, as it does after a restart of the memory store.
 * @param {Entry} entry
 */
function bridgeData({ seed = "", commitment, size }) {
  return { seed, check: commitment.slice(0, 8), size: `${size}` };
}

/**
 * @param {string} home the page's address
 * @param {Entry} entry
 */
export function bridgeLink(home, entry) {
  return `${home}#${new URLSearchParams(bridgeData(entry))}`;
}

/**
 * @param {string} home
 * @param {string} token
 * @param {Entry} entry
 */
export function watchLink(home, token, entry) {
  const bridge = entry.seed ? bridgeData(entry) : {};
  return `${home}#${new URLSearchParams({ watch: token, ...bridge })}`;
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
 * A link is often copied with a bit of the sentence that follows it: "8].", "8에서" or "8 and play".
 * @param {string} value
 * @param {RegExp} pattern what it should begin with
 * @returns {string | undefined} that beginning, unless its word has more Latin letters or digits
 */
function leadingPart(value, pattern) {
  const [word] = value.trim().split(/\s/);
  const part = word.match(pattern)?.[0];
  if (part === undefined) return undefined;
  const rest = word.slice(part.length);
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
  const name = endsWithSeed ? withoutSentence(written) : written;
  const check = leadingPart(values.check ?? "", /^[0-9a-z]+/i)?.toLowerCase();
  // The page's own links all have a check. One without it was written by hand, as a name is typed.
  const seed = check ? name.trim() : tidyName(name);
  if (seed === "") return { fault: "linkLacksName" };
  // U+FFFD stands for bytes that were cut off, or that were not UTF-8.
  if (!isValidName(seed) || seed.includes("\uFFFD")) return { fault: "linkHasBadName" };
  if (!values.size) return { fault: "linkLacksSize" };

  const size = Number(leadingPart(values.size, /^\d+/));
  if (!(size >= SHORTEST && size <= LONGEST)) return { fault: "linkHasBadSize" };
  return { bridge: { size, seed, check } };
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

/**
 * @param {{search: string, hash: string}} address
 * @returns {Link | undefined} what it asks for, if anything
 */
export function readAddressLink({ search, hash }) {
  const link = readLink(search + hash);
  // A query that is not ours is a tracker's, but a fragment is what is left of a link.
  if (!link && hash.length > 1) return { fault: "damaged" };
  return link;
}

/**
 * A link that stands alone may have spaces in its last value. One that follows other words is a part
 * of a sentence, and ends at the first of those spaces.
 * @param {string} pasted it may be the whole of a message that was shared
 * @returns {Link | undefined} nothing, if the text is no link
 */
export function readPastedLink(pasted) {
  const text = pasted.trim();
  const start = text.search(/\S*(https?:\/\/|[#?](seed|size|watch)=)/i);
  if (start < 0) return undefined;
  const link = start === 0 ? text : text.slice(start).replace(/\s[^=]*$/, "");
  return readLink(link) ?? { fault: "linkLacksName" };
}
