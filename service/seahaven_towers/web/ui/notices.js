// Ways to tell the player something without interrupting them.

import { connection, retryNow } from "../api/http.js";
import { button, byId, el } from "./dom.js";

/** The line beside the tools. `actions` maps button labels to functions. */
export function notify(text, { tone = "info", actions = {} } = {}) {
  const buttons = Object.entries(actions).map(([label, run]) => button(label, run, "small"));
  byId("notice").replaceChildren(
    el("div", { class: `notice ${tone}` }, el("p", {}, text), buttons),
  );
}

export const clearNotice = () => byId("notice").replaceChildren();

/** For screen readers only. A new node each time, so that the same words are read again. */
export const announce = (text) => byId("announcer").replaceChildren(el("p", {}, text));

export function watchConnection() {
  const banner = byId("connection");
  const words = el("p", {});
  const retry = button("Try now", retryNow, "small");
  const notice = el("div", { class: "notice warning" }, words, retry);
  connection.addEventListener("restored", () => notice.remove());
  connection.addEventListener("waiting", ({ detail }) => {
    if (words.textContent !== detail) words.textContent = detail;
    if (!notice.isConnected) banner.append(notice);
  });
}
