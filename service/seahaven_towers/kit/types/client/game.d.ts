/**
 * The server's last answer, with the queued actions played over it.
 * Fires "change" with `{cause, steps}` in `detail`, and "problem" with a `Problem`.
 */
export class Game extends EventTarget {
    /** @param {Seahaven} api @param {Storage} storage @param {ServerGame} game */
    constructor(api: Seahaven, storage: Storage, game: ServerGame);
    get id(): string;
    get confirmed(): {
        id: string;
        deal: string | null;
        daily: string | null;
        race: string | null;
        winnable: boolean | null;
        difficulty: import("#api").components["schemas"]["Difficulty"] | null;
        rules: import("#api").components["schemas"]["Rules"];
        public: boolean;
        imported: boolean;
        counted: boolean;
        metadata?: import("#api").components["schemas"]["Metadata"];
        player: import("#api").components["schemas"]["Player"];
        status: import("#api").components["schemas"]["Status"];
        version: number;
        stuck: boolean;
        can_undo: boolean;
        can_redo: boolean;
        ranked: boolean;
        counts: import("#api").components["schemas"]["Counts"];
        created_at: string;
        updated_at: string;
        finished_at: string | null;
        position: import("#api").components["schemas"]["Position"];
        legal_moves: import("#api").components["schemas"]["Move"][];
    };
    /** Someone else's public game. */
    get readOnly(): boolean;
    /** How many actions the server has yet to answer. */
    get pending(): number;
    get position(): {
        columns: string[][];
        cells: (string | null)[];
        foundations: import("#api").components["schemas"]["Foundations"];
    };
    get status(): "playing" | "won" | "resigned";
    get counts(): {
        moves: number;
        card_moves: number;
        total_moves: number;
        undos: number;
        restarts: number;
        hints: number;
    };
    get legalMoves(): {
        card: string;
        from: string;
        to: string;
        count: number;
    }[];
    get stuck(): boolean;
    get canUndo(): boolean;
    get canRedo(): boolean;
    /** @param {MoveRequest} move */
    move({ card, to, from, count }: MoveRequest): void;
    undo(): void;
    redo(): void;
    restart(): void;
    resign(): void;
    /** A hint for the position after the queued actions. @returns {Promise<Hint>} */
    hint(): Promise<Hint>;
    /** Resolves once every action has been answered. Rejects if the game is closed before that. */
    settled(): Promise<void>;
    /**
     * Keeps in step with moves made elsewhere, by long polling for `wait` seconds at a time.
     * @param {{signal?: AbortSignal, wait?: number}} [options]
     */
    follow({ signal, wait }?: {
        signal?: AbortSignal;
        wait?: number;
    }): void;
    /** Ends its requests. Unanswered actions are sent when the game is next opened. */
    close(): void;
    #private;
}
import type { MoveRequest } from "../rules/referee.js";
import type { Hint } from "#api";
import type { Seahaven } from "../client.js";
import type { Storage } from "./storage.js";
import type { Game as ServerGame } from "#api";
