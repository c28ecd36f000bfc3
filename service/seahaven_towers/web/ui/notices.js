// Ways to tell the player something without interrupting them.

import { messages } from "../../kit/seahaven.js";
import { button, byId, el } from "./dom.js";

/** For screen readers only. A new node each time, so that the same words are read again. */
export const announce = (text) => byId("announcer").replaceChildren(el("p", {}, text));

/** Says what a client is waiting for, unless a table in sight is saying so itself. */
export function watchConnection(client) {
  const words = el("p", {});
  const retry = button(messages.tryNow, () => client.retryNow(), "small");
  const notice = el("div", { class: "notice warning" }, words, retry);
  function show() {
    const dialog = document.querySelector("dialog[open] .connection");
    const tables = [...document.querySelectorAll("seahaven-game")];
    const isTold = !dialog && tables.some((table) => table.offsetParent && table.current?.waitingFor);
    if (!client.waitingFor || isTold) return notice.remove();
    const kept = tables.some((table) => table.current?.pending) ? ` ${messages.movesWait}` : "";
    const text = client.waitingFor.describe(messages) + kept;
    if (words.textContent !== text) words.textContent = text;
    const place = dialog ?? byId("connection");
    if (notice.parentNode !== place) place.append(notice);
  }
  const showSoon = () => setTimeout(show);
  for (const type of ["waiting", "restored"]) client.addEventListener(type, showSoon);
  for (const type of ["hashchange", "close"]) addEventListener(type, showSoon, true);
  addEventListener("online", () => client.retryNow());
}
