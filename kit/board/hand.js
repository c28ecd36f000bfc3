// Turns what the player does with a card into one of the legal moves.

/** @import { Move, Position } from "#api" */
/** @import { Table } from "./table.js" */

import { tapMove } from "../rules/taps.js";
import { shake } from "./motion.js";
import { codeOf, isPlayable, placeOf, stackFrom } from "./piles.js";

export class Hand {
  /** @type {HTMLElement | null} */ lifted = null;
  /** The move that is highlighted, if one is. @type {{card: string, to?: string} | null} */
  hinted = null;
  /** @type {Position | null} */ #position = null;
  /** @type {Move[] | null} */ #moves = null;
  #table;
  #emit;

  /** @param {Table} table @param {(name: string, detail: object) => void} emit */
  constructor(table, emit) {
    this.#table = table;
    this.#emit = emit;
  }

  get enabled() {
    return Boolean(this.#position && this.#moves);
  }

  /** @param {Position | null} position @param {Move[] | null} moves */
  update(position, moves) {
    const was = this.enabled;
    [this.#position, this.#moves] = [position, moves];
    if (this.enabled !== was) this.#table.setRoles(this.enabled);
    this.#table.setClass(
      "movable",
      (moves ?? []).map((move) => this.#table.card(move.card)),
    );
    this.lift(this.lifted && this.enabled && isPlayable(this.lifted) ? this.lifted : null);
  }

  /** @param {HTMLElement} card */
  destinations(card) {
    const piles = this.#movesOf(card).map((move) => this.#table.pile(move.to, move.card));
    return this.#table.piles.filter((pile) => piles.includes(pile));
  }

  /** Raises a card and lights its destinations; null lowers it. @param {HTMLElement | null} card */
  lift(card) {
    this.lifted = card;
    this.#table.setClass("lifted", card ? stackFrom(card) : []);
    this.#table.setClass("legal", card ? this.destinations(card) : []);
  }

  /** A hint may want a card somewhere other than where a tap would send it. @param {HTMLElement} card */
  tap(card) {
    if (!this.#position) return;
    const moves = this.#movesOf(card);
    const hinted = moves.find(
      ({ card, to }) => card === this.hinted?.card && to === this.hinted.to,
    );
    this.#choose(card, hinted ?? tapMove(this.#position, moves, codeOf(card)));
  }

  /** @param {HTMLElement} card @param {HTMLElement} pile */
  drop(card, pile) {
    const to = placeOf(pile);
    this.#choose(
      card,
      this.#movesOf(card).find((move) => move.to === to),
      to,
    );
  }

  /** @param {HTMLElement} card */
  #movesOf(card) {
    return (this.#moves ?? []).filter((move) => move.card === codeOf(card));
  }

  /** @param {HTMLElement} card @param {Move | undefined} move @param {string} [to] */
  #choose(card, move, to) {
    if (!this.enabled) return;
    if (move) return this.#emit("move", move);
    if (!to) shake(card);
    this.#emit("illegal", { card: codeOf(card), to });
  }
}
