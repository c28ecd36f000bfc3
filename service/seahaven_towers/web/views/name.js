// The form for the name that a player goes by on leaderboards and in races.

import * as api from "../api/routes.js";
import { el } from "../ui/dom.js";
import { inPlayersWords } from "../ui/problems.js";

const TYPING_MS = 400;

/** The name is saved as it is typed. `submitted` follows the button, if the form has one. */
export function nameForm(me, renamed, label, submitted) {
  const status = el("p", { class: "aside", role: "status" });
  let stored = me.name;
  let saving = Promise.resolve();
  let typing = null;
  const input = el("input", {
    id: "name",
    value: me.name,
    maxlength: 64,
    placeholder: "Anonymous",
    oninput: () => {
      clearTimeout(typing);
      typing = setTimeout(save, TYPING_MS);
    },
    onchange: () => save(),
  });
  async function rename() {
    const name = input.value.trim() || null;
    if (name === stored) return;
    await api.rename(name);
    stored = name;
    status.textContent = "Saved.";
    await renamed?.();
  }
  // One at a time, so that an earlier name cannot arrive last.
  function save(then) {
    saving = saving
      .then(rename)
      .then(then)
      .catch((problem) => (status.textContent = inPlayersWords(problem)));
  }
  function onsubmit(event) {
    event.preventDefault();
    save(submitted);
  }
  return el(
    "form",
    { onsubmit },
    el("h3", {}, el("label", { for: "name" }, "Your name")),
    el("div", { class: "field" }, input, label ? el("button", { class: "button primary" }, label) : null),
    status,
  );
}
