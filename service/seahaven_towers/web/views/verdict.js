// @ts-check
// A game's review in a few sentences, for its result and its replay.

/** @import { Review } from "../../kit/types/api.js" */

/** @param {Review | null} review */
export function verdictOf(review) {
  if (!review) return "The review cannot be had just now.";
  const { start_verdict, verdict, lesson } = review;
  if (start_verdict === "unwinnable") return "This deal could not be won, however it was played.";
  if (start_verdict === "unknown") return "The solver could not tell whether this deal can be won.";
  if (verdict === "unknown") return "The solver could not tell whether a move lost this game.";
  return lesson ?? "The game could still be won.";
}
