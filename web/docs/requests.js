// Reading the texts of requests and replies. Nothing here touches the page.

/** @import { Call } from "./curl.js" */
/** @import { Operation } from "./operations.js" */

/** @param {string} text */
export function parse(text) {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}

/**
 * @param {string} text a body or a query, which keeps all else that has been typed in it
 * @param {number} version
 */
export function withVersion(text, version) {
  return text.replace(/("version"\s*:\s*|\bafter=)\d+/, (_, name) => name + version);
}

/**
 * The server reads a member's name in any letter case, and takes null for unset.
 * @param {string} body
 */
function hasVersion(body) {
  const members = Object.entries(parse(body));
  return members.some(([name, value]) => name.toLowerCase() === "version" && value !== null);
}

/**
 * @param {Operation} operation
 * @param {Call} call one whose result is unknown
 */
export function adviceAfterLoss({ takesTurn }, { body = "" }) {
  if (!takesTurn || hasVersion(body)) return "It is safe to press Send again.";
  return "The body has no version, so sending it again could act twice. Read the game first.";
}

/**
 * @param {string} text a reply
 * @returns {{text: string, isMap: boolean}[]} the same, with a line for each member and each map row
 */
export function replyParts(text) {
  const members = Object.entries(parse(text));
  if (members.length === 0) return text ? [{ text, isMap: false }] : [];
  const parts = members.map(([name, value], index) => {
    const isMap = name === "map";
    const written = JSON.stringify(value);
    const shown = isMap ? written.replace(",", ",\n          ") : written;
    const comma = index < members.length - 1 ? "," : "";
    return { text: `  ${JSON.stringify(name)}: ${shown}${comma}\n`, isMap };
  });
  return [{ text: "{\n", isMap: false }, ...parts, { text: "}", isMap: false }];
}
