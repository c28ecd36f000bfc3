// Play by keyboard. The focus is the cursor, so a screen reader names each card that it reaches.

/** @import { Hand } from "./hand.js" */
/** @import { Table } from "./table.js" */

import { cardsIn, codeOf, pileOf, topOf } from "./piles.js";

/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** @type {(items: HTMLElement[], item: HTMLElement, by: number) => HTMLElement} */
const cycle = (items, item, by) => items[(items.indexOf(item) + by + items.length) % items.length];

/** @param {HTMLElement} element */
const focus = (element) => element.focus({ preventScroll: true });

/**
 * `onKey` takes a key press, and says whether it meant anything to the table.
 * @type {(table: Table, hand: Hand, say: (text: string) => void) => {onKey: (event: KeyboardEvent) => boolean, focusTable: () => void}}
 */
export function keyboardFor(table, hand, say) {
  const { root } = table;
  const topRow = table.piles.slice(0, 8);
  let lastPile = table.pile("column:0");
  let wantsCursor = true;
  // The last game may have had more columns than this one.
  const focusLastPile = () =>
    focus(topOf(table.piles.includes(lastPile) ? lastPile : table.pile("column:0")));

  // The table is one tab stop, which hands the focus on to a card.
  root.addEventListener("focusin", () => {
    const { focused } = table;
    root.tabIndex = -1;
    if (focused && focused !== root) lastPile = pileOf(focused);
    else if (wantsCursor) focusLastPile();
  });
  root.addEventListener("focusout", () => hand.enabled && root.setAttribute("tabindex", "0"));
  root.addEventListener("mousedown", (event) => {
    if (!hand.enabled) return;
    event.preventDefault();
    focusTable();
  });

  /** It shows no cursor, so that an Enter that was meant for a button plays no card. */
  function focusTable() {
    wantsCursor = false;
    if (!table.focused) focus(root);
    wantsCursor = true;
  }

  /** @type {(cursor: HTMLElement, key: string) => HTMLElement} */
  function browse(cursor, key) {
    const [pile, columns] = [pileOf(cursor), table.piles.slice(8)];
    const [row, otherRow] = columns.includes(pile) ? [columns, topRow] : [topRow, columns];
    if (key === "ArrowLeft" || key === "ArrowRight") return topOf(cycle(row, pile, ARROWS[key]));
    const cards = row === columns ? cardsIn(pile) : [];
    const neighbour = cards[cards.indexOf(cursor) + ARROWS[key]];
    if (neighbour) return neighbour;
    if ((row === columns) === (key === "ArrowDown")) return cursor;
    const gap = (/** @type {HTMLElement} */ other) => Math.abs(other.offsetLeft - pile.offsetLeft);
    return topOf(otherRow.reduce((best, other) => (gap(other) < gap(best) ? other : best)));
  }

  /** @param {HTMLElement} card */
  function pickUp(card) {
    const piles = hand.destinations(card);
    if (!piles.length) return hand.tap(card);
    hand.lift(card);
    focus(topOf(piles[piles.length - 1]));
    say(table.messages.holding(table.messages.card(codeOf(card)), piles.length));
  }

  /** @type {(card: HTMLElement, pile: HTMLElement | null) => void} */
  function putDown(card, pile) {
    hand.lift(null);
    focus(card);
    if (pile && pile !== pileOf(card)) hand.drop(card, pile);
    else say(table.messages.putBack);
  }

  /** @param {KeyboardEvent} event */
  function onKey({ key, repeat, ctrlKey, metaKey, altKey }) {
    if (!hand.enabled || ctrlKey || metaKey || altKey) return false;
    const cursor = table.focused === root ? null : table.focused;
    const named = table.piles.find((pile) => pile.dataset.key === key.toLowerCase());
    const chooses = key === "Enter" || key === " ";
    const held = hand.lifted;
    if (key === "Tab") hand.lift(null);

    if (key in ARROWS) {
      const piles = held ? hand.destinations(held) : [];
      if (!cursor) focusLastPile();
      else if (piles.length) focus(topOf(cycle(piles, pileOf(cursor), ARROWS[key])));
      else focus(browse(cursor, key));
    } else if (!named && !(cursor && chooses) && !(held && key === "Escape")) return false;
    else if (repeat) return true;
    else if (held) putDown(held, named ?? (cursor && chooses ? pileOf(cursor) : null));
    else {
      const card = named ? topOf(named) : cursor;
      if (card?.matches(".card")) key === " " ? pickUp(card) : hand.tap(card);
    }
    return true;
  }

  return { onKey, focusTable };
}
