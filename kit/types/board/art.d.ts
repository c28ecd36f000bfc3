/**
 * The corner marks, and two middles, of which the style sheet shows the one that suits the size.
 * @param {string} card
 */
export function face(card: string): SVGElement[];
/** @type {(suit: string, name: string) => SVGElement} */
export const suitMark: (suit: string, name: string) => SVGElement;
