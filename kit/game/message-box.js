// Draws one message. What has not changed is left in place, so that a button stays under the
// player's finger and a screen reader does not read the text again.

import { el } from "../dom.js";

/**
 * @typedef {[label: string, run: () => unknown, key?: string]} Button
 * The key tells that a button whose label has changed is still the same one.
 *
 * @typedef {object} Message
 * @property {string} text
 * @property {Button[]} [buttons]
 * @property {boolean} [isQuiet] It is no news, so any other message takes its place.
 */

const LETTERS_A_ROW = 100;
const LETTERS_A_BUTTON = 20;

/** The second half of a double click was meant for whatever lay here before. @param {Button} button */
export function button([label, run]) {
  const click = (/** @type {MouseEvent} */ { detail }) => detail < 2 && run();
  return el("button", { class: "button", part: "button", click }, label);
}

/** @type {(node: Node, text: string) => void} */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export class MessageBox {
  #text = el("p", {});
  #passing = el("p", { class: "passing" });
  #row = el("div", { class: "buttons" });
  #words = el("div", { class: "words" }, this.#text, this.#passing);
  #box = el("div", { class: "message", part: "message" }, this.#words, this.#row);
  /** @type {Map<string, {element: HTMLElement, run: () => unknown}>} */
  #buttons = new Map();

  /** @param {string} id @param {string} role */
  constructor(id, role) {
    this.root = el("div", { id, role, "aria-atomic": false });
  }

  /** A passing text covers the message's own text, and leaves its buttons free. @param {Message | null} message */
  show(message, passing = "") {
    const { text = "", buttons = [], isQuiet = false } = message ?? {};
    if (!text && !passing) this.#box.remove();
    else if (!this.#box.parentNode) this.root.append(this.#box);
    if (this.#text.textContent !== text || this.#passing.textContent !== passing) {
      setText(this.#text, text);
      setText(this.#passing, passing);
      // Reading or setting the scroll position lays the page out, which a tap cannot wait for.
      requestAnimationFrame(() => this.#words.scroll?.(0, 0));
    }
    const letters = text.length + LETTERS_A_BUTTON * buttons.length;
    this.#box.classList.toggle("long", letters > LETTERS_A_ROW);
    this.#box.classList.toggle("quiet", isQuiet && !passing);
    this.#showButtons(buttons);
  }

  /** @param {Button[]} buttons */
  #showButtons(buttons) {
    const before = this.#buttons;
    this.#buttons = new Map(
      buttons.map(([label, run, key = label]) => {
        const element =
          before.get(key)?.element ?? button([label, () => this.#buttons.get(key)?.run()]);
        setText(element, label);
        return [key, { element, run }];
      }),
    );
    for (const [key, { element }] of before) if (!this.#buttons.has(key)) element.remove();
    for (const [i, { element }] of [...this.#buttons.values()].entries()) {
      const present = this.#row.children[i] ?? null;
      if (present !== element) this.#row.insertBefore(element, present);
    }
  }
}
