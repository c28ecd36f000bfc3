// Taps and drags, by mouse, finger or pen.

import { glide, ground } from "./motion.js";
import { isHome, pileOf, stackFrom } from "./piles.js";

const DRAG_PX = 6;
// A hurried tap slides a little.
const SLIP = { px: 24, ms: 250 };
// The second half of a double click would play the card that the first half uncovered.
const DOUBLE = { px: 6, ms: 300 };

/** `hand` is the player's: see game/hand.js. */
export function listenToPointer(board, hand) {
  let grip = null;
  let lastTap = null;
  let releasedAt = -Infinity;

  board.root.addEventListener("pointerdown", (down) => {
    const card = playableAt(down);
    if (!card || down.button !== 0 || (grip && !down.isPrimary)) return;
    if (grip) putBack();
    grip = { down, card, stack: null };
    hand.lift(card);
  });

  addEventListener("pointermove", (event) => {
    if (event.pointerId !== grip?.down.pointerId) return;
    if (!grip.stack && distance(event, grip.down) > DRAG_PX) {
      grip.stack = stackFrom(grip.card);
      grip.stack.forEach(ground);
      for (const card of grip.stack) card.classList.add("dragged");
    }
    if (!grip.stack) return;
    // An earlier move's autoplay can take the card out of the player's fingers.
    if (!grip.card.matches(".dragged")) return putBack();
    const offset = `${event.clientX - grip.down.clientX}px ${event.clientY - grip.down.clientY}px`;
    for (const card of grip.stack) card.style.translate = offset;
    board.mark("aimed", [pileUnder(grip.card)].filter(Boolean));
  });

  addEventListener("pointerup", (up) => {
    if (up.pointerId !== grip?.down.pointerId) return;
    releasedAt = up.timeStamp;
    const { down, card, stack } = grip;
    const pile = stack && pileUnder(card);
    if (pile) {
      letGo();
      hand.drop(card, pile);
      return;
    }
    putBack();
    if (stack && !isNear(up, down, SLIP)) return;
    const isDouble = lastTap && isNear(down, lastTap, DOUBLE);
    lastTap = isDouble ? null : down;
    if (!isDouble) hand.tap(card);
  });

  addEventListener("pointercancel", (event) => {
    if (event.pointerId === grip?.down.pointerId) putBack();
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
    board.mark("aimed");
    hand.lift(null);
  }

  function putBack() {
    glide(grip.stack?.filter((card) => card.matches(".dragged")) ?? [], () => {});
    letGo();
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

const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
const isNear = (later, earlier, { px, ms }) =>
  distance(later, earlier) < px && later.timeStamp - earlier.timeStamp < ms;

function overlap(a, b) {
  const width = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const height = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return Math.max(0, width) * Math.max(0, height);
}
