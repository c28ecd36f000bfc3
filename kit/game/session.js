// An element's time with one game and one player, from opening the game to closing it.

/** @import { Game, Race, Seahaven, Token } from "../client.js" */
/** @import { View } from "./view.js" */

import { isPassing, sleep } from "../client/http.js";
import { emit, on } from "../dom.js";
import { Problem } from "../problem.js";
import { Claim } from "./claims.js";
import { clientFor, ownGame, refusesThisOrigin, resumeOrDeal, startOf } from "./opening.js";
import { Playing } from "./playing.js";
import { playRace } from "./race.js";

// Seconds for which a game stays on show while it is not known whose the token is.
const SHOWN_IN_DOUBT = 0.5;
// Seconds that a page has to give a token, before a guest enters a race in its player's place.
const TOKEN_GRACE = 1;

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
  #claim;
  #ended = new AbortController();
  /** Null if the page opened the game, and so has the client. @type {Seahaven | null} */
  #api = null;
  /** @type {Promise<string | undefined> | undefined} */ #playerId;
  /** The check of a token that was just given or asked for. @type {AbortController | null} */
  #doubt = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */ #concealing;
  /** The last token that the page gave, and the last that the server has said is the player's. */
  /** @type {{given?: string | null, proven?: string | null}} */ #tokens = {};
  #isOriginRefused = false;
  #toldWait = "";

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
    this.#claim = new Claim(host.element, host.values);
  }

  /** Whether it has a token of the page's, which another could replace. */
  get hasToken() {
    return Boolean(this.#playerId);
  }

  /** @param {Reopening} how */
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
    this.#claim.release();
    this.#ended.abort();
    this.#setDoubt(null);
  }

  /**
   * The game takes no moves until it is known whose the token is.
   * @param {Token} token
   * @param {boolean} [mayPlayOffline] Nothing suggests that the player has changed.
   */
  async takeToken(token, mayPlayOffline = false) {
    const check = new AbortController();
    this.#setDoubt(check);
    this.#api?.setToken(this.#noting(token, mayPlayOffline));
    const ids = await Promise.all([this.#playerId, this.#askWho(check.signal)]);
    if (check.signal.aborted) return;
    if (ids[0] === ids[1]) this.#endDoubt();
    else this.#changePlayer();
  }

  /** Someone else may have signed in while the page was out of sight. */
  #askForTokenAgain(mayPlayOffline = false) {
    const { token } = this.#host.values;
    if (typeof token === "function") this.takeToken(token, mayPlayOffline && !this.#doubt);
  }

  /** A token that is known to be the player's needs no asking, even offline. @param {Token} token */
  #noting(token, mayPlayOffline = false) {
    const ask = async () => (typeof token === "function" ? token() : token);
    return async () => {
      const given = await ask().catch((cause) => {
        if (!mayPlayOffline || navigator.onLine || !this.#tokens.proven) throw cause;
        const { signal } = this.#ended;
        addEventListener("online", () => this.#askForTokenAgain(), { once: true, signal });
        return this.#tokens.proven;
      });
      this.#tokens.given = given;
      if (given && given === this.#tokens.proven && token === this.#host.values.token)
        this.#endDoubt();
      return given;
    };
  }

  /** @param {AbortController | null} check */
  #setDoubt(check) {
    const conceal = () => this.#host.view.update({ isConcealed: true });
    if (!check) clearTimeout(this.#concealing);
    else if (!this.#doubt) this.#concealing = setTimeout(conceal, SHOWN_IN_DOUBT * 1000);
    this.#doubt?.abort();
    this.#doubt = check;
    if (this.playing) this.playing.game.isPaused = Boolean(check);
  }

  #endDoubt() {
    if (!this.#doubt) return;
    this.#setDoubt(null);
    this.#host.view.update({ isConcealed: false });
    this.playing?.follow();
  }

  /** @param {Reopening} how @returns {Promise<Game>} */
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
    if (token) {
      const onReturn = (/** @type {PageTransitionEvent} */ { persisted }) =>
        persisted && this.#askForTokenAgain();
      const onShown = () => document.hidden || this.#askForTokenAgain(true);
      addEventListener("pageshow", onReturn, { signal });
      document.addEventListener("visibilitychange", onShown, { signal });
      api.setToken(this.#noting(token));
      this.#playerId = this.#askWho(signal);
    }
    const options = { signal, retryIf: isWorthWaitingFor };
    if (race) return this.#openRace(api, race);
    if (given) return api.game(given, options);
    const claim = this.#claim;
    const last = await ownGame(api, claim, how.lastId, options);
    return last ?? resumeOrDeal(api, { start, afresh: Boolean(how.afresh), claim }, options);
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
    const race = typeof given === "string" ? await this.#readRace(api, given) : given;
    signal.throwIfAborted();
    if (race !== given) signal.addEventListener("abort", () => race.close());
    on(race, "change", () => emit(element, "race", race), signal);
    emit(element, "race", race);
    return playRace(race, view, (problem) => this.#report(problem), signal);
  }

  /** A guest who is in the race already does not wait for a token. @param {Seahaven} api @param {string} id */
  async #readRace(api, id) {
    const { signal } = this.#ended;
    const read = () => api.race(id, { signal });
    if (this.hasToken) return read();
    const grace = sleep(TOKEN_GRACE, signal);
    const race = api.guestToken ? await read().catch(() => null) : null;
    return race?.confirmed.me ? race : grace.then(read);
  }

  /** @param {Game} game @param {string} [note] */
  #present(game, note) {
    const { view } = this.#host;
    const { signal } = this.#ended;
    // The token may have been renewed since it was asked about.
    if (this.#playerId && !game.readOnly)
      this.#playerId = Promise.resolve(game.confirmed.player.id);
    this.#claim.take(game.id);
    game.isPaused = Boolean(this.#doubt);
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
    reopen({ lastId: this.playing?.game.id, note: this.#doubt ? undefined : unasked });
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
