/**
 * Fires "waiting" with a `Problem` while a request waits, and "restored" after. Fires "guestlost"
 * when the server no longer knows its guest, and "guestfound" when it goes on as an earlier one.
 */
export class Seahaven extends EventTarget {
    /** @param {{url: string | URL, token?: Token, key?: string, player?: string, retries?: number}} options */
    constructor({ url, token, key, player, retries }: {
        url: string | URL;
        token?: Token;
        key?: string;
        player?: string;
        retries?: number;
    });
    /** @readonly */
    readonly url: string;
    set guestToken(token: string | null);
    /** The token of the guest that it made, as a merge needs it. @returns {string | null} */
    get guestToken(): string | null;
    /** Why a request is waiting, if one is. */
    get waitingFor(): Problem | null;
    /** Uses this token from now on, also for the requests that are waiting. @param {Token} token */
    setToken(token: Token): void;
    /** Becomes the guest with this token, and merges its own guest in. @param {string} token @returns {Promise<Player>} */
    continueAs(token: string): Promise<Player>;
    /** @param {CreateGameRequest} [body] @param {Options} [options] */
    deal(body?: CreateGameRequest, options?: Options): Promise<Game>;
    /** @param {string} id @param {Options} [options] */
    game(id: string, options?: Options): Promise<Game>;
    /** @param {string} id @param {Options} [options] */
    race(id: string, options?: Options): Promise<Race>;
    /**
     * Sends the player's actions that closed tabs have left, in any game.
     * Gives a problem for each lot that was dropped.
     * @param {{signal?: AbortSignal}} [options]
     */
    sendLeftActions({ signal }?: {
        signal?: AbortSignal;
    }): Promise<Problem[]>;
    /**
     * @param {string} path
     * @param {Options["query"]} [query]
     * @returns {AsyncGenerator<any, void>}
     */
    list(path: string, query?: Options["query"]): AsyncGenerator<any, void>;
    /**
     * Every try of a POST has the same idempotency key, so one whose answer was lost acts once.
     * @param {string} method
     * @param {string} path
     * @param {Options} [options]
     * @returns {Promise<any>}
     */
    request(method: string, path: string, options?: Options): Promise<any>;
    /** Has every request that is waiting try again now. */
    retryNow(): void;
    #private;
}
export type Token = import("./client/tokens.js").Token;
export type Options = {
    /**
     * A list repeats its parameter.
     */
    query?: Record<string, unknown> | undefined;
    body?: unknown;
    signal?: AbortSignal | undefined;
    retries?: number | undefined;
    /**
     * By default a 429, a 503 or no answer.
     */
    retryIf?: ((problem: Problem) => boolean) | undefined;
    idempotencyKey?: string | undefined;
    /**
     * With it, the answer is null if it would be the same again.
     */
    etag?: string | undefined;
    /**
     * Gets those of a successful answer.
     */
    onHeaders?: ((headers: Headers) => void) | undefined;
    /**
     * Gets each cause of a wait, and null after.
     */
    onWait?: ((problem: Problem | null) => void) | undefined;
    /**
     * Its waits are not told. So by default if it has no retries.
     */
    silent?: boolean | undefined;
    /**
     * The id of the player whose game this is about.
     */
    player?: string | undefined;
};
import { Game } from "./client/game.js";
import { Problem } from "./problem.js";
import { Race } from "./client/race.js";
import type { Player } from "#api";
import type { CreateGameRequest } from "#api";
export { Game, Problem, Race };
