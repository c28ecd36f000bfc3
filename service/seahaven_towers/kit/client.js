// The API's client. It touches no DOM, so it runs in Node.js and in workers too.

/** @import { CreateGameRequest } from "#api" */

import { Game } from "./client/game.js";
import { isPassing, newKey, send, sleep, unreachable } from "./client/http.js";
import { Race } from "./client/race.js";
import { Storage } from "./client/storage.js";
import { Problem } from "./problem.js";

export { Game, Problem, Race };

/**
 * @typedef {string | (() => string | Promise<string>)} Token
 *
 * @typedef {object} Options
 * @property {Record<string, unknown>} [query] A list repeats its parameter.
 * @property {unknown} [body]
 * @property {AbortSignal} [signal]
 * @property {number} [retries]
 * @property {string} [idempotencyKey]
 * @property {string} [etag] With it, the answer is null if it would be the same again.
 * @property {(headers: Headers) => void} [onHeaders] Gets those of a successful answer.
 */

// No guest is made for these until a 401 asks for one.
const MAY_BE_OPEN =
  /^\/(?!v1)|^\/v1\/(games\/|solve|validate|analysis|players|(daily|deals)(?!.*lead))/;

/** Fires "waiting" with a `Problem` while it retries, "restored" after, and "guestlost". */
export class Seahaven extends EventTarget {
  #given;
  #headers;
  #retries;
  #storage;
  /** @type {string | undefined} */ #token;
  /** @type {Promise<string> | undefined} */ #asking;
  #waiting = new Set();
  #pause = new AbortController();

  /** @param {{url: string | URL, token?: Token, key?: string, player?: string, retries?: number}} options */
  constructor({ url, token, key, player, retries = 7 }) {
    super();
    /** @readonly */
    this.url = new URL(url, globalThis.location?.href).href.replace(/\/+$/, "");
    this.#given = key ?? token;
    this.#headers = new Headers(player === undefined ? {} : { "Seahaven-Player": player });
    this.#retries = retries;
    this.#storage = new Storage(this.url);
  }

  /** The token of the guest that it made, as a merge needs it. @returns {string | null} */
  get guestToken() {
    return this.#storage.get("token");
  }
  set guestToken(token) {
    this.#storage.set("token", token);
  }

  /** @param {CreateGameRequest} [body] @param {Options} [options] */
  async deal(body = {}, options) {
    const game = await this.request("POST", "/v1/games", { ...options, body });
    return new Game(this, this.#storage, game);
  }

  /** @param {string} id @param {Options} [options] */
  async game(id, options) {
    const game = await this.request("GET", `/v1/games/${encodeURIComponent(id)}`, options);
    return new Game(this, this.#storage, game);
  }

  /** @param {string} id @param {Options} [options] */
  async race(id, options) {
    const race = new Race(this, id);
    await race.refresh(options);
    return race;
  }

  /**
   * @param {string} path
   * @param {Options["query"]} [query]
   * @returns {AsyncGenerator<any, void>}
   */
  async *list(path, query) {
    for (;;) {
      const page = await this.request("GET", path, { query });
      yield* page.items;
      const cursor = page.has_more ? page.cursor : page.next_cursor;
      if (!cursor) return;
      query = { ...query, around: null, cursor };
    }
  }

  /**
   * Every try of a POST has the same idempotency key, so one whose answer was lost acts once.
   * @param {string} method
   * @param {string} path
   * @param {Options} [options]
   * @returns {Promise<any>}
   */
  async request(method, path, options = {}) {
    const { query = {}, body, signal, retries = this.#retries, idempotencyKey } = options;
    const url = new URL(`${this.url}/${path.replace(/^\//, "")}`);
    for (const [name, values] of Object.entries(query)) {
      for (const it of [values ?? []].flat()) {
        url.searchParams.append(name, it instanceof Date ? it.toISOString() : `${it}`);
      }
    }
    const headers = new Headers(this.#headers);
    if (body) headers.set("Content-Type", "application/json");
    if (options.etag) headers.set("If-None-Match", options.etag);
    if (/post/i.test(method)) headers.set("Idempotency-Key", idempotencyKey ?? newKey());
    const init = { method: method.toUpperCase(), headers, body: JSON.stringify(body) };

    try {
      for (let tries = 0, renewed = false; ; ) {
        let token;
        try {
          signal?.throwIfAborted();
          token = await this.#bearer(renewed || !MAY_BE_OPEN.test(path));
          if (token) headers.set("Authorization", `Bearer ${token}`);
          return await send(url, init, options);
        } catch (cause) {
          signal?.throwIfAborted();
          const problem = cause instanceof Problem ? cause : unreachable({ cause });
          renewed = problem.status === 401 && !renewed && typeof this.#given !== "string";
          if (renewed) this.#forget(token);
          else if (!isPassing(problem) || tries++ >= retries) throw problem;
          else if (tries > 1 || problem.retryAfter) {
            this.#waiting.add(init);
            this.dispatchEvent(new CustomEvent("waiting", { detail: problem }));
            const backoff = Math.min(2 ** tries / 8, 10) * (1 - Math.random() / 4);
            await sleep(problem.retryAfter ?? backoff, signal, this.#pause.signal);
          }
        }
      }
    } finally {
      if (this.#waiting.delete(init) && !this.#waiting.size)
        this.dispatchEvent(new Event("restored"));
    }
  }

  /** Ends the pause of every request that is waiting to try again. */
  retryNow() {
    this.#pause.abort();
    this.#pause = new AbortController();
  }

  /** @param {boolean} needed */
  async #bearer(needed) {
    const given = this.#given;
    if (typeof given === "string") return given;
    const known = given ? this.#token : this.guestToken;
    if (known || !(given || needed)) return known;
    this.#asking ??= this.#ask(given).finally(() => {
      this.#asking = undefined;
    });
    return this.#asking;
  }

  /** @param {(() => string | Promise<string>) | undefined} given */
  async #ask(given) {
    if (given) {
      this.#token = await given();
      return this.#token;
    }
    const { token } = await send(new URL(`${this.url}/v1/players`), { method: "POST" });
    // Two tabs that were opened together must end up as one player.
    this.guestToken ??= token;
    return this.guestToken ?? token;
  }

  /** Another request or tab may have replaced the token already. @param {unknown} token */
  #forget(token) {
    if (token === this.#token) this.#token = undefined;
    if (this.#given || !token || token !== this.guestToken) return;
    this.guestToken = null;
    this.dispatchEvent(new Event("guestlost"));
  }
}
