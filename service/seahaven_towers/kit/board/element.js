/** @import { Move, Position, Step } from "#api" */

import { isWon } from "../cards.js";
import { announce, attachShadow, Base, el, emit, parsed, takeEarlyProperties } from "../dom.js";
import { Problem } from "../problem.js";
import { stepsName } from "../words.js";
import { celebrate } from "./celebration.js";
import { Hand } from "./hand.js";
import { keyboardFor } from "./keyboard.js";
import { isPosition } from "./piles.js";
import { listenToPointer } from "./pointer.js";
import { STYLES } from "./styles.js";
import { Table } from "./table.js";

/**
 * `<seahaven-board>`: the cards alone, with no rules and no network.
 * Fires "seahaven-move" with the chosen entry of `legalMoves`, "seahaven-illegal" with the
 * `{card, to}` of any other try, and "seahaven-error" with a `Problem`.
 */
export class BoardElement extends Base {
  static observedAttributes = ["position", "legal-moves", "highlight"];

  /** @type {Position | null} */ #position = null;
  /** @type {Move[] | null} */ #legalMoves = null;
  /** @type {{card: string, to?: string} | string[] | null} */ #highlight = null;
  /** What is wrong with each property that was given a bad value. @type {Map<string, string>} */
  #faults = new Map();
  #table = new Table();
  #hand = new Hand(this.#table, (name, detail) => emit(this, name, detail));
  #announcer = el("div", { id: "steps", class: "unseen", "aria-live": "polite" });
  #failure = el("p", { class: "failure", part: "message", role: "alert" });
  #connection = new AbortController();

  constructor() {
    super();
    attachShadow(this, STYLES, this.#failure, this.#table.root, this.#announcer);
    this.#table.setRoles(false);
    const onKey = keyboardFor(this.#table, this.#hand, (text) => announce(this.#announcer, text));
    this.addEventListener("keydown", (event) => onKey(event) && event.preventDefault());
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

  /** With null, the board takes no input. */
  get legalMoves() {
    return this.#legalMoves;
  }
  set legalMoves(value) {
    const moves = parsed(value) ?? null;
    const good =
      !moves || (Array.isArray(moves) && moves.every((it) => it?.card && it.to && it.from));
    this.#legalMoves = this.#check("legalMoves", good, "a list of moves") ? moves : null;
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
    const good = this.#check(
      "highlight",
      found.every(Boolean),
      "a move, or a list of cards and places",
    );
    this.#highlight = good ? given : null;
    this.#table.setClass("hinted", good ? found : []);
  }

  /**
   * Takes the position at once, and animates the steps that led to it. On an empty board it deals.
   * Resolves when the cards have landed.
   * @param {Step[]} steps
   * @param {Position} position
   */
  async play(steps, position) {
    const flights = this.#show(position, steps);
    if (steps.length && this.#hand.enabled) announce(this.#announcer, stepsName(steps));
    await Promise.allSettled(flights.map((flight) => flight.finished));
    const won = this.#position && isWon(this.#position);
    if (won && flights.length && steps.length && this.isConnected) celebrate(this.#table);
  }

  connectedCallback() {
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
    const wanted = "ten columns, four cells and the foundations, with each card once";
    this.#position = this.#check("position", !given || isPosition(given), wanted) ? given : null;
    const flights = this.#table.show(this.#position, steps);
    this.#hand.update(this.#position, this.#legalMoves);
    return flights;
  }

  /** @param {string} name @param {boolean} good @param {string} wanted */
  #check(name, good, wanted) {
    const detail = `The board's ${name} must be ${wanted}.`;
    if (good) this.#faults.delete(name);
    else this.#faults.set(name, detail);
    this.#failure.textContent = [...this.#faults.values()].join(" ");
    // Later, so that a script which follows the markup can listen.
    if (!good)
      setTimeout(emit, 0, this, "error", new Problem({ code: "invalid_attribute", detail }));
    return good;
  }
}
