// The deck leaps from the foundations and tumbles off the table, under a shower of pips.

/** @import { Table } from "./table.js" */

import { el } from "../dom.js";
import { suitMark } from "./art.js";
import { scaleOf } from "./motion.js";
import { createCard, DECK } from "./piles.js";

/** @type {(low: number, high: number) => number} */
const between = (low, high) => low + Math.random() * (high - low);

/** @param {Table} table */
export function celebrate(table) {
  const stage = el("div", { class: "celebration", "aria-hidden": true });
  table.root.append(stage);
  const { x: left, y: top } = stage.getBoundingClientRect();
  const [width, height, scale] = [stage.offsetWidth, stage.offsetHeight, scaleOf(stage)];

  const flights = DECK.flatMap((name, i) => {
    const { x, y } = table.card(name).getBoundingClientRect();
    const card = createCard(name);
    const pip = el("div", { class: "confetti", "data-suit": name[1] }, suitMark(name[1], ""));
    stage.append(card, pip);
    const kingsFirst = (12 - (i % 13)) * 280 + Math.floor(i / 13) * 70;
    return [
      toss(
        card,
        (x - left) / scale,
        (y - top) / scale,
        between(-0.4, 1) * width,
        height,
        kingsFirst,
      ),
      toss(pip, (i % 2) * width, height, between(0, 1) * width, height, between(0, 1500)),
    ];
  });
  Promise.allSettled(flights).then(() => stage.remove());
}

/**
 * Throws an element in an arc that ends below the floor.
 * @type {(element: Element, ...path: number[]) => Promise<unknown>}
 */
function toss(element, x, y, landing, floor, delay) {
  const lift = between(1.5, 3.5) * (y + 0.05 * floor);
  const spin = between(-400, 400);
  const frames = Array.from({ length: 25 }, (_, i) => {
    const t = i / 24;
    const drop = y - lift * t + (floor * 1.2 - y + lift) * t * t;
    return {
      translate: `${x + (landing - x) * t}px ${drop}px`,
      rotate: `${spin * t}deg`,
      opacity: 1,
    };
  });
  return element.animate(frames, { duration: between(1500, 2100), delay }).finished;
}
