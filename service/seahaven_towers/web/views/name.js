// The form for the name that a player goes by on leaderboards and in races.

import * as api from "../api/routes.js";
import { el } from "../ui/dom.js";

export function nameForm(me, renamed, label = "Save") {
  const input = el("input", {
    id: "name",
    value: me.name,
    maxlength: 64,
    placeholder: "Anonymous",
  });
  const status = el("p", { class: "aside", role: "status" });
  async function onsubmit(event) {
    event.preventDefault();
    try {
      await api.rename(input.value.trim() || null);
      await renamed();
      status.textContent = "Saved.";
    } catch (problem) {
      status.textContent = problem.message;
    }
  }
  return el(
    "form",
    { onsubmit },
    el("h3", {}, el("label", { for: "name" }, "Your name")),
    el("div", { class: "field" }, input, el("button", { class: "button" }, label)),
    status,
  );
}
