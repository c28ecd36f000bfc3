// The rules, which predict the server's answers. Nothing here changes the position it is given.

/** @import { Position, RulesRequest, Step } from "#api" */
/** @import { MoveRequest } from "./rules/referee.js" */

import { kindOf, numberOf, RANKS } from "./cards.js";
import { resolve } from "./rules/referee.js";

export { legalMoves } from "./rules/legal.js";

/**
 * Makes a move, and the automatic ones after it. An illegal one throws a `Problem` with a `reason`.
 * @param {Position} position
 * @param {MoveRequest} move
 * @param {RulesRequest} [rules]
 * @returns {{position: Position, steps: Step[]}}
 */
export function play(position, move, rules = {}) {
  const { card, from, to, count } = resolve(position, move, rules);
  const columns = position.columns.map((column) => [...column]);
  const cells = [...position.cells];
  const foundations = { ...position.foundations };
  /** @type {Step[]} */
  const steps = [];

  /** @type {(card: string, from: string, to: string, auto?: boolean) => void} */
  const carry = (card, from, to, auto = false) => {
    if (kindOf(from) === "cell") cells[numberOf(from)] = null;
    else columns[numberOf(from)].pop();
    if (to === "foundation") foundations[card[1]]++;
    else if (kindOf(to) === "cell") cells[numberOf(to)] = card;
    else columns[numberOf(to)].push(card);
    steps.push({ card, from, to, auto });
  };

  // A run travels as it would by hand: all but its head wait in cells.
  const behind = count > 1 ? columns[numberOf(from)].slice(1 - count).reverse() : [];
  for (const each of behind) carry(each, from, `cell:${cells.indexOf(null)}`);
  carry(card, from, to);
  for (const each of behind.reverse()) carry(each, `cell:${cells.indexOf(each)}`, to);

  // The lowest card goes first, so that the four foundations rise evenly.
  while (rules.autoplay ?? true) {
    const ends = columns.map((column) => column.at(-1));
    const due = [..."CDHS"]
      .sort((a, b) => foundations[a] - foundations[b])
      .map((suit) => RANKS[foundations[suit]] + suit)
      .find((each) => ends.includes(each) || cells.includes(each));
    if (!due) break;
    const place = cells.includes(due)
      ? `cell:${cells.indexOf(due)}`
      : `column:${ends.indexOf(due)}`;
    carry(due, place, "foundation", true);
  }
  return { position: { columns, cells, foundations }, steps };
}
