// Play by keyboard. The focus is the cursor, so a screen reader names each card that it reaches.

import { announce } from "../ui/notices.js";
import { cardName, spelled } from "../ui/words.js";
import { cardsIn, isHome, pileOf, topOf } from "./piles.js";

const PILE_KEYS = new Map([
  ...[..."qwer"].map((key, i) => [key, `cell:${i}`]),
  ...[..."1234567890"].map((key, i) => [key, `column:${i}`]),
]);
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** Gives a function that takes a key press, and says whether it meant anything to the table. */
export function keyboardFor(board, hand) {
  const { root } = board;
  const topRow = board.piles.filter((pile) => !pile.matches(".column"));
  const columns = board.piles.filter((pile) => pile.matches(".column"));
  let lastPile = columns[0];
  let carried = null;

  for (const [key, place] of PILE_KEYS) board.pile(place).dataset.key = key;

  // The table is one tab stop, which hands the focus on to a card.
  root.tabIndex = 0;
  root.addEventListener("focusin", ({ target }) => {
    root.tabIndex = -1;
    if (target === root) topOf(lastPile).focus();
    else lastPile = pileOf(target);
  });
  root.addEventListener("focusout", () => (root.tabIndex = 0));

  function browse(cursor, key) {
    const pile = pileOf(cursor);
    const [row, otherRow] = columns.includes(pile) ? [columns, topRow] : [topRow, columns];
    if (key === "ArrowLeft" || key === "ArrowRight") return topOf(cycle(row, pile, ARROWS[key]));
    const cards = row === columns ? cardsIn(pile) : [];
    const neighbour = cards[cards.indexOf(cursor) + ARROWS[key]];
    if (neighbour) return neighbour;
    if ((row === columns) === (key === "ArrowDown")) return cursor;
    const gap = (other) => Math.abs(other.offsetLeft - pile.offsetLeft);
    return topOf(otherRow.reduce((best, other) => (gap(other) < gap(best) ? other : best)));
  }

  function pickUp(card) {
    const piles = hand.destinations(card);
    // The server says why a card cannot move.
    if (!piles.length) return hand.tap(card);
    hand.lift((carried = card));
    topOf(piles.at(-1)).focus();
    announce(
      `Holding the ${cardName(card.dataset.card)}: ${spelled(piles.length, "place")} to go.`,
    );
  }

  function carry(cursor, key) {
    const card = carried;
    if (key in ARROWS) {
      const piles = hand.destinations(card);
      if (piles.length) topOf(cycle(piles, pileOf(cursor), ARROWS[key])).focus();
      return;
    }
    hand.lift((carried = null));
    card.focus();
    if (key === "Escape") announce("Put back.");
    else hand.drop(card, pileOf(cursor));
  }

  return ({ key, repeat, ctrlKey, metaKey }) => {
    if (ctrlKey || metaKey) return false;
    const cursor = root.contains(document.activeElement) ? document.activeElement : null;
    const chooses = key === "Enter" || key === " ";
    // A move or a click may have taken the card since it was picked up.
    if (!carried?.matches(".lifted")) carried = null;
    if (carried && key === "Tab") hand.lift((carried = null));

    if (repeat && !(key in ARROWS)) return Boolean(cursor) && chooses;
    if (PILE_KEYS.has(key.toLowerCase())) hand.tapPile(PILE_KEYS.get(key.toLowerCase()));
    else if (cursor && carried && (chooses || key in ARROWS || key === "Escape"))
      carry(cursor, key);
    else if (key in ARROWS) (cursor ? browse(cursor, key) : topOf(lastPile)).focus();
    else if (!cursor || !chooses) return false;
    else if (cursor.matches(".card") && !isHome(cursor)) (key === " " ? pickUp : hand.tap)(cursor);
    return true;
  };
}

const cycle = (items, item, by) => items.at((items.indexOf(item) + by) % items.length);
