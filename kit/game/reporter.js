// Tells the player and the page of a session's problems, and of what it is waiting for.

/** @import { Game, Seahaven } from "../client.js" */
/** @import { Messages } from "../messages.js" */
/** @import { Problem } from "../problem.js" */
/** @import { Worded } from "./message-area.js" */
/** @import { Host, Session } from "./session.js" */

import { emit, on } from "../dom.js";
import { problemIn, refusesThisOrigin } from "./opening.js";

export class Reporter {
  #host;
  #session;
  #isOriginRefused = false;
  /** The page gets one event for each cause of a wait, however often the request is tried. */
  /** @type {string | null} */ #lastWaitCode = null;

  /** @param {Host} host @param {Session} session */
  constructor(host, session) {
    this.#host = host;
    this.#session = session;
  }

  /** @param {Problem} problem @param {(m: Messages) => string} [words] In place of its own. */
  report(problem, words) {
    const { view, element, values, reopen } = this.#host;
    const { state, api, identity } = this.#session;
    if (state.name === "ended") return;
    emit(element, "error", problem);
    if (problem.code === "wrong_player") {
      return api
        ? identity.changePlayer()
        : view.showFailure((m) => ({ text: problem.describe(m) }));
    }
    const isGone = !words && problem.code === "not_found" && !values.game && !values.race;
    /** @type {Worded} */
    const note = (m) => ({
      text: words?.(m) ?? (problem.code === "stale_version" ? m.movedOn : problem.describe(m)),
      buttons: isGone ? [[m.newGame, () => reopen()]] : [],
    });
    view.area.update({ note, passing: null });
  }

  /** @param {Seahaven | Game} source */
  watchWaits(source) {
    const { signal } = this.#session;
    on(source, "waiting", (problem) => this.#onWaiting(problem), signal);
    on(source, "restored", () => this.showWait(), signal);
  }

  /** Says what is being waited for, if anything, and what that means for the player. */
  showWait() {
    const { view, element, values } = this.#host;
    const { state, api, playing } = this.#session;
    if (state.name === "ended") return;
    const game = playing?.game;
    const cause = game?.waitingFor ?? api?.waitingFor;
    // This runs after every tap, and an update words all the messages again.
    if (!cause && this.#lastWaitCode === null) return;
    const problem =
      cause && !game && this.#isOriginRefused
        ? problemIn({ code: "origin_refused" }, (m) => m.originRefused(location.origin))
        : cause;
    // A token that is a string would only be refused again.
    const isStranded = problem?.status === 401 && typeof values.token === "string";
    /** @type {Worded | null} */
    const wait = problem
      ? (m) => ({
          text: `${problem.describe(m)} ${playing?.whatWaits(m) ?? ""}`.trim(),
          buttons: isStranded ? [] : [[m.tryNow, () => (game ?? api)?.retryNow()]],
        })
      : null;
    view.area.update({ wait });
    const [before, now] = [this.#lastWaitCode, problem?.code ?? null];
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
