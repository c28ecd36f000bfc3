// The rules, which predict the server's answers. Nothing here changes the position it is given.

/** @import { Position, RulesRequest, Step } from "#api" */
/** @import { MoveRequest } from "./rules/referee.js" */

import { kindOf, numberOf, RANKS, SUITS } from "./cards.js";
import { isSafeToSendHome } from "./rules/building.js";
import { placeOf, resolve } from "./rules/referee.js";
import { stepsOf } from "./rules/runs.js";

export { legalMoves } from "./rules/legal.js";
export { variants } from "./rules/variants.js";

/**
 * Makes a move, and the automatic ones after it. An illegal one throws a `Problem` with a `reason`.
 * @param {Position} position
 * @param {MoveRequest} move
 * @param {RulesRequest} [rules]
 * @returns {{position: Position, steps: Step[]}}
 */
export function play(position, move, rules = {}) {
  const steps = stepsOf(position, resolve(position, move, rules));
  const columns = position.columns.map((column) => [...column]);
  const cells = [...position.cells];
  const foundations = { ...position.foundations };
  const after = { ...position, columns, cells, foundations };

  /** @param {Step} step */
  const carry = ({ card, from, to }) => {
    if (kindOf(from) === "cell") cells[numberOf(from)] = null;
    else columns[numberOf(from)] = columns[numberOf(from)].filter((each) => each !== card);
    if (to === "foundation") foundations[card[1]]++;
    else if (kindOf(to) === "cell") cells[numberOf(to)] = card;
    else columns[numberOf(to)].push(card);
  };
  steps.forEach(carry);

  // The lowest card goes first, so that the four foundations rise evenly.
  while (rules.autoplay ?? true) {
    const playable = [...columns.map((column) => column.at(-1)), ...cells];
    const card = [...SUITS]
      .sort((a, b) => foundations[a] - foundations[b])
      .map((suit) => RANKS[foundations[suit]] + suit)
      .find((due) => playable.includes(due) && isSafeToSendHome(after, due));
    if (!card) break;
    const step = { card, from: placeOf(after, card), to: "foundation", auto: true };
    carry(step);
    steps.push(step);
  }
  return { position: after, steps };
}
