export function resolve(position: Position, request: MoveRequest, rules: RulesRequest): Move;
/**
 * `to` is a place, the card to go onto, "column" or "cell". Without it the move is a tap.
 */
export type MoveRequest = {
    card: string;
    to?: string;
    from?: string;
    count?: number;
};
import type { Position } from "#api";
import type { RulesRequest } from "#api";
import type { Move } from "#api";
