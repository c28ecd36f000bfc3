// @ts-check
// The variant that the player has chosen, and their kind of deal and rule options in each variant.

/** @import { Rules, Variant } from "../../kit/types/api.js" */

import { recall, remember } from "../api/storage.js";
import { DEFAULT_VARIANT, isVariant } from "./variants.js";

/** Seahaven Towers keeps the names that release 2.0.0 stored. @type {(name: string, variant: Variant) => string} */
const storedName = (name, variant) => (variant === DEFAULT_VARIANT ? name : `${name}.${variant}`);

export function chosenVariant() {
  const stored = recall("variant");
  return isVariant(stored) ? stored : DEFAULT_VARIANT;
}

/** @param {Variant} variant */
export const chooseVariant = (variant) => remember("variant", variant);

/** @type {(variant: Variant) => Rules} */
export const preferredRules = (variant) =>
  recall(storedName("rules", variant)) ?? { sequence_moves: true, autoplay: true };

/** @type {(variant: Variant, rules: Rules) => void} */
export const preferRules = (variant, rules) => remember(storedName("rules", variant), rules);

/** Such as "winnable" or "hard". @type {(variant: Variant) => string} */
export const preferredKind = (variant) => recall(storedName("kind", variant)) ?? "winnable";

/** @type {(variant: Variant, kind: string) => void} */
export const preferKind = (variant, kind) => remember(storedName("kind", variant), kind);
