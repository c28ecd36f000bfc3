/** @import { Move, Position, RulesRequest } from "#api" */

import { rankOf } from "../cards.js";
import { goesOn } from "./building.js";
import { longestRun, movesRuns } from "./runs.js";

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
    for (const to of columnsFor(position, card))
      if (count === 1 || count <= longestRun(position, to)) add(to);
    for (const [n, held] of cells.entries()) if (count === 1 && !held) add(`cell:${n}`);
  };

  for (const [n, column] of columns.entries()) {
    const run = column.slice(movesRuns(position, rules) ? 0 : -1).reverse();
    for (const [i, card] of run.entries()) {
      if (i && !goesOn(position, run[i - 1], card)) break;
      offer(card, `column:${n}`, i + 1);
    }
  }
  for (const [n, card] of cells.entries()) if (card) offer(card, `cell:${n}`, 1);
  return moves;
}

/** The columns that take a card, with the empty ones last. @type {(position: Position, card: string) => string[]} */
export const columnsFor = (position, card) =>
  [false, true].flatMap((isEmpty) =>
    position.columns.flatMap((cards, n) =>
      !cards[0] === isEmpty && goesOn(position, card, cards.at(-1)) ? `column:${n}` : [],
    ),
  );
