// The table's elements. A pile holds a slot, which stands for it while it is empty, then its cards.

/** @import { Position } from "#api" */
/** @import { Messages } from "../messages.js" */

import { kindOf, numberOf, RANKS, SUITS } from "../cards.js";
import { el } from "../dom.js";
import { traitsOf } from "../rules/building.js";
import { placeInWords } from "../words.js";
import { face, suitMark } from "./art.js";

export const DECK = SUITS.flatMap((suit) => [...RANKS].map((rank) => rank + suit));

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
    ...SUITS.map((suit) => pile(`foundation:${suit}`, built(suit))),
    ...columns.map((cards, i) => pile(`column:${i}`, cards)),
  ];
}

/** @param {any} value @returns {value is Position} */
export function isPosition(value) {
  try {
    const cards = layOut(value).flatMap(([, cards]) => cards);
    traitsOf(value); // Throws unless the variant has this many columns.
    return (
      `${[value.cells.length, cards.length]}` === "4,52" &&
      DECK.every((card) => cards.includes(card))
    );
  } catch {
    return false;
  }
}

/** @param {string} card */
export function createCard(card) {
  const data = { "data-card": card, "data-suit": card[1] };
  return el("div", { class: "card", part: "card", ...data }, ...face(card));
}

/** @type {(card: HTMLElement, m: Messages) => void} */
export function labelCard(card, m) {
  let label = m.cardLabel(m.card(codeOf(card)));
  if (card.matches(".frozen")) label = m.frozenCard(label);
  if (card.matches(".needed")) label = m.neededCard(label);
  if (card.matches(".blocker")) label = m.blockingCard(label);
  card.setAttribute("aria-label", label);
}

/** @param {string} name */
const suitOfPile = (name) => (kindOf(name) === "foundation" ? name.slice(-1) : null);

/** The keyboard's key for each cell and column. @type {Record<string, string>} */
const KEYS = { cell: "qwer", column: "1234567890" };

/** @param {string} name */
export function createPile(name) {
  const [kind, suit] = [kindOf(name), suitOfPile(name)];
  const key = suit ? null : KEYS[kind][numberOf(name)];
  return el(
    "div",
    { class: `pile ${kind}`, "data-place": suit ? kind : name, "data-key": key, role: "group" },
    el("div", { class: "slot", part: "slot" }, suit && suitMark(suit, "suit")),
  );
}

/** @type {(pile: HTMLElement, name: string, m: Messages) => void} */
export function labelPile(pile, name, m) {
  const suit = suitOfPile(name);
  const place = suit ? m.foundationOf(suit) : placeInWords(m, name);
  pile.setAttribute("aria-label", m.pileLabel(place));
  pile.children[0].setAttribute("data-king", m.rankLetter("K"));
  pile.children[0].setAttribute("aria-label", m.emptyPile(place));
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
