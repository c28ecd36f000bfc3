// What the server has said about a lost game, and whether that is still true after later actions.

/** @import { Counts, Hint, Review } from "#api" */

export class Lesson {
  /** Null until the server has answered. @type {Review | Hint | null} */
  review = null;
  showsProof = false;

  #counts;
  #movesWhenAsked;
  /** How many of those moves have never been taken back since. */
  #movesKept;

  /** @param {Counts} counts Of the game, when the server was asked. */
  constructor(counts) {
    this.#counts = counts;
    this.#movesWhenAsked = this.#movesKept = counts.moves;
  }

  /** Whether the losing move is still on the game's line. */
  get stands() {
    return this.#movesKept >= (this.review?.losing_move?.number ?? this.#movesWhenAsked);
  }

  /** The move to make instead, while the game is back at the position before the losing move. */
  get betterMove() {
    const { losing_move, better_move = null } = this.review ?? {};
    const { moves } = this.#counts;
    return moves + 1 === losing_move?.number && this.#movesKept === moves ? better_move : null;
  }

  /** One change may hold many actions, if another device made them. @param {Counts} counts */
  follow(counts) {
    const before = this.#counts;
    const undone = counts.restarts > before.restarts ? before.moves : counts.undos - before.undos;
    this.#movesKept = Math.min(this.#movesKept, before.moves - undone, counts.moves);
    this.#counts = counts;
  }
}
