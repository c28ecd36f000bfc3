// What a puzzle tells its player: the goal, the result and, after a resignation, the solution.

/** @import { Move, Position } from "#api" */
/** @import { Messages } from "../messages.js" */
/** @import { Advice } from "./coach.js" */
/** @import { Button } from "./message-box.js" */
/** @import { Playing } from "./playing.js" */
/** @import { Host } from "./session.js" */

import { emit } from "../dom.js";
import { play } from "../rules.js";
import { moveInWords } from "../words.js";

export class Puzzle {
  #playing;
  #host;
  #hasResult;
  /** The result is on show until the player goes on. */
  #isResultNews;
  #wantsSolution = false;
  /** What is left of it, as the player steps through it. @type {{position: Position, moves: Move[]} | null} */
  #solution = null;

  /** @param {Playing} playing @param {Host} host */
  constructor(playing, host) {
    this.#playing = playing;
    this.#host = host;
    this.#hasResult = this.#isResultNews = Boolean(playing.game.confirmed.puzzle?.result);
  }

  get hasResult() {
    return this.#hasResult;
  }

  /** After each change of the game. */
  follow() {
    const { game } = this.#playing;
    const { puzzle, status } = game.confirmed;
    if (!this.#hasResult && puzzle?.result) {
      this.#hasResult = this.#isResultNews = true;
      emit(this.#host.element, "puzzle", game);
    }
    if (status === "resigned" && !this.#wantsSolution) this.#fetchSolution();
  }

  /** The player has acted, or has asked for a hint. */
  goOn() {
    this.#isResultNews = false;
  }

  /** Only a new game can have a new result, and a game that the page gave cannot be dealt again. */
  tryAgain() {
    const { game } = this.#playing;
    if (this.#host.values.game) game.restart();
    else this.#host.reopen({ afresh: true, puzzle: game.confirmed.puzzle?.id });
  }

  /** @param {Advice | null} ofTheGame @param {Messages} m @returns {Advice} */
  advice(ofTheGame, m) {
    const { confirmed, status } = this.#playing.game;
    const { result = null, rating_change: change = null } = confirmed.puzzle ?? {};
    if (!result) return ofTheGame ?? { text: m.puzzleGoal };

    const isSolved = result === "solved";
    const advice = ofTheGame ?? this.#ofSolution(m);
    let text = advice?.text ?? (isSolved ? m.playsOnSolved : m.playsOnFailed);
    if ((this.#isResultNews && !advice?.isProof) || (!advice && status !== "playing")) {
      text = [
        isSolved ? m.puzzleSolved : m.puzzleFailed,
        change === null ? m.notRated : m.ratingChange(change),
        advice?.text ?? (isSolved ? m.whySolved : this.#whyFailed(m)),
      ].join(" ");
    }
    return { ...advice, text, buttons: [...(advice?.buttons ?? []), ...this.#waysOn(m)] };
  }

  /** @param {Messages} m @returns {Button[]} */
  #waysOn(m) {
    const { values, reopen } = this.#host;
    /** @type {Button} */
    const again = [m.tryAgain, () => this.#playing.attempt(() => this.tryAgain())];
    if (values.game) return this.#playing.game.canUndo ? [again] : [];
    return [again, [m.nextPuzzle, () => reopen({ afresh: true, puzzle: "next" })]];
  }

  /** The coach itself is the first hint. @param {Messages} m */
  #whyFailed(m) {
    const { status, counts } = this.#playing.game.confirmed;
    if (counts.hints > 1) return m.failedByHint;
    return status === "resigned" ? m.failedByResigning : m.failedEarlier;
  }

  async #fetchSolution() {
    this.#wantsSolution = true;
    const { game } = this.#playing;
    if (game.confirmed.puzzle?.result !== "failed") return;
    // The result stands without the solution.
    const moves = (await game.explain().catch(() => null))?.plan;
    if (moves) this.#solution = { position: game.position, moves };
    this.#playing.showAdvice();
  }

  /** @param {Messages} m @returns {Advice | null} */
  #ofSolution(m) {
    if (!this.#solution) return null;
    const { rules } = this.#playing.game.confirmed;
    const { moves } = this.#solution;
    if (!moves.length) return { text: m.whySolved };
    let { position } = this.#solution;
    const first = play(position, moves[0], rules);
    const named = moves.map((move) => {
      const words = moveInWords(m, move, position);
      position = play(position, move, rules).position;
      return words;
    });
    // The game is over, so only the board moves.
    const step = () => {
      this.#solution = { position: first.position, moves: moves.slice(1) };
      this.#host.view.board.play(first.steps, first.position);
      this.goOn();
      this.#playing.showAdvice();
    };
    return { text: m.solution(named), move: moves[0], buttons: [[m.playIt, step]] };
  }
}
