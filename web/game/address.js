// The address that the page is at.

import { anchorLinks, replaceAddress } from "../common/address.js";
import { folderOf, fragmentOf, readAddressLink } from "./rules/links.js";

/** The page's path. It ends in one slash, however the page was reached. */
export const FOLDER = folderOf(location.pathname);
export const HOME = location.origin + FOLDER;

export function mendAddress() {
  if (location.pathname !== FOLDER) replaceAddress(FOLDER, fragmentOf(location));
  anchorLinks(HOME);
}

export function readAddress() {
  return readAddressLink(location);
}

export function clearLink() {
  if (location.search || location.hash) history.replaceState(history.state, "", "./");
}
