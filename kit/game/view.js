// What surrounds the board: the caption, the controls, messages, questions and the result.

/** @import { BoardElement } from "../board/element.js" */
/** @import { Game } from "../client.js" */
/** @import { Messages } from "../messages.js" */
/** @import { Terms } from "../words.js" */
/** @import { Worded } from "./message-area.js" */
/** @import { Button } from "./message-box.js" */

import { announce, attachShadow, el, svg } from "../dom.js";
import { messages, messagesWith } from "../messages.js";
import { gameInWords, rulesInWords } from "../words.js";
import { MessageArea } from "./message-area.js";
import { button, setText } from "./message-box.js";

/** @typedef {(m: Messages) => [title: string, text: string, yes?: string]} Question */
/** @typedef {keyof typeof ICONS} Control */

const ICONS = {
  undo: "M8 4 3 9l5 5M3 9h12a5.5 5.5 0 0 1 0 11h-5",
  redo: "m16 4 5 5-5 5m5-5H9a5.5 5.5 0 0 0 0 11h5",
  hint: "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8zm1 4h4",
  restart: "M4 4v5h5M4.5 9A8 8 0 1 1 4 13.5",
  resign: "M5 21V4c5-3 8 3 14 0v10c-6 3-9-3-14 0",
  rules: "M8 8a4 4 0 1 1 6 3.5c-2 1-2 2-2 4m0 4v.5",
  new: "M7 3h10a2 2 0 0 1 2 2v14a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2zm5 6v6m-3-3h6",
};
const NAMES = /** @type {Control[]} */ (Object.keys(ICONS));

export class View {
  /** @type {Messages} */ messages = messages;
  board = /** @type {BoardElement} */ (
    el("seahaven-board", { part: "board", exportparts: "card, slot" })
  );
  race = el("div", { class: "race", part: "race" });
  /** Answers the question that is open, if any. @type {((yes: boolean) => void) | null} */
  answer = null;
  area = new MessageArea(this);

  #shown = {
    /** @type {Game | null} */ game: null,
    /** Those of the game that is still to be dealt, as in a race that has not started. @type {Terms} */
    awaited: {},
    controls: true,
    /** @type {(game: Game | null) => boolean} */ canDeal: () => false,
    isOnTheClock: false,
    /** It is not known whether the game is this player's. */
    isConcealed: false,
  };
  /** @type {Worded | null} */ #failed = null;
  /** Puts the open question into the catalogue's words again. */
  #wordQuestion = () => {};
  #variant = el("span", { class: "variant" });
  #name = el("b", {});
  #score = el("span", {});
  #failure = el("div", { class: "failure", part: "message", role: "alert" });
  #announcer = el("div", { class: "unseen", "aria-live": "polite" });
  #result = el("slot", { name: "result", class: "over", role: "status" });
  #question = el("div", { class: "over" });
  #tools;
  #buttons;
  #onControl;

  /** @param {HTMLElement} host @param {(name: Exclude<Control, "rules">) => void} onControl */
  constructor(host, onControl) {
    this.#onControl = onControl;
    this.#buttons = NAMES.map((name) => {
      const path = svg("path", { d: ICONS[name] });
      const icon = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, path);
      return el(
        "button",
        { name, part: "control", click: () => this.press(name) },
        icon,
        el("span", {}),
      );
    });
    this.#tools = el(
      "div",
      { id: "tools", class: "tools", part: "controls", role: "group" },
      ...this.#buttons.slice(0, -2),
      el("slot", { name: "controls" }, ...this.#buttons.slice(-2)),
    );
    const names = el("div", { class: "names" }, this.#variant, this.#name, this.#score);
    const caption = el("slot", { name: "caption" }, names);
    const room = el(
      "div",
      { class: "room" },
      el("div", { class: "caption", part: "caption" }, caption),
      this.race,
      el("div", { class: "felt" }, this.board, this.#result),
      this.area.root,
      this.#tools,
      this.#question,
    );
    attachShadow(host, this.#failure, room, this.#announcer);
    this.translate();
  }

  get isOnTheClock() {
    return this.#shown.isOnTheClock;
  }

  get hasControls() {
    return !this.#tools.hidden;
  }

  /** @param {Partial<typeof messages> | null} [given] */
  translate(given) {
    this.messages = messagesWith(given);
    this.board.messages = given;
    this.#tools.ariaLabel = this.messages.controls;
    for (const [i, name] of NAMES.entries())
      this.#buttons[i].children[1].textContent = this.messages[name];
    this.#result.replaceChildren();
    this.announce();
    this.update({});
    this.area.update();
    this.showFailure(this.#failed);
    this.#wordQuestion();
  }

  /** @param {Control} name */
  press(name) {
    const { game, awaited } = this.#shown;
    const terms = game?.confirmed ?? awaited;
    if (name === "rules") this.ask((m) => [m.rulesTitle, rulesInWords(m, terms)]);
    else if (this.#isEnabled(name)) this.#onControl(name);
  }

  /** Those of the controls that are enabled, as buttons for a message. @param {Control[]} names @returns {Button[]} */
  offers(...names) {
    const enabled = names.filter((name) => this.#isEnabled(name));
    return enabled.map((name) => [this.messages[name], () => this.press(name)]);
  }

  /** @param {{game?: Game | null, awaited?: Terms, controls?: boolean, canDeal?: (game: Game | null) => boolean, isOnTheClock?: boolean, isConcealed?: boolean}} changes */
  update(changes) {
    const { awaited, controls, canDeal, isConcealed } = Object.assign(this.#shown, changes);
    const game = isConcealed ? null : this.#shown.game;
    for (const part of [this.board, this.race, this.area.notice, this.#result])
      part.hidden = isConcealed;
    if (changes.isConcealed) {
      this.answer?.(false);
      this.announce();
    }
    const m = this.messages;
    const score = game?.counts.moves ? m.score(game.counts.card_moves) : "";
    const withoutGame = isConcealed ? m.checkingPlayer : m.dealing;
    const { variant = "seahaven" } = game?.confirmed ?? awaited;
    this.#variant.textContent = variant === "seahaven" ? "" : m.variantName(variant);
    this.#name.textContent = game ? gameInWords(m, game.confirmed) : withoutGame;
    this.#score.textContent = score;
    this.#tools.hidden = !controls || Boolean(game?.readOnly);
    // Dimmed and not disabled, which would drop the focus.
    for (const [i, name] of NAMES.entries())
      this.#buttons[i].ariaDisabled = `${!this.#isEnabled(name)}`;
    this.#buttons[NAMES.indexOf("new")].hidden = !canDeal(game);

    // A panel would hide the cards of a puzzle's solution.
    const hasPanel =
      game?.status === "won" || (game?.status === "resigned" && !game.confirmed.puzzle);
    if (!game || !hasPanel) this.#result.replaceChildren();
    else if (!this.#result.firstChild) {
      const title = game.status !== "won" ? m.resigned : game.readOnly ? m.won : m.youWon;
      const again =
        canDeal(game) && this.hasControls ? button([m.newGame, () => this.press("new")]) : null;
      const panel = { class: "panel", part: "result", "aria-label": m.result };
      this.#result.append(el("section", panel, el("h2", {}, title), score || null, again));
    }
  }

  /** Setting a mark restyles the cards, so a tap leaves alone those that are as they were. @param {Partial<BoardElement>} marks */
  mark(marks) {
    const board = /** @type {Record<string, any>} */ (this.board);
    for (const [name, value] of Object.entries(marks))
      if (board[name] !== value) board[name] = value;
  }

  /** Stands in the whole game's place. @param {Worded | null} worded */
  showFailure(worded) {
    this.#failed = worded;
    const { text, buttons = [] } = worded?.(this.messages) ?? {};
    this.#failure.replaceChildren(...(text ? [el("p", {}, text), ...buttons.map(button)] : []));
  }

  announce(text = "") {
    announce(this.#announcer, text);
  }

  /**
   * Not a modal dialog, which would stop the host page. Without `yes` it only tells.
   * @param {Question} question
   * @returns {Promise<boolean>}
   */
  ask(question) {
    this.answer?.(false);
    return new Promise((resolve) => {
      /** @param {boolean} agreed */
      const answer = (agreed) => {
        this.answer = null;
        this.board.inert = false;
        this.keepingFocus(() => this.#question.replaceChildren());
        resolve(agreed);
      };
      const [title, text] = [el("h2", { id: "title" }), el("p", { id: "text" })];
      const [no, yes] = [false, true].map((agreed) => button(["", () => answer(agreed)]));
      this.#wordQuestion = () => {
        const m = this.messages;
        const words = question(m);
        for (const [i, part] of [title, text, yes].entries()) setText(part, words[i] ?? "");
        setText(no, words[2] ? m.cancel : m.close);
      };
      this.#wordQuestion();
      const named = { "aria-labelledby": "title", "aria-describedby": "text" };
      const buttons = el("div", { class: "buttons" }, no, yes.textContent ? yes : null);
      this.#question.append(
        el("dialog", { class: "panel", part: "dialog", open: "", ...named }, title, text, buttons),
      );
      this.answer = answer;
      no.focus({ preventScroll: true });
      this.board.inert = true;
    });
  }

  /** If a change removes the button that has the focus, the keys go to the table. @param {() => void} change */
  keepingFocus(change) {
    const focused = /** @type {ShadowRoot} */ (this.board.getRootNode()).activeElement;
    change();
    if (focused && !focused.isConnected) this.board.focus();
  }

  /** @param {Control} name */
  #isEnabled(name) {
    const { isOnTheClock, isConcealed } = this.#shown;
    const game = isConcealed ? null : this.#shown.game;
    const playing = game?.status === "playing";
    const [undo, redo, hint] = [game?.canUndo, game?.canRedo, playing && !isOnTheClock];
    return Boolean(
      { undo, redo, hint, restart: playing, resign: playing, rules: true, new: game }[name],
    );
  }
}
