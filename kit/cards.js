/** @import { Move, Position } from "#api" */

export const RANKS = "A23456789TJQK";
export const SUITS = [..."CDHS"];

/** @param {string} card */
export const rankOf = (card) => RANKS.indexOf(card[0]) + 1;

/** "column", "cell" or "foundation". @param {string} place */
export const kindOf = (place) => place.split(":")[0];

/** @param {string} place */
export const numberOf = (place) => Number(place.split(":")[1]);

/** @param {Position} position */
export const isWon = ({ foundations }) => Object.values(foundations).every((top) => top === 13);

/**
 * Whether a legal move only swaps one cell, or one otherwise empty column, for another.
 * @param {Position} position
 * @param {Move} move
 */
export function isUseless({ columns }, { card, from, to }) {
  if (kindOf(from) !== kindOf(to)) return false;
  if (kindOf(from) === "cell") return true;
  return columns[numberOf(from)]?.[0] === card && !columns[numberOf(to)]?.[0];
}
