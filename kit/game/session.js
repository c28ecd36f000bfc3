// An element's time with one game and one player, from opening the game to closing it.

/** @import { Game, Seahaven } from "../client.js" */
/** @import { Messages } from "../messages.js" */
/** @import { View } from "./view.js" */

import { emit, on } from "../dom.js";
import { Problem } from "../problem.js";
import { Claim } from "./claims.js";
import { Identity } from "./identity.js";
import { clientFor, isWorthWaitingFor, ownGame, resumeOrDeal, startOf } from "./opening.js";
import { Playing } from "./playing.js";
import { openRace } from "./race-opening.js";
import { Reporter } from "./reporter.js";

const WRONG_REQUESTS = ["invalid_attribute", "invalid_request", "not_found", "race_closed"];

/**
 * @typedef {object} Host What a session needs of its element.
 * @property {HTMLElement} element
 * @property {View} view
 * @property {Record<string, any>} values
 * @property {(how?: Reopening) => void} reopen
 * @property {() => boolean} mayLongPoll
 * @property {() => void} showWait
 *
 * @typedef {object} Reopening
 * @property {boolean} [afresh]
 * @property {string} [lastId] The game to go back to, if it is still the player's.
 * @property {string} [puzzle] In place of the one that the element names.
 * @property {(m: Messages) => string} [note] Says why.
 */

/**
 * - `opening`: it is finding its game, or waiting for a race to start. It becomes `playing` when it
 *   has the game, and `failed` if that is refused.
 * - `playing`: the game is on show.
 * - `failed`: the reason is on show. To try again, the element opens a new session.
 * - `ended`: the element has closed it, which can happen in any state, and is final.
 *
 * A token may be checked in any state but the last, so `identity.js` has states of its own.
 *
 * @typedef {{name: "opening" | "failed" | "ended"} | {name: "playing", playing: Playing}} SessionState
 */

export class Session {
  /** @type {SessionState} */ state = { name: "opening" };
  /** Null if the page opened the game, and so has the client. @type {Seahaven | null} */
  api = null;

  #host;
  #claim;
  #ended = new AbortController();

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
    this.#claim = new Claim(host.element, host.values);
    this.identity = new Identity(host, this);
    this.reporter = new Reporter(host, this);
  }

  get playing() {
    return this.state.name === "playing" ? this.state.playing : null;
  }

  /** Stops the session's requests and listeners when it ends. */
  get signal() {
    return this.#ended.signal;
  }

  /** @param {Reopening} how */
  async open(how) {
    const { view, element, reopen } = this.#host;
    try {
      const game = await this.#find(how);
      // A game that the page has opened is the page's to close.
      if (this.api) this.signal.addEventListener("abort", () => game.close());
      if (this.state.name === "opening") this.#present(game, how.note);
      else if (this.api) game.close();
    } catch (problem) {
      if (this.state.name === "ended") return;
      if (!(problem instanceof Problem)) throw problem;
      this.state = { name: "failed" };
      // The same attributes would only be refused again.
      const isFinal = WRONG_REQUESTS.includes(problem.code);
      view.showFailure((m) => ({
        text: problem.describe(m),
        buttons: isFinal ? [] : [[m.tryAgain, () => reopen(how)]],
      }));
      emit(element, "error", problem);
    }
  }

  end() {
    this.#claim.release();
    this.identity.stopChecking();
    this.state = { name: "ended" };
    this.#ended.abort();
  }

  /** @param {Reopening} how @returns {Promise<Game>} */
  async #find(how) {
    const { values, view } = this.#host;
    const { game: given, race, token } = values;
    const start = startOf({ ...values, puzzle: how.puzzle ?? values.puzzle });
    view.update({ awaited: given || race ? {} : start });
    if (given && typeof given === "object") return given;

    const api = clientFor(values);
    const { signal } = this;
    this.api = api;
    this.reporter.watchWaits(api);
    addEventListener("online", () => api.retryNow(), { signal });
    if (token) this.identity.begin(token);
    const options = { signal, retryIf: isWorthWaitingFor };
    if (race) return openRace(api, race, this.#host, this);
    if (given) return api.game(given, options);
    const claim = this.#claim;
    const last = await ownGame(api, claim, how.lastId, options);
    return last ?? resumeOrDeal(api, { start, afresh: Boolean(how.afresh), claim }, options);
  }

  /** @param {Game} game @param {Reopening["note"]} [note] */
  #present(game, note) {
    const { view } = this.#host;
    const { signal, identity, reporter } = this;
    const report = (/** @type {Problem} */ problem) => reporter.report(problem);
    identity.takePlayerOf(game);
    this.#claim.take(game.id);
    game.isPaused = identity.isChecking;
    const playing = new Playing(game, this.#host, report, signal);
    this.state = { name: "playing", playing };
    reporter.watchWaits(game);
    on(game, "problem", report, signal);
    on(game, "change", () => reporter.showWait(), signal);
    playing.begin();
    if (note) view.area.update({ note: (m) => ({ text: note(m) }) });

    const sendLeft = async () => {
      const problems = await this.api?.sendLeftActions({ signal }).catch(() => []);
      for (const problem of problems ?? []) reporter.report(problem, (m) => m.leftMovesDropped);
    };
    document.addEventListener("visibilitychange", () => document.hidden || sendLeft(), { signal });
    sendLeft();
  }
}
