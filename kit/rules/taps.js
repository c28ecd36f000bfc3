/** @import { Move, Position } from "#api" */

import { isUseless, kindOf, numberOf } from "../cards.js";
import { goesOn } from "./building.js";

/**
 * Which of the legal moves a tap on a card makes. It never makes a useless one.
 * @type {(position: Position, moves: Move[], card: string) => Move | undefined}
 */
export function tapMove(position, moves, card) {
  const { columns } = position;
  const under = columns.find((cards) => cards.at(-1) === card)?.at(-2);
  // A card that is well placed tries a cell first, or taps would bounce it between two cards.
  const isWellPlaced = under && goesOn(position, card, under);
  const order = [
    "foundation",
    ...(card[0] === "K" ? ["empty"] : isWellPlaced ? ["cell"] : []),
    ...["column", "cell", "empty"],
  ];
  const rank = (/** @type {Move} */ { to }) =>
    order.indexOf(kindOf(to) === "column" && !columns[numberOf(to)]?.[0] ? "empty" : kindOf(to));
  return moves
    .filter((move) => move.card === card && !isUseless(position, move))
    .sort((a, b) => rank(a) - rank(b))[0];
}
