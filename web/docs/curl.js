// Writes a request as one line for a POSIX shell.

/**
 * @typedef {object} Call
 * @property {string} method
 * @property {string} url
 * @property {Record<string, string>} headers
 * @property {string} [body]
 */

/** @param {string} text */
function quoted(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * @param {string} character
 * @returns {string} its bytes, as printf's %b reads them
 */
function asOctal(character) {
  const bytes = [...new TextEncoder().encode(character)];
  return bytes.map((byte) => `\\0${byte.toString(8).padStart(3, "0")}`).join("");
}

/** @param {Call} call */
export function curlLine({ method, url, headers, body }) {
  const words = ["curl"];
  // curl would read brackets and braces in the address as a list of addresses.
  if (/[[\]{}]/.test(url)) words.push("--globoff");
  words.push("-X", method, quoted(url));
  for (const [name, value] of Object.entries(headers)) {
    words.push("-H", quoted(`${name}: ${value}`));
  }
  const request = words.join(" ");
  if (body === undefined) return request;
  if (!/\p{Cc}/u.test(body)) return `${request} --data-raw ${quoted(body)}`;

  // A terminal acts on a control character that is pasted into it, so printf writes those.
  const escaped = body.replace(/[\p{Cc}\\]/gu, asOctal);
  return `printf %b ${quoted(escaped)} | ${request} --data-binary @-`;
}
