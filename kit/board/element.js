/** @import { Move, Position, Step } from "#api" */
/** @import { Messages } from "../messages.js" */

import { isWon } from "../cards.js";
import {
  adoptStyles,
  announce,
  attachShadow,
  Base,
  el,
  emit,
  parsed,
  takeEarlyProperties,
} from "../dom.js";
import { messagesWith } from "../messages.js";
import { Problem } from "../problem.js";
import { stepsInWords } from "../words.js";
import { celebrate } from "./celebration.js";
import { Hand } from "./hand.js";
import { keyboardFor } from "./keyboard.js";
import { isPosition } from "./piles.js";
import { listenToPointer } from "./pointer.js";
import { registerLengths, STYLES } from "./styles.js";
import { Table } from "./table.js";

/** @typedef {"badPosition" | "badLegalMoves" | "badHighlight" | "badFrozen" | "badCard"} Fault */

/**
 * `<seahaven-board>`: the cards alone, with no rules and no network.
 * Fires "seahaven-move" with the chosen entry of `legalMoves`, "seahaven-illegal" with the
 * `{card, to}` of any other try, and "seahaven-error" with a `Problem`.
 */
export class BoardElement extends Base {
  static observedAttributes = [
    "position",
    "legal-moves",
    "highlight",
    "frozen",
    "needed",
    "blocker",
  ];

  /** @type {Position | null} */ #position = null;
  /** @type {Move[] | null} */ #legalMoves = null;
  /** @type {{card: string, to?: string} | string[] | null} */ #highlight = null;
  /** @type {string[] | null} */ #frozen = null;
  /** @type {Record<"needed" | "blocker", string | null>} */ #marked = {
    needed: null,
    blocker: null,
  };
  /** @type {Partial<Messages> | null | undefined} */ #messages;
  /** One for each property that was given a bad value. @type {Set<Fault>} */
  #faults = new Set();
  #table = new Table();
  #hand = new Hand(this.#table, (name, detail) => emit(this, name, detail));
  #keyboard = keyboardFor(this.#table, this.#hand, (text) => announce(this.#announcer, text));
  #announcer = el("div", { id: "steps", class: "unseen", "aria-live": "polite" });
  #failure = el("p", { class: "failure", part: "message", role: "alert" });
  #connection = new AbortController();

  constructor() {
    super();
    attachShadow(this, this.#failure, this.#table.root, this.#announcer);
    this.#table.setRoles(false);
    this.addEventListener(
      "keydown",
      (event) => this.#keyboard.onKey(event) && event.preventDefault(),
    );
    // `:has(:focus-visible)` would restyle every pile at each tap.
    const { root } = this.#table;
    const showKeys = () =>
      root.classList.toggle("shows-keys", root.querySelector(":focus-visible") !== null);
    for (const type of ["focusin", "focusout", "keydown"]) root.addEventListener(type, showKeys);
  }

  get position() {
    return this.#position;
  }
  set position(position) {
    this.#show(position);
  }

  /** Replaces any of the kit's words. @returns {Partial<Messages> | null | undefined} */
  get messages() {
    return this.#messages;
  }
  set messages(given) {
    this.#messages = given;
    this.#table.translate(messagesWith(given));
    this.#announcer.replaceChildren();
    this.#showFaults();
  }

  /** With null, the board takes no input. */
  get legalMoves() {
    return this.#legalMoves;
  }
  set legalMoves(value) {
    const moves = parsed(value) ?? null;
    const good =
      !moves || (Array.isArray(moves) && moves.every((it) => it?.card && it.to && it.from));
    this.#legalMoves = this.#check("badLegalMoves", good) ? moves : null;
    this.#hand.update(this.#position, this.#legalMoves);
  }

  /** A move, or a list of cards and places. */
  get highlight() {
    return this.#highlight;
  }
  set highlight(value) {
    const given = parsed(value) ?? null;
    const names = Array.isArray(given)
      ? given
      : given
        ? [given.card, ...(given.to ? [given.to] : [])]
        : [];
    const found = names.map(
      (name) => this.#table.card(name) ?? this.#table.pile(name, `${names[0]}`),
    );
    const good = this.#check("badHighlight", found.every(Boolean));
    this.#highlight = good ? given : null;
    this.#hand.hinted = Array.isArray(this.#highlight) ? null : this.#highlight;
    this.#table.setClass("hinted", good ? found : []);
  }

  /** A list of cards to show as ones that can never move. */
  get frozen() {
    return this.#frozen;
  }
  set frozen(value) {
    const given = parsed(value) ?? null;
    const good = !given || (Array.isArray(given) && given.every((it) => this.#table.card(it)));
    this.#frozen = this.#check("badFrozen", good) ? given : null;
    this.#table.mark("frozen", this.#frozen ?? []);
  }

  /** The card that an explanation is about. */
  get needed() {
    return this.#marked.needed;
  }
  set needed(card) {
    this.#markCard("needed", card);
  }

  /** The card that keeps the needed one in. */
  get blocker() {
    return this.#marked.blocker;
  }
  set blocker(card) {
    this.#markCard("blocker", card);
  }

  /** Gives the keyboard to the table. */
  focus() {
    this.#keyboard.focusTable();
  }

  /**
   * Takes the position at once, and animates the steps that led to it. On an empty board it deals.
   * Resolves when the cards have landed.
   * @param {Step[]} steps
   * @param {Position} position
   */
  async play(steps, position) {
    const flights = this.#show(position, steps);
    if (steps.length && this.#hand.enabled)
      announce(this.#announcer, stepsInWords(this.#table.messages, steps));
    await Promise.allSettled(flights.map((flight) => flight.finished));
    const won = this.#position && isWon(this.#position);
    if (won && flights.length && steps.length && this.isConnected) celebrate(this.#table);
  }

  connectedCallback() {
    registerLengths(this.ownerDocument);
    adoptStyles(this, STYLES);
    takeEarlyProperties(this);
    this.#connection = new AbortController();
    listenToPointer(this.#table, this.#hand, this.#connection.signal);
  }

  disconnectedCallback() {
    this.#connection.abort();
  }

  /** @param {string} name @param {unknown} _old @param {string | null} value */
  attributeChangedCallback(name, _old, value) {
    Object.assign(this, { [name === "legal-moves" ? "legalMoves" : name]: value });
  }

  /** @param {unknown} value @param {Step[]} [steps] */
  #show(value, steps) {
    const given = parsed(value) ?? null;
    this.#position = this.#check("badPosition", !given || isPosition(given)) ? given : null;
    if (!this.#position) this.#announcer.replaceChildren();
    const flights = this.#table.show(this.#position, steps);
    this.#hand.update(this.#position, this.#legalMoves);
    return flights;
  }

  /** @param {"needed" | "blocker"} name @param {string | null} card */
  #markCard(name, card) {
    const good = this.#check("badCard", !card || Boolean(this.#table.card(card)));
    this.#marked[name] = (good && card) || null;
    this.#table.mark(name, card ? [card] : []);
  }

  /** @param {Fault} fault @param {boolean} good */
  #check(fault, good) {
    if (good) this.#faults.delete(fault);
    else this.#faults.add(fault);
    this.#showFaults();
    const detail = this.#table.messages[fault];
    // Later, so that a script which follows the markup can listen.
    if (!good)
      setTimeout(emit, 0, this, "error", new Problem({ code: "invalid_attribute", detail }));
    return good;
  }

  #showFaults() {
    this.#failure.textContent = [...this.#faults].map((it) => this.#table.messages[it]).join(" ");
  }
}
