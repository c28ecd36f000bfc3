// Decides which of an element's messages are on show. Each is kept as a function of the catalogue,
// and is worded afresh whenever anything changes. So no message can destroy another.

/** @import { Messages } from "../messages.js" */
/** @import { Message } from "./message-box.js" */

import { el } from "../dom.js";
import { MessageBox } from "./message-box.js";

/** @typedef {(m: Messages) => Message | null} Worded */

const PASSING_MS = 1500;
const PASSING_MS_A_LETTER = 35;

/**
 * @typedef {object} Sources
 * @property {Worded | null} wait What the game is waiting for. It has a box of its own.
 * @property {((m: Messages) => string) | null} passing Covers the others for a moment.
 * @property {Worded | null} note News that comes before the standing message, until the player acts.
 * @property {Worded | null} standing Follows from the state of the game.
 * @property {Worded | null} ofThePage Shows whenever there is nothing else to say.
 */

export class MessageArea {
  #wait = new MessageBox("outage", "alert");
  #notice = new MessageBox("notice", "status");
  /** @type {Sources} */
  #sources = { wait: null, passing: null, note: null, standing: null, ofThePage: null };
  /** @type {ReturnType<typeof setTimeout> | undefined} */ #passingTimer;
  #view;

  root = el("div", { class: "messages" }, this.#wait.root, this.#notice.root);
  notice = this.#notice.root;

  /** @param {{messages: Messages, keepingFocus: (change: () => void) => void}} view */
  constructor(view) {
    this.#view = view;
  }

  /** Replaces any of the sources, and words them all again. @param {Partial<Sources>} [changes] */
  update(changes = {}) {
    const { wait, passing, note, standing, ofThePage } = Object.assign(this.#sources, changes);
    const m = this.#view.messages;
    const passingText = passing?.(m) ?? "";
    if ("passing" in changes) {
      clearTimeout(this.#passingTimer);
      const ms = PASSING_MS + PASSING_MS_A_LETTER * passingText.length;
      if (passing) this.#passingTimer = setTimeout(() => this.update({ passing: null }), ms);
    }

    const own = standing?.(m) ?? null;
    const news = [note?.(m), own].flatMap((it) => (it && !it.isQuiet ? [it] : []));
    const shown = news.length
      ? {
          text: news.map((it) => it.text).join(" "),
          buttons: news.flatMap((it) => it.buttons ?? []),
        }
      : (ofThePage?.(m) ?? own);
    this.#view.keepingFocus(() => {
      this.#wait.show(wait?.(m) ?? null);
      this.#notice.show(shown, passingText);
    });
  }
}
