/** @import { Game } from "#api" */

import { problemMessages } from "./messages/problems.js";

/** @typedef {(messages: typeof problemMessages) => string} Wording */

/** A refusal, with the fields of the API's problem JSON. `detail` can be shown to a player. */
export class Problem extends Error {
  name = "Problem";
  /** @type {string} */ code = "";
  /** @type {string} */ detail = "";
  /** 0 if no answer came from the API. */ status = 0;
  /** @type {string | undefined} Why a move is illegal. */ reason;
  /** @type {number | undefined} */ limit;
  /** @type {number | undefined} */ index;
  /** @type {Record<string, string[]> | undefined} */ errors;
  /** @type {Game | undefined} */ game;
  /** @type {number | undefined} Seconds. */ retryAfter;
  /** @type {object[] | undefined} The queued actions that were given up. */ dropped;
  #wording;

  /** @param {Partial<Problem>} fields @param {Wording} [wording] For one that the kit finds itself. */
  constructor(fields, wording) {
    const detail = wording?.(problemMessages) ?? fields.detail ?? "";
    super(detail);
    Object.assign(this, fields, { detail });
    this.#wording = wording;
  }

  /** Its `detail`, in the words of a catalogue. @param {typeof problemMessages} messages */
  describe(messages) {
    return this.#wording?.(messages) ?? messages.problem(this);
  }
}
