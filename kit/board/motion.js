// How cards travel. A card lies in its pile already; this only shows it getting there.

const FLIGHT = { duration: 240, easing: "cubic-bezier(.25, .7, .3, 1)" };
let altitude = 100;

/** A hidden tab draws no frames, so it skips animation too. */
export const isStill = () => document.hidden || matchMedia("(prefers-reduced-motion)").matches;

/** The screen's pixels to one of the element's, which a page may scale or zoom. @param {HTMLElement} element */
export const scaleOf = (element) =>
  element.getBoundingClientRect().width / element.offsetWidth || 1;

/**
 * Makes a change at once, and glides each card from where it was drawn to where that leaves it.
 * @param {HTMLElement} table
 * @param {Map<HTMLElement, number>} delays Each card, and the milliseconds until it sets off.
 * @param {() => void} change
 * @param {{x: number, y: number}} [stock] Where the cards come from that are not on the table yet.
 */
export function glide(table, delays, change, stock) {
  const cards = [...delays.keys()];
  const rows = cards.map((card) => [...(card.parentNode?.children ?? [])].indexOf(card));
  const before = cards.map((card) => (card.isConnected ? card.getBoundingClientRect() : stock));
  cards.forEach(ground);
  change();
  if (isStill()) return [];
  const after = cards.map((card) => card.getBoundingClientRect());
  const scale = scaleOf(table);
  return cards.flatMap((card, i) => {
    const { x, y } = before[i] ?? after[i];
    if (x === after[i].x && y === after[i].y) return [];
    /** @type {KeyframeAnimationOptions} */
    const timing = { ...FLIGHT, delay: delays.get(card), fill: "backwards" };
    // A card waits in its old order, flies above earlier ones, and lets a tap through meanwhile.
    const zIndex = [Math.max(rows[i], 1), ++altitude, altitude];
    card.animate({ zIndex, offset: [0, 0.01, 1], pointerEvents: zIndex.map(() => "none") }, timing);
    const transform = [
      `translate(${(x - after[i].x) / scale}px, ${(y - after[i].y) / scale}px)`,
      "none",
    ];
    return card.animate({ transform }, timing);
  });
}

/** Ends a card's flight, leaving it where it belongs. @param {Element} card */
export function ground(card) {
  for (const animation of card.getAnimations()) animation.cancel();
}

/** Has every card that is still waiting set off now. @param {Element} root */
export function hurry(root) {
  for (const animation of root.getAnimations({ subtree: true })) {
    const delay = animation.effect?.getTiming().delay ?? 0;
    if (Number(animation.currentTime) < delay) animation.currentTime = delay;
  }
}

/** @param {Element} card */
export function shake(card) {
  if (!isStill()) card.animate({ rotate: ["0deg", "-4deg", "4deg", "-2deg", "0deg"] }, 260);
}
