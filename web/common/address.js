// A bookmark may have a name and a password in it. The document's address then has them, and so has
// every address that is relative to it. location.origin never does.

/**
 * Changes the address that the browser shows. It refuses one with another name or password than the
 * document's, so this keeps those.
 * @param {string} path
 * @param {string} fragment
 */
export function replaceAddress(path, fragment) {
  const address = new URL(document.baseURI);
  address.pathname = path;
  address.hash = fragment;
  history.replaceState(history.state, "", address);
}

/**
 * Makes the document's links, its icons and its manifest absolute.
 * @param {string} home the address of the game, with no name or password
 */
export function anchorLinks(home) {
  for (const link of document.querySelectorAll("[href]")) {
    const address = new URL(link.getAttribute("href") ?? "", home);
    link.setAttribute("href", address.href);
  }
}
