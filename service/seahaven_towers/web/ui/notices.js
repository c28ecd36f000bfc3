// Ways to tell the player something without interrupting them.

import { client } from "../api/client.js";
import { button, byId, el } from "./dom.js";

const NO_CONNECTION = "No connection. Your moves go through when it is back.";

/** For screen readers only. A new node each time, so that the same words are read again. */
export const announce = (text) => byId("announcer").replaceChildren(el("p", {}, text));

export function watchConnection() {
  const banner = byId("connection");
  const words = el("p", {});
  const retry = button("Try now", () => client.retryNow(), "small");
  const notice = el("div", { class: "notice warning" }, words, retry);
  addEventListener("online", () => client.retryNow());
  client.addEventListener("restored", () => notice.remove());
  client.addEventListener("waiting", ({ detail: problem }) => {
    const detail = problem.code === "unreachable" ? NO_CONNECTION : problem.detail;
    if (words.textContent !== detail) words.textContent = detail;
    if (!notice.isConnected) banner.append(notice);
  });
}
