// One request, sent until the server gives a final answer.

const ROOT = new URL("../../v1/", import.meta.url);
const TIMEOUT_MS = 20_000;
const LONGEST_BACKOFF_S = 15;
const WORTH_RETRYING = [429, 502, 503, 504];
const NO_CONNECTION = "No connection. Your moves go through when it is back.";

/** A refusal, with the fields of its problem JSON: `code`, `detail`, and sometimes `game`. */
export class Problem extends Error {
  constructor(fields) {
    super(fields.detail);
    Object.assign(this, fields);
  }
}

/** Fires "waiting", with a sentence as its `detail`, and "restored" once nothing waits. */
export const connection = new EventTarget();
const delayed = new Set();
const sleepers = new Set();

export function retryNow() {
  for (const wake of sleepers) wake();
}
addEventListener("online", retryNow);

/**
 * With `once`, for what the page can do without, a failure is final and the player is not told.
 * Aborting `signal` gives the request up.
 */
export async function send(method, path, { token, body, query = {}, key, once, signal } = {}) {
  const url = new URL(path, ROOT);
  url.search = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null));

  const headers = {};
  if (token) headers.Authorization = `Bearer ${token}`;
  if (body) headers["Content-Type"] = "application/json";
  // Every try carries the same key, so a move whose answer was lost is not made twice.
  if (method === "POST" && path.startsWith("games")) headers["Idempotency-Key"] = key ?? newKey();
  const request = { method, headers, signal, body: body && JSON.stringify(body) };

  try {
    for (let tries = 0; ; tries++) {
      const answer = await attempt(url, request);
      signal?.throwIfAborted();
      if (answer?.ok) return answer.json;
      const detail = answer?.json?.detail ?? NO_CONNECTION;
      if (answer && !WORTH_RETRYING.includes(answer.status)) throw problemOf(answer);
      if (once) throw new Problem({ detail });
      delayed.add(request);
      connection.dispatchEvent(new CustomEvent("waiting", { detail }));
      await sleep(answer?.retryAfter || Math.min(0.5 * 2 ** tries, LONGEST_BACKOFF_S), signal);
    }
  } finally {
    if (delayed.delete(request) && !delayed.size) connection.dispatchEvent(new Event("restored"));
  }
}

const problemOf = ({ status, json }) =>
  new Problem({ ...json, detail: json?.detail ?? `The server failed, with status ${status}.` });

/** The whole answer, or null if it never came from the server. */
async function attempt(url, request) {
  try {
    const signals = [AbortSignal.timeout(TIMEOUT_MS), request.signal].filter(Boolean);
    const response = await fetch(url, { ...request, signal: AbortSignal.any(signals) });
    // A proxy's error page is not JSON, and nor is the sign-in page of a Wi-Fi network.
    const isJson = response.headers.get("Content-Type")?.includes("json");
    if (response.ok && !isJson) return null;
    return {
      ok: response.ok,
      status: response.status,
      retryAfter: Number(response.headers.get("Retry-After")),
      json: isJson ? await response.json() : null,
    };
  } catch {
    return null;
  }
}

function sleep(seconds, signal) {
  return new Promise((resolve) => {
    const timer = setTimeout(wake, seconds * 1000);
    function wake() {
      clearTimeout(timer);
      sleepers.delete(wake);
      resolve();
    }
    sleepers.add(wake);
    signal?.addEventListener("abort", wake);
  });
}

// `crypto.randomUUID` is missing from pages served over plain HTTP.
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
