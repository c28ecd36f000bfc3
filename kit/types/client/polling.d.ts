/**
 * Runs rounds until one gives a result. Each is cut short when the tab is hidden or shown.
 * @template T
 * @param {AbortSignal} signal
 * @param {(isHidden: boolean, signal: AbortSignal) => Promise<T | null>} run
 * @returns {Promise<T>}
 */
export function byVisibility<T>(signal: AbortSignal, run: (isHidden: boolean, signal: AbortSignal) => Promise<T | null>): Promise<T>;
export function keepPolling(signal: AbortSignal, poll: (isHidden: boolean, signal: AbortSignal) => Promise<number>): Promise<void | null>;
