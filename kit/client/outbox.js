// A game's unanswered actions. One leaves only when the server has judged it, when the server has
// told its own player that the game is gone, or when another tab has taken it over.

/** @import { Event as LoggedEvent, Game as ServerGame, Step } from "#api" */
/** @import { Options } from "../client.js" */
/** @import { Problem } from "../problem.js" */
/** @import { Action, State } from "./prediction.js" */
/** @import { Entry, StoredOutbox } from "./stored-outbox.js" */

import { sleep } from "./http.js";
import { predict, stateOf } from "./prediction.js";

// A larger batch would be heavy work for the server.
const MOST_AT_ONCE = 200;
const KEYS_KEPT_MS = 86_400_000;

/** @type {Options} */
const UNTIL_JUDGED = {
  retries: Infinity,
  retryIf: ({ status }) => ![404, 409, 422].includes(status),
};

/**
 * @typedef {object} Owner
 * @property {(method: string, path: string, options: Options) => Promise<any>} request
 * @property {AbortSignal} closed
 * @property {(cause: string, steps: Step[]) => void} onChange
 * @property {(problem: Problem) => void} onDropped
 *
 * @typedef {object} Judgement
 * @property {ServerGame} game
 * @property {number} stored How many of the actions that were sent are in the log.
 * @property {Problem} [problem]
 */

/**
 * What an outbox has to do next.
 *
 * - `ready`: no actions are awaiting an answer. It becomes `sending` when it sends some.
 * - `sending`: the first `count` actions are awaiting an answer, and a repeat of the request must
 *   hold the same ones. It becomes `ready` when the server has judged them.
 * - `behind`: another tab has taken actions that are on show, which can happen in any state. It
 *   sends nothing, and becomes `ready` when it has read the game again.
 *
 * It also becomes `ready` when the server says that the game is gone.
 *
 * @typedef {{name: "ready"} | {name: "sending", count: number} | {name: "behind"}} OutboxState
 */

/** Those with an entry in storage, which is released when the page goes. @type {Set<Outbox>} */
const open = new Set();
globalThis.addEventListener?.("pagehide", ({ persisted }) => {
  if (!persisted) for (const outbox of [...open]) outbox.release();
});

export class Outbox {
  /** The server's last answer. @type {ServerGame} */ confirmed;
  /** That, with the queue played over it. @type {State} */ shown;

  #owner;
  #stored;
  #newest;
  #base;
  /** @type {Action[]} */ #queue;
  /** @type {OutboxState} */ #state = { name: "ready" };
  /** @type {Promise<void> | null} */ #delivery = null;

  /** @param {Owner} owner @param {StoredOutbox} stored @param {ServerGame} game @param {Entry} [left] */
  constructor(owner, stored, game, left) {
    this.#owner = owner;
    this.#stored = stored;
    this.#newest = game;
    this.confirmed = left?.confirmed ?? game;
    this.#queue = left?.queue ?? [];
    if (left?.isBehind) this.#state = { name: "behind" };
    else if (left?.sending) this.#state = { name: "sending", count: left.sending };
    this.shown = this.#base = stateOf(this.confirmed);
    if (!this.#isBehind) {
      // The undo stack is not stored, so what each action refers to is worked out again.
      for (const action of this.#queue) action.of = undefined;
      this.#replay();
    }
    this.#save();
  }

  get pending() {
    return this.#queue.length;
  }

  /** Throws if the action cannot be done. @param {Action} action */
  add(action) {
    this.shown = predict(this.shown, action, this.confirmed.rules);
    this.#queue.push(action);
    this.#save();
    this.deliver();
  }

  /** Resolves when the outbox is empty, or its game is closed. */
  deliver() {
    this.#delivery ??= this.#deliver();
    return this.#delivery;
  }

  /** Leaves the queue to whoever opens the game next. */
  release() {
    this.#save(false);
  }

  /** Takes a game that was read, once no answer is awaited. @param {ServerGame} game @param {Step[]} [steps] */
  learn(game, steps = []) {
    const isNewer = (/** @type {ServerGame} */ other) =>
      (game.version - other.version || game.counts.hints - other.counts.hints) > 0;
    if (isNewer(this.#newest)) this.#newest = game;
    if (this.pending || !isNewer(this.confirmed)) return;
    const known = game.version === this.confirmed.version ? this.#base : undefined;
    this.#take(game, known, known ? "confirmed" : "elsewhere", steps);
  }

  get #isBehind() {
    return this.#state.name === "behind";
  }

  async #deliver() {
    await sleep(0); // So that a browser draws the move first.
    while ((this.pending || this.#isBehind) && !this.#owner.closed.aborted) {
      await (this.#isBehind ? this.#catchUp() : this.#sendSome()).catch((problem) => {
        if (this.#owner.closed.aborted) return;
        if (problem.status !== 404) throw problem;
        this.#giveUpTaken();
        this.#state = { name: "ready" };
        problem.dropped = this.#queue.splice(0);
        this.#take(this.confirmed, this.#base, "refused", [], problem);
      });
    }
    this.#delivery = null;
    this.learn(this.#newest);
  }

  async #catchUp() {
    const game = await this.#owner.request("GET", "", UNTIL_JUDGED);
    this.#owner.closed.throwIfAborted();
    this.#giveUpTaken();
    this.#state = { name: "ready" };
    this.#take(game, undefined, "elsewhere", []);
  }

  async #sendSome() {
    const { version, counts, rules } = this.confirmed;
    // A game whose first move comes in a batch has no time.
    const most = counts.total_moves ? MOST_AT_ONCE : 1;
    const count = this.#state.name === "sending" ? this.#state.count : Math.min(this.pending, most);
    this.#state = { name: "sending", count };
    this.#save();
    if (this.#isBehind) return;
    const sent = this.#queue.slice(0, count);
    const { game, stored, problem } = await this.#judgementOf(sent);
    this.#owner.closed.throwIfAborted();
    this.#giveUpTaken();
    if (this.#isBehind) return;

    this.#state = { name: "ready" };
    const done = this.#queue.splice(0, stored);
    if (problem) this.#newest = game; // It is older, if the server was restored from a backup.
    if (problem && problem.code !== "stale_version" && !stored) {
      problem.dropped = this.#queue.splice(problem.index ?? 0, 1);
    }
    if (game.version !== version + stored)
      return this.#take(game, undefined, "elsewhere", [], problem);
    const known = done.reduce((state, action) => predict(state, action, rules), this.#base);
    const steps = !known.position && "steps" in game ? /** @type {Step[]} */ (game.steps) : [];
    this.#take(game, known, stored ? "confirmed" : "refused", steps, problem);
  }

  /** @param {Action[]} sent @returns {Promise<Judgement>} */
  async #judgementOf(sent) {
    const { request } = this.#owner;
    const { version, player, updated_at } = this.confirmed;
    const actions = sent.map(({ type, move, request }) => move ?? request ?? { type });
    const [first] = sent;
    const single = first.request ? ["moves", actions[0]] : [first.type];
    const [path, body] = sent[1] ? ["batch", { actions }] : single;
    const options = { ...UNTIL_JUDGED, body: { .../** @type {object} */ (body), version } };
    try {
      const game = await request("POST", `/${path}`, { ...options, idempotencyKey: first.key });
      return { game, stored: sent.length };
    } catch (cause) {
      const problem = /** @type {Problem} */ (cause);
      if (problem.status !== 409 && problem.status !== 422) throw problem;
      const isReused = problem.code === "idempotency_key_reused";
      const game = isReused
        ? await request("GET", "", UNTIL_JUDGED)
        : (problem.game ?? this.confirmed);
      // A key shows that a request is a repeat, but keys expire, and a merge may end a guest's.
      const keyMayBeLost =
        game.player.id !== player.id || Date.now() - Date.parse(updated_at) > KEYS_KEPT_MS;
      const mayBeStored = game.version > version && (isReused || keyMayBeLost);
      return { game, problem, stored: mayBeStored ? await this.#countInLog(sent) : 0 };
    }
  }

  /** @param {Action[]} sent */
  async #countInLog(sent) {
    const query = { after: this.confirmed.version, limit: sent.length };
    /** @type {{items: LoggedEvent[]}} */
    const { items } = await this.#owner.request("GET", "/events", { ...UNTIL_JUDGED, query });
    const missing = sent.findIndex(({ type, move }, i) => {
      const logged = items[i]?.move;
      return (
        items[i]?.type !== type || (move && (move.card !== logged?.card || move.to !== logged.to))
      );
    });
    return missing < 0 ? sent.length : missing;
  }

  /**
   * @param {ServerGame} game
   * @param {State | undefined} known
   * @param {string} cause
   * @param {Step[]} steps
   * @param {Problem} [problem]
   */
  #take(game, known, cause, steps, problem) {
    this.confirmed = game;
    this.#base = stateOf(game, known);
    const [dropped, why] = this.#replay();
    this.#save();
    const told = problem ?? why;
    if (told) told.dropped = [...(told.dropped ?? []), ...dropped];
    this.#owner.onChange(cause, steps);
    if (told?.dropped?.length) this.#owner.onDropped(told);
  }

  /** Gives the actions that no longer mean the same. @returns {[Action[], Problem?]} */
  #replay() {
    /** @type {[Action[], Problem?]} */
    const dropped = [[]];
    this.shown = this.#base;
    this.#queue = this.#queue.filter((action) => {
      try {
        this.shown = predict(this.shown, action, this.confirmed.rules);
        return true;
      } catch (problem) {
        dropped[0].push(action);
        dropped[1] ??= /** @type {Problem} */ (problem);
        return false;
      }
    });
    return dropped;
  }

  #giveUpTaken() {
    const keys = this.#stored.takeReceipt();
    if (!keys) return;
    this.#queue = this.#queue.filter(({ key }) => !keys.includes(key));
    this.#state = { name: "behind" };
  }

  #save(isOpen = !this.#owner.closed.aborted) {
    this.#giveUpTaken();
    this.#stored.save({
      confirmed: this.confirmed,
      queue: this.#queue,
      sending: this.#state.name === "sending" ? this.#state.count : 0,
      isBehind: this.#isBehind,
      isOpen,
    });
    if (isOpen && this.pending) open.add(this);
    else open.delete(this);
  }
}
