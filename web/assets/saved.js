// What outlives a reload. A tab keeps to its own value, and a new tab starts from the latest.

/** @type {readonly ["sessionStorage", "localStorage"]} */
const SHELVES = ["sessionStorage", "localStorage"];

/**
 * Two servers can share an origin under different path prefixes.
 * @param {string} name
 */
const keyOf = (name) => `bridge-game:${location.pathname}:${name}`;

/**
 * @param {string} name
 * @returns {any} null if nothing is saved
 */
export function load(name) {
  try {
    const key = keyOf(name);
    return JSON.parse(sessionStorage.getItem(key) ?? localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function save(name, value) {
  try {
    for (const shelf of SHELVES) window[shelf].setItem(keyOf(name), JSON.stringify(value));
  } catch {
    // Storage is blocked or full. The game goes on, but a reload will not find it.
  }
}
