import { Problem } from "../problem.js";

// `crypto.randomUUID` is missing from pages that are served over plain HTTP.
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** @param {Partial<Problem>} [more] */
export const unreachable = (more) =>
  new Problem({ code: "unreachable", detail: "No connection to the game's server.", ...more });

/** @param {Problem} problem */
export const isPassing = ({ status }) => [0, 429, 503].includes(status);

/**
 * Resolves after so many seconds, or as soon as a signal is aborted.
 * @param {number} seconds
 * @param {...(AbortSignal | undefined)} signals
 */
export const sleep = (seconds, ...signals) =>
  new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      for (const signal of signals) signal?.removeEventListener("abort", wake);
      resolve(null);
    };
    const timer = setTimeout(wake, seconds * 1000);
    for (const signal of signals) signal?.addEventListener("abort", wake);
    if (signals.some((signal) => signal?.aborted)) wake();
  });

/**
 * One try. A proxy's error page or a network's sign-in page counts as no answer.
 * @type {(url: URL, init: RequestInit, options?: import("../client.js").Options) => Promise<any>}
 */
export async function send(url, init, { signal, onHeaders } = {}) {
  const stop = new AbortController();
  sleep(20 + Number(url.searchParams.get("wait")), signal, stop.signal).then(() => stop.abort());
  try {
    const response = await fetch(url, { ...init, signal: stop.signal });
    const type = response.headers.get("Content-Type") ?? "";
    const retryAfter = Number(response.headers.get("Retry-After")) || undefined;
    if (type.includes("problem+json"))
      throw new Problem({ ...(await response.json()), retryAfter });
    const isEmpty = [204, 304].includes(response.status);
    if (!isEmpty && (!response.ok || !type || type.includes("html")))
      throw unreachable({ retryAfter });
    onHeaders?.(response.headers);
    if (isEmpty) return null;
    if (type.includes("/json")) return await response.json();
    return await (type.includes("png") ? response.blob() : response.text());
  } finally {
    stop.abort();
  }
}
