/**
 * Whether a legal move only swaps one cell, or one otherwise empty column, for another.
 * @param {Position} position
 * @param {Move} move
 */
export function isUseless({ columns }: Position, { card, from, to }: Move): boolean;
/** @import { Move, Position } from "#api" */
export const RANKS: "A23456789TJQK";
export const SUITS: string[];
export function rankOf(card: string): number;
export function kindOf(place: string): string;
export function numberOf(place: string): number;
export function isWon({ foundations }: Position): boolean;
import type { Position } from "#api";
import type { Move } from "#api";
