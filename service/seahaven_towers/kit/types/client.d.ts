/** Fires "waiting" with a `Problem` while it retries, "restored" after, and "guestlost". */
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
    /** @param {CreateGameRequest} [body] @param {Options} [options] */
    deal(body?: CreateGameRequest, options?: Options): Promise<Game>;
    /** @param {string} id @param {Options} [options] */
    game(id: string, options?: Options): Promise<Game>;
    /** @param {string} id @param {Options} [options] */
    race(id: string, options?: Options): Promise<Race>;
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
    /** Ends the pause of every request that is waiting to try again. */
    retryNow(): void;
    #private;
}
export type Token = string | (() => string | Promise<string>);
export type Options = {
    /**
     * A list repeats its parameter.
     */
    query?: Record<string, unknown> | undefined;
    body?: unknown;
    signal?: AbortSignal | undefined;
    retries?: number | undefined;
    idempotencyKey?: string | undefined;
    /**
     * With it, the answer is null if it would be the same again.
     */
    etag?: string | undefined;
    /**
     * Gets those of a successful answer.
     */
    onHeaders?: ((headers: Headers) => void) | undefined;
};
import { Game } from "./client/game.js";
import { Problem } from "./problem.js";
import { Race } from "./client/race.js";
import type { CreateGameRequest } from "#api";
export { Game, Problem, Race };
