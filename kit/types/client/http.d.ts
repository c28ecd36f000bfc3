export function newKey(): string;
export function unreachable(more?: Partial<Problem>): Problem;
export function isPassing({ status }: Problem): boolean;
export function sleep(seconds: number, ...signals: (AbortSignal | undefined)[]): Promise<null>;
/** Times the silences of one try, and knows whom it is waiting for. */
export class Attempt {
    /**
     * @param {(problem: Problem) => AbortSignal | undefined} onSlow May give a signal that ends the try.
     * @param {AbortSignal} [signal]
     */
    constructor(onSlow: (problem: Problem) => AbortSignal | undefined, signal?: AbortSignal);
    end(): void;
    awaiting<T>(promise: Promise<T>, cause?: [string, Wording]): Promise<T>;
    /**
     * A proxy's error page or a network's sign-in page counts as no answer.
     * @param {URL} url
     * @param {string | null} token
     * @param {RequestInit} [init]
     * @param {(headers: Headers) => void} [onHeaders]
     * @returns {Promise<any>}
     */
    send(url: URL, token: string | null, init?: RequestInit, onHeaders?: (headers: Headers) => void): Promise<any>;
    #private;
}
import { Problem } from "../problem.js";
import type { Wording } from "../problem.js";
