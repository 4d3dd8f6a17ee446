/**
 * Copies an element's text, as plain text alone. Where the browser refuses, it leaves the text selected,
 * so that a person can copy it.
 *
 * navigator.clipboard is missing on plain HTTP, and chat apps' browsers refuse it. This works in both.
 * @param {HTMLElement} source
 * @returns {boolean} whether the browser has copied it
 */
export function copyText(source) {
  /** @param {ClipboardEvent} event */
  function givePlainText(event) {
    event.clipboardData?.setData("text/plain", source.textContent ?? "");
    event.preventDefault();
  }
  getSelection()?.selectAllChildren(source);
  document.addEventListener("copy", givePlainText);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", givePlainText);
  // A screen reader would speak of the selection, in the place of the news that it has been copied.
  if (isCopied) getSelection()?.removeAllRanges();
  return isCopied;
}
