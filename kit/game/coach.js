// What a coached game tells its player unasked: that a move has lost and why, and a puzzle's result.

/** @import { Explanation } from "#api" */
/** @import { Game } from "../client.js" */
/** @import { Host } from "./session.js" */
/** @import { Button } from "./view.js" */

import { emit } from "../dom.js";

export class Coach {
  #game;
  #host;
  #attempt;
  /** The answer of the server's that was last spoken of. */
  #spokenOf = "";
  #hadResult;
  #wasWinnable = false;

  /** @param {Game} game @param {Host} host @param {(act: () => unknown) => unknown} attempt */
  constructor(game, host, attempt) {
    this.#game = game;
    this.#host = host;
    this.#attempt = attempt;
    this.#hadResult = Boolean(game.confirmed.puzzle?.result);
  }

  /** After each change. `wasCleared` says that the view has dropped what it showed. @param {boolean} wasCleared */
  speak(wasCleared) {
    const { verdict, confirmed, status } = this.#game;
    const { view, element } = this.#host;
    const answer = verdict ? `${confirmed.version} ${confirmed.puzzle?.result}` : "";
    if (answer === this.#spokenOf && !wasCleared) return;
    this.#spokenOf = answer;
    if (!this.#hadResult && confirmed.puzzle?.result) {
      this.#hadResult = true;
      emit(element, "puzzle", this.#game);
    }
    if (!verdict) return confirmed.puzzle?.result === null ? this.#remind() : undefined;
    const [wasWinnable, m] = [this.#wasWinnable, view.messages];
    this.#wasWinnable = verdict === "winnable";
    if (verdict === "unwinnable" && status === "playing") {
      this.#explainLoss(wasWinnable ? m.moveLost : m.gameLost, answer);
    } else if (confirmed.puzzle) this.#remind();
  }

  /** Of a puzzle's goal, or of its result. */
  #remind() {
    const { view } = this.#host;
    if (view.hasLastingNotice) return;
    this.tell(this.#game.confirmed.puzzle?.result ? "" : view.messages.puzzleGoal);
  }

  /** Says something, after a puzzle's result if there is one. @param {string} text @param {Button[]} [buttons] */
  tell(text, buttons = []) {
    const { view, reopen } = this.#host;
    const { puzzle } = this.#game.confirmed;
    const m = view.messages;
    if (!puzzle?.result) return view.notify(text, { buttons });
    const change = puzzle.rating_change;
    const said = [
      puzzle.result === "solved" ? m.puzzleSolved : m.puzzleFailed,
      change === null ? m.notRated : m.ratingChange(change),
      text || (puzzle.result === "solved" ? m.whySolved : this.#whyFailed),
    ];
    /** @type {(label: string, which: string) => Button} */
    const dealing = (label, which) => [label, () => reopen({ afresh: true, puzzle: which })];
    const own = !this.#host.values.game;
    const onward = own ? [dealing(m.tryAgain, puzzle.id), dealing(m.nextPuzzle, "next")] : buttons;
    view.notify(said.filter(Boolean).join(" "), { buttons: onward });
  }

  /** @param {Explanation} explanation */
  wordsOf(explanation) {
    const { view } = this.#host;
    view.board.frozen = explanation.frozen;
    const said = view.messages.explanation(explanation);
    return explanation.frozen?.length ? `${said} ${view.messages.frozenKey}` : said;
  }

  /** Whether a game that is lost is known to have been so from its start. */
  get isHopeless() {
    return this.#game.confirmed.winnable === false || !this.#game.canUndo;
  }

  /** The coach itself is the first hint. */
  get #whyFailed() {
    const { status, counts } = this.#game.confirmed;
    const m = this.#host.view.messages;
    if (counts.hints > 1) return m.failedByHint;
    return status === "resigned" ? m.failedByResigning : m.failedEarlier;
  }

  /** @param {string} news @param {string} answer */
  async #explainLoss(news, answer) {
    const game = this.#game;
    const { view } = this.#host;
    const m = view.messages;
    const { isHopeless } = this;
    const first = isHopeless ? m.neverWinnable : news;
    /** @type {Button[]} */
    const buttons = isHopeless ? [] : [[m.takeBack, () => this.#attempt(() => this.#takeBack())]];
    this.tell(first, buttons);
    // The news stands without its reason.
    const explanation = await game.explain().catch(() => null);
    if (!explanation || answer !== this.#spokenOf || game.state === "closed") return;
    if (view.hasLastingNotice) return; // Later news, such as why an undo was refused.
    this.tell(`${first} ${this.wordsOf(explanation)}`, buttons);
  }

  /** Each answer has its verdict, so this needs no hint, however long ago the game was lost. */
  async #takeBack() {
    const game = this.#game;
    while (game.verdict === "unwinnable" && game.canUndo) {
      const { version } = game.confirmed;
      game.undo();
      await game.settled();
      if (game.confirmed.version === version) return; // It was refused, and the game has said why.
    }
  }
}
