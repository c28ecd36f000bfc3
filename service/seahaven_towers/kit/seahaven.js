// The whole kit: the rules, the client, and the two elements, which it defines.

import { BoardElement } from "./board/element.js";
import { registerLengths } from "./board/styles.js";
import { GameElement } from "./game/element.js";

export { cardName } from "./cards.js";
export { Game, Problem, Race, Seahaven } from "./client.js";
export { legalMoves, play } from "./rules.js";
export { gameName, moveName } from "./words.js";
export { BoardElement, GameElement };

// A page may load two copies, and a server that renders pages has no registry.
if (globalThis.customElements && !customElements.get("seahaven-board")) {
  registerLengths();
  customElements.define("seahaven-board", BoardElement);
  customElements.define("seahaven-game", GameElement);
}
