// The API's client. It needs no DOM, so it runs in Node.js and in workers too.

/** @import { CreateGameRequest, Player } from "#api" */
/** @import { TokenSource } from "./client/tokens.js" */

import { Game } from "./client/game.js";
import { GUARDED_ROUTES } from "./client/guarded-routes.js";
import { Guest } from "./client/guest.js";
import { Attempt, isPassing, newKey, sleep, unreachable } from "./client/http.js";
import { Race } from "./client/race.js";
import { Storage } from "./client/storage.js";
import { abandonedGames } from "./client/stored-outbox.js";
import { sourceOf } from "./client/tokens.js";
import { Waits } from "./client/waits.js";
import { Problem } from "./problem.js";

export { Game, Problem, Race };

/**
 * @typedef {import("./client/tokens.js").Token} Token
 *
 * @typedef {object} Options
 * @property {Record<string, unknown>} [query] A list repeats its parameter.
 * @property {unknown} [body]
 * @property {AbortSignal} [signal]
 * @property {number} [retries]
 * @property {(problem: Problem) => boolean} [retryIf] By default a 429, a 503 or no answer.
 * @property {string} [idempotencyKey]
 * @property {string} [etag] With it, the answer is null if it would be the same again.
 * @property {(headers: Headers) => void} [onHeaders] Gets those of a successful answer.
 * @property {(problem: Problem | null) => void} [onWait] Gets each cause of a wait, and null after.
 * @property {boolean} [silent] Its waits are not told. So by default if it has no retries.
 * @property {string} [player] The id of the player whose game this is about.
 */

const GUARDED = new RegExp(`^(${GUARDED_ROUTES.join("|").replace(/{\w+}/g, "[^/]+")})($|\\?)`, "i");

/**
 * Fires "waiting" with a `Problem` while a request waits, and "restored" after. Fires "guestlost"
 * when the server no longer knows its guest, and "guestfound" when it goes on as an earlier one.
 */
export class Seahaven extends EventTarget {
  #headers;
  #retries;
  #hasKey;
  #storage;
  #guest;
  /** @type {TokenSource} */ #tokens;
  #waits = new Waits(this);
  #pause = new AbortController();

  /** @param {{url: string | URL, token?: Token, key?: string, player?: string, retries?: number}} options */
  constructor({ url, token, key, player, retries = 7 }) {
    super();
    /** @readonly */
    this.url = new URL(url, globalThis.location?.href).href.replace(/\/+$/, "");
    this.#headers = new Headers(player === undefined ? {} : { "Seahaven-Player": player });
    this.#retries = retries;
    this.#hasKey = Boolean(key);
    this.#storage = new Storage(this.url);
    this.#guest = new Guest(this.url, this.#storage, (type) => this.dispatchEvent(new Event(type)));
    const given = key ?? token;
    this.#tokens = given == null ? this.#guest : sourceOf(given);
    this.addEventListener("restored", () => this.retryNow());
  }

  /** The token of the guest that it made, as a merge needs it. @returns {string | null} */
  get guestToken() {
    return this.#guest.token;
  }
  set guestToken(token) {
    this.#guest.token = token;
  }

  /** Why a request is waiting, if one is. */
  get waitingFor() {
    return this.#waits.latest;
  }

  /** Uses this token from now on, also for the requests that are waiting. @param {Token} token */
  setToken(token) {
    this.#tokens = sourceOf(token);
    this.retryNow();
  }

  /** Becomes the guest with this token, and merges its own guest in. @param {string} token @returns {Promise<Player>} */
  continueAs(token) {
    this.#guest.prefer(token);
    return this.request("GET", "/v1/me");
  }

  /** @param {CreateGameRequest} [body] @param {Options} [options] */
  async deal(body = {}, options) {
    return this.#open(await this.request("POST", "/v1/games", { ...options, body }));
  }

  /** @param {string} id @param {Options} [options] */
  async game(id, options) {
    return this.#open(await this.request("GET", `/v1/games/${encodeURIComponent(id)}`, options));
  }

  /** @param {string} id @param {Options} [options] */
  async race(id, options) {
    const race = new Race(this, id);
    await race.refresh(options);
    return race;
  }

  /**
   * Sends the player's actions that closed tabs have left, in any game.
   * Gives a problem for each lot that was dropped.
   * @param {{signal?: AbortSignal}} [options]
   */
  async sendLeftActions({ signal } = {}) {
    /** @type {Problem[]} */
    const problems = [];
    if (!abandonedGames(this.#storage).length) return problems;
    const { id } = await this.request("GET", "/v1/me", { signal });
    for (const left of abandonedGames(this.#storage).filter(({ player }) => player.id === id)) {
      signal?.throwIfAborted();
      const game = this.#open(left);
      game.addEventListener("problem", (event) =>
        problems.push(/** @type {CustomEvent} */ (event).detail),
      );
      signal?.addEventListener("abort", () => game.close());
      // Nobody is playing it, so it does not wait for its player to come back.
      game.addEventListener("waiting", () => game.state === "waiting_for_player" && game.close());
      await game.settled().catch(() => {});
      game.close();
    }
    return problems;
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
    const { signal, retries = this.#retries, retryIf = isPassing, silent = !retries } = options;
    const [url, init] = this.#prepare(method, path, options);
    // For any other route, no guest is made until a 401 asks for one.
    let needsGuest = GUARDED.test(`${method} /${path.replace(/^\//, "")}`);
    /** Gives the signal that cuts the wait short. @param {Problem | null} problem */
    const tell = (problem) => {
      if (silent) return this.#pause.signal;
      this.#waits.set(init, problem);
      options.onWait?.(problem);
      return this.#pause.signal;
    };

    try {
      for (let tries = 0, renewed = false; ; ) {
        signal?.throwIfAborted();
        const [tokens, hurry] = [this.#tokens, this.#pause.signal];
        const attempt = new Attempt(retries ? tell : () => undefined, signal);
        let token = null;
        try {
          token = await tokens.get(attempt, needsGuest);
          return await this.#send(attempt, url, token, init, options);
        } catch (cause) {
          attempt.end();
          signal?.throwIfAborted();
          const problem = cause instanceof Problem ? cause : unreachable({ cause });
          if (problem.status === 401 && !token && !needsGuest) {
            needsGuest = true;
            continue;
          }
          const isRejected = problem.status === 401 || problem.code === "wrong_player";
          if (isRejected) tokens.reject?.(token, problem);
          renewed = problem.status === 401 && !renewed && Boolean(tokens.reject);
          if (renewed || tokens !== this.#tokens) continue;
          if (!retryIf(problem) || tries++ >= retries) throw problem;
          if (tries > 1 || problem.retryAfter) {
            const backoff = Math.min(2 ** tries / 8, 10) * (1 - Math.random() / 4);
            await sleep(problem.retryAfter ?? backoff, signal, hurry, tell(problem));
          }
        } finally {
          attempt.end();
        }
      }
    } finally {
      tell(null);
    }
  }

  /** Has every request that is waiting try again now. */
  retryNow() {
    this.#pause.abort();
    this.#pause = new AbortController();
  }

  /** @param {import("#api").Game} game */
  #open(game) {
    const canRenewToken = () => Boolean(this.#tokens.reject);
    return new Game({ api: this, storage: this.#storage, canRenewToken }, game);
  }

  /** @param {string} method @param {string} path @param {Options} options @returns {[URL, RequestInit]} */
  #prepare(method, path, { query = {}, body, etag, idempotencyKey }) {
    const url = new URL(`${this.url}/${path.replace(/^\//, "")}`);
    for (const [name, values] of Object.entries(query)) {
      for (const it of [values ?? []].flat()) {
        url.searchParams.append(name, it instanceof Date ? it.toISOString() : `${it}`);
      }
    }
    const headers = new Headers(this.#headers);
    if (etag) headers.set("If-None-Match", etag);
    if (/post/i.test(method)) headers.set("Idempotency-Key", idempotencyKey ?? newKey());
    return [url, { method: method.toUpperCase(), headers, body: JSON.stringify(body) }];
  }

  /**
   * To anyone else, a player's game looks deleted or read-only. So such an answer counts only if
   * the token that got it is that player's.
   * @param {Attempt} attempt @param {URL} url @param {string | null} token @param {RequestInit} init @param {Options} options
   */
  async #send(attempt, url, token, init, { player, onHeaders }) {
    const requireThePlayer = async () => {
      if (!player || this.#hasKey) return;
      const { id } = await attempt.send(new URL(`${this.url}/v1/me`), token);
      if (id !== player) throw new Problem({ code: "wrong_player" }, (m) => m.notYourGame);
    };
    const answer = await attempt.send(url, token, init, onHeaders).catch(async (problem) => {
      if (problem.status === 404) await requireThePlayer();
      throw problem;
    });
    if (answer?.position && !answer.metadata) await requireThePlayer();
    return answer;
  }
}
