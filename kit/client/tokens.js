// Where a request's token comes from, if the caller gave one. `guest.js` has the other source.

/** @import { Attempt } from "./http.js" */
/** @import { Wording } from "../problem.js" */

import { Problem } from "../problem.js";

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
export function singleFlight(work, cause) {
  /** @type {Promise<T> | null} */
  let current = null;
  return (attempt) => {
    current ??= work();
    const joined = current;
    return attempt.awaiting(joined, cause).finally(() => {
      if (current === joined) current = null;
    });
  };
}

/** @param {Token} given @returns {TokenSource} */
export function sourceOf(given) {
  if (typeof given === "string") return { get: async () => given };

  /** @type {string | null} */
  let known = null;
  const ask = singleFlight(async () => {
    const token = await (async () => given())().catch((cause) => {
      throw new Problem({ code: "no_token", cause }, (m) => m.failedToken);
    });
    if (!token) throw new Problem({ code: "signed_out" }, (m) => m.signedOut);
    known ??= token;
    return known;
  }, ["no_token", (m) => m.slowToken]);
  return {
    get: async (attempt) => known ?? ask(attempt),
    reject(token) {
      if (token === known) known = null;
    },
  };
}
