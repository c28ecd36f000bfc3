/** @import { Move, Position, RulesRequest } from "#api" */

import { rankOf } from "../cards.js";

/** @type {(card: string, last: string | undefined) => boolean} */
export const goesOn = (card, last) =>
  last ? card[1] === last[1] && rankOf(card) === rankOf(last) - 1 : card[0] === "K";

/** @type {(position: Position, rules: RulesRequest) => number} */
export const longestRun = ({ cells }, rules) =>
  rules.sequence_moves ? cells.filter((card) => !card).length + 1 : 1;

/**
 * Every legal move, in the server's order.
 * @param {Position} position
 * @param {RulesRequest} [rules]
 */
export function legalMoves(position, rules = {}) {
  const { columns, cells, foundations } = position;
  /** @type {Move[]} */
  const moves = [];

  /** @type {(card: string, from: string, count: number) => void} */
  const offer = (card, from, count) => {
    const add = (/** @type {string} */ to) => moves.push({ card, from, to, count });
    if (count === 1 && rankOf(card) === foundations[card[1]] + 1) add("foundation");
    for (const [n, column] of columns.entries())
      if (goesOn(card, column.at(-1))) add(`column:${n}`);
    for (const [n, held] of cells.entries()) if (count === 1 && !held) add(`cell:${n}`);
  };

  for (const [n, column] of columns.entries()) {
    const run = column.slice(-longestRun(position, rules)).reverse();
    for (const [i, card] of run.entries()) {
      if (i && !goesOn(run[i - 1], card)) break;
      offer(card, `column:${n}`, i + 1);
    }
  }
  for (const [n, card] of cells.entries()) if (card) offer(card, `cell:${n}`, 1);
  return moves;
}
