// What a game will be once the server has applied an action.

/** @import { Counts, Game, Move, Position, Rules, Status, Step } from "#api" */
/** @import { MoveRequest } from "../rules/referee.js" */

import { isWon, kindOf } from "../cards.js";
import { Problem } from "../problem.js";
import { resolve } from "../rules/referee.js";
import { stepsBack } from "../rules/runs.js";
import { play } from "../rules.js";

/**
 * `move` and `of` record what the action meant when it was first predicted.
 * @typedef {object} Action
 * @property {"move" | "undo" | "redo" | "restart" | "resign"} type
 * @property {string} key
 * @property {MoveRequest} [request]
 * @property {Move} [move]
 * @property {string} [of] The id of the entry that it goes to.
 *
 * @typedef {object} Entry The top of the undo or redo stack.
 * @property {string} id The key of the move that it takes back or makes again.
 * @property {Position | null} [position] Missing if only the server knows it.
 * @property {number} [cardMoves]
 * @property {Step[]} [steps]
 * @property {Entry} [below]
 *
 * @typedef {object} State
 * @property {Position | null} position
 * @property {Position} lastKnown
 * @property {Status} status
 * @property {Counts} counts
 * @property {Step[]} steps
 * @property {Entry} unseen Stands for all that happened before this client knew the game.
 * @property {Entry} [undo]
 * @property {Entry} [redo]
 * @property {Entry} [start]
 */

/** The server's game, with the stacks of a prediction of it. @type {(game: Game, known?: State) => State} */
export function stateOf({ position, status, counts, version, can_redo }, known) {
  const unseen = known?.unseen ?? { id: `${version}` };
  const start = counts.moves ? known?.start : { ...unseen, position, cardMoves: counts.card_moves };
  const redo = can_redo ? (known?.redo ?? unseen) : undefined;
  return {
    ...known,
    position,
    lastKnown: position,
    status,
    counts,
    steps: [],
    unseen,
    start,
    redo,
  };
}

/** @type {(code: string, wording: import("../problem.js").Wording) => never} */
const refuse = (code, wording) => {
  throw new Problem({ status: 409, code }, wording);
};

const changed = () => refuse("stale_version", (m) => m.movedOn);

/**
 * Throws what the server would, or if the action no longer means what it did.
 * @type {(state: State, action: Action, rules: Rules) => State}
 */
export function predict(state, action, rules) {
  const { position, status, unseen } = state;
  const { type, request, move } = action;
  const counts = { ...state.counts };
  if (status !== "playing") refuse("game_over", (m) => m.gameOver);

  /** @type {Entry} */
  let entry = unseen;
  const stacks = { undo: state.undo, redo: state.redo };
  if (request) {
    entry = { id: action.key };
    if (position) {
      const made = resolve(position, { ...request, ...move, to: request.to }, rules);
      if (move && kindOf(move.to) !== kindOf(made.to)) changed();
      const outcome = play(position, made, rules);
      entry = { ...entry, ...outcome, cardMoves: counts.card_moves + outcome.steps.length };
      action.move = made;
    }
    stacks.redo = undefined;
    counts.total_moves++;
  } else if (type === "undo") {
    if (!counts.moves) refuse("nothing_to_undo", (m) => m.nothingToUndo);
    entry = stacks.undo ?? unseen;
    stacks.undo = entry.below;
    counts.undos++;
  } else if (type === "redo") {
    entry = stacks.redo ?? refuse("nothing_to_redo", (m) => m.nothingToRedo);
    stacks.redo = entry === unseen ? unseen : entry.below;
  } else if (type === "restart") entry = state.start ?? unseen;
  action.of ??= entry.id;
  if (action.of !== entry.id) changed();

  const { id, position: next = null, steps = [] } = entry;
  if (type === "resign") return { ...state, status: "resigned", steps };
  if (type === "restart") {
    stacks.undo = stacks.redo = undefined;
    counts.moves = 0;
    counts.restarts++;
  } else {
    const back = type === "undo" ? "redo" : "undo";
    const cardMoves = counts.card_moves;
    const returning = stepsBack(state.lastKnown, steps);
    stacks[back] = { id, position, cardMoves, steps: returning, below: stacks[back] };
    counts.moves += type === "undo" ? -1 : 1;
  }
  counts.card_moves = entry.cardMoves ?? counts.card_moves;
  const after = { position: next, lastKnown: next ?? state.lastKnown, counts, steps };
  return { ...state, ...stacks, ...after, status: next && isWon(next) ? "won" : status };
}
