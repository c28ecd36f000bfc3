// The game on the table, and the queue of what the player has asked for.
//
// Tasks run one at a time, each against the game that the one before it left. So input that
// arrives during a request waits its turn, and is sent with the right version.

import { newKey } from "../api/http.js";
import * as outbox from "../api/outbox.js";
import * as api from "../api/routes.js";
import { remember } from "../api/storage.js";
import { layOut } from "../table/piles.js";

export class Session {
  /** The game as the server last gave it. */
  game = null;

  #listener;
  #queue = Promise.resolve();
  #waiting = 0;
  // Grows when the table changes under the player, which voids the input still in the queue.
  #era = 0;

  /** `listener` has `changed(game, cause, steps)`, `busy(boolean)` and `failed(error)`. */
  constructor(listener) {
    this.#listener = listener;
  }

  /** Queues a task. The promise never rejects: a failure goes to the listener. */
  run(task) {
    if (this.#waiting++ === 0) this.#listener.busy(true);
    this.#queue = this.#queue
      .then(task)
      .catch((error) => this.#fail(error))
      .finally(() => --this.#waiting === 0 && this.#listener.busy(false));
    return this.#queue;
  }

  /** Queues a task that only makes sense for the game in play that the player is looking at. */
  input(task) {
    const era = this.#era;
    return this.run(() => era === this.#era && this.game?.status === "playing" && task(this.game));
  }

  /** Queues an action that outlives a reload. `around(send)` may wrap its sending. */
  submit(action, body = {}, around) {
    if (!this.game) return Promise.resolve();
    const entry = { game: this.game.id, action, body, key: newKey() };
    outbox.keep(entry);
    return this.#deliver(entry, around);
  }

  /** Queues what an earlier visit left unanswered in this game. */
  resubmit() {
    for (const entry of outbox.waitingFor(this.game.id)) this.#deliver(entry);
  }

  /** The first legal move that a request could mean. */
  findMove({ card, from, to }, game = this.game) {
    const fits = (move) =>
      (card ? move.card === card : move.from === from && move.count === 1) &&
      (!to || move.to === to);
    return game.legal_moves.find(fits);
  }

  adopt(game, cause, steps = []) {
    if (game.id !== this.game?.id) {
      if (this.game) this.#era++;
      remember("game", game.id);
    }
    this.game = game;
    this.#listener.changed(game, cause, steps);
  }

  #deliver(entry, around = (send) => send()) {
    const wanted = (game) => "version" in entry || makesSense(entry, game);
    const sending = this.input((game) => wanted(game) && around(() => this.#send(entry)));
    return sending.then(() => outbox.drop(entry));
  }

  /** A move is made even if another tab got in first, so long as it still stands. */
  async #send(entry) {
    const meant = entry.action === "moves" && this.findMove(entry.body);
    try {
      await this.#post(entry, entry.version ?? this.game.version);
    } catch (problem) {
      if (problem.code === "idempotency_key_reused") return; // Another tab has sent it.
      const legal = problem.game && meant && this.findMove(entry.body, problem.game);
      if (!legal || legal.card !== meant.card || legal.from !== meant.from) throw problem;
      this.adopt(problem.game, "elsewhere");
      await this.#post(entry, this.game.version);
    }
  }

  async #post(entry, version) {
    outbox.keep({ ...entry, version });
    const game = await api.act({ id: entry.game, version }, entry.action, entry.body, entry.key);
    // The answer to a repeat may be older than the table.
    if (game.version > this.game.version) this.adopt(game, entry.action, game.steps);
  }

  #fail(error) {
    if (error.code === "stale_version" || error.code === "not_found") this.#era++;
    if (error.game) this.adopt(error.game, "elsewhere");
    this.#listener.failed(error);
  }
}

/** Earlier input may have left nothing to undo, emptied the pile, or taken the card home. */
function makesSense({ action, body: { card, from } }, game) {
  if (action === "undo" || action === "redo") return game[`can_${action}`];
  if (action !== "moves") return true;
  const inPlay = layOut(game.position).filter(([pile]) => !pile.startsWith("foundation"));
  const holds = ([pile, cards]) => (card ? cards.includes(card) : pile === from && cards.length);
  return inPlay.some(holds);
}
