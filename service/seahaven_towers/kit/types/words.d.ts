/**
 * Such as "8 of clubs onto the 9 of clubs". The table shows no numbers, so it names no column.
 * @param {{card: string, to: string, count?: number}} move
 */
export function moveName({ card, to, count }: {
    card: string;
    to: string;
    count?: number;
}): string;
/** What some steps came to. A run's detours through the cells are left out. @param {Step[]} steps */
export function stepsName(steps: Step[]): string;
/**
 * Such as "Deal 7" or "Daily, 31 Jan 2026".
 * @param {{deal?: string | null, daily?: string | null, race?: string | null, ranked?: boolean, status?: string}} game
 */
export function gameName({ deal, daily, race, ranked, status }: {
    deal?: string | null;
    daily?: string | null;
    race?: string | null;
    ranked?: boolean;
    status?: string;
}): string;
export function capital(text: string): string;
/** @type {(number: number, noun: string) => string} */
export const counted: (number: number, noun: string) => string;
/** @type {(number: number, noun: string) => string} */
export const spelled: (number: number, noun: string) => string;
export function placeName(place: string): string;
import type { Step } from "#api";
