// The new-game dialog.

import { variants } from "../../kit/seahaven.js";
import { recall, remember } from "../api/storage.js";
import { agreesToCoachedDaily, deal, isUnderWay } from "../game/dealing.js";
import {
  chooseVariant,
  chosenVariant,
  preferKind,
  preferRules,
  preferredKind,
  preferredRules,
} from "../game/preferences.js";
import { byId } from "../ui/dom.js";
import { inPlayersWords } from "../ui/problems.js";

const STARTS = {
  winnable: { winnable: true },
  random: {},
  daily: { daily: "today" },
  easy: { difficulty: "easy" },
  medium: { difficulty: "medium" },
  hard: { difficulty: "hard" },
};

const isSingleDeal = (kind) => kind === "number" || kind === "daily";

/** More of what the player last chose for a variant, if that was a kind and not a single deal. */
export const usualStart = (variant) => ({
  variant,
  ...(STARTS[preferredKind(variant)] ?? STARTS.winnable),
});

/** Offers only what the form's variant has, set as the player last had it there. */
function offerChoices({ variant, kind, number, sequence_moves, autoplay }) {
  const { columns, is_graded, lifts_runs } = variants[variant.value];
  for (const radio of kind) {
    if (STARTS[radio.value]?.difficulty) radio.closest("label").hidden = !is_graded;
  }
  if (!isSingleDeal(kind.value)) kind.value = preferredKind(variant.value);
  number.placeholder = columns === 8 ? "Microsoft's, as in 617" : "1 to 20 digits";
  const rules = preferredRules(variant.value);
  sequence_moves.checked = rules.sequence_moves;
  sequence_moves.closest("label").hidden = lifts_runs;
  autoplay.checked = rules.autoplay;
}

export function openNewGame() {
  const dialog = byId("new-game");
  const form = dialog.querySelector("form");
  const { variant, kind, number, sequence_moves, autoplay, coach, submit } = form.elements;
  const error = byId("new-game-error");
  const showError = (text) => {
    error.textContent = text;
    // On a small screen the line would lie behind the buttons.
    error.scrollIntoView({ block: "nearest" });
  };

  variant.value = chosenVariant();
  kind.value = preferredKind(variant.value);
  offerChoices(form.elements);
  for (const radio of variant) radio.onchange = () => offerChoices(form.elements);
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
      showError("Type the number of a deal, such as 32000.");
      return number.focus();
    }
    if (coach.checked && chosen().daily && !(await agreesToCoachedDaily())) return;
    remember("coach", coach.checked);
    chooseVariant(variant.value);
    preferRules(variant.value, { sequence_moves: sequence_moves.checked, autoplay: autoplay.checked });
    if (!isSingleDeal(kind.value)) preferKind(variant.value, kind.value);
    submit.disabled = true;
    try {
      await deal({ variant: variant.value, ...chosen(), coach: coach.checked }, { signal });
      dialog.close();
    } catch (problem) {
      if (!signal.aborted) showError(problem.errors?.deal?.[0] ?? inPlayersWords(problem));
    }
    if (!signal.aborted) submit.disabled = false;
  };
  submit.onclick = () => (error.textContent = "");
  dialog.showModal();
  dialog.scrollTop = 0;
}
