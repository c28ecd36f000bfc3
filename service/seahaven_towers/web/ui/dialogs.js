// Questions that need an answer. The dialogs themselves are in index.html.

import { byId } from "./dom.js";

export function wireDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.addEventListener("click", ({ target }) => {
      const closer = target.closest("[data-close]");
      if (closer) dialog.close(closer.dataset.close);
    });
    dialog.addEventListener("close", focusTable);
  }
}

/** A browser gives the focus back to the dialog's opener, which the next Enter would press again. */
function focusTable() {
  if (document.querySelector("dialog[open]")) return;
  document.querySelector("main > :not([hidden]) :is(seahaven-game, seahaven-board)")?.focus();
}

/** Resolves to whether the player agreed. */
export function ask({ title, text, yes, no = "Cancel" }) {
  for (const [part, words] of Object.entries({ title, text, yes, no })) {
    byId(`question-${part}`).textContent = words;
  }
  const dialog = byId("question");
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}
