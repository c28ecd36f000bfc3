/** @type {string[]} */
export const GUARDED_ROUTES: string[];
