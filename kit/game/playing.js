// An open game on an element's view: what it shows, and what the player does to it.

/** @import { Hint, Move, Step } from "#api" */
/** @import { Game } from "../client.js" */
/** @import { Host } from "./session.js" */

import { emit, on, watchWidth } from "../dom.js";
import { Problem } from "../problem.js";
import { moveInWords } from "../words.js";
import { Coach } from "./coach.js";

const ACTIONS = ["move", "undo", "redo", "restart", "resign"];

export class Playing {
  #host;
  #report;
  #signal;
  #isFinished;
  #coach;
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
    this.#coach = new Coach(game, host, (act) => this.attempt(act));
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

  /** What a wait is holding up, as a sentence. */
  get whatWaits() {
    const m = this.#host.view.messages;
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
      if (!game.waitingFor) view.notify(view.messages.positionWaits, { passing: true });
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
      else view.notify(problem.describe(view.messages), { passing: true });
    }
  }

  async showHint() {
    const { game } = this;
    const { view } = this.#host;
    const m = view.messages;
    const signal = AbortSignal.any([this.#signal, this.#hintWanted.signal]);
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

    const { move, verdict, undos_to_winnable: undos } = hint;
    const coach = this.#coach;
    const why = coach.wordsOf(hint.explanation);
    view.board.highlight = move;
    if (move) {
      const said = `${m.hintMove(moveInWords(m, move, game.position))} ${why}`;
      coach.tell(said, [[m.playIt, () => this.attempt(() => game.move(move))]]);
    } else if (verdict === "unknown") coach.tell(m.verdictUnknown);
    else if (!undos) coach.tell(`${coach.isHopeless ? m.neverWinnable : m.gameLost} ${why}`);
    else {
      const goBack = () => {
        for (let left = undos; left; left--) game.undo();
      };
      const losing = await this.#nameOfMove(hint.game.counts.moves - undos + 1).catch(() => null);
      if (signal.aborted) return;
      const said = [m.noLongerWinnable(undos), losing && m.lostBy(losing), why];
      coach.tell(said.filter(Boolean).join(" "), [[m.goBack, () => this.attempt(goBack)]]);
    }
  }

  /** A hint that is still waiting is not sent, since it would count and never be shown. */
  #forgetHint() {
    this.#hintWanted.abort();
    this.#hintWanted = new AbortController();
    this.#hint = null;
    this.#awaitsHint = false;
  }

  /** @param {number} wanted Its number on the current line. */
  async #nameOfMove(wanted) {
    for await (const { number, version, move } of this.game.line()) {
      if (number !== wanted) continue;
      return moveInWords(this.#host.view.messages, move, await this.game.positionAt(version - 1));
    }
    return null;
  }

  /** @param {string} cause @param {Step[]} steps */
  #changed(cause, steps) {
    const { game } = this;
    const { element } = this.#host;
    this.#coach.speak(this.#show(cause, steps));
    emit(element, "change", game);
    if (this.#isFinished || game.confirmed.status === "playing") return;
    this.#isFinished = true;
    emit(element, "finish", game);
  }

  /** Says whether it has cleared the advice on show. @param {string} cause @param {Step[]} steps */
  #show(cause, steps) {
    const { game } = this;
    const { view } = this.#host;
    const m = view.messages;
    const moved = JSON.stringify(view.board.position) !== JSON.stringify(game.position);
    view.showFailure("");
    view.board.legalMoves = game.readOnly ? null : game.legalMoves;
    if (cause === "open") view.board.position = game.position;
    else view.board.play(steps, game.position);
    view.update({ game });
    if (cause === "confirmed" && !moved) return false;

    // A hint waits for the answers to the actions before it.
    if (cause !== "confirmed") this.#forgetHint();
    view.board.highlight = view.board.frozen = null;
    view.answer?.(false);
    view.announce({ deal: m.dealt, undo: m.undone, redo: m.redone, restart: m.restarted }[cause]);
    // News of dropped moves stays until the player acts, whatever else arrives.
    if (view.hasLastingNotice && !ACTIONS.includes(cause)) return true;
    if (game.stuck && !game.readOnly) {
      const offered = view.hasControls ? view.offers("undo", "hint") : [];
      view.notify(m.stuck, { buttons: offered });
    } else if (cause !== "deal" && cause !== "open") view.notify("");
    return true;
  }
}
