// The table's elements. A pile holds a slot, which stands for it while it is empty, then its cards.

/** @import { Position } from "#api" */

import { cardName, kindOf, RANKS, SUITS } from "../cards.js";
import { el } from "../dom.js";
import { capital, placeName } from "../words.js";
import { face, suitMark } from "./art.js";

export const DECK = Object.keys(SUITS).flatMap((suit) => [...RANKS].map((rank) => rank + suit));

/** @param {Element} pile */
export const cardsIn = (pile) => /** @type {HTMLElement[]} */ ([...pile.children].slice(1));
/** @param {Element} element */
export const pileOf = (element) => /** @type {HTMLElement} */ (element.parentElement);
/** @param {Element} pile */
export const topOf = (pile) => /** @type {HTMLElement} */ (pile.lastElementChild);
/** @param {HTMLElement} card */
export const codeOf = (card) => card.dataset.card ?? "";
/** @param {HTMLElement} pile */
export const placeOf = (pile) => pile.dataset.place ?? "";
/** @param {Element} element */
export const isPlayable = (element) => element.matches(".pile:not(.foundation) > .card");

/** A card and those that lie on it. @param {HTMLElement} card */
export function stackFrom(card) {
  const cards = cardsIn(pileOf(card));
  return cards.slice(cards.indexOf(card));
}

/** Each pile's name and cards, in reading order. @type {(position: Position) => [string, string[]][]} */
export function layOut({ cells, foundations, columns }) {
  /** @type {(name: string, cards: string[]) => [string, string[]]} */
  const pile = (name, cards) => [name, cards];
  const built = (/** @type {string} */ suit) =>
    DECK.filter((card) => card[1] === suit).slice(0, foundations[suit]);
  return [
    ...cells.map((card, i) => pile(`cell:${i}`, card ? [card] : [])),
    ...Object.keys(SUITS).map((suit) => pile(`foundation:${suit}`, built(suit))),
    ...columns.map((cards, i) => pile(`column:${i}`, cards)),
  ];
}

/** @param {any} value @returns {value is Position} */
export function isPosition(value) {
  try {
    const cards = layOut(value).flatMap(([, cards]) => cards);
    const sizes = [value.columns.length, value.cells.length, cards.length];
    return `${sizes}` === "10,4,52" && DECK.every((card) => cards.includes(card));
  } catch {
    return false;
  }
}

/** @param {string} card */
export function createCard(card) {
  const data = {
    "data-card": card,
    "data-suit": card[1],
    "aria-label": cardName(card).toLowerCase(),
  };
  return el("div", { class: "card", part: "card", ...data }, ...face(card));
}

/** @param {string} name */
export function createPile(name) {
  const kind = kindOf(name);
  const suit = kind === "foundation" ? name.slice(-1) : null;
  const label = suit ? `foundation of ${SUITS[suit]}` : placeName(name);
  const slot = { class: "slot", part: "slot", "aria-label": `Empty ${label}` };
  const place = suit ? kind : name;
  return el(
    "div",
    { class: `pile ${kind}`, "data-place": place, role: "group", "aria-label": capital(label) },
    el("div", slot, suit && suitMark(suit, "suit")),
  );
}

/** Fans a pile, and tells screen readers what can be seen of it. @param {HTMLElement} pile */
export function tidy(pile) {
  const cards = cardsIn(pile);
  // A long column closes up to fit. Custom properties would restyle every pip of its cards.
  const step = `min(var(--seahaven_fan), (100% - var(--seahaven_height)) / ${Math.max(1, cards.length - 1)})`;
  pile.children[0].ariaHidden = `${cards.length > 0}`;
  for (const [row, card] of cards.entries()) {
    card.style.top = pile.matches(".column") ? `calc(${row} * ${step})` : "";
    card.ariaHidden = `${!isPlayable(card) && card !== topOf(pile)}`;
  }
}
