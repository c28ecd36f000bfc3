export function moveInWords(m: Messages, move: NamedMove): string;
export function stepsInWords(m: Messages, steps: Step[]): string;
export function gameInWords(m: Messages, game: NamedGame): string;
/**
 * @typedef {{card: string, to: string, count?: number}} NamedMove
 * @typedef {{deal?: string | null, daily?: string | null, race?: string | null, puzzle?: {id: string, rating: number} | null, ranked?: boolean, status?: string}} NamedGame
 */
/** The API counts places from 0, and people from 1. @type {(m: Messages, place: string) => string} */
export const placeInWords: (m: Messages, place: string) => string;
export type NamedMove = {
    card: string;
    to: string;
    count?: number;
};
export type NamedGame = {
    deal?: string | null;
    daily?: string | null;
    race?: string | null;
    puzzle?: {
        id: string;
        rating: number;
    } | null;
    ranked?: boolean;
    status?: string;
};
import type { Messages } from "./messages.js";
import type { Step } from "#api";
