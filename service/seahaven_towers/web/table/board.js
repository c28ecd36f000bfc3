// Draws positions and plays steps, in the order given. It knows nothing of the rules or the server.
//
// A card lies where its pile puts it. The one exception is the drag in progress, and which cards
// that takes along is worked out afresh at every change, so no offset can be left behind.

import { glide, ground, isStill, pause } from "./motion.js";
import {
  DECK,
  cardsIn,
  createCard,
  createPile,
  layOut,
  pileName,
  pileOf,
  stackFrom,
  tidy,
  topOf,
} from "./piles.js";

const EMPTY = { cells: Array(4).fill(null), columns: Array(10).fill([]), foundations: {} };
const STEP_MS = 130;

export class Board {
  /** Resolves when all that was asked for so far has been shown. */
  settled = Promise.resolve();

  #cards;
  #piles;
  #stepsLeft = 0;
  #drag = null;

  constructor(root, { playable }) {
    const role = playable ? "button" : "img";
    this.root = root;
    this.#cards = new Map(DECK.map((card) => [card, createCard(card, role)]));
    this.#piles = new Map(layOut(EMPTY).map(([name]) => [name, createPile(name, role)]));
    root.replaceChildren(...this.piles);
  }

  get piles() {
    return [...this.#piles.values()];
  }

  card(card) {
    return this.#cards.get(card);
  }

  pile(place, card) {
    return this.#piles.get(pileName(place, card));
  }

  /** Deals a position from the foot of the table, row by row. */
  deal(position) {
    return this.#next(async () => {
      this.#rearrange(() => this.#put(position));
      if (isStill()) return;
      const row = (card) => card.style.getPropertyValue("--row");
      const cards = this.piles.flatMap(cardsIn).sort((a, b) => row(a) - row(b));
      this.root.classList.add("gathered");
      glide(cards, () => this.root.classList.remove("gathered"), { stagger: 8 });
      await pause(600);
    });
  }

  /** Plays the steps one by one, then brings any card still out of place to the position. */
  play(steps, position) {
    this.#stepsLeft += steps.length;
    return this.#next(async () => {
      for (const { card, to } of steps) {
        this.#carry([this.card(card)], this.pile(to, card));
        // The more there is to show, the faster it goes, so the table never lags far behind.
        if (--this.#stepsLeft && !isStill()) await pause(STEP_MS / (1 + this.#stepsLeft / 16));
      }
      const strays = this.#strays(position);
      if (strays.length) glide(strays, () => this.#rearrange(() => this.#put(position)));
    });
  }

  /** Shows cards as moved before the server has answered. The next `play` has the last word. */
  anticipate(cards, place) {
    const elements = cards.map((card) => this.card(card));
    return this.#next(() => this.#carry(elements, this.pile(place, cards[0])));
  }

  /** Shows a card, and those on it, this far from their place, for as long as it is in `pile`. */
  drag(card, pile, x, y) {
    if (!this.#drag) stackFrom(card).forEach(ground);
    this.#drag = { card, pile, offset: `${x}px ${y}px` };
    this.#showDrag();
  }

  /** Ends the drag, and lets its cards glide back. */
  release() {
    glide([...this.root.querySelectorAll(".dragged")], () => {
      this.#drag = null;
      this.#showDrag();
    });
  }

  /** Gives these elements a class, and takes it from all others. */
  mark(name, elements = []) {
    for (const marked of this.root.querySelectorAll(`.${name}`)) marked.classList.remove(name);
    for (const element of elements) element.classList.add(name);
  }

  #showDrag() {
    const { card, pile, offset } = this.#drag ?? {};
    const stack = card && pileOf(card) === pile ? stackFrom(card) : [];
    this.mark("dragged", stack);
    for (const each of stack) each.style.setProperty("--offset", offset);
  }

  #next(show) {
    return (this.settled = this.settled.then(show).catch(reportError));
  }

  #carry(cards, pile) {
    for (const card of cards) card.classList.remove("waiting");
    glide(cards, () => this.#rearrange(() => pile.append(...cards)));
  }

  #strays(position) {
    return layOut(position).flatMap(([name, cards]) => {
      const present = cardsIn(this.#piles.get(name));
      return cards.map((card) => this.card(card)).filter((card, row) => card !== present[row]);
    });
  }

  #put(position) {
    for (const [name, cards] of layOut(position)) {
      const pile = this.#piles.get(name);
      cards.forEach((card, row) => {
        const present = pile.children[row + 1] ?? null;
        if (present !== this.card(card)) pile.insertBefore(this.card(card), present);
      });
    }
  }

  // An element loses the focus when it moves. The focus stays with the pile instead.
  #rearrange(change) {
    const focused = document.activeElement;
    const pile = this.root.contains(focused) ? pileOf(focused) : null;
    change();
    this.piles.forEach(tidy);
    this.#showDrag();
    const columns = this.piles.filter((each) => each.matches(".column"));
    this.root.style.setProperty(
      "--longest",
      Math.max(10, ...columns.map((c) => cardsIn(c).length)),
    );
    if (pile && (document.activeElement !== focused || focused.ariaHidden === "true")) {
      topOf(pile).focus();
    }
  }
}
