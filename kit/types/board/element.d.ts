/** @typedef {"badPosition" | "badLegalMoves" | "badHighlight" | "badFrozen"} Fault */
/**
 * `<seahaven-board>`: the cards alone, with no rules and no network.
 * Fires "seahaven-move" with the chosen entry of `legalMoves`, "seahaven-illegal" with the
 * `{card, to}` of any other try, and "seahaven-error" with a `Problem`.
 */
export class BoardElement extends HTMLElement {
    static observedAttributes: string[];
    set position(position: {
        columns: string[][];
        cells: (string | null)[];
        foundations: import("#api").components["schemas"]["Foundations"];
    } | null);
    get position(): {
        columns: string[][];
        cells: (string | null)[];
        foundations: import("#api").components["schemas"]["Foundations"];
    } | null;
    set messages(given: Partial<Messages> | null | undefined);
    /** Replaces any of the kit's words. @returns {Partial<Messages> | null | undefined} */
    get messages(): Partial<Messages> | null | undefined;
    set legalMoves(value: {
        card: string;
        from: string;
        to: string;
        count: number;
    }[] | null);
    /** With null, the board takes no input. */
    get legalMoves(): {
        card: string;
        from: string;
        to: string;
        count: number;
    }[] | null;
    set highlight(value: string[] | {
        card: string;
        to?: string;
    } | null);
    /** A move, or a list of cards and places. */
    get highlight(): string[] | {
        card: string;
        to?: string;
    } | null;
    set frozen(value: string[] | null);
    /** A list of cards to show as ones that can never move. */
    get frozen(): string[] | null;
    /**
     * Takes the position at once, and animates the steps that led to it. On an empty board it deals.
     * Resolves when the cards have landed.
     * @param {Step[]} steps
     * @param {Position} position
     */
    play(steps: Step[], position: Position): Promise<void>;
    connectedCallback(): void;
    disconnectedCallback(): void;
    /** @param {string} name @param {unknown} _old @param {string | null} value */
    attributeChangedCallback(name: string, _old: unknown, value: string | null): void;
    #private;
}
export type Fault = "badPosition" | "badLegalMoves" | "badHighlight" | "badFrozen";
import type { Messages } from "../messages.js";
import type { Step } from "#api";
import type { Position } from "#api";
