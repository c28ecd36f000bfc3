// @ts-check
// A game's review in a sentence or two, for its result and its replay.

/** @import { Position, Review } from "../../kit/types/api.js" */

import { moveName } from "../../kit/seahaven.js";

/**
 * The losing move goes by its step in the replay, where undos count too.
 * @param {Review | null} review
 * @param {{position: Position}[]} events The game's log, which is read only if a move lost.
 */
export function verdictOf(review, events) {
  if (!review) return "The review cannot be had just now.";
  const { start_verdict, verdict, losing_move, better_move } = review;
  if (start_verdict === "unwinnable") return "This deal could not be won, however it was played.";
  if (start_verdict === "unknown") return "The solver could not tell whether this deal can be won.";
  if (verdict === "unknown") return "The solver could not tell whether a move lost this game.";
  if (!losing_move) return "The game could still be won.";
  const { position } = events[losing_move.version - 1];
  const better = better_move
    ? ` Moving the ${moveName(better_move, position)} would have saved it.`
    : "";
  return `Step ${losing_move.version} lost the game: the ${moveName(losing_move.move, position)}.${better}`;
}
