/** @typedef {(messages: typeof problemMessages) => string} Wording */
/** A refusal, with the fields of the API's problem JSON. `detail` can be shown to a player. */
export class Problem extends Error {
    /** @param {Partial<Problem>} fields @param {Wording} [wording] For one that the kit finds itself. */
    constructor(fields: Partial<Problem>, wording?: Wording);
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
    /** Its `detail`, in the words of a catalogue. @param {typeof problemMessages} messages */
    describe(messages: typeof problemMessages): string;
    #private;
}
export type Wording = (messages: typeof problemMessages) => string;
import type { Game } from "#api";
import { problemMessages } from "./messages/problems.js";
