// What surrounds the board: the caption, the controls, messages, questions and the result.

/** @import { BoardElement } from "../board/element.js" */
/** @import { Game } from "../client.js" */

import { announce, attachShadow, el, svg } from "../dom.js";
import { counted, gameName } from "../words.js";
import { STYLES } from "./styles.js";

/** Buttons, by their labels. @typedef {Record<string, () => unknown>} Actions */

const ICONS = {
  Undo: "M8 4 3 9l5 5M3 9h12a5.5 5.5 0 0 1 0 11h-5",
  Redo: "m16 4 5 5-5 5m5-5H9a5.5 5.5 0 0 0 0 11h5",
  Hint: "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8zm1 4h4",
  Restart: "M4 4v5h5M4.5 9A8 8 0 1 1 4 13.5",
  Resign: "M5 21V4c5-3 8 3 14 0v10c-6 3-9-3-14 0",
  Rules: "M8 8a4 4 0 1 1 6 3.5c-2 1-2 2-2 4m0 4v.5",
  New: "M7 3h10a2 2 0 0 1 2 2v14a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2zm5 6v6m-3-3h6",
};

/** The second half of a double click was meant for whatever lay here before. @param {Actions} actions */
const buttons = (actions) =>
  Object.entries(actions).map(([label, run]) => {
    const click = (/** @type {MouseEvent} */ { detail }) => detail < 2 && run();
    return el("button", { class: "button", part: "button", click }, label);
  });

/** @type {(text: string, actions: Actions) => HTMLElement[]} */
const message = (text, actions) =>
  text
    ? [el("div", { class: "message", part: "message" }, el("p", {}, text), ...buttons(actions))]
    : [];

export class View {
  board = /** @type {BoardElement} */ (
    el("seahaven-board", { part: "board", exportparts: "card, slot" })
  );
  race = el("div", { class: "race", part: "race" });
  /** Answers the question that is open, if any. @type {((yes: boolean) => void) | null} */
  answer = null;

  #name = el("b", {});
  #score = el("span", {});
  #notice = el("div", { id: "notice", role: "status" });
  #connection = el("div", { id: "outage", role: "alert" });
  #failure = el("p", { class: "failure", part: "message", role: "alert" });
  #announcer = el("div", { class: "unseen", "aria-live": "polite" });
  #result = el("slot", { name: "result", class: "over", role: "status" });
  #question = el("div", { class: "over" });
  #tools;
  #buttons;
  #controls;

  /** @param {HTMLElement} host @param {Actions} controls */
  constructor(host, controls) {
    this.#controls = controls;
    this.#buttons = Object.entries(ICONS).map(([name, d]) => {
      const icon = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d }));
      return el("button", { name, part: "control", click: controls[name] }, icon, name);
    });
    this.#tools = el(
      "div",
      { id: "tools", class: "tools", part: "controls", role: "group", "aria-label": "Game" },
      ...this.#buttons.slice(0, -2),
      el("slot", { name: "controls" }, ...this.#buttons.slice(-2)),
    );
    const caption = el("slot", { name: "caption" }, this.#name, this.#score);
    const room = el(
      "div",
      { class: "room" },
      el("header", {}, el("div", { class: "caption", part: "caption" }, caption), this.race),
      el("div", { class: "felt" }, this.board, this.#result, this.#question),
      el("div", { class: "messages" }, this.#connection, this.#notice),
      this.#tools,
    );
    attachShadow(host, STYLES, this.#failure, room, this.#announcer);
  }

  get hasControls() {
    return !this.#tools.hidden;
  }

  /** @param {Game | null} game @param {{controls: boolean, canDeal: boolean}} options */
  update(game, { controls, canDeal }) {
    const playing = game?.status === "playing";
    const score = game?.counts.moves ? counted(game.counts.card_moves, "card move") : "";
    this.#name.textContent = game ? gameName(game.confirmed) : "Dealing…";
    this.#score.textContent = score;
    this.#tools.hidden = !controls || Boolean(game?.readOnly);
    const useful = [game?.canUndo, game?.canRedo, playing, playing, playing, true, game];
    // Dimmed and not disabled, which would drop the focus.
    for (const [i, button] of this.#buttons.entries()) button.ariaDisabled = `${!useful[i]}`;
    this.#buttons[6].hidden = !canDeal;

    if (!game || playing) this.#result.replaceChildren();
    else if (!this.#result.firstChild) {
      const title = game.status !== "won" ? "Resigned" : game.readOnly ? "Won" : "You won!";
      const again = canDeal && this.hasControls ? buttons({ "New game": this.#controls.New }) : [];
      const panel = { class: "panel", part: "result", "aria-label": "Result" };
      this.#result.append(el("section", panel, el("h2", {}, title), score || null, ...again));
    }
  }

  /** @param {string} text @param {Actions} [actions] */
  notify(text, actions = {}) {
    this.#keepingFocus(() => this.#notice.replaceChildren(...message(text, actions)));
  }

  /** Stands in the notice's place while it has a text. @param {string} text @param {Actions} [actions] */
  showConnection(text, actions = {}) {
    if ((this.#connection.querySelector("p")?.textContent ?? "") === text) return;
    this.#keepingFocus(() => this.#connection.replaceChildren(...message(text, actions)));
  }

  /** Stands in the whole game's place. @param {string} text */
  showFailure(text) {
    this.#failure.textContent = text;
  }

  /** @param {string} text */
  announce(text) {
    announce(this.#announcer, text);
  }

  /**
   * Not a modal dialog, which would stop the host page. Without `yes` it only tells.
   * @param {string} title @param {string} text @param {string} [yes]
   * @returns {Promise<boolean>}
   */
  ask(title, text, yes) {
    this.answer?.(false);
    return new Promise((resolve) => {
      /** @param {boolean} agreed */
      const answer = (agreed) => {
        this.answer = null;
        this.board.inert = false;
        this.#keepingFocus(() => this.#question.replaceChildren());
        resolve(agreed);
      };
      const no = () => answer(false);
      const choices = buttons(yes ? { Cancel: no, [yes]: () => answer(true) } : { Close: no });
      const named = { "aria-labelledby": "title", "aria-describedby": "text" };
      this.#question.append(
        el(
          "dialog",
          { class: "panel", part: "dialog", open: "", ...named },
          el("h2", { id: "title" }, title),
          el("p", { id: "text" }, text),
          el("div", { class: "buttons" }, ...choices),
        ),
      );
      this.answer = answer;
      choices[0].focus({ preventScroll: true });
      this.board.inert = true;
    });
  }

  /** If a change removes the button that has the focus, the keys stay with the game. @param {() => void} change */
  #keepingFocus(change) {
    const focused = /** @type {ShadowRoot} */ (this.board.getRootNode()).activeElement;
    change();
    if (focused && !focused.isConnected) this.#buttons[0].focus({ preventScroll: true });
  }
}
