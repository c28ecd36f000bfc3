/** @import { Game } from "#api" */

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

  /** @param {Partial<Problem>} fields */
  constructor(fields) {
    super(fields.detail);
    Object.assign(this, fields);
  }
}
