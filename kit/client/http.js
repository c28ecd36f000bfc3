// One try at a request.

/** @import { Wording } from "../problem.js" */

import { Problem } from "../problem.js";

// Seconds of silence, after which the wait is told, and after which the try is given up.
const [SLOW, SILENT] = [2, 20];

// `crypto.randomUUID` is missing from pages that are served over plain HTTP.
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** @param {Partial<Problem>} [more] */
export const unreachable = (more) =>
  new Problem({ code: "unreachable", ...more }, (m) => m.unreachable);

/** @param {Problem} problem */
export const isPassing = ({ status }) => [0, 429, 503].includes(status);

/**
 * Resolves after so many seconds, or as soon as a signal is aborted.
 * @param {number} seconds
 * @param {...(AbortSignal | undefined)} signals
 * @returns {Promise<null>}
 */
export const sleep = (seconds, ...signals) =>
  new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      for (const signal of signals) signal?.removeEventListener("abort", wake);
      resolve(null);
    };
    const timer = seconds < Infinity ? setTimeout(wake, seconds * 1000) : undefined;
    for (const signal of signals) signal?.addEventListener("abort", wake);
    if (signals.some((signal) => signal?.aborted)) wake();
  });

/** Times the silences of one try, and knows whom it is waiting for. */
export class Attempt {
  #ended = new AbortController();
  #heard = new AbortController();
  /** @type {[string, Wording]} */ #cause = ["unreachable", (m) => m.slowServer];
  #isSlow = false;
  #onSlow;

  /**
   * @param {(problem: Problem) => AbortSignal | undefined} onSlow May give a signal that ends the try.
   * @param {AbortSignal} [signal]
   */
  constructor(onSlow, signal) {
    this.#onSlow = onSlow;
    sleep(Infinity, signal, this.#ended.signal).then(() => this.end());
    this.#timeSilence();
  }

  /** What the wait would be told as. */
  get #problem() {
    return new Problem({ code: this.#cause[0] }, this.#cause[1]);
  }

  end() {
    this.#ended.abort(this.#problem);
  }

  /** Settles as the promise does, unless the try ends first. @type {<T>(promise: Promise<T>, cause?: [string, Wording]) => Promise<T>} */
  async awaiting(promise, cause = this.#cause) {
    const before = this.#cause;
    this.#cause = cause;
    await Promise.race([promise, sleep(Infinity, this.#ended.signal)]);
    this.#ended.signal.throwIfAborted();
    this.#cause = before;
    if (this.#isSlow) this.#timeSilence();
    return promise;
  }

  /**
   * A proxy's error page or a network's sign-in page counts as no answer.
   * @param {URL} url
   * @param {string | null} token
   * @param {RequestInit} [init]
   * @param {(headers: Headers) => void} [onHeaders]
   * @returns {Promise<any>}
   */
  async send(url, token, init, onHeaders) {
    const headers = new Headers(init?.headers);
    if (token) headers.set("Authorization", `Bearer ${token}`);
    if (init?.body) headers.set("Content-Type", "application/json");
    const wait = Number(url.searchParams.get("wait"));
    if (wait) this.#timeSilence(wait);
    const response = await fetch(url, { ...init, headers, signal: this.#ended.signal });
    this.#timeSilence();

    const type = response.headers.get("Content-Type") ?? "";
    const retryAfter = Number(response.headers.get("Retry-After")) || undefined;
    if (type.includes("problem+json"))
      throw new Problem({ ...(await this.#bodyOf(response).json()), retryAfter });
    const isEmpty = [204, 304].includes(response.status);
    if (!isEmpty && (!response.ok || !type || type.includes("html")))
      throw unreachable({ retryAfter });
    onHeaders?.(response.headers);
    if (isEmpty) return null;
    const body = this.#bodyOf(response);
    return type.includes("/json") ? body.json() : type.includes("png") ? body.blob() : body.text();
  }

  /** A long answer may take any time, so long as it keeps coming. @param {Response} response */
  #bodyOf({ body, headers }) {
    const timed = new TransformStream({
      transform: (chunk, stream) => {
        this.#timeSilence();
        stream.enqueue(chunk);
      },
    });
    return new Response(body?.pipeThrough(timed), { headers });
  }

  /** @param {number} expected Seconds for which the server was asked to be silent. */
  async #timeSilence(expected = 0) {
    this.#heard.abort();
    this.#heard = new AbortController();
    this.#isSlow = false;
    const signals = [this.#heard.signal, this.#ended.signal];
    await sleep(expected + SLOW, ...signals);
    if (signals.some((signal) => signal.aborted)) return;
    this.#isSlow = true;
    await sleep(SILENT - SLOW, ...signals, this.#onSlow(this.#problem));
    if (!signals[0].aborted) this.end();
  }
}
