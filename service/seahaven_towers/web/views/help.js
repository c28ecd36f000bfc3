// @ts-check
// The help dialog, with the rules and the keys of the variant in sight.

import { variantName, variants } from "../../kit/seahaven.js";
import { chosenVariant } from "../game/preferences.js";
import { isVariant, showsPar } from "../game/variants.js";
import { byId, el } from "../ui/dom.js";
import { STRATEGY } from "./strategy.js";

const BUILDING = { same_suit: "of the same suit", other_colour: "of the other colour" };
const RUNS = {
  lifted: "A run of any length moves at once, even when the cells are full.",
  throughCells: "A run can move at once: one card, and one more for each empty cell.",
  throughColumns:
    "A run can move at once: one card, and one more for each empty cell. Each empty column that it does not go to doubles that.",
};

const part = (/** @type {string} */ name) => /** @type {HTMLElement} */ (byId(`help-${name}`));

export function openHelp() {
  const variant = variantInSight();
  const { building, columns, kings_only, lifts_runs } = variants[variant];
  part("title").textContent = `How to play ${variantName(variant)}`;
  part("building").textContent = BUILDING[building];
  part("filling").textContent = kings_only ? "Only a King" : "Any card";
  part("runs").textContent =
    RUNS[lifts_runs ? "lifted" : kings_only ? "throughCells" : "throughColumns"];
  part("safe").hidden = building === "same_suit";
  part("strategy").replaceChildren(...STRATEGY[variant].map((line) => el("li", {}, line)));
  part("par").hidden = !showsPar(variant);
  part("last-column").textContent = `${columns % 10}`;
  /** @type {HTMLDialogElement} */ (byId("help")).showModal();
}

/** A screen that is about one variant says so with `data-variant`. */
function variantInSight() {
  const marked = document.querySelector("main > :not([hidden]) [data-variant]");
  const name = marked?.getAttribute("data-variant");
  return isVariant(name) ? name : chosenVariant();
}
