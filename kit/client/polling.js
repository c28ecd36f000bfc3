import { sleep } from "./http.js";

/**
 * Runs rounds until one gives a result. Each is cut short when the tab is hidden or shown.
 * @template T
 * @param {AbortSignal} signal
 * @param {(isHidden: boolean, signal: AbortSignal) => Promise<T | null>} run
 * @returns {Promise<T>}
 */
export async function byVisibility(signal, run) {
  for (;;) {
    signal.throwIfAborted();
    const round = new AbortController();
    const [end, until] = [() => round.abort(), { signal: round.signal }];
    signal.addEventListener("abort", end, until);
    globalThis.document?.addEventListener("visibilitychange", end, until);
    try {
      const result = await run(Boolean(globalThis.document?.hidden), round.signal);
      if (result) return result;
    } catch (problem) {
      if (!round.signal.aborted) throw problem;
    } finally {
      end();
    }
  }
}

/**
 * Polls until the signal is aborted. A browser opens only six connections to a server, so a hidden
 * tab must hold none of them.
 * @param {AbortSignal} signal
 * @param {(isHidden: boolean, signal: AbortSignal) => Promise<number>} poll
 *   Gives the least seconds from its start to the next round's.
 */
export const keepPolling = (signal, poll) =>
  byVisibility(signal, async (isHidden, round) => {
    const began = performance.now();
    const seconds = await poll(isHidden, round);
    return sleep(seconds - (performance.now() - began) / 1000, round);
  }).catch((problem) => {
    if (!signal.aborted) throw problem;
  });
