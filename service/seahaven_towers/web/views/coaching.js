// What a replay of a finished game can teach: where moves were wasted, and what was best.

import * as api from "../api/routes.js";
import { showsPar } from "../game/variants.js";
import { el } from "../ui/dom.js";
import { counted } from "../ui/words.js";

const key = (position) => JSON.stringify(position);

export class Coach {
  #rules;
  #variant;
  #wasted = new Map();
  #best = new Map();
  #better = new Map();

  /** `line` is from the game's analysis, and `events` is its log. */
  constructor(game, events, line) {
    this.#rules = game.rules;
    this.#variant = game.variant;
    for (const { version, wasted, best, verdict } of line) {
      if (wasted) this.#wasted.set(version, wasted);
      if (wasted) this.#better.set(version, best);
      if (best) this.#best.set(key(events[version - 1].position), best);
      if (verdict === "unwinnable") this.#best.set(key(events[version].position), null);
    }
  }

  /** Such as "wasted 2 card moves", or null. A move that was undone wasted nothing. */
  costOf(version) {
    const wasted = this.#wasted.get(version);
    return wasted ? `wasted ${counted(wasted, "card move")}` : null;
  }

  /** What a wasteful move should have been. */
  betterThan(version) {
    return this.#better.get(version);
  }

  /** A bar for each wasteful move, and one for the losing move. Each calls `jump(version)`. */
  bars(last, losing, jump) {
    const most = Math.max(4, ...this.#wasted.values());
    const bar = (version, kind, title, size) => {
      const onclick = () => jump(version);
      const element = el("button", { class: kind, title, onclick });
      element.style.setProperty("--at", version / last);
      element.style.setProperty("--size", size);
      return element;
    };
    const bars = [...this.#wasted].map(([version, wasted]) =>
      bar(version, "wasted", `Step ${version} ${this.costOf(version)}`, wasted / most),
    );
    return losing ? [...bars, bar(losing.version, "lost", "The losing move", 1)] : bars;
  }

  knows(position) {
    return this.#best.has(key(position));
  }

  /** Resolves to null if none is known. The solver is asked about positions off the final line. */
  async bestMove(position) {
    // Only a proof of par shows that a move is the best.
    if (!showsPar(this.#variant)) return null;
    if (!this.knows(position)) {
      const found = await api.solveShortest(position, this.#rules).catch(() => null);
      if (!found) return null;
      this.#best.set(key(position), (found.shortest && found.solution[0]) || null);
    }
    return this.#best.get(key(position));
  }
}
