// @ts-check
// What a game's review has to say at each step of its replay.

/** @import { Explanation, Move, Position, Review } from "../../kit/types/api.js" */

import { messages, moveName } from "../../kit/seahaven.js";
import { verdictOf } from "./verdict.js";

/**
 * @typedef {object} Teaching
 * @property {string} text
 * @property {Explanation | null} [marked] Its needed card and its blocker are marked on the table.
 * @property {string} [proof] Why the position is lost, for those who ask.
 * @property {{move: Move, position: Position}} [advice] The one move that this step recommends.
 */

/**
 * The losing step has the lesson, and the step before it has the plan that would have won.
 * @param {Review | null} review
 * @param {{position: Position}[]} events The game's log, in which undos are steps too.
 * @param {number} step
 * @returns {Teaching}
 */
export function teachingAt(review, events, step) {
  if (!review?.explanation) return { text: verdictOf(review) };
  const { explanation, losing_move, better_move, better_plan } = review;
  const hatching = explanation.frozen?.length ? ` ${messages.frozenKey}` : "";
  const loss = { text: verdictOf(review), marked: explanation, proof: explanation.text + hatching };
  if (!losing_move) return step === 0 ? loss : { text: loss.text };

  const { version, move } = losing_move;
  const { position } = events[version - 1];
  const advise = (/** @type {Move | null | undefined} */ better) =>
    better ? { move: better, position } : undefined;
  if (step === version) return { ...loss, advice: advise(better_move) };
  if (step === version - 1 && better_plan) {
    const text = `The next move lost. This plan keeps the game winnable: ${better_plan.text}`;
    return { text, marked: better_plan, advice: advise(better_plan.plan?.[0]) };
  }
  return { text: `Step ${version} lost the game: the ${moveName(move, position)}.` };
}
