// Taps and drags, by mouse, finger or pen.

/** @import { Hand } from "./hand.js" */
/** @import { Table } from "./table.js" */

import { isPlayable, pileOf } from "./piles.js";

const DRAG_PX = 6;
const NEAR_PX = 24;
// A hurried tap slides a little.
const SLIP_MS = 250;
const DOUBLE_CLICK_MS = 500;

/** @type {(a: MouseEvent, b: MouseEvent) => number} */
const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
/** @type {(later: MouseEvent, earlier: MouseEvent, ms: number) => boolean} */
const isNear = (later, earlier, ms) =>
  distance(later, earlier) < NEAR_PX && later.timeStamp - earlier.timeStamp < ms;

/** Listens until the signal is aborted. @type {(table: Table, hand: Hand, signal: AbortSignal) => void} */
export function listenToPointer(table, hand, signal) {
  /** @typedef {{down: PointerEvent, card: HTMLElement | null, repeats: boolean}} Press */
  /** @type {Press | null} */ let press = null;
  /** @type {Press | null} */ let lastTap = null;
  /** @type {Press & {card: HTMLElement, from: HTMLElement, dragging?: boolean} | null} */
  let grip = null;
  let releasedAt = -Infinity;

  // On the window, since a drag can leave the table and a double click can begin on a dialog.
  /** @type {(type: string, listener: (event: PointerEvent) => void) => void} */
  const on = (type, listener) =>
    table.root.ownerDocument.defaultView?.addEventListener(
      type,
      /** @type {EventListener} */ (listener),
      { capture: true, signal },
    );

  on("pointerdown", (down) => {
    const card = cardOf(down.composedPath()[0]);
    // The second half of a double click must not tap the card that the first half uncovered.
    const first = lastTap && isNear(down, lastTap.down, DOUBLE_CLICK_MS) ? lastTap : null;
    const repeats = Boolean(first && (first.card === card || first.card !== cardAt(first.down)));
    press = { down, card, repeats };
    if (!card || down.button !== 0 || (grip && !down.isPrimary)) return;
    letGo();
    // A card that is home cannot be picked up, and the tap says so.
    if (!isPlayable(card)) return hand.tap(card);
    grip = { ...press, card, from: pileOf(card) };
    hand.lift(card);
  });

  on("pointermove", (event) => {
    if (event.pointerId !== grip?.down.pointerId) return;
    const { down, card, from } = grip;
    // A move made elsewhere can take the card out of the player's fingers.
    if (pileOf(card) !== from) return letGo();
    grip.dragging ||= distance(event, down) > DRAG_PX;
    if (!grip.dragging) return;
    table.drag(card, from, event.clientX - down.clientX, event.clientY - down.clientY);
    table.setClass("aimed", pilesUnder(card));
  });

  on("pointerup", (up) => {
    releasedAt = up.timeStamp;
    lastTap = press && !press.repeats && distance(up, press.down) < NEAR_PX ? press : null;
    if (up.pointerId !== grip?.down.pointerId) return;
    const { down, card, from, dragging, repeats } = grip;
    if (pileOf(card) === from) {
      const [pile] = dragging ? pilesUnder(card) : [];
      hand.lift(null); // Before the move, so that the browser restyles the table once for both.
      if (pile) hand.drop(card, pile);
      else if (!repeats && (!dragging || isNear(up, down, SLIP_MS))) hand.tap(card);
    }
    letGo();
  });

  on("pointercancel", (event) => {
    if (event.pointerId !== grip?.down.pointerId) return;
    // The browser has taken the drag for scrolling, as it may on a card that cannot move.
    if (!hand.destinations(grip.card).length) hand.tap(grip.card);
    letGo();
  });

  // Screen readers and voice control can click without a pointer.
  on("click", (click) => {
    const card = cardOf(click.composedPath()[0]);
    if (card && click.timeStamp - releasedAt > DOUBLE_CLICK_MS) hand.tap(card);
  });
  signal.addEventListener("abort", letGo);

  function letGo() {
    grip = null;
    table.release();
    table.setClass("aimed");
    hand.lift(null);
  }

  /** @param {unknown} target */
  function cardOf(target) {
    // Not `instanceof`, which fails for an element of another frame.
    const card = /** @type {HTMLElement} */ (target);
    return hand.enabled && card?.nodeType && table.root.contains(card) && card.matches(".card")
      ? card
      : null;
  }

  /** @param {MouseEvent} event */
  function cardAt({ clientX, clientY }) {
    const shadow = /** @type {ShadowRoot} */ (table.root.getRootNode());
    return cardOf(shadow.elementFromPoint(clientX, clientY));
  }

  /** None while the card is mostly over its own pile. Else one: a legal pile beats a nearer one. @param {HTMLElement} card */
  function pilesUnder(card) {
    const box = card.getBoundingClientRect();
    const touched = table.piles
      .map((pile) => ({ pile, area: overlap(box, pile.getBoundingClientRect()) }))
      .filter(({ area }) => area > 0)
      .sort((a, b) => b.area - a.area)
      .map(({ pile }) => pile);
    if (!touched.length || touched[0] === pileOf(card)) return [];
    return [touched.find((pile) => pile.matches(".legal")) ?? touched[0]];
  }
}

/** @type {(a: DOMRect, b: DOMRect) => number} */
function overlap(a, b) {
  const width = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const height = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return Math.max(0, width) * Math.max(0, height);
}
