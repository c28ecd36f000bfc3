/**
 * The server's last answer, with the queued actions played over it.
 * Fires "change" with `{cause, steps}` in `detail`, "problem" and "waiting" with a `Problem`, and "restored".
 */
export class Game extends EventTarget {
    /** @param {Client} client @param {ServerGame} game */
    constructor(client: Client, game: ServerGame);
    /** While an element checks whose its token is, the game takes no actions and no hints. */
    isPaused: boolean;
    get id(): string;
    get confirmed(): {
        id: string;
        deal: string | null;
        daily: string | null;
        race: string | null;
        puzzle: import("#api").components["schemas"]["PuzzleTry"] | null;
        winnable: boolean | null;
        difficulty: import("#api").components["schemas"]["Difficulty"] | null;
        rules: import("#api").components["schemas"]["Rules"];
        coach: boolean;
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
        verdict: import("#api").components["schemas"]["Verdict"] | null;
        position: import("#api").components["schemas"]["Position"];
        legal_moves: import("#api").components["schemas"]["Move"][];
    };
    /** Someone else's public game. */
    get readOnly(): boolean;
    /** How many actions the server has yet to answer. */
    get pending(): number;
    /** Why a request of this game is waiting, if one is. */
    get waitingFor(): Problem | null;
    get state(): "closed" | "sending" | "settled" | "waiting_for_player" | "waiting_for_server";
    /** An undo, redo or restart leads to a position that only the server knows. */
    get awaitsPosition(): boolean;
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
    /** A coached game's. Null while actions are unanswered. */
    get verdict(): "unknown" | "winnable" | "unwinnable" | null;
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
    /**
     * A hint for the position after the queued actions. Once `signal` is aborted, it is not sent.
     * @param {{signal?: AbortSignal}} [options]
     * @returns {Promise<Hint>}
     */
    hint({ signal }?: {
        signal?: AbortSignal;
    }): Promise<Hint>;
    /** Turns the coach on, which counts as one hint. */
    coach(): Promise<void>;
    /** Of the position on show. It is no hint, and changes nothing. @returns {Promise<Explanation>} */
    explain(): Promise<Explanation>;
    /** The moves of the current line, as the server has it. @returns {AsyncIterable<LineMove>} */
    line(): AsyncIterable<LineMove>;
    /**
     * Resolves once every action has been answered. Rejects if the game is closed before that, or if
     * the server refuses a token that cannot be renewed. The actions are kept either way.
     * @returns {Promise<void>}
     */
    settled(): Promise<void>;
    /**
     * Keeps in step with moves made elsewhere, by long polling for `wait` seconds at a time.
     * @param {{signal?: AbortSignal, wait?: number}} [options]
     */
    follow({ signal, wait }?: {
        signal?: AbortSignal;
        wait?: number;
    }): void;
    /** Has the requests that are waiting try again now. */
    retryNow(): void;
    /** Ends its requests. Unanswered actions are sent when the game is next opened. */
    close(): void;
    #private;
}
export type Client = {
    api: Seahaven;
    storage: Storage;
    canRenewToken: () => boolean;
};
import { Problem } from "../problem.js";
import type { MoveRequest } from "../rules/referee.js";
import type { Hint } from "#api";
import type { Explanation } from "#api";
import type { LineMove } from "#api";
import type { Game as ServerGame } from "#api";
import type { Seahaven } from "../client.js";
import type { Storage } from "./storage.js";
