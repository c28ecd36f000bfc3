// An element's time with one game and one player, from opening the game to closing it.

/** @import { Game, Race, Seahaven, Token } from "../client.js" */
/** @import { Wanted } from "./opening.js" */
/** @import { View } from "./view.js" */

import { isPassing } from "../client/http.js";
import { emit, on } from "../dom.js";
import { Problem } from "../problem.js";
import { clientFor, ownGame, refusesThisOrigin, resumeOrDeal, startOf } from "./opening.js";
import { Playing } from "./playing.js";
import { playRace } from "./race.js";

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
 * @property {string} [note] Says why.
 */

export class Session {
  /** @type {Playing | null} */ playing = null;

  #host;
  #ended = new AbortController();
  /** Null if the page opened the game, and so has the client. @type {Seahaven | null} */
  #api = null;
  /** @type {Promise<string | undefined> | undefined} */ #playerId;
  /** The check of a token that was just given, and how many actions had been made by then. */
  /** @type {{check: AbortController, actions: number} | null} */ #doubt = null;
  /** The last token that the page gave, and the last that the server has said is the player's. */
  /** @type {{given?: unknown, proven?: unknown}} */ #tokens = {};
  #isOriginRefused = false;
  #toldWait = "";

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
  }

  /** Whether it has a token of the page's, which another could replace. */
  get hasToken() {
    return Boolean(this.#playerId);
  }

  /** @param {Omit<Wanted, "start"> & Reopening} how */
  async open(how) {
    const { view, element, reopen } = this.#host;
    const { signal } = this.#ended;
    try {
      const game = await this.#find(how);
      // A game that the page has opened is the page's to close.
      if (this.#api) signal.addEventListener("abort", () => game.close());
      if (!signal.aborted) this.#present(game, how.note);
      else if (this.#api) game.close();
    } catch (problem) {
      if (signal.aborted) return;
      if (!(problem instanceof Problem)) throw problem;
      const retry = problem.code === "invalid_attribute" ? undefined : () => reopen(how);
      view.showFailure(problem.describe(view.messages), retry);
      emit(element, "error", problem);
    }
  }

  end() {
    this.#discardDoubted();
    this.#ended.abort();
    this.#doubt?.check.abort();
  }

  /** Play goes on while the server is asked whose the token is, unless that has to wait. @param {Token} token */
  async takeToken(token) {
    const check = new AbortController();
    this.#doubt?.check.abort();
    this.#doubt = { check, actions: this.#doubt?.actions ?? this.playing?.actions ?? 0 };
    this.#api?.setToken(this.#noting(token));
    const ids = await Promise.all([this.#playerId, this.#askWho(check.signal)]);
    if (check.signal.aborted) return;
    if (ids[0] === ids[1]) this.#endDoubt();
    else this.#changePlayer();
  }

  /** A token that is known to be the player's needs no asking, even offline. @param {Token} token */
  #noting(token) {
    return async () => {
      const given = await (typeof token === "function" ? token() : token);
      this.#tokens.given = given;
      if (given && given === this.#tokens.proven && token === this.#host.values.token)
        this.#endDoubt();
      return given;
    };
  }

  #endDoubt() {
    if (!this.#doubt || this.#ended.signal.aborted) return;
    this.#doubt.check.abort();
    this.#doubt = null;
    this.#host.view.update({ isConcealed: false });
    this.playing?.follow();
  }

  /** Actions made since the token was replaced may be someone else's. Gives how many there were. */
  #discardDoubted() {
    if (!this.#doubt || !this.playing) return 0;
    const { game, actions } = this.playing;
    const discard = Math.min(actions - this.#doubt.actions, game.pending);
    game.close({ discard });
    return discard;
  }

  /** @param {Omit<Wanted, "start"> & Reopening} how @returns {Promise<Game>} */
  async #find(how) {
    const { values, view } = this.#host;
    const { game: given, race, token } = values;
    const start = startOf({ ...values, puzzle: how.puzzle ?? values.puzzle }, view.messages);
    if (given && typeof given === "object") return given;

    const api = clientFor(values, view.messages);
    const { signal } = this.#ended;
    this.#api = api;
    this.#watchWaits(api);
    addEventListener("online", () => api.retryNow(), { signal });
    addEventListener("pagehide", ({ persisted }) => persisted || this.#discardDoubted(), {
      signal,
    });
    if (token) {
      api.setToken(this.#noting(token));
      this.#playerId = this.#askWho(signal);
    }
    const options = { signal, retryIf: isWorthWaitingFor };
    if (race) return this.#openRace(api, race);
    if (given) return api.game(given, options);
    const last = how.lastId && (await ownGame(api, how.lastId, options));
    return last || resumeOrDeal(api, { ...how, start }, options);
  }

  /** @param {AbortSignal} signal @returns {Promise<string | undefined>} */
  async #askWho(signal) {
    const asking = this.#api?.request("GET", "/v1/me", { signal, retryIf: isWorthWaitingFor });
    const id = (await asking?.catch(() => null))?.id;
    if (id && (signal === this.#ended.signal || id === (await this.#playerId)))
      this.#tokens.proven = this.#tokens.given;
    return id;
  }

  /** @param {Seahaven} api @param {string | Race} given */
  async #openRace(api, given) {
    const { element, view } = this.#host;
    const { signal } = this.#ended;
    const race = typeof given === "string" ? await api.race(given, { signal }) : given;
    signal.throwIfAborted();
    if (race !== given) signal.addEventListener("abort", () => race.close());
    on(race, "change", () => emit(element, "race", race), signal);
    emit(element, "race", race);
    return playRace(race, view, (problem) => this.#report(problem), signal);
  }

  /** @param {Game} game @param {string} [note] */
  #present(game, note) {
    const { view } = this.#host;
    const { signal } = this.#ended;
    // The token may have been renewed since it was asked about.
    if (this.#playerId && !game.readOnly)
      this.#playerId = Promise.resolve(game.confirmed.player.id);
    this.playing = new Playing(game, this.#host, (problem) => this.#report(problem), signal);
    this.#watchWaits(game);
    on(game, "problem", (problem) => this.#report(problem), signal);
    on(game, "change", () => this.showWait(), signal);
    this.playing.begin();
    if (note) view.notify(note, { lasting: true });

    const sendLeft = async () => {
      const problems = await this.#api?.sendLeftActions({ signal }).catch(() => []);
      for (const problem of problems ?? []) this.#report(problem, view.messages.leftMovesDropped);
    };
    document.addEventListener("visibilitychange", () => document.hidden || sendLeft(), { signal });
    sendLeft();
  }

  #changePlayer() {
    const { view, reopen } = this.#host;
    const m = view.messages;
    const unasked = this.hasToken ? m.playerChanged : m.guestChanged;
    const note = this.#discardDoubted() ? m.movesDiscarded : this.#doubt ? undefined : unasked;
    reopen({ lastId: this.playing?.game.id, note });
  }

  /** @param {Problem} problem @param {string} [text] */
  #report(problem, text) {
    const { view, element, values, reopen } = this.#host;
    const m = view.messages;
    if (this.#ended.signal.aborted) return;
    emit(element, "error", problem);
    if (problem.code === "wrong_player") {
      return this.#api ? this.#changePlayer() : view.showFailure(problem.describe(m));
    }
    const isGone = !text && problem.code === "not_found" && !values.game && !values.race;
    const said = text ?? (problem.code === "stale_version" ? m.movedOn : problem.describe(m));
    view.notify(said, { lasting: true, buttons: isGone ? [[m.newGame, () => reopen()]] : [] });
  }

  /** @param {Seahaven | Game} source */
  #watchWaits(source) {
    const waiting = async (/** @type {Problem} */ problem) => {
      const game = this.playing?.game;
      if (game?.waitingFor?.code === "wrong_player") return this.#report(game.waitingFor);
      if (game && this.#doubt && problem.code === "signed_out") return this.#changePlayer();
      if (this.#doubt) this.#host.view.update({ isConcealed: true });
      if (!game && this.#api && problem.cause && problem.code === "unreachable") {
        this.#isOriginRefused = await refusesThisOrigin(this.#api);
      }
      this.showWait();
    };
    on(source, "waiting", waiting, this.#ended.signal);
    on(source, "restored", () => this.showWait(), this.#ended.signal);
  }

  /** Says what is being waited for, if anything, and what that means for the player. */
  showWait() {
    const { view, element } = this.#host;
    const m = view.messages;
    if (this.#ended.signal.aborted) return;
    const game = this.playing?.game;
    let problem = game?.waitingFor ?? this.#api?.waitingFor;
    if (problem && !game && this.#isOriginRefused) {
      problem = new Problem({ code: "origin_refused" }, () => m.originRefused(location.origin));
    }
    const text = problem ? `${problem.describe(m)} ${this.playing?.whatWaits ?? ""}`.trim() : "";
    view.showWait(text, () => (game ?? this.#api)?.retryNow());
    const [before, now] = [this.#toldWait, problem?.code ?? ""];
    this.#toldWait = now;
    if (now && now !== before) emit(element, "error", problem);
  }
}

/** The page may yet give a token that works. @param {Problem} problem */
const isWorthWaitingFor = (problem) =>
  isPassing(problem) || problem.status === 401 || problem.status >= 500;
