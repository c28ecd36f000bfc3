// The new-game dialog.

import { recall, remember } from "../api/storage.js";
import { deal, preferredRules, resignedBy, stakeIn } from "../game/dealing.js";
import { byId } from "../ui/dom.js";

const STARTS = {
  winnable: { winnable: true },
  random: {},
  daily: { daily: "today" },
  easy: { difficulty: "easy" },
  medium: { difficulty: "medium" },
  hard: { difficulty: "hard" },
};

/** More of what the player last chose in the dialog, if that was a kind and not a single deal. */
export const usualStart = () => STARTS[recall("kind")] ?? STARTS.winnable;

export function openNewGame() {
  const dialog = byId("new-game");
  const form = dialog.querySelector("form");
  const { kind, number, sequence_moves, autoplay, submit } = form.elements;
  const error = byId("new-game-error");

  kind.value = recall("kind") ?? "winnable";
  sequence_moves.checked = preferredRules().sequence_moves;
  autoplay.checked = preferredRules().autoplay;
  error.textContent = "";
  const chosen = () => STARTS[kind.value] ?? { deal: number.value.trim() };
  let resigning = null;
  form.oninput = () => {
    resigning = resignedBy(chosen());
    byId("new-game-warning").hidden = !resigning;
    byId("new-game-stake").textContent = stakeIn(resigning);
  };
  form.oninput();
  submit.disabled = false;
  // Closing the dialog calls off a deal that is still waiting for the server.
  const closed = new AbortController();
  const { signal } = closed;
  dialog.addEventListener("close", () => closed.abort(), { once: true });
  number.oninput = number.onclick = () => {
    kind.value = "number";
    form.oninput();
  };

  form.onsubmit = async (event) => {
    event.preventDefault();
    if (chosen().deal === "") {
      error.textContent = "Type the number of a deal, such as 32000.";
      return number.focus();
    }
    remember("rules", { sequence_moves: sequence_moves.checked, autoplay: autoplay.checked });
    if (kind.value !== "number" && kind.value !== "daily") remember("kind", kind.value);
    submit.disabled = true;
    try {
      await deal(chosen(), { resigning, signal });
      dialog.close();
    } catch (problem) {
      if (!signal.aborted) error.textContent = problem.errors?.deal?.[0] ?? problem.message;
    }
    if (!signal.aborted) submit.disabled = false;
  };
  submit.onclick = () => (error.textContent = "");
  dialog.showModal();
}
