// The page at /docs, on which the API can be tried. It has a card for each operation, and carries the
// game's id, its version and its token from each reply into the requests that follow.

/** @import { Reply } from "./card.js" */
import { anchorLinks } from "../common/address.js";
import { element } from "../common/dom.js";
import { Card } from "./card.js";
import { OPERATIONS } from "./operations.js";
import { drawPresent, present, takeReply } from "./present.js";

const home = location.origin + location.pathname.replace(/\/+docs\/*$/, "/");
const cards = OPERATIONS.map((operation) => new Card(operation, home, carryOn));

function draw() {
  drawPresent();
  for (const card of cards) card.followGame();
}

/**
 * @param {Card} answered
 * @param {Reply} reply
 */
function carryOn(answered, reply) {
  const idBefore = present.game?.id;
  takeReply(reply);
  for (const card of cards) {
    if (card !== answered && present.game?.id !== idBefore) card.clear();
  }
  draw();
}

anchorLinks(home);
element("operations").append(...cards.map((card) => card.section));
element("language").addEventListener("change", draw);
document.addEventListener("keydown", (event) => {
  // A held Enter would click again and again.
  const isOnButton = event.target instanceof HTMLButtonElement;
  if (isOnButton && event.key === "Enter" && event.repeat) event.preventDefault();
});
draw();
