export class Table {
    piles: HTMLElement[];
    root: HTMLElement;
    /** @type {import("../messages.js").Messages} */ messages: import("../messages.js").Messages;
    /** @param {typeof messages} m */
    translate(m: typeof messages): void;
    /** @param {string[]} cards */
    freeze(cards: string[]): void;
    /** @param {string} card */
    card(card: string): HTMLElement;
    /** The API has one foundation, and the table one for each suit. @param {string} place @param {string} [card] */
    pile(place: string, card?: string): HTMLElement;
    /** The card or slot that has the focus, or else the root if that has it. */
    get focused(): HTMLElement | null;
    /** @param {boolean} playable */
    setRoles(playable: boolean): void;
    /**
     * Gives the flights that it began. Without steps there are none.
     * @param {Position | null} position
     * @param {Step[]} [steps]
     */
    show(position: Position | null, steps?: Step[]): Animation[];
    /**
     * Shows a card, and those on it, this far on the screen from their place, for as long as it is in `pile`.
     * @param {HTMLElement} card @param {HTMLElement} pile @param {number} x @param {number} y
     */
    drag(card: HTMLElement, pile: HTMLElement, x: number, y: number): void;
    /** Ends the drag, and lets its cards glide back. */
    release(): void;
    /** Gives these elements a class, and takes it from all others. @param {string} name @param {Element[]} elements */
    setClass(name: string, elements?: Element[]): void;
    #private;
}
import { messages } from "../messages.js";
import type { Position } from "#api";
import type { Step } from "#api";
