/** A card and those that lie on it. @param {HTMLElement} card */
export function stackFrom(card: HTMLElement): HTMLElement[];
export function layOut(position: Position): [string, string[]][];
/** @param {any} value @returns {value is Position} */
export function isPosition(value: any): value is Position;
/** @param {string} card */
export function createCard(card: string): HTMLElement;
/** @param {string} name */
export function createPile(name: string): HTMLElement;
export function labelPile(pile: HTMLElement, name: string, m: Messages): void;
/** Fans a pile, and tells screen readers what can be seen of it. @param {HTMLElement} pile */
export function tidy(pile: HTMLElement): void;
export const DECK: string[];
export function cardsIn(pile: Element): HTMLElement[];
export function pileOf(element: Element): HTMLElement;
export function topOf(pile: Element): HTMLElement;
export function codeOf(card: HTMLElement): string;
export function placeOf(pile: HTMLElement): string;
export function isPlayable(element: Element): boolean;
import type { Position } from "#api";
import type { Messages } from "../messages.js";
