// Taps and drags, by mouse, finger or pen.

import { distance, isEcho, isNear } from "../ui/echoes.js";
import { isHome, pileOf } from "./piles.js";

const DRAG_PX = 6;
// A hurried tap slides a little.
const SLIP = { px: 24, ms: 250 };

/** `hand` is the player's: see game/hand.js. */
export function listenToPointer(board, hand) {
  let grip = null;
  let releasedAt = -Infinity;

  board.root.addEventListener("pointerdown", (down) => {
    const card = playableAt(down);
    if (!card || down.button !== 0 || (grip && !down.isPrimary)) return;
    if (grip) letGo();
    grip = { down, card, from: pileOf(card), dragging: false };
    hand.lift(card);
  });

  addEventListener("pointermove", (event) => {
    if (event.pointerId !== grip?.down.pointerId) return;
    const { down, card, from } = grip;
    // An earlier move or its autoplay can take the card out of the player's fingers.
    if (pileOf(card) !== from) return letGo();
    grip.dragging ||= distance(event, down) > DRAG_PX;
    if (!grip.dragging) return;
    board.drag(card, from, event.clientX - down.clientX, event.clientY - down.clientY);
    board.mark("aimed", [pileUnder(card)].filter(Boolean));
  });

  addEventListener("pointerup", (up) => {
    if (up.pointerId !== grip?.down.pointerId) return;
    const { down, card, from, dragging } = grip;
    const pile = dragging && pileUnder(card);
    letGo();
    if (pileOf(card) !== from) return;
    if (pile) hand.drop(card, pile);
    else if (!isEcho(down) && (!dragging || isNear(up, down, SLIP))) hand.tap(card);
  });

  addEventListener("pointerup", (up) => (releasedAt = up.timeStamp));
  addEventListener("pointercancel", (event) => {
    if (event.pointerId === grip?.down.pointerId) letGo();
  });

  // Screen readers and voice control can click without a pointer.
  board.root.addEventListener("click", (click) => {
    const card = playableAt(click);
    if (card && click.timeStamp - releasedAt > 500) hand.tap(card);
  });

  // The focus is the keyboard's cursor, and a click should not move it.
  board.root.addEventListener("mousedown", (event) => event.preventDefault());

  function letGo() {
    grip = null;
    board.release();
    board.mark("aimed");
    hand.lift(null);
  }

  /** Null while the card is mostly over its own pile. Else a legal pile beats a nearer one. */
  function pileUnder(card) {
    const box = card.getBoundingClientRect();
    const touched = board.piles
      .map((pile) => ({ pile, area: overlap(box, pile.getBoundingClientRect()) }))
      .filter(({ area }) => area > 0)
      .sort((a, b) => b.area - a.area)
      .map(({ pile }) => pile);
    if (!touched.length || touched[0] === pileOf(card)) return null;
    return touched.find((pile) => pile.matches(".legal")) ?? touched[0];
  }
}

function playableAt({ target }) {
  const card = target.closest(".card");
  return card && !isHome(card) ? card : null;
}

function overlap(a, b) {
  const width = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const height = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return Math.max(0, width) * Math.max(0, height);
}
