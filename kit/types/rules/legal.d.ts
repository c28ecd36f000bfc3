/**
 * Every legal move, in the server's order.
 * @param {Position} position
 * @param {RulesRequest} [rules]
 */
export function legalMoves(position: Position, rules?: RulesRequest): {
    card: string;
    from: string;
    to: string;
    count: number;
}[];
/** @type {(card: string, last: string | undefined) => boolean} */
export const goesOn: (card: string, last: string | undefined) => boolean;
/** @type {(position: Position, rules: RulesRequest) => number} */
export const longestRun: (position: Position, rules: RulesRequest) => number;
import type { Position } from "#api";
import type { RulesRequest } from "#api";
