/** @import { Event as LoggedEvent, Game as ServerGame, Hint, Step } from "#api" */
/** @import { Options, Seahaven } from "../client.js" */
/** @import { MoveRequest } from "../rules/referee.js" */
/** @import { Action } from "./prediction.js" */
/** @import { Storage } from "./storage.js" */

import { isUseless } from "../cards.js";
import { Problem } from "../problem.js";
import { legalMoves } from "../rules.js";
import { isPassing, newKey, sleep } from "./http.js";
import { predict, stateOf } from "./prediction.js";

// A larger batch would be heavy work for the server.
const MOST_AT_ONCE = 200;

/**
 * The server's last answer, with the queued actions played over it.
 * Fires "change" with `{cause, steps}` in `detail`, and "problem" with a `Problem`.
 */
export class Game extends EventTarget {
  #api;
  #storage;
  /** @type {ServerGame} */ #confirmed;
  #newest;
  #base;
  #shown;
  /** @type {Action[]} */ #queue = [];
  /** How many of the queue the request under way holds. A repeat must hold the same. */
  #sending = 0;
  /** @type {Promise<void> | null} */ #delivery = null;
  #closed = new AbortController();
  #following = new AbortController();

  /** @param {Seahaven} api @param {Storage} storage @param {ServerGame} game */
  constructor(api, storage, game) {
    super();
    this.#api = api;
    this.#storage = storage;
    this.#confirmed = this.#newest = game;
    const left = !this.readOnly && storage.get(this.#storedAs);
    if (left) {
      this.#confirmed = left.confirmed;
      this.#sending = left.sending;
      this.#queue = left.queue.map((/** @type {Action} */ it) => ({ ...it, of: undefined }));
    }
    this.#shown = this.#base = stateOf(this.#confirmed);
    this.#replay();
    if (this.pending) this.#delivery = this.#deliver();
  }

  get id() {
    return this.#confirmed.id;
  }
  get confirmed() {
    return this.#confirmed;
  }
  /** Someone else's public game. */
  get readOnly() {
    return !this.#confirmed.metadata;
  }
  /** How many actions the server has yet to answer. */
  get pending() {
    return this.#queue.length;
  }
  get position() {
    return this.#shown.lastKnown;
  }
  get status() {
    return this.#shown.status;
  }
  get counts() {
    return this.#shown.counts;
  }
  get legalMoves() {
    return this.status === "playing" ? legalMoves(this.position, this.#confirmed.rules) : [];
  }
  get stuck() {
    return this.status === "playing" && this.legalMoves.every((it) => isUseless(this.position, it));
  }
  get canUndo() {
    return this.status === "playing" && this.counts.moves > 0;
  }
  get canRedo() {
    return this.status === "playing" && !!this.#shown.redo;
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

  /** A hint for the position after the queued actions. @returns {Promise<Hint>} */
  async hint() {
    await this.settled();
    const hint = await this.#request("POST", "/hint");
    this.#learn(hint.game);
    return hint;
  }

  /** Resolves once every action has been answered. Rejects if the game is closed before that. */
  async settled() {
    while (this.#delivery) await this.#delivery;
    if (this.pending) this.#closed.signal.throwIfAborted();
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
    if (!signal?.aborted && !this.#closed.signal.aborted) this.#follow(following.signal, wait);
  }

  /** Ends its requests. Unanswered actions are sent when the game is next opened. */
  close() {
    this.#closed.abort();
    this.#following.abort();
  }

  get #storedAs() {
    return `${this.#confirmed.player.id} ${this.id}`;
  }

  /** @param {string} method @param {string} path @param {Options} [options] */
  #request(method, path, options) {
    const { signal } = this.#closed;
    return this.#api.request(method, `/v1/games/${this.id}${path}`, { signal, ...options });
  }

  /** @param {Action["type"]} type @param {MoveRequest} [request] */
  #act(type, request) {
    if (this.readOnly || this.#closed.signal.aborted) {
      const detail = `This game is ${this.readOnly ? "someone else's" : "closed"}.`;
      throw new Problem({ status: 403, code: "forbidden", detail });
    }
    const action = { type, request, key: newKey() };
    this.#shown = predict(this.#shown, action, this.#confirmed.rules);
    this.#queue.push(action);
    this.#delivery ??= this.#deliver();
    this.#save();
    this.#emit("change", { cause: type, steps: this.#shown.steps });
  }

  async #deliver() {
    await sleep(0); // So that a browser draws the move first.
    while (this.pending && !this.#closed.signal.aborted) {
      const { version, counts, rules } = this.#confirmed;
      // A game whose first move comes in a batch has no time.
      this.#sending ||= counts.total_moves ? Math.min(this.pending, MOST_AT_ONCE) : 1;
      this.#save();
      const sent = this.#queue.slice(0, this.#sending);
      const actions = sent.map(({ type, move, request }) => move ?? request ?? { type });
      const [{ type, key, request }] = sent;
      const [path, body] = sent[1]
        ? ["batch", { actions }]
        : request
          ? ["moves", actions[0]]
          : [type];
      const options = { body: { ...body, version }, idempotencyKey: key, retries: Infinity };
      const answer = await this.#request("POST", `/${path}`, options).catch((error) => error);
      if (this.#closed.signal.aborted) break;
      if (answer instanceof Error) await this.#refused(/** @type {Problem} */ (answer));
      else {
        const known = sent.reduce((state, action) => predict(state, action, rules), this.#base);
        this.#queue.splice(0, sent.length);
        this.#take(answer, known, "confirmed", known.position ? [] : answer.steps);
      }
    }
    this.#delivery = null;
    this.#learn(this.#newest);
  }

  /** @param {Problem} problem */
  async #refused(problem) {
    const { code, status, index = 0 } = problem;
    // The rules refuse one action. After any other refusal, the game could be anything.
    const byRules = status === 409 || code === "illegal_move" || code === "invalid_request";
    const current = byRules ? problem.game : await this.#request("GET", "").catch(() => null);
    const game = current ?? this.#confirmed;
    const known = game.version === this.#confirmed.version ? this.#base : undefined;
    if (code !== "stale_version")
      problem.dropped = this.#queue.splice(index, byRules ? 1 : Infinity);
    this.#take(game, known, known ? "refused" : "elsewhere", [], problem);
  }

  /** Takes a game that was read, once no answer is awaited. @param {ServerGame} game @param {Step[]} [steps] */
  #learn(game, steps = []) {
    const isNewer = (/** @type {ServerGame} */ other) =>
      (game.version - other.version || game.counts.hints - other.counts.hints) > 0;
    if (isNewer(this.#newest)) this.#newest = game;
    if (this.pending || !isNewer(this.#confirmed)) return;
    const known = game.version === this.#confirmed.version ? this.#base : undefined;
    this.#take(game, known, known ? "confirmed" : "elsewhere", steps);
  }

  /**
   * @param {ServerGame} game
   * @param {import("./prediction.js").State | undefined} known
   * @param {string} cause
   * @param {Step[]} steps
   * @param {Problem} [problem]
   */
  #take(game, known, cause, steps, problem) {
    this.#confirmed = game;
    this.#base = stateOf(game, known);
    this.#sending = 0;
    const [dropped, why] = this.#replay();
    this.#save();
    this.#emit("change", { cause, steps });
    const told = problem ?? why;
    if (!told) return;
    told.dropped = [...(told.dropped ?? []), ...dropped];
    if (told.dropped.length) this.#emit("problem", told);
  }

  /** Gives the actions that no longer mean the same. @returns {[Action[], Problem?]} */
  #replay() {
    /** @type {[Action[], Problem?]} */
    const dropped = [[]];
    this.#shown = this.#base;
    this.#queue = this.#queue.filter((action) => {
      try {
        this.#shown = predict(this.#shown, action, this.#confirmed.rules);
        return true;
      } catch (problem) {
        dropped[0].push(action);
        dropped[1] ??= /** @type {Problem} */ (problem);
        return false;
      }
    });
    return dropped;
  }

  #save() {
    const left = { confirmed: this.#confirmed, queue: this.#queue, sending: this.#sending };
    this.#storage.set(this.#storedAs, this.pending ? left : null);
  }

  /** @param {AbortSignal} signal @param {number} wait */
  async #follow(signal, wait) {
    const options = { signal, retries: 0 };
    while (!signal.aborted && this.#confirmed.status === "playing") {
      const asked = Date.now();
      let rest = 2;
      try {
        const query = { after: this.#confirmed.version, wait };
        /** @type {{items: LoggedEvent[]}} */
        const { items } = await this.#request("GET", "/events", { ...options, query });
        await this.settled();
        const unseen = items.filter(({ version }) => version > this.#confirmed.version);
        const steps = unseen.flatMap((event) => event.steps);
        if (unseen.length) this.#learn(await this.#request("GET", "", options), steps);
        if (items.length) continue;
      } catch (problem) {
        if (!(problem instanceof Problem)) return;
        if (!isPassing(problem)) return this.#emit("problem", problem);
        rest = problem.retryAfter ?? rest;
      }
      // A server that cannot hold a request answers at once.
      await sleep(rest - (Date.now() - asked) / 1000, signal);
    }
  }

  /** @param {string} type @param {unknown} detail */
  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
