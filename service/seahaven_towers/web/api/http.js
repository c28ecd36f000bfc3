// One request, sent until the server gives a final answer.

const ROOT = new URL("../../v1/", import.meta.url);
const TIMEOUT_MS = 20_000;
const LONGEST_BACKOFF_S = 15;
const WORTH_RETRYING = [429, 502, 503, 504];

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

/** With `once`, for what the page can do without, a failure is final and the player is not told. */
export async function send(method, path, { token, body, query = {}, once = false } = {}) {
  const url = new URL(path, ROOT);
  url.search = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null));

  const headers = {};
  if (token) headers.Authorization = `Bearer ${token}`;
  if (body) headers["Content-Type"] = "application/json";
  // Every try carries the same key, so a move whose answer was lost is not made twice.
  if (method === "POST" && path.startsWith("games")) headers["Idempotency-Key"] = newKey();
  const request = { method, headers, body: body && JSON.stringify(body) };

  for (let tries = 0; ; tries++) {
    const answer = await attempt(url, request);
    if (once && !answer) throw new Problem({ detail: "No connection." });
    if (once || (answer && !WORTH_RETRYING.includes(answer.status))) {
      if (delayed.delete(request) && !delayed.size) connection.dispatchEvent(new Event("restored"));
      if (answer.ok) return answer.json;
      throw new Problem(answer.json ?? { detail: `The server answered ${answer.status}.` });
    }
    const detail = answer?.json?.detail ?? "No connection. Your moves go through when it is back.";
    delayed.add(request);
    connection.dispatchEvent(new CustomEvent("waiting", { detail }));
    await sleep(answer?.retryAfter || Math.min(0.5 * 2 ** tries, LONGEST_BACKOFF_S));
  }
}

/** The whole answer, or null if the connection failed on the way. */
async function attempt(url, request) {
  try {
    const response = await fetch(url, { ...request, signal: AbortSignal.timeout(TIMEOUT_MS) });
    // A proxy's error page is not JSON.
    const isJson = response.headers.get("Content-Type")?.includes("json");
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

function sleep(seconds) {
  return new Promise((resolve) => {
    const timer = setTimeout(wake, seconds * 1000);
    function wake() {
      clearTimeout(timer);
      sleepers.delete(wake);
      resolve();
    }
    sleepers.add(wake);
  });
}

// `crypto.randomUUID` is missing from pages served over plain HTTP.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
