/** @import { Problem } from "../problem.js" */
/** What some requests are waiting on. Its target fires "waiting" at each, and "restored" after the last. */
export class Waits {
    /** @param {EventTarget} target */
    constructor(target: EventTarget);
    get latest(): Problem | null;
    /** With null, the request has ended. @param {unknown} request @param {Problem | null} problem */
    set(request: unknown, problem: Problem | null): void;
    #private;
}
import type { Problem } from "../problem.js";
