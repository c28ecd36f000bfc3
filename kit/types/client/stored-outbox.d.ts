/** Removes a game's entries, and gives them. @param {Storage} storage @param {string} gameId */
export function takeEntries(storage: Storage, gameId: string): Entry[];
export class StoredOutbox {
    /** @param {Storage} storage @param {ServerGame} game */
    constructor(storage: Storage, game: ServerGame);
    /** @param {Entry} entry */
    save(entry: Entry): void;
    /** The keys of the actions that another tab has taken since the last call. @returns {string[] | undefined} */
    takeReceipt(): string[] | undefined;
    #private;
}
export function abandonedGames(storage: Storage): {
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
}[];
export type Entry = {
    confirmed: ServerGame;
    queue: Action[];
    /**
     * How many of the queue the request under way holds.
     */
    sending: number;
    /**
     * The queue follows on actions that another tab has taken.
     */
    isBehind?: boolean | undefined;
    savedAt?: number | undefined;
    isOpen?: boolean | undefined;
};
import type { Storage } from "./storage.js";
import type { Game as ServerGame } from "#api";
import type { Action } from "./prediction.js";
