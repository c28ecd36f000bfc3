// The guest whom a client plays as when it is given no token.
//
// A 401 may come from a server on the wrong database, and a guest has no other way back to their
// games. So a refused token is only displaced. The oldest token that works is the guest, and those
// who stood in for them are merged in.

/** @import { Problem } from "../problem.js" */
/** @import { Storage } from "./storage.js" */

import { Attempt, isPassing, sleep } from "./http.js";
import { singleFlight } from "./tokens.js";

const MOST_DISPLACED = 10;
// Seconds. One tab's write to `localStorage` takes a moment to reach another.
const STORAGE_LAG = 0.15;

/** @param {string[]} tokens */
const listed = (tokens) => (tokens.length ? [...new Set(tokens)] : null);

export class Guest {
  #url;
  #storage;
  #emit;
  #isChecked = false;
  #wasDisplaced = false;

  /** @param {string} url @param {Storage} storage @param {(type: "guestlost" | "guestfound") => void} emit */
  constructor(url, storage, emit) {
    this.#url = url;
    this.#storage = storage;
    this.#emit = emit;
  }

  /** @returns {string | null} */
  get token() {
    return this.#storage.get("token");
  }
  set token(token) {
    this.#replace(token, this.#displaced);
  }

  /** @param {Attempt} attempt @param {boolean} needed */
  async get(attempt, needed) {
    if (!this.#isChecked && this.#displaced.length) await this.#recover(attempt);
    return this.token ?? (needed ? this.#create(attempt) : null);
  }

  /** @param {string | null} token @param {Problem} problem */
  reject(token, { status }) {
    if (status !== 401) return;
    this.#isChecked = false;
    // Another request or tab may have replaced it already.
    if (!token || token !== this.token) return;
    this.#replace(null, [...this.#displaced, token].slice(-MOST_DISPLACED));
    this.#wasDisplaced = true;
  }

  /** From the next request on, this token is the guest's. @param {string} token */
  prefer(token) {
    this.#replace(this.token, [token, ...this.#displaced]);
    this.#isChecked = false;
  }

  /** Oldest first. @returns {string[]} */
  get #displaced() {
    return this.#storage.get("displaced") ?? [];
  }

  /** If storage is too full for the displaced tokens, the saved token stays. @param {string | null} token @param {string[]} displaced */
  #replace(token, displaced) {
    this.#storage.setInTurn({ displaced: listed(displaced), token });
  }

  #recover = singleFlight(async () => {
    for (const token of this.#displaced) {
      if (!(await this.#works(token))) continue;
      await this.#restore(token);
      break;
    }
    this.#isChecked = true;
    if (this.#wasDisplaced && !this.token) this.#emit("guestlost");
    this.#wasDisplaced = false;
  });

  /** @param {string} original */
  async #restore(original) {
    const all = [...this.#displaced, this.token ?? original];
    const spent = [original];
    for (const token of all.slice(all.indexOf(original)).filter((each) => each !== original)) {
      const body = JSON.stringify({ token });
      const refusal = await this.#refusalOf("me/merge", original, { method: "POST", body });
      // One that works but cannot be merged is the same player's.
      if (!refusal || (refusal.status === 422 && (await this.#works(token)))) spent.push(token);
    }
    const held = [...this.#displaced, this.token ?? original];
    const displaced = listed(held.filter((token) => !spent.includes(token)));
    this.#storage.setInTurn({ token: original, displaced });
    this.#emit("guestfound");
  }

  #create = singleFlight(async () => {
    const { token } = await this.#send("players", null, { method: "POST" });
    // Two tabs that were opened together must end up as one player.
    this.token ??= token;
    await sleep(STORAGE_LAG);
    return this.token ?? /** @type {string} */ (token);
  });

  /** @param {string} token */
  async #works(token) {
    return !(await this.#refusalOf("me", token));
  }

  /** @param {string} path @param {string} token @param {RequestInit} [init] @returns {Promise<Problem | null>} */
  #refusalOf(path, token, init) {
    return this.#send(path, token, init).then(
      () => null,
      (problem) => (problem.status && !isPassing(problem) ? problem : Promise.reject(problem)),
    );
  }

  /** @param {string} path @param {string | null} token @param {RequestInit} [init] */
  #send(path, token, init) {
    const attempt = new Attempt(() => undefined);
    return attempt
      .send(new URL(`${this.#url}/v1/${path}`), token, init)
      .finally(() => attempt.end());
  }
}
