/** @import { Game } from "#api" */
/** A refusal, with the fields of the API's problem JSON. `detail` can be shown to a player. */
export class Problem extends Error {
    /** @param {Partial<Problem>} fields */
    constructor(fields: Partial<Problem>);
    /** @type {string} */ code: string;
    /** @type {string} */ detail: string;
    /** 0 if no answer came from the API. */ status: number;
    /** @type {string | undefined} Why a move is illegal. */ reason: string | undefined;
    /** @type {number | undefined} */ limit: number | undefined;
    /** @type {number | undefined} */ index: number | undefined;
    /** @type {Record<string, string[]> | undefined} */ errors: Record<string, string[]> | undefined;
    /** @type {Game | undefined} */ game: Game | undefined;
    /** @type {number | undefined} Seconds. */ retryAfter: number | undefined;
    /** @type {object[] | undefined} The queued actions that were given up. */ dropped: object[] | undefined;
}
import type { Game } from "#api";
