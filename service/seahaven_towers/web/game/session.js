// The game on the table, and the queue of what the player has asked for.
//
// Tasks run one at a time, each against the game that the one before it left. So input that
// arrives during a request waits its turn, and is sent with the right version.

import * as api from "../api/routes.js";
import { remember } from "../api/storage.js";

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

  /** Within a task: posts an action, and takes the answer as the game. */
  async act(action, body) {
    const game = await api.act(this.game, action, body);
    this.adopt(game, action, game.steps);
  }

  /** Within a task: makes a move, even if another tab got in first, so long as it still stands. */
  async move(request) {
    const meant = this.findMove(request);
    try {
      await this.act("moves", request);
    } catch (problem) {
      const stillLegal = problem.game && meant && this.findMove(request, problem.game);
      if (!stillLegal || stillLegal.from !== meant.from) throw problem;
      this.adopt(problem.game, "elsewhere");
      await this.act("moves", request);
    }
  }

  /** The first legal move of a card, or of a card to a place. */
  findMove({ card, to }, game = this.game) {
    return game.legal_moves.find((move) => move.card === card && (!to || move.to === to));
  }

  adopt(game, cause, steps = []) {
    if (game.id !== this.game?.id) {
      if (this.game) this.#era++;
      remember("game", game.id);
    }
    this.game = game;
    this.#listener.changed(game, cause, steps);
  }

  #fail(error) {
    if (error.code === "stale_version" || error.code === "not_found") this.#era++;
    if (error.game) this.adopt(error.game, "elsewhere");
    this.#listener.failed(error);
  }
}
