// Tells the player and the page of a session's problems, and of what it is waiting for.

/** @import { Game, Seahaven } from "../client.js" */
/** @import { Host, Session } from "./session.js" */

import { emit, on } from "../dom.js";
import { Problem } from "../problem.js";
import { refusesThisOrigin } from "./opening.js";

export class Reporter {
  #host;
  #session;
  #isOriginRefused = false;
  /** The page gets one event for each cause of a wait, however often the request is tried. */
  #lastWaitCode = "";

  /** @param {Host} host @param {Session} session */
  constructor(host, session) {
    this.#host = host;
    this.#session = session;
  }

  /** @param {Problem} problem @param {string} [text] */
  report(problem, text) {
    const { view, element, values, reopen } = this.#host;
    const { state, api, identity } = this.#session;
    const m = view.messages;
    if (state.name === "ended") return;
    emit(element, "error", problem);
    if (problem.code === "wrong_player") {
      return api ? identity.changePlayer() : view.showFailure(problem.describe(m));
    }
    const isGone = !text && problem.code === "not_found" && !values.game && !values.race;
    const said = text ?? (problem.code === "stale_version" ? m.movedOn : problem.describe(m));
    view.notify(said, { lasting: true, buttons: isGone ? [[m.newGame, () => reopen()]] : [] });
  }

  /** @param {Seahaven | Game} source */
  watchWaits(source) {
    const { signal } = this.#session;
    on(source, "waiting", (problem) => this.#onWaiting(problem), signal);
    on(source, "restored", () => this.showWait(), signal);
  }

  /** Says what is being waited for, if anything, and what that means for the player. */
  showWait() {
    const { view, element } = this.#host;
    const { state, api, playing } = this.#session;
    const m = view.messages;
    if (state.name === "ended") return;
    const game = playing?.game;
    let problem = game?.waitingFor ?? api?.waitingFor;
    if (problem && !game && this.#isOriginRefused) {
      problem = new Problem({ code: "origin_refused" }, () => m.originRefused(location.origin));
    }
    const text = problem ? `${problem.describe(m)} ${playing?.whatWaits ?? ""}`.trim() : "";
    view.showWait(text, () => (game ?? api)?.retryNow());
    const [before, now] = [this.#lastWaitCode, problem?.code ?? ""];
    this.#lastWaitCode = now;
    if (now && now !== before) emit(element, "error", problem);
  }

  /** @param {Problem} problem */
  async #onWaiting(problem) {
    const { api, identity, playing } = this.#session;
    const game = playing?.game;
    if (game?.waitingFor?.code === "wrong_player") return this.report(game.waitingFor);
    if (identity.isChecking) {
      if (game && problem.code === "signed_out") return identity.changePlayer();
      identity.conceal();
    }
    if (!game && api && problem.cause && problem.code === "unreachable") {
      this.#isOriginRefused = await refusesThisOrigin(api);
    }
    this.showWait();
  }
}
