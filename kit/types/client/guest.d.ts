export class Guest {
    /** @param {string} url @param {Storage} storage @param {(type: "guestlost" | "guestfound") => void} emit */
    constructor(url: string, storage: Storage, emit: (type: "guestlost" | "guestfound") => void);
    set token(token: string | null);
    /** @returns {string | null} */
    get token(): string | null;
    /** @param {Attempt} attempt @param {boolean} needed */
    get(attempt: Attempt, needed: boolean): Promise<string | null>;
    /** @param {string | null} token @param {Problem} problem */
    reject(token: string | null, { status }: Problem): void;
    /** From the next request on, this token is the guest's. @param {string} token */
    prefer(token: string): void;
    #private;
}
import { Attempt } from "./http.js";
import type { Problem } from "../problem.js";
import type { Storage } from "./storage.js";
