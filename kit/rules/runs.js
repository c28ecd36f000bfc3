// How long a run may be, and the single steps by which it travels.

/** @import { Move, Position, RulesRequest, Step } from "#api" */

import { numberOf } from "../cards.js";
import { Problem } from "../problem.js";
import { traitsOf } from "./building.js";

/** Whether a run may go in one move. @type {(position: Position, rules: RulesRequest) => boolean} */
export function movesRuns(position, rules) {
  const traits = traitsOf(position);
  const isOn = rules.sequence_moves ?? traits.sequence_moves;
  if (isOn || !traits.lifts_runs) return isOn;
  throw new Problem({ status: 422, code: "invalid_request" }, (m) => m.runsAlwaysMove);
}

/** The empty cells and columns in which a run's cards can wait. @param {Position} position @param {string} to */
function roomFor(position, to) {
  const columns = traitsOf(position).kings_only ? [] : position.columns;
  return [
    position.cells.flatMap((card, n) => (card ? [] : `cell:${n}`)),
    columns.flatMap((cards, n) => (cards[0] || n === numberOf(to) ? [] : `column:${n}`)),
  ];
}

/** How many cards one move can take to a column. @type {(position: Position, to: string) => number} */
export function longestRun(position, to) {
  const [cells, spare] = roomFor(position, to);
  return traitsOf(position).lifts_runs ? 13 : (cells.length + 1) << spare.length;
}

/** The steps of a legal move. @type {(position: Position, move: Move) => Step[]} */
export function stepsOf(position, { card, from, to, count = 1 }) {
  /** @type {(card: string, from: string, to: string) => Step} */
  const step = (card, from, to) => ({ card, from, to, auto: false });
  if (count === 1) return [step(card, from, to)];
  const column = position.columns[numberOf(from)];
  const run = column.slice(-count);
  if (traitsOf(position).lifts_runs) return run.map((each) => step(each, from, to));
  const [cells, spare] = roomFor(position, to);

  /**
   * `arrives` holds the target if it is empty, and `leaves` the source if the run empties it.
   * A part of the run can then wait there too.
   * @type {(cards: string[], from: string, to: string, spare: string[], arrives: string[], leaves: string[]) => Step[]}
   */
  const carry = (cards, from, to, spare, arrives, leaves) => {
    const [, split] = bestSplit(
      cards.length,
      cells.length,
      spare.length,
      arrives.length,
      leaves.length,
    );
    const [aside, ...others] = spare;
    const low = cards.slice(split ? -split : 1);
    if (split) {
      return [
        ...carry(low, from, aside, [...others, ...arrives].sort(), [aside], []),
        ...carry(cards.slice(0, -split), from, to, others, arrives, leaves),
        ...carry(low, aside, to, [...others, ...leaves].sort(), [], [aside]),
      ];
    }
    const places = [...cells, ...spare];
    low.reverse();
    return [
      ...low.map((each, i) => step(each, from, places[i])),
      step(cards[0], from, to),
      ...low.map((each, i) => step(each, places[i], to)).reverse(),
    ];
  };
  const arrives = position.columns[numberOf(to)][0] ? [] : [to];
  return carry(run, from, to, spare, arrives, column[0] === card ? [from] : []);
}

/** @type {Record<string, number[]>} */
const splits = {};

/**
 * The fewest steps, and how many of the lowest cards first go to a spare column together.
 * @type {(count: number, cells: number, spare: number, arrives: number, leaves: number) => number[]}
 */
function bestSplit(count, cells, spare, arrives, leaves) {
  if (count <= cells + spare + 1) return [2 * count - 1, 0];
  const key = `${[count, cells, spare, arrives, leaves]}`;
  if (splits[key]) return splits[key];
  splits[key] = [Infinity, 0];
  for (let low = 1; spare && low < count; low++) {
    const steps =
      bestSplit(low, cells, spare - 1 + arrives, 1, 0)[0] +
      bestSplit(count - low, cells, spare - 1, arrives, leaves)[0] +
      bestSplit(low, cells, spare - 1 + leaves, 0, 1)[0];
    if (steps < splits[key][0]) splits[key] = [steps, low];
  }
  return splits[key];
}

/**
 * The steps that undo a move, or that redo it from those of its undo.
 * A run that is lifted whole goes highest card first either way.
 * @type {(position: Position, steps: Step[]) => Step[]}
 */
export function stepsBack(position, steps) {
  const back = steps.map((step) => ({ ...step, from: step.to, to: step.from }));
  const lifted = traitsOf(position).lifts_runs ? back.filter((step) => !step.auto) : [];
  return back.reverse().map((step) => (!step.auto && lifted.shift()) || step);
}
