/** @import { Explanation, Event as LoggedEvent, Game as ServerGame, Hint, LineMove, Position, Review } from "#api" */
/** @import { Options, Seahaven } from "../client.js" */
/** @import { MoveRequest } from "../rules/referee.js" */
/** @import { Action } from "./prediction.js" */
/** @import { Storage } from "./storage.js" */

import { isUseless } from "../cards.js";
import { Problem } from "../problem.js";
import { legalMoves } from "../rules.js";
import { isPassing, newKey } from "./http.js";
import { Outbox } from "./outbox.js";
import { keepPolling } from "./polling.js";
import { StoredOutbox, takeEntries } from "./stored-outbox.js";
import { Waits } from "./waits.js";

/** @typedef {{api: Seahaven, storage: Storage, canRenewToken: () => boolean}} Client */

const ABOUT_THE_PLAYER = ["no_token", "signed_out", "wrong_player", "unauthenticated", "forbidden"];

/**
 * The server's last answer, with the queued actions played over it.
 * Fires "change" with `{cause, steps}` in `detail`, "problem" and "waiting" with a `Problem`, and "restored".
 */
export class Game extends EventTarget {
  /** While an element checks whose its token is, the game takes no actions and no hints. */
  isPaused = false;

  #client;
  #playerId;
  #outbox;
  /** Its own, and then any more that other tabs had left. */
  #outboxes;
  #waits = new Waits(this);
  #closed = new AbortController();
  #following = new AbortController();
  /** @type {Set<() => void>} */ #awaitingSettled = new Set();

  /** @param {Client} client @param {ServerGame} game */
  constructor(client, game) {
    super();
    this.#client = client;
    this.#playerId = game.metadata && game.player.id;
    const [first, ...more] = this.#playerId ? takeEntries(client.storage, game.id) : [];
    /** @type {(onChange: import("./outbox.js").Owner["onChange"], left?: typeof first) => Outbox} */
    const outboxOf = (onChange, left) => {
      const request = this.#request.bind(this);
      const onDropped = (/** @type {Problem} */ problem) => this.#emit("problem", problem);
      const owner = { request, closed: this.#closed.signal, onChange, onDropped };
      return new Outbox(owner, new StoredOutbox(client.storage, game), game, left);
    };
    this.#outbox = outboxOf((cause, steps) => this.#emit("change", { cause, steps }), first);
    const others = more.map((left, i) =>
      outboxOf(() => {
        this.#outbox.learn(this.#outboxes[i + 1].confirmed);
        this.#checkSettled();
      }, left),
    );
    /** @type {Outbox[]} */
    this.#outboxes = [this.#outbox, ...others];
    if (first) this.#deliverInTurn();
  }

  get id() {
    return this.confirmed.id;
  }
  /** @returns {ServerGame} */
  get confirmed() {
    return this.#outbox.confirmed;
  }
  /** Someone else's public game. */
  get readOnly() {
    return !this.#playerId;
  }
  /** How many actions the server has yet to answer. */
  get pending() {
    return this.#outboxes.reduce((sum, outbox) => sum + outbox.pending, 0);
  }
  /** Why a request of this game is waiting, if one is. */
  get waitingFor() {
    return this.#waits.latest;
  }
  get state() {
    const code = this.waitingFor?.code;
    if (this.#closed.signal.aborted) return "closed";
    if (!this.waitingFor) return this.pending ? "sending" : "settled";
    return ABOUT_THE_PLAYER.includes(`${code}`) ? "waiting_for_player" : "waiting_for_server";
  }
  /** An undo, redo or restart leads to a position that only the server knows. */
  get awaitsPosition() {
    return !this.#outbox.shown.position;
  }
  get position() {
    return this.#outbox.shown.lastKnown;
  }
  get status() {
    return this.#outbox.shown.status;
  }
  get counts() {
    return this.#outbox.shown.counts;
  }
  /** A coached game's. Null while actions are unanswered. */
  get verdict() {
    return this.pending ? null : (this.confirmed.verdict ?? null);
  }
  get legalMoves() {
    return this.#takesMoves ? legalMoves(this.position, this.confirmed.rules) : [];
  }
  get stuck() {
    return this.#takesMoves && this.legalMoves.every((it) => isUseless(this.position, it));
  }
  get canUndo() {
    return this.status === "playing" && this.counts.moves > 0;
  }
  get canRedo() {
    return this.status === "playing" && !!this.#outbox.shown.redo;
  }

  /** @param {MoveRequest} move */
  move({ card, to, from, count }) {
    this.#act("move", { card, to, from, count });
  }
  undo() {
    this.#act("undo");
  }
  redo() {
    this.#act("redo");
  }
  restart() {
    this.#act("restart");
  }
  resign() {
    this.#act("resign");
  }

  /**
   * A hint for the position after the queued actions. Once `signal` is aborted, it is not sent.
   * @param {{signal?: AbortSignal}} [options]
   * @returns {Promise<Hint>}
   */
  async hint({ signal } = {}) {
    this.#refuseIfPaused();
    const closed = this.#closed.signal;
    const wanted = signal ? AbortSignal.any([signal, closed]) : closed;
    for (;;) {
      await this.settled();
      // With the version, a request that arrives after the next move is refused, and not counted.
      const body = { version: this.confirmed.version };
      try {
        const hint = await this.#request("POST", "/hint", { body, signal: wanted });
        this.#outbox.learn(hint.game);
        return hint;
      } catch (cause) {
        const { code, game } = /** @type {Problem} */ (cause);
        if (code !== "stale_version" || !game || game.version < body.version) throw cause;
        this.#outbox.learn(game);
      }
    }
  }

  /** Turns the coach on, which counts as one hint. */
  async coach() {
    this.#refuseIfPaused();
    await this.settled();
    this.#outbox.learn(await this.#request("PATCH", "", { body: { coach: true } }));
  }

  /** Of the position on show. It is no hint, and changes nothing. @returns {Promise<Explanation>} */
  explain() {
    const body = { position: this.position, rules: this.confirmed.rules };
    const options = { body, retries: 2, silent: true, signal: this.#closed.signal };
    return this.#client.api.request("POST", "/v1/explain", options);
  }

  /** Of a game that is over, or of a coached one in play. It waits out an outage. @returns {Promise<Review>} */
  review() {
    return this.#request("GET", "/review", { retries: Infinity, silent: true });
  }

  /** The moves of the current line, as the server has it. @returns {AsyncIterable<LineMove>} */
  line() {
    return this.#client.api.list(`/v1/games/${this.id}/moves`, { limit: 1000 });
  }

  /** The position that the game had at a version. @param {number} version @returns {Promise<Position>} */
  async positionAt(version) {
    return (await this.#request("GET", `/events/${version}`)).position;
  }

  /**
   * Resolves once every action has been answered. Rejects if the game is closed before that, or if
   * the server refuses a token that cannot be renewed. The actions are kept either way.
   * @returns {Promise<void>}
   */
  settled() {
    return new Promise((resolve, reject) => {
      const check = () => {
        const isStranded = this.state === "waiting_for_player" && !this.#client.canRenewToken();
        if (!this.pending) resolve();
        else if (this.state === "closed") reject(this.#closed.signal.reason);
        else if (isStranded) reject(this.waitingFor);
        else return;
        this.#awaitingSettled.delete(check);
      };
      this.#awaitingSettled.add(check);
      check();
    });
  }

  /**
   * Keeps in step with moves made elsewhere, by long polling for `wait` seconds at a time.
   * @param {{signal?: AbortSignal, wait?: number}} [options]
   */
  follow({ signal, wait = 25 } = {}) {
    this.#following.abort();
    const following = new AbortController();
    this.#following = following;
    signal?.addEventListener("abort", () => following.abort());
    if (signal?.aborted || this.#closed.signal.aborted) return;
    keepPolling(following.signal, async (isHidden, round) => {
      if (this.confirmed.status !== "playing") following.abort();
      return isHidden || round.aborted ? Infinity : this.#poll(wait, round);
    }).catch((problem) => this.#emit("problem", problem));
  }

  /** Has the requests that are waiting try again now. */
  retryNow() {
    this.#client.api.retryNow();
  }

  /** Ends its requests. Unanswered actions are sent when the game is next opened. */
  close() {
    if (this.#closed.signal.aborted) return;
    this.#closed.abort();
    this.#following.abort();
    for (const outbox of this.#outboxes) outbox.release();
    this.#checkSettled();
  }

  get #takesMoves() {
    return this.status === "playing" && !this.awaitsPosition;
  }

  /** @param {Action["type"]} type @param {MoveRequest} [request] */
  #act(type, request) {
    if (this.readOnly || this.#closed.signal.aborted) {
      const fields = { status: 403, code: "forbidden" };
      throw new Problem(fields, (m) => (this.readOnly ? m.notYourGame : m.gameClosed));
    }
    this.#refuseIfPaused();
    this.#outbox.add({ type, request, key: newKey() });
    this.#emit("change", { cause: type, steps: this.#outbox.shown.steps });
  }

  #refuseIfPaused() {
    if (this.isPaused) throw new Problem({ code: "no_token" }, (m) => m.slowToken);
  }

  async #deliverInTurn() {
    for (const outbox of this.#outboxes) await outbox.deliver();
  }

  /** @param {string} method @param {string} path @param {Options} [options] */
  #request(method, path, options) {
    const onWait = (/** @type {Problem | null} */ problem) => {
      this.#waits.set(onWait, problem);
      this.#checkSettled();
    };
    const ours = { signal: this.#closed.signal, player: this.#playerId, onWait };
    return this.#client.api.request(method, `/v1/games/${this.id}${path}`, { ...ours, ...options });
  }

  /** Gives the seconds until the next round. @param {number} wait @param {AbortSignal} signal */
  async #poll(wait, signal) {
    const retryIf = (/** @type {Problem} */ problem) =>
      problem.status === 401
        ? this.#client.canRenewToken()
        : problem.status >= 500 || (isPassing(problem) && problem.code !== "wrong_player");
    const options = { signal, retries: Infinity, retryIf, silent: true };
    const query = { after: this.confirmed.version, wait };
    /** @type {{items: LoggedEvent[]}} */
    const { items } = await this.#request("GET", "/events", { ...options, query });
    await this.settled();
    const unseen = items.filter(({ version }) => version > this.confirmed.version);
    const steps = unseen.flatMap((event) => event.steps);
    if (unseen.length) this.#outbox.learn(await this.#request("GET", "", options), steps);
    // A server that cannot hold a request answers at once.
    return items.length ? 0 : 2;
  }

  #checkSettled() {
    for (const check of this.#awaitingSettled) check();
  }

  /** @param {string} type @param {unknown} detail */
  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
    this.#checkSettled();
  }
}
