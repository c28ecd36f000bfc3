// An open game on an element's view: what it shows, and what the player does to it.

/** @import { Hint, Move, Step } from "#api" */
/** @import { Game } from "../client.js" */
/** @import { Messages } from "../messages.js" */
/** @import { Advice } from "./coach.js" */
/** @import { Host } from "./session.js" */

import { emit, on, watchWidth } from "../dom.js";
import { Problem } from "../problem.js";
import { Coach } from "./coach.js";
import { Puzzle } from "./puzzle.js";

const ACTIONS = ["move", "undo", "redo", "restart", "resign"];

export class Playing {
  #host;
  #report;
  #signal;
  #isFinished;
  #coach = new Coach(this);
  /** Each hint is counted, so one that was taken is shown again for free. @type {Promise<Hint> | null} */
  #hint = null;
  #hintWanted = new AbortController();
  #awaitsHint = false;

  /** @param {Game} game @param {Host} host @param {(problem: Problem) => void} report @param {AbortSignal} signal */
  constructor(game, host, report, signal) {
    this.game = game;
    this.#host = host;
    this.#report = report;
    this.#signal = signal;
    this.puzzle = game.confirmed.puzzle && !game.readOnly ? new Puzzle(this, host) : null;
    this.#isFinished = game.confirmed.status !== "playing";
  }

  begin() {
    on(this.game, "change", ({ cause, steps }) => this.#changed(cause, steps), this.#signal);
    this.follow();
    const isNew = "start" in this.game.confirmed && !this.game.counts.total_moves;
    this.#changed(isNew ? "deal" : "open", []);
  }

  follow() {
    this.game.follow({ signal: this.#signal, wait: this.#host.mayLongPoll() ? undefined : 0 });
  }

  /** What a wait is holding up, as a sentence. @param {Messages} m */
  whatWaits(m) {
    const { awaitsPosition, pending, status } = this.game;
    if (awaitsPosition) return m.positionWaits;
    if (this.#awaitsHint) return m.hintWaits;
    if (pending && this.#host.view.isOnTheClock) return m.raceWaits;
    return !pending ? "" : status === "won" ? m.winWaits : m.movesWait;
  }

  /** @param {Move} move */
  move(move) {
    const { game } = this;
    const { view } = this.#host;
    if (game.awaitsPosition) {
      if (!game.waitingFor) view.area.update({ passing: (m) => m.positionWaits });
      return;
    }
    // If another device fills the first free cell meanwhile, the next one will do as well.
    const to = move.to === `cell:${game.position.cells.indexOf(null)}` ? "cell" : move.to;
    this.attempt(() => game.move({ ...move, to }));
  }

  /** @param {() => unknown} act */
  async attempt(act) {
    const { view } = this.#host;
    try {
      await act();
    } catch (problem) {
      if (this.#signal.aborted || this.game.state === "closed" || this.game.isPaused) return;
      if (!(problem instanceof Problem)) throw problem;
      if (problem.code !== "illegal_move") this.#report(problem);
      else view.area.update({ passing: (m) => problem.describe(m) });
    }
  }

  async showHint() {
    const { game } = this;
    const { view } = this.#host;
    const signal = AbortSignal.any([this.#signal, this.#hintWanted.signal]);
    if (!this.#hint) this.puzzle?.goOn();
    this.#hint ??= game.hint({ signal });
    this.#awaitsHint = true;
    this.#host.showWait();
    // A player who has gone to another of the page's screens no longer waits for it.
    const stopWatching = watchWidth(view.board, (width) => width || this.#forgetHint());
    const hint = await this.#hint
      .catch((problem) => {
        if (signal.aborted) return null;
        this.#forgetHint();
        throw problem;
      })
      .finally(() => {
        stopWatching();
        if (!signal.aborted) this.#awaitsHint = false;
      });
    if (!hint || signal.aborted) return; // The game has moved on.
    this.#coach.take(hint);
    this.showAdvice({ note: null, passing: null });
  }

  /**
   * Works out the standing message, and the marks that go with it, from the state of the game.
   * @param {{note?: null, passing?: null}} [outdated] The other messages to take away.
   */
  showAdvice(outdated) {
    if (this.#signal.aborted) return;
    const { view } = this.#host;
    const { move = null, explanation } = this.#advice(view.messages) ?? {};
    const { frozen = null, needed = null, blocker = null } = explanation ?? {};
    view.mark({ highlight: move, frozen, needed, blocker });
    view.area.update({ ...outdated, standing: (m) => this.#advice(m) });
  }

  /** @param {Messages} m @returns {Advice | null} */
  #advice(m) {
    const { game, puzzle } = this;
    const { view } = this.#host;
    if (game.readOnly) return null;
    let advice = this.#coach.advice(m);
    if (!advice && game.stuck) {
      advice = { text: m.stuck, buttons: view.hasControls ? view.offers("undo", "hint") : [] };
    }
    if (puzzle) return puzzle.advice(advice, m);
    const isCoached = game.confirmed.coach && game.status === "playing";
    return advice ?? (isCoached ? { text: m.coachIsOn, isQuiet: true } : null);
  }

  /** A hint that is still waiting is not sent, since it would count and never be shown. */
  #forgetHint() {
    this.#hintWanted.abort();
    this.#hintWanted = new AbortController();
    this.#hint = null;
    this.#awaitsHint = false;
  }

  /** @param {string} cause @param {Step[]} steps */
  #changed(cause, steps) {
    const { game } = this;
    const { element } = this.#host;
    const hasMoved = this.#show(cause, steps);
    const hasActed = ACTIONS.includes(cause);
    if (hasActed) this.puzzle?.goOn();
    this.#coach.follow(hasMoved);
    this.puzzle?.follow();
    // News of dropped moves stays until the player acts, whatever else arrives.
    this.showAdvice({ ...(hasMoved && { passing: null }), ...(hasActed && { note: null }) });
    emit(element, "change", game);
    if (this.#isFinished || game.confirmed.status === "playing") return;
    this.#isFinished = true;
    emit(element, "finish", game);
  }

  /** Says whether the game has moved on. @param {string} cause @param {Step[]} steps */
  #show(cause, steps) {
    const { game } = this;
    const { view } = this.#host;
    const m = view.messages;
    const moved = JSON.stringify(view.board.position) !== JSON.stringify(game.position);
    view.showFailure(null);
    view.board.legalMoves = game.readOnly ? null : game.legalMoves;
    if (cause === "open") view.board.position = game.position;
    else view.board.play(steps, game.position);
    view.update({ game });
    if (cause === "confirmed" && !moved) return false;

    // A hint waits for the answers to the actions before it.
    if (cause !== "confirmed") this.#forgetHint();
    view.answer?.(false);
    view.announce({ deal: m.dealt, undo: m.undone, redo: m.redone, restart: m.restarted }[cause]);
    return true;
  }
}
