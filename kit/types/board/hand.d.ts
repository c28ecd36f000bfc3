export class Hand {
    /** @param {Table} table @param {(name: string, detail: object) => void} emit */
    constructor(table: Table, emit: (name: string, detail: object) => void);
    /** @type {HTMLElement | null} */ lifted: HTMLElement | null;
    get enabled(): boolean;
    /** @param {Position | null} position @param {Move[] | null} moves */
    update(position: Position | null, moves: Move[] | null): void;
    /** @param {HTMLElement} card */
    destinations(card: HTMLElement): HTMLElement[];
    /** Raises a card and lights its destinations; null lowers it. @param {HTMLElement | null} card */
    lift(card: HTMLElement | null): void;
    /** A card's legal moves come in the order that a tap prefers. @param {HTMLElement} card */
    tap(card: HTMLElement): void;
    /** @param {HTMLElement} card @param {HTMLElement} pile */
    drop(card: HTMLElement, pile: HTMLElement): void;
    #private;
}
import type { Position } from "#api";
import type { Move } from "#api";
import type { Table } from "./table.js";
