// @ts-check
// The menu that says which variant a screen is for, and switches it to another.

/** @import { Variant } from "../../kit/types/api.js" */

import { variantName } from "../../kit/seahaven.js";
import { VARIANTS } from "../game/variants.js";
import { el, empty } from "../ui/dom.js";
import { inPlayersWords } from "../ui/problems.js";

/**
 * @param {Variant | ""} selected
 * @param {(variant: Variant) => void} picked
 * @param {HTMLOptionElement[]} [firstOptions] They come before the variants.
 * @returns {HTMLSelectElement}
 */
export function variantPicker(selected, picked, firstOptions = []) {
  const options = VARIANTS.map((variant) => new Option(variantName(variant), variant));
  const attributes = { "aria-label": "Game", "data-variant": selected };
  const picker = el("select", attributes, firstOptions, options);
  picker.value = selected;
  picker.onchange = () => {
    picker.dataset.variant = picker.value;
    picked(picker.value);
  };
  return picker;
}

/**
 * The part of a screen that follows its picker. The picker stays outside it, and so keeps the focus.
 * @param {HTMLSelectElement} picker
 * @param {(variant: Variant) => Promise<unknown[]>} contentOf
 */
export async function pickedContent(picker, contentOf) {
  const load = () => contentOf(/** @type {Variant} */ (picker.value));
  const container = (/** @type {unknown[]} */ content) =>
    el("div", { class: "picked" }, ...content);
  let shown = container(await load());
  picker.addEventListener("change", async () => {
    // Each choice has a container of its own, so a late answer cannot show under another's name.
    const next = container([]);
    shown.replaceWith(next);
    shown = next;
    const content = await load().catch((problem) => [
      empty(inPlayersWords(problem), { role: "alert" }),
    ]);
    next.append(...container(content).childNodes);
  });
  return shown;
}
