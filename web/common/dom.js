/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function element(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} id */
export function inputElement(id) {
  return /** @type {HTMLInputElement} */ (element(id));
}

/** @type {WeakMap<Element, string>} */
const written = new WeakMap();

/**
 * The only way that text reaches the page. Text that we have not changed is left alone. A screen reader
 * would announce it again, and a browser's translator has put words of its own in its place.
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (written.get(target) === text) return;
  written.set(target, text);
  target.textContent = text;
}

/**
 * Keeps the children that are there already, so that none is replaced under a finger.
 * @param {Element} parent
 * @param {number} count
 * @param {() => HTMLElement} makeChild
 */
export function setChildren(parent, count, makeChild) {
  while (parent.children.length > count) parent.lastElementChild?.remove();
  while (parent.children.length < count) parent.append(makeChild());
  return /** @type {HTMLElement[]} */ ([...parent.children]);
}
