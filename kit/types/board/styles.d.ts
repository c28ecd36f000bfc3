/** A registered length is worked out once for the table, and not again for each card. @param {Document} page */
export function registerLengths(page: Document): void;
/** @type {string} */
export const STYLES: string;
