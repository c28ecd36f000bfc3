// The table's elements. A pile holds a slot, which stands for it while it is empty, then its cards.

import { el } from "../ui/dom.js";
import { RANKS, SUITS, capital, cardName, placeName } from "../ui/words.js";
import { face, suitMark } from "./art.js";

export const DECK = Object.keys(SUITS).flatMap((suit) => [...RANKS].map((rank) => rank + suit));

export const cardsIn = (pile) => [...pile.querySelectorAll(".card")];
export const pileOf = (element) => element.closest(".pile");
export const topOf = (pile) => pile.lastElementChild;
export const isHome = (element) => pileOf(element).dataset.place === "foundation";

/** A card and those that lie on it. */
export function stackFrom(card) {
  const cards = cardsIn(pileOf(card));
  return cards.slice(cards.indexOf(card));
}

/** The API has one place called "foundation", and the table has a pile for each suit. */
export const pileName = (place, card) => (place === "foundation" ? `foundation:${card[1]}` : place);

/** A position as `[pile name, cards]` pairs, in reading order. */
export function layOut({ cells, foundations, columns }) {
  const built = (suit) => DECK.filter((card) => card[1] === suit).slice(0, foundations[suit]);
  return [
    ...cells.map((card, i) => [`cell:${i}`, card ? [card] : []]),
    ...Object.keys(SUITS).map((suit) => [`foundation:${suit}`, built(suit)]),
    ...columns.map((cards, i) => [`column:${i}`, cards]),
  ];
}

export function createCard(card, role) {
  const data = { "data-card": card, "data-suit": card[1] };
  return el("div", { class: "card", ...data, ...labelled(role, cardName(card)) }, face(card));
}

export function createPile(name, role) {
  const [kind, which] = name.split(":");
  const suit = kind === "foundation" ? which : null;
  const label = suit ? `foundation of ${SUITS[suit]}` : placeName(name);
  const place = suit ? kind : name;
  return el(
    "div",
    { class: `pile ${kind}`, "data-place": place, role: "group", "aria-label": capital(label) },
    el(
      "div",
      { class: "slot", ...labelled(role, `Empty ${label}`) },
      suit && suitMark(suit, "suit"),
    ),
  );
}

/** Tells the style sheet how to fan a pile, and screen readers what can be seen of it. */
export function tidy(pile) {
  const cards = cardsIn(pile);
  pile.style.setProperty("--count", cards.length);
  pile.firstElementChild.ariaHidden = cards.length > 0;
  cards.forEach((card, row) => {
    card.style.setProperty("--row", row);
    card.ariaHidden = isHome(card) && card !== topOf(pile);
  });
}

const labelled = (role, label) => ({
  role,
  "aria-label": label,
  tabindex: role === "button" ? -1 : null,
});
