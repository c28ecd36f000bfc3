/** One element's hold on a game, for as long as it has that game open. */
export class Claim {
    /** @param {HTMLElement} element @param {Record<string, any>} values */
    constructor(element: HTMLElement, values: Record<string, any>);
    /** Tells the element from the page's others, and is the same after a reload. @type {string} */
    slot: string;
    /** False if another element holds the game, unless both name it. @param {string} id */
    take(id: string): boolean;
    /** Whether another element asks for this game or its deal, and may still be opening it. @param {Pick<GameSummary, "id" | "deal">} game */
    isNamedByOthers({ id, deal }: Pick<GameSummary, "id" | "deal">): boolean;
    release(): void;
    #private;
}
import type { GameSummary } from "#api";
