// The whole kit: the rules, the client, and the two elements, which it defines.

import { BoardElement } from "./board/element.js";
import { GameElement } from "./game/element.js";
import { messages } from "./messages.js";
import { gameInWords, moveInWords } from "./words.js";

export { Game, Problem, Race, Seahaven } from "./client.js";
export { legalMoves, play, variants } from "./rules.js";
export { BoardElement, GameElement, messages };

/** @typedef {import("./messages.js").Messages} Messages */

/** Such as "8 of clubs". @param {string} card */
export const cardName = (card) => messages.card(card);

/**
 * Such as "8 of clubs onto the 9 of clubs".
 * @param {import("./words.js").NamedMove} move
 * @param {import("#api").Position} [position] The one before the move. Seahaven Towers needs none.
 */
export const moveName = (move, position) => moveInWords(messages, move, position);

/** Such as "Baker's Game". @param {import("#api").Variant} variant */
export const variantName = (variant) => messages.variantName(variant);

/** Such as "Deal 7" or "Daily, 31 Jan 2026". @param {import("./words.js").NamedGame} game */
export const gameName = (game) => gameInWords(messages, game);

// A page may load two copies, and a server that renders pages has no registry.
if (globalThis.customElements && !customElements.get("seahaven-board")) {
  customElements.define("seahaven-board", BoardElement);
  customElements.define("seahaven-game", GameElement);
}
