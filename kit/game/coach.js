// The solver's advice on the game as it stands: a hint that was taken, or the lesson of a loss.

/** @import { Explanation, Hint, Move } from "#api" */
/** @import { Messages } from "../messages.js" */
/** @import { Button, Message } from "./message-box.js" */
/** @import { Playing } from "./playing.js" */

import { moveInWords } from "../words.js";
import { Lesson } from "./lesson.js";

/** @typedef {Message & {move?: Move, explanation?: Explanation | null, isProof?: boolean}} Advice With the cards to mark. */

export class Coach {
  #playing;
  /** For the position on show, unless that is lost. @type {Hint | null} */ #hint = null;
  /** @type {Lesson | null} */ #lesson = null;

  /** @param {Playing} playing */
  constructor(playing) {
    this.#playing = playing;
  }

  /** After each change of the game. @param {boolean} hasMoved */
  follow(hasMoved) {
    const { counts, verdict, awaitsPosition } = this.#playing.game;
    if (hasMoved) this.#hint = null;
    // The lesson belongs to the cards on show, which have not gone back yet.
    if (!awaitsPosition) this.#lesson?.follow(counts);
    if (verdict === "unwinnable" && !this.#lesson?.stands && this.#teaches) this.#review();
  }

  /** @param {Hint} hint */
  take(hint) {
    if (hint.verdict !== "unwinnable") this.#hint = hint;
    else this.#lesson = Object.assign(new Lesson(hint.game.counts), { review: hint });
  }

  /** @param {Messages} m @returns {Advice | null} */
  advice(m) {
    const { game } = this.#playing;
    const lesson = this.#lesson;
    if (!this.#teaches) return null;
    if (lesson?.stands) return this.#ofLesson(lesson, m);
    if (game.status !== "playing" || game.awaitsPosition) return null;
    if (this.#hint) return this.#ofHint(this.#hint, m);
    const move = lesson?.betterMove;
    return move ? this.#offer(move, m.betterMove(moveInWords(m, move, game.position)), m) : null;
  }

  /** A game that is over has a panel with its result, but a puzzle has only its message. */
  get #teaches() {
    const { status, confirmed } = this.#playing.game;
    return status === "playing" || Boolean(confirmed.puzzle);
  }

  /** Only the server can say which move lost, since later ones may have gone in the same request. */
  async #review() {
    const { game } = this.#playing;
    const lesson = new Lesson(game.counts);
    this.#lesson = lesson;
    // The news that the game is lost stands without its lesson.
    lesson.review = await game.review().catch(() => null);
    this.#playing.showAdvice();
  }

  /** @param {Hint} hint @param {Messages} m @returns {Advice} */
  #ofHint({ move, explanation }, m) {
    if (!move) return { text: m.verdictUnknown };
    const why = m.explanation(explanation);
    // The server's text names the first move. A translator's may not.
    const named = m.hintMove(moveInWords(m, move, this.#playing.game.position));
    const text = why === explanation.text ? why : `${named} ${why}`;
    return { ...this.#offer(move, text, m), explanation };
  }

  /** @param {Move} move @param {string} text @param {Messages} m @returns {Advice} */
  #offer(move, text, m) {
    return { text, move, buttons: [[m.playIt, () => this.#playing.move(move)]] };
  }

  /** @param {Lesson} lesson @param {Messages} m @returns {Advice} */
  #ofLesson(lesson, m) {
    const playing = this.#playing;
    const { confirmed, counts } = playing.game;
    const { review, showsProof } = lesson;
    const explanation = review?.explanation;
    const wasLost = review && "start_verdict" in review && review.start_verdict === "unwinnable";
    const isHopeless = wasLost || confirmed.winnable === false || !counts.moves;
    let text = review?.lesson ? m.lesson(review) : isHopeless ? m.neverWinnable : m.gameLost;

    /** @type {Button[]} */
    const buttons = [];
    if (explanation) {
      const key = explanation.frozen?.length ? ` ${m.frozenKey}` : "";
      if (showsProof) text = m.explanation(explanation) + key;
      const turn = () => {
        lesson.showsProof = !showsProof;
        playing.showAdvice({ passing: null });
      };
      buttons.push([showsProof ? m.hideProof : m.showProof, turn, "proof"]);
    }
    // A puzzle offers another try instead.
    if (!isHopeless && !confirmed.puzzle && (review?.losing_move || confirmed.coach)) {
      buttons.push([m.takeBack, () => playing.attempt(() => this.#takeBack(lesson))]);
    }
    return { text, buttons, explanation, isProof: showsProof };
  }

  /** Until the losing move is known, each answer's verdict says whether to go on. @param {Lesson} lesson */
  async #takeBack({ review }) {
    const { game } = this.#playing;
    const losing = review?.losing_move?.number;
    if (losing) {
      while (game.counts.moves >= losing) game.undo();
      return;
    }
    await game.settled();
    while (game.verdict === "unwinnable" && game.canUndo) {
      const { version } = game.confirmed;
      game.undo();
      await game.settled();
      if (game.confirmed.version === version) return; // It was refused, and the game has said why.
    }
  }
}
