// Whether anyone can be looking at this window.

export function hasFocus() {
  return document.hasFocus();
}

export function isHidden() {
  return document.hidden;
}
