/** @import { Problem } from "../problem.js" */

/** What some requests are waiting on. Its target fires "waiting" at each, and "restored" after the last. */
export class Waits {
  /** @type {Map<unknown, Problem>} */ #problems = new Map();
  #target;

  /** @param {EventTarget} target */
  constructor(target) {
    this.#target = target;
  }

  get latest() {
    return [...this.#problems.values()].at(-1) ?? null;
  }

  /** With null, the request has ended. @param {unknown} request @param {Problem | null} problem */
  set(request, problem) {
    if (!this.#problems.delete(request) && !problem) return;
    if (problem) this.#problems.set(request, problem);
    const detail = this.latest;
    this.#target.dispatchEvent(new CustomEvent(detail ? "waiting" : "restored", { detail }));
  }
}
