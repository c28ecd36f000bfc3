// Notices when the game on the table changes elsewhere, by holding a request open on its log.

import * as api from "../api/routes.js";
import { pause } from "../table/motion.js";

const REST_MS = 5000;

export class Follower {
  #session;
  #catchUp;
  #watch = null;

  /** `catchUp(version)` fetches the game, unless the table has that version by then. */
  constructor(session, catchUp) {
    this.#session = session;
    this.#catchUp = catchUp;
  }

  /** Call when the game or the tab's visibility changes. A hidden tab holds no connection. */
  update() {
    const { game } = this.#session;
    const id = game?.status === "playing" && !document.hidden ? game.id : null;
    if (id === this.#watch?.id) return;
    this.#watch?.stop.abort();
    this.#watch = { id, stop: new AbortController() };
    if (id) this.#follow(id, this.#watch.stop.signal);
  }

  async #follow(id, signal) {
    while (!signal.aborted) {
      const asked = Date.now();
      try {
        const [event] = await api.waitForEvent(id, this.#session.game.version, signal);
        if (event) await this.#catchUp(event.version);
        // A server that cannot hold a request answers at once.
        if (event && this.#session.game.version >= event.version) continue;
      } catch (problem) {
        if (problem.code === "not_found") await this.#catchUp();
      }
      await pause(asked + REST_MS - Date.now());
    }
  }
}
