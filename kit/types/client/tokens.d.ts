/**
 * @typedef {string | (() => string | null | undefined | Promise<string | null | undefined>)} Token
 *
 * @typedef {object} TokenSource
 * @property {(attempt: Attempt, needed: boolean) => Promise<string | null>} get
 * @property {(token: string | null, problem: Problem) => void} [reject] Absent if there is no other.
 */
/**
 * Requests that come together share one call. After one of them has given up, the next calls afresh.
 * @template T
 * @param {() => Promise<T>} work
 * @param {[string, Wording]} [cause]
 * @returns {(attempt: Attempt) => Promise<T>}
 */
export function singleFlight<T>(work: () => Promise<T>, cause?: [string, Wording]): (attempt: Attempt) => Promise<T>;
/** @param {Token} given @returns {TokenSource} */
export function sourceOf(given: Token): TokenSource;
export type Token = string | (() => string | null | undefined | Promise<string | null | undefined>);
export type TokenSource = {
    get: (attempt: Attempt, needed: boolean) => Promise<string | null>;
    /**
     * Absent if there is no other.
     */
    reject?: ((token: string | null, problem: Problem) => void) | undefined;
};
import type { Wording } from "../problem.js";
import type { Attempt } from "./http.js";
import { Problem } from "../problem.js";
