/** The server's last answer about a race. Fires "change", and "problem" with a `Problem`. */
export class Race extends EventTarget {
    /** @param {Seahaven} api @param {string} id */
    constructor(api: Seahaven, id: string);
    /** `Seahaven.race` reads it before anyone has the race. */
    confirmed: {
        id: string;
        name: string | null;
        metadata?: import("#api").components["schemas"]["Metadata"];
        host: import("#api").components["schemas"]["Player"] | null;
        status: import("#api").components["schemas"]["RaceStatus"];
        difficulty: import("#api").components["schemas"]["Difficulty"] | null;
        rules: import("#api").components["schemas"]["Rules"];
        rank_by: import("#api").components["schemas"]["RankBy"];
        time_limit: number;
        duration: number;
        late_entry: boolean;
        max_entrants: number;
        created_at: string;
        starts_at: string | null;
        ends_at: string | null;
        rematch_of: string | null;
        rematch: string | null;
        deal: string | null;
        par: number | null;
        entrant_count: number;
        me: import("#api").components["schemas"]["Entrant"] | null;
        leaders: import("#api").components["schemas"]["Entrant"][];
    };
    /** The server's clock, as `Date.now()` would give it there. */
    get now(): number;
    enter(): Promise<void>;
    start(): Promise<void>;
    /** Waits for the start, and gives the player's one game of the race. @param {{signal?: AbortSignal}} [options] */
    deal({ signal }?: {
        signal?: AbortSignal;
    }): Promise<import("./game.js").Game>;
    /** Reads the race again. @param {Options} [options] */
    refresh(options?: Options): Promise<void>;
    /** Keeps in step, until it is closed or the race is cancelled. */
    follow(): Promise<void>;
    /** Ends its requests. The player stays in the race. */
    close(): void;
    #private;
}
import type { Options } from "../client.js";
import type { Seahaven } from "../client.js";
