export class Outbox {
    /** @param {Owner} owner @param {StoredOutbox} stored @param {ServerGame} game @param {Entry} [left] */
    constructor(owner: Owner, stored: StoredOutbox, game: ServerGame, left?: Entry);
    /** The server's last answer. @type {ServerGame} */ confirmed: ServerGame;
    /** That, with the queue played over it. @type {State} */ shown: State;
    get pending(): number;
    /** Throws if the action cannot be done. @param {Action} action */
    add(action: Action): void;
    /** Resolves when the outbox is empty, or its game is closed. */
    deliver(): Promise<void>;
    /** Leaves the queue to whoever opens the game next. */
    release(): void;
    /** Takes a game that was read, once no answer is awaited. @param {ServerGame} game @param {Step[]} [steps] */
    learn(game: ServerGame, steps?: Step[]): void;
    #private;
}
export type Owner = {
    request: (method: string, path: string, options: Options) => Promise<any>;
    closed: AbortSignal;
    onChange: (cause: string, steps: Step[]) => void;
    onDropped: (problem: Problem) => void;
};
export type Judgement = {
    game: ServerGame;
    /**
     * How many of the actions that were sent are in the log.
     */
    stored: number;
    problem?: Problem | undefined;
};
import type { Game as ServerGame } from "#api";
import type { State } from "./prediction.js";
import type { Action } from "./prediction.js";
import type { Step } from "#api";
import type { StoredOutbox } from "./stored-outbox.js";
import type { Entry } from "./stored-outbox.js";
import type { Options } from "../client.js";
import type { Problem } from "../problem.js";
