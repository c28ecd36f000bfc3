/**
 * Makes a change at once, and glides each card from where it was drawn to where that leaves it.
 * @param {HTMLElement} table
 * @param {Map<HTMLElement, number>} delays Each card, and the milliseconds until it sets off.
 * @param {() => void} change
 * @param {{x: number, y: number}} [stock] Where the cards come from that are not on the table yet.
 */
export function glide(table: HTMLElement, delays: Map<HTMLElement, number>, change: () => void, stock?: {
    x: number;
    y: number;
}): Animation[];
/** Ends a card's flight, leaving it where it belongs. @param {Element} card */
export function ground(card: Element): void;
/** Has every card that is still waiting set off now. @param {Element} root */
export function hurry(root: Element): void;
/** @param {Element} card */
export function shake(card: Element): void;
export function isStill(): boolean;
export function scaleOf(element: HTMLElement): number;
