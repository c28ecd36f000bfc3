export { cardName } from "./cards.js";
import { BoardElement } from "./board/element.js";
import { GameElement } from "./game/element.js";
export { BoardElement, GameElement };
export { Game, Problem, Race, Seahaven } from "./client.js";
export { legalMoves, play } from "./rules.js";
export { gameName, moveName } from "./words.js";
