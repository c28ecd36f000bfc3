/**
 * Makes a move, and the automatic ones after it. An illegal one throws a `Problem` with a `reason`.
 * @param {Position} position
 * @param {MoveRequest} move
 * @param {RulesRequest} [rules]
 * @returns {{position: Position, steps: Step[]}}
 */
export function play(position: Position, move: MoveRequest, rules?: RulesRequest): {
    position: Position;
    steps: Step[];
};
export { legalMoves } from "./rules/legal.js";
import type { Position } from "#api";
import type { MoveRequest } from "./rules/referee.js";
import type { RulesRequest } from "#api";
import type { Step } from "#api";
