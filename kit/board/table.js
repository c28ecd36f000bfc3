// Draws positions. Each card is put in its pile at once, and animation only follows, so there is no
// queue that could fall behind play.

/** @import { Position, Step } from "#api" */

import { el } from "../dom.js";
import { messages } from "../messages.js";
import { traitsOf } from "../rules/building.js";
import { drawLetter } from "./art.js";
import { glide, ground, hurry, scaleOf } from "./motion.js";
import {
  cardsIn,
  codeOf,
  createCard,
  createPile,
  DECK,
  labelCard,
  labelPile,
  layOut,
  pileOf,
  stackFrom,
  tidy,
  topOf,
} from "./piles.js";

const FOUNDATIONS = { C: 0, D: 0, H: 0, S: 0 };
const EMPTY = { cells: Array(4).fill(null), columns: Array(10).fill([]), foundations: FOUNDATIONS };
const STEP_MS = 110;
const ALL_STEPS_MS = 1600;
const DEAL_MS = 8;

export class Table {
  #cards = new Map(DECK.map((card) => [card, createCard(card)]));
  #piles = new Map(layOut(EMPTY).map(([name]) => [name, createPile(name)]));
  /** @type {{card: HTMLElement, pile: HTMLElement, offset: string} | null} */
  #drag = null;
  /** Of the variant that the table is set out for. @type {object | null} */
  #traits = null;

  /** Those that the variant on show has, in reading order. */
  piles = [...this.#piles.values()];
  root = el("div", { class: "table", role: "group" }, ...this.piles);
  /** @type {import("../messages.js").Messages} */ messages = messages;

  constructor() {
    this.translate(messages);
  }

  /** @param {typeof messages} m */
  translate(m) {
    this.messages = m;
    this.root.setAttribute("aria-label", m.table);
    for (const [code, card] of this.#cards) {
      labelCard(card, m);
      drawLetter(card, m.rankLetter(code[0]));
    }
    for (const [name, pile] of this.#piles) labelPile(pile, name, m);
  }

  /** Marks these cards, and no others. @param {"frozen" | "needed" | "blocker"} name @param {string[]} cards */
  mark(name, cards) {
    for (const [code, card] of this.#cards) {
      if (card.classList.contains(name) === cards.includes(code)) continue;
      card.classList.toggle(name);
      labelCard(card, this.messages);
    }
  }

  /** @param {string} card */
  card(card) {
    return /** @type {HTMLElement} */ (this.#cards.get(card));
  }

  /** The API has one foundation, and the table one for each suit. @param {string} place @param {string} [card] */
  pile(place, card = "") {
    const name = place === "foundation" ? `foundation:${card[1]}` : place;
    return /** @type {HTMLElement} */ (this.#piles.get(name));
  }

  /** The card or slot that has the focus, or else the root if that has it. */
  get focused() {
    return /** @type {HTMLElement | null} */ (this.root.parentNode?.querySelector(":focus"));
  }

  /** @param {boolean} playable */
  setRoles(playable) {
    this.root.toggleAttribute("data-playable", playable);
    const slots = [...this.#piles.values()].map((pile) => pile.children[0]);
    for (const each of [...this.#cards.values(), ...slots]) each.role = playable ? "button" : "img";
    const { focused, root } = this;
    // The table itself can always hold the focus, so that the keys outlast a game.
    root.tabIndex = playable && !focused ? 0 : -1;
    if (focused && !playable) root.focus({ preventScroll: true });
    for (const each of [...this.#cards.values(), ...slots]) {
      if (playable) each.setAttribute("tabindex", "-1");
      else each.removeAttribute("tabindex");
    }
  }

  /**
   * Gives the flights that it began. Without steps there are none.
   * @param {Position | null} position
   * @param {Step[]} [steps]
   */
  show(position, steps) {
    // An empty table keeps its shape, since the next game is likely to be of the same variant.
    if (position && traitsOf(position) !== this.#traits) this.#setOut(position);
    const layout = layOut(position ?? EMPTY);
    const strays = layout.flatMap(([name, cards]) => {
      const present = cardsIn(this.pile(name));
      return cards.map((card) => this.card(card)).filter((card, row) => card !== present[row]);
    });
    if (position ? !strays.length : !this.root.querySelector(".card")) return [];
    this.root.querySelector(".celebration")?.remove();
    hurry(this.root);
    if (!steps) {
      strays.forEach(ground);
      this.#arrange(layout);
      return [];
    }
    const { x, width, bottom } = this.root.getBoundingClientRect();
    const delays = this.#delays(strays, steps);
    return glide(this.root, delays, () => this.#arrange(layout), { x: x + width / 2, y: bottom });
  }

  /**
   * Shows a card, and those on it, this far on the screen from their place, for as long as it is in `pile`.
   * @param {HTMLElement} card @param {HTMLElement} pile @param {number} x @param {number} y
   */
  drag(card, pile, x, y) {
    if (!this.#drag) stackFrom(card).forEach(ground);
    const scale = scaleOf(this.root);
    this.#drag = { card, pile, offset: `${x / scale}px ${y / scale}px` };
    this.#showDrag();
  }

  /** Ends the drag, and lets its cards glide back. */
  release() {
    if (!this.#drag) return;
    const dragged = [...this.#cards.values()].filter((card) => card.matches(".dragged"));
    glide(this.root, new Map(dragged.map((card) => [card, 0])), () => {
      this.#drag = null;
      this.#showDrag();
    });
  }

  /** Gives these elements a class, and takes it from all others. @param {string} name @param {Element[]} elements */
  setClass(name, elements = []) {
    for (const each of [...this.#cards.values(), ...this.#piles.values()]) {
      each.classList.toggle(name, elements.includes(each));
    }
  }

  /** Gives the table the columns and the look of the position's variant. @param {Position} position */
  #setOut(position) {
    const traits = traitsOf(position);
    const { columns, building, kings_only } = traits;
    this.#traits = traits;
    const all = [...this.#piles.values()];
    this.piles = all.slice(0, 8 + columns);
    for (const extra of all.slice(8 + columns)) extra.remove();
    this.root.append(...this.piles.filter((pile) => !pile.parentNode));
    this.piles.forEach(tidy);
    Object.assign(this.root.dataset, { columns, building, kingsOnly: kings_only });
  }

  /** The cards of a move go together, however long its run, and automatic ones one by one. @param {HTMLElement[]} strays @param {Step[]} steps */
  #delays(strays, steps) {
    const gap = Math.min(STEP_MS, ALL_STEPS_MS / steps.filter((step) => step.auto).length);
    const dealt = strays.filter((card) => !card.isConnected);
    const delays = new Map(
      strays.map((card) => [card, Math.max(dealt.indexOf(card), 0) * DEAL_MS]),
    );
    const byHand = new Set(steps.filter((step) => !step.auto).map((step) => step.card));
    let time = 0;
    for (const [i, { card, auto }] of steps.entries()) {
      if (i && (auto || steps[i - 1].auto)) time += gap;
      const follows = !auto || !byHand.has(card);
      if (follows && delays.has(this.card(card))) delays.set(this.card(card), time);
    }
    return new Map([...delays].sort((a, b) => a[1] - b[1]));
  }

  /** @param {[string, string[]][]} layout */
  #arrange(layout) {
    const { focused } = this;
    const focusedPile = focused && focused !== this.root ? pileOf(focused) : null;
    const changed = layout.filter(
      ([name, cards]) => `${cardsIn(this.pile(name)).map(codeOf)}` !== `${cards}`,
    );
    for (const [name, cards] of changed) {
      const pile = this.pile(name);
      for (const [row, card] of cards.entries()) {
        const present = pile.children[row + 1] ?? null;
        if (present !== this.card(card)) pile.insertBefore(this.card(card), present);
      }
      for (const extra of cardsIn(pile).slice(cards.length)) extra.remove();
    }
    for (const [name] of changed) tidy(this.pile(name));
    this.#showDrag();
    const longest = Math.max(10, ...layout.slice(8).map(([, cards]) => cards.length));
    this.root.style.setProperty("--longest", `${longest}`);
    // An element loses the focus when it moves. The focus stays with the pile instead.
    if (focusedPile && (this.focused !== focused || focused?.ariaHidden === "true")) {
      topOf(focusedPile).focus({ preventScroll: true });
    }
  }

  #showDrag() {
    const drag = this.#drag;
    const stack = drag && pileOf(drag.card) === drag.pile ? stackFrom(drag.card) : [];
    this.setClass("dragged", stack);
    for (const each of this.#cards.values()) {
      each.style.translate = drag && stack.includes(each) ? drag.offset : "";
    }
  }
}
