export class Playing {
    /** @param {Game} game @param {Host} host @param {(problem: Problem) => void} report @param {AbortSignal} signal */
    constructor(game: Game, host: Host, report: (problem: Problem) => void, signal: AbortSignal);
    game: Game;
    begin(): void;
    follow(): void;
    /** What a wait is holding up, as a sentence. */
    get whatWaits(): string;
    /** @param {Move} move */
    move(move: Move): void;
    /** @param {() => unknown} act */
    attempt(act: () => unknown): Promise<void>;
    showHint(): Promise<void>;
    #private;
}
import type { Game } from "../client.js";
import type { Move } from "#api";
import type { Host } from "./session.js";
import { Problem } from "../problem.js";
