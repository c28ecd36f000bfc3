// The new-game dialog.

import { recall, remember } from "../api/storage.js";
import { agreesToCoachedDaily, deal, isUnderWay, preferredRules } from "../game/dealing.js";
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
  const { kind, number, sequence_moves, autoplay, coach, submit } = form.elements;
  const error = byId("new-game-error");

  kind.value = recall("kind") ?? "winnable";
  sequence_moves.checked = preferredRules().sequence_moves;
  autoplay.checked = preferredRules().autoplay;
  coach.checked = Boolean(recall("coach"));
  error.textContent = "";
  const chosen = () => STARTS[kind.value] ?? { deal: number.value.trim() };
  byId("new-game-note").hidden = !isUnderWay();
  submit.disabled = false;
  // Closing the dialog calls off a deal that is still waiting for the server.
  const closed = new AbortController();
  const { signal } = closed;
  dialog.addEventListener("close", () => closed.abort(), { once: true });
  number.oninput = number.onclick = () => (kind.value = "number");

  form.onsubmit = async (event) => {
    event.preventDefault();
    if (chosen().deal === "") {
      error.textContent = "Type the number of a deal, such as 32000.";
      return number.focus();
    }
    if (coach.checked && chosen().daily && !(await agreesToCoachedDaily())) return;
    remember("coach", coach.checked);
    remember("rules", { sequence_moves: sequence_moves.checked, autoplay: autoplay.checked });
    if (kind.value !== "number" && kind.value !== "daily") remember("kind", kind.value);
    submit.disabled = true;
    try {
      await deal({ ...chosen(), coach: coach.checked }, { signal });
      dialog.close();
    } catch (problem) {
      if (!signal.aborted) error.textContent = problem.errors?.deal?.[0] ?? problem.message;
    }
    if (!signal.aborted) submit.disabled = false;
  };
  submit.onclick = () => (error.textContent = "");
  dialog.showModal();
  dialog.scrollTop = 0;
}
