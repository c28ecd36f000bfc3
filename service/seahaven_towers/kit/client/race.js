/** @import { Race as ServerRace } from "#api" */
/** @import { Options, Seahaven } from "../client.js" */

import { Problem } from "../problem.js";
import { isPassing, sleep } from "./http.js";

const WAIT = 25;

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

  /** Keeps in step by long polling, until it is closed or the race is cancelled. */
  async follow() {
    if (this.#following) return;
    this.#following = true;
    const { signal } = this.#closed;
    while (!signal.aborted) {
      const [asked, before] = [performance.now(), this.confirmed];
      let rest = 1;
      try {
        await this.refresh({ query: { wait: WAIT }, etag: this.#etag, retries: 0 });
        if (this.confirmed !== before) continue;
      } catch (problem) {
        if (!(problem instanceof Problem)) return;
        rest = problem.retryAfter ?? rest;
        if (!isPassing(problem)) {
          this.#closed.abort(problem);
          this.dispatchEvent(new CustomEvent("problem", { detail: problem }));
        }
      }
      await sleep(rest - (performance.now() - asked) / 1000, signal);
    }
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
