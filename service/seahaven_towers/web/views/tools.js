// The buttons under the table, and their keys.

import { deal, stakeIn } from "../game/dealing.js";
import { showHint } from "../game/hints.js";
import { ask } from "../ui/dialogs.js";
import { byId } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { openNewGame } from "./new-game.js";
import { openShare } from "./share.js";

const KEYS = { u: "undo", z: "undo", y: "redo", h: "hint", n: "newGame" };
const QUESTIONS = {
  restart: {
    title: "Restart this deal?",
    text: "The cards go back to the start. This cannot be undone.",
    yes: "Restart",
  },
  resign: {
    title: "Resign this game?",
    text: "The game ends, and you can see where it went wrong.",
    yes: "Resign",
  },
};

export class Tools {
  #session;
  #board;
  #buttons = byId("tools").querySelectorAll("button");

  constructor(session, board) {
    this.#session = session;
    this.#board = board;
    for (const button of this.#buttons) {
      button.onclick = () => this[button.name]();
    }
  }

  // Whether there is anything to undo is decided in the queue: a move may be on its way.
  undo = () => this.#session.submit("undo");
  redo = () => this.#session.submit("redo");
  restart = () => this.#confirm("restart");
  resign = () => this.#confirm("resign");
  hint = () => showHint(this.#session, this.#board, this);
  share = () => this.#session.game?.deal && openShare(this.#session.game);
  newGame = () => openNewGame(this.#session);
  deal = (start) => this.#session.run(() => deal(this.#session, start));

  /** Dims the buttons without disabling them, which would drop both the focus and an early click. */
  update(game) {
    const playing = game.status === "playing";
    const useful = {
      undo: game.can_undo,
      redo: game.can_redo,
      hint: playing,
      restart: playing,
      resign: playing,
      share: game.deal,
      newGame: true,
    };
    for (const button of this.#buttons) button.ariaDisabled = !useful[button.name];
  }

  onKey({ key, ctrlKey, metaKey, shiftKey, repeat }) {
    let tool = KEYS[key.toLowerCase()];
    if (tool === "undo" && shiftKey) tool = "redo";
    const rewinds = tool === "undo" || tool === "redo";
    if (!tool || ((ctrlKey || metaKey || repeat) && !rewinds)) return false;
    this[tool]();
    return true;
  }

  async #confirm(action) {
    const { game } = this.#session;
    if (game?.status !== "playing") return;
    const question = QUESTIONS[action];
    const text = action === "resign" ? `${question.text} ${stakeIn(game)}` : question.text;
    if (!(await ask({ ...question, text }))) return;
    if (this.#session.game.id === game.id) this.#session.submit(action);
    else notify("Another tab has changed games meanwhile, so this one is left as it is.");
  }
}
