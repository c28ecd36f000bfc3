// What a position's variant lets a card lie on, and when autoplay may send a card home.

/** @import { Position } from "#api" */

import { RANKS, rankOf, SUITS } from "../cards.js";
import { Problem } from "../problem.js";
import { variants } from "./variants.js";

/** @param {Position} position */
export function traitsOf({ variant, columns }) {
  const traits = variants[variant ?? "seahaven"];
  if (traits?.columns === columns.length) return traits;
  throw new Problem({ status: 422, code: "invalid_request" }, (m) =>
    m.wrongVariant(columns.length),
  );
}

/** @param {string} suit */
const isRed = (suit) => "DH".includes(suit);

/** @type {(position: Position, suit: string, under: string) => boolean} */
export const suitsFit = (position, suit, under) =>
  traitsOf(position).building === "same_suit" ? suit === under : isRed(suit) !== isRed(under);

/** The cards that may lie on this one. @type {(position: Position, under: string) => string[]} */
export const takes = (position, under) =>
  SUITS.filter((suit) => under[0] !== "A" && suitsFit(position, suit, under[1])).map(
    (suit) => RANKS[rankOf(under) - 2] + suit,
  );

/** With no `under`, the column is empty. @type {(position: Position, card: string, under?: string) => boolean} */
export const goesOn = (position, card, under) =>
  under
    ? rankOf(card) === rankOf(under) - 1 && suitsFit(position, card[1], under[1])
    : card[0] === "K" || !traitsOf(position).kings_only;

/**
 * Whether every card that might need to lie on this one is home. No Ace needs to.
 * @type {(position: Position, card: string) => boolean}
 */
export const isSafeToSendHome = (position, card) =>
  takes(position, card).every((it) => it[0] === "A" || position.foundations[it[1]] >= rankOf(it));
