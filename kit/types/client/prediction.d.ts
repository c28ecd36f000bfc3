export function stateOf(game: Game, known?: State): State;
export function predict(state: State, action: Action, rules: Rules): State;
/**
 * `move` and `of` record what the action meant when it was first predicted.
 */
export type Action = {
    type: "move" | "undo" | "redo" | "restart" | "resign";
    key: string;
    request?: MoveRequest | undefined;
    move?: {
        card: string;
        from: string;
        to: string;
        count: number;
    } | undefined;
    /**
     * The id of the entry that it goes to.
     */
    of?: string | undefined;
};
/**
 * The top of the undo or redo stack.
 */
export type Entry = {
    /**
     * The key of the move that it takes back or makes again.
     */
    id: string;
    /**
     * Missing if only the server knows it.
     */
    position?: {
        columns: string[][];
        cells: (string | null)[];
        foundations: import("#api").components["schemas"]["Foundations"];
    } | null | undefined;
    cardMoves?: number | undefined;
    steps?: {
        card: string;
        from: string;
        to: string;
        auto: boolean;
    }[] | undefined;
    below?: Entry | undefined;
};
/**
 * `move` and `of` record what the action meant when it was first predicted.
 */
export type State = {
    position: Position | null;
    lastKnown: Position;
    status: Status;
    counts: Counts;
    steps: Step[];
    /**
     * Stands for all that happened before this client knew the game.
     */
    unseen: Entry;
    undo?: Entry | undefined;
    redo?: Entry | undefined;
    start?: Entry | undefined;
};
import type { Game } from "#api";
import type { Rules } from "#api";
import type { MoveRequest } from "../rules/referee.js";
import type { Position } from "#api";
import type { Status } from "#api";
import type { Counts } from "#api";
import type { Step } from "#api";
