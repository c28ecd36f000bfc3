// Checks that the token which the page gives an element still belongs to the session's player.

/** @import { Game, Token } from "../client.js" */
/** @import { Host, Session } from "./session.js" */

import { isWorthWaitingFor } from "./opening.js";

// Seconds for which a game stays on show while its token is being checked.
const SHOWN_WHILE_CHECKING = 0.5;

/**
 * - `trusted`: the game can be played. It becomes `checking` when the page gives a token, or is
 *   asked for one again.
 * - `checking`: the game is paused, and `concealTimer` soon hides it. A newer token aborts `check`
 *   and starts another. It becomes `trusted` if the token is the same player's. If it is not, the
 *   element opens a new session.
 *
 * @typedef {{name: "trusted"}
 *   | {name: "checking", check: AbortController, concealTimer: ReturnType<typeof setTimeout>}
 * } IdentityState
 */

export class Identity {
  #host;
  #session;
  /** @type {IdentityState} */ #state = { name: "trusted" };
  /** @type {Promise<string | undefined> | undefined} */ #playerId;
  /** The last token that the page gave, and the last that the server has said is the player's. */
  /** @type {{given?: string | null, proven?: string | null}} */ #tokens = {};

  /** @param {Host} host @param {Session} session */
  constructor(host, session) {
    this.#host = host;
    this.#session = session;
  }

  /** Whether it has a token of the page's, which another could replace. */
  get hasToken() {
    return Boolean(this.#playerId);
  }

  get isChecking() {
    return this.#state.name === "checking";
  }

  /** The session's first token decides who its player is. @param {Token} token */
  begin(token) {
    const { api, signal } = this.#session;
    const onReturn = (/** @type {PageTransitionEvent} */ { persisted }) =>
      persisted && this.#askForTokenAgain();
    const onShown = () => document.hidden || this.#askForTokenAgain(true);
    addEventListener("pageshow", onReturn, { signal });
    document.addEventListener("visibilitychange", onShown, { signal });
    api?.setToken(this.#recording(token));
    this.#playerId = this.#askWho(signal);
  }

  /** The token may have been renewed since it was asked about, so the game has the last word. @param {Game} game */
  takePlayerOf(game) {
    if (this.hasToken && !game.readOnly) this.#playerId = Promise.resolve(game.confirmed.player.id);
  }

  /**
   * The game takes no moves until it is known whose the token is.
   * @param {Token} token
   * @param {boolean} [mayPlayOffline] Nothing suggests that the player has changed.
   */
  async check(token, mayPlayOffline = false) {
    const check = new AbortController();
    const before = this.#state;
    const concealTimer =
      before.name === "checking"
        ? before.concealTimer
        : setTimeout(() => this.conceal(), SHOWN_WHILE_CHECKING * 1000);
    this.#enter({ name: "checking", check, concealTimer });
    this.#session.api?.setToken(this.#recording(token, mayPlayOffline));
    const ids = await Promise.all([this.#playerId, this.#askWho(check.signal)]);
    if (check.signal.aborted) return;
    if (ids[0] === ids[1]) this.#resumePlay();
    else this.changePlayer();
  }

  stopChecking() {
    if (this.#state.name === "checking") clearTimeout(this.#state.concealTimer);
    this.#enter({ name: "trusted" });
  }

  conceal() {
    this.#host.view.update({ isConcealed: true });
  }

  /** Has the element open a new session, and say why unless the page gave the token just now. */
  changePlayer() {
    const { hasToken, isChecking } = this;
    this.#host.reopen({
      lastId: this.#session.playing?.game.id,
      note: isChecking ? undefined : (m) => (hasToken ? m.playerChanged : m.guestChanged),
    });
  }

  /** @param {IdentityState} state */
  #enter(state) {
    if (this.#state.name === "checking") this.#state.check.abort();
    this.#state = state;
    const { playing } = this.#session;
    if (playing) playing.game.isPaused = this.isChecking;
  }

  #resumePlay() {
    if (!this.isChecking) return;
    this.stopChecking();
    this.#host.view.update({ isConcealed: false });
    this.#session.playing?.follow();
  }

  /** Someone else may have signed in while the page was out of sight. */
  #askForTokenAgain(mayPlayOffline = false) {
    const { token } = this.#host.values;
    if (typeof token === "function") this.check(token, mayPlayOffline && !this.isChecking);
  }

  /**
   * Wraps a token to record what it gives. One that is known to be the player's ends the check
   * without a request, so even offline.
   * @param {Token} token
   */
  #recording(token, mayPlayOffline = false) {
    const ask = async () => (typeof token === "function" ? token() : token);
    return async () => {
      const given = await ask().catch((cause) => {
        if (!mayPlayOffline || navigator.onLine || !this.#tokens.proven) throw cause;
        const { signal } = this.#session;
        addEventListener("online", () => this.#askForTokenAgain(), { once: true, signal });
        return this.#tokens.proven;
      });
      this.#tokens.given = given;
      if (given && given === this.#tokens.proven && token === this.#host.values.token)
        this.#resumePlay();
      return given;
    };
  }

  /** @param {AbortSignal} signal @returns {Promise<string | undefined>} */
  async #askWho(signal) {
    const options = { signal, retryIf: isWorthWaitingFor };
    const id = (await this.#session.api?.request("GET", "/v1/me", options).catch(() => null))?.id;
    if (id && (signal === this.#session.signal || id === (await this.#playerId)))
      this.#tokens.proven = this.#tokens.given;
    return id;
  }
}
