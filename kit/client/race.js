/** @import { Race as ServerRace } from "#api" */
/** @import { Options, Problem, Seahaven } from "../client.js" */

import { isPassing, sleep } from "./http.js";
import { keepPolling } from "./polling.js";

// Seconds for which a request is held, and between those that are not.
const [WAIT, INTERVAL] = [25, 3];

/** The server's last answer about a race. Fires "change", and "problem" with a `Problem`. */
export class Race extends EventTarget {
  #api;
  #id;
  #etag = "";
  #readAt = 0;
  /** The server's clock less `performance.now()`, which a wrong date on the device leaves alone. */
  #offset = 0;
  #following = false;
  #closed = new AbortController();

  /** @param {Seahaven} api @param {string} id */
  constructor(api, id) {
    super();
    this.#api = api;
    this.#id = id;
    /** `Seahaven.race` reads it before anyone has the race. */
    this.confirmed = /** @type {ServerRace} */ ({});
  }

  /** The server's clock, as `Date.now()` would give it there. */
  get now() {
    return performance.now() + this.#offset;
  }

  enter() {
    return this.#write("POST", "/entrants");
  }
  start() {
    return this.#write("POST", "/start");
  }

  /** Waits for the start, and gives the player's one game of the race. @param {{signal?: AbortSignal}} [options] */
  async deal({ signal = this.#closed.signal } = {}) {
    for (;;) {
      for (const each of [signal, this.#closed.signal]) each.throwIfAborted();
      const left = (Date.parse(`${this.confirmed.starts_at}`) - this.now) / 1000;
      if (left <= 0 || this.confirmed.status !== "waiting") {
        const game = await this.#api.deal({ race: this.#id }, { signal }).catch((problem) => {
          if (problem.code !== "race_not_started") throw problem;
        });
        if (game) return game;
      }
      await sleep(left > 0 ? Math.min(left, 0.2) : 0.2, signal);
      const wait = left < WAIT ? Math.floor(left - 0.2) : WAIT;
      if (wait > 0 && !this.#following)
        await this.refresh({ query: { wait }, etag: this.#etag, signal });
    }
  }

  /** Reads the race again. @param {Options} [options] */
  async refresh(options) {
    let [time, etag] = [0, ""];
    /** @param {Headers} headers */
    const onHeaders = (headers) => {
      [time, etag] = [Number(headers.get("Seahaven-Time")), headers.get("ETag") ?? ""];
      // An answer's journey makes the clock seem behind, so the fastest answer is the best.
      this.#offset = Math.max(this.#offset, time - performance.now());
    };
    const race = await this.#request("GET", "", { ...options, onHeaders });
    if (!race || time < this.#readAt) return;
    [this.confirmed, this.#etag, this.#readAt] = [race, etag, time];
    this.dispatchEvent(new Event("change"));
  }

  /** Keeps in step, until it is closed or the race is cancelled. */
  async follow() {
    if (this.#following) return;
    this.#following = true;
    const retryIf = (/** @type {Problem} */ problem) => isPassing(problem) || problem.status >= 500;
    await keepPolling(this.#closed.signal, async (isHidden, signal) => {
      const before = this.confirmed;
      // A hidden tab only needs to hear of the start, and a finished race of its rematch.
      if (isHidden && before.status !== "waiting") return Infinity;
      const wait = isHidden || before.status === "finished" ? 0 : WAIT;
      const options = { signal, retries: Infinity, retryIf, silent: true };
      await this.refresh({ ...options, query: { wait }, etag: this.#etag });
      return !wait ? INTERVAL : this.confirmed === before ? 1 : 0;
    }).catch((problem) => {
      this.#closed.abort(problem);
      this.dispatchEvent(new CustomEvent("problem", { detail: problem }));
    });
  }

  /** Ends its requests. The player stays in the race. */
  close() {
    this.#closed.abort();
  }

  /** @param {string} method @param {string} path */
  async #write(method, path) {
    await this.#request(method, path);
    await this.refresh();
  }

  /** @param {string} method @param {string} path @param {Options} [options] */
  #request(method, path, options) {
    const race = `/v1/races/${encodeURIComponent(this.#id)}`;
    return this.#api.request(method, race + path, { signal: this.#closed.signal, ...options });
  }
}
