// Keeps the elements of one page out of each other's games.

/** @import { GameSummary } from "#api" */

import { parsed } from "../dom.js";
import { isOn, kindsGiven, variantOf } from "./opening.js";

/** @type {Set<Claim>} */
const claims = new Set();

/** One element's hold on a game, for as long as it has that game open. */
export class Claim {
  #element;
  #values;
  #namesItsGame;
  /** @type {string | undefined} */ #gameId;

  /** @param {HTMLElement} element @param {Record<string, any>} values */
  constructor(element, values) {
    this.#element = element;
    this.#values = values;
    const given = kindsGiven(values);
    this.#namesItsGame = given.some((name) => name !== "difficulty" && values[name] !== "next");

    const coach = isOn(values.coach) ? [true] : [];
    const { difficulty, puzzle, rules } = values;
    // Browsers store the slot, and those of Seahaven Towers name no variant.
    const variant = variantOf(values) === "seahaven" ? [] : [values.variant];
    const kind = JSON.stringify([given, difficulty, puzzle, parsed(rules), ...coach, ...variant]);
    let number = 0;
    while (this.#others.some(({ slot }) => slot === `${kind} ${number}`)) number++;
    /** Tells the element from the page's others, and is the same after a reload. @type {string} */
    this.slot = `${kind} ${number}`;
    claims.add(this);
  }

  /** False if another element holds the game, unless both name it. @param {string} id */
  take(id) {
    const isRival = (/** @type {Claim} */ other) =>
      other.#gameId === id && !(this.#namesItsGame && other.#namesItsGame);
    if (this.#others.some(isRival)) return false;
    this.#gameId = id;
    return true;
  }

  /** Whether another element asks for this game or its deal, and may still be opening it. @param {Pick<GameSummary, "id" | "deal" | "variant">} game */
  isNamedByOthers({ id, deal, variant }) {
    return this.#others
      .map((other) => other.#values)
      .some((it) => it.game === id || (`${it.deal}` === deal && variantOf(it) === variant));
  }

  release() {
    claims.delete(this);
  }

  /** An element that has left the page closes its game only a moment later. */
  get #others() {
    return [...claims].filter((other) => other !== this && other.#element.isConnected);
  }
}
