// @ts-check
// What the page knows of the variants, beside the kit's description of them.

/** @import { GameSummary, Rules, Variant } from "../../kit/types/api.js" */

import { gameName, variantName, variants } from "../../kit/seahaven.js";

/** The variant of a link or a stored choice that names none. @type {Variant} */
export const DEFAULT_VARIANT = "seahaven";

export const VARIANTS = /** @type {Variant[]} */ (Object.keys(variants));

/** @param {any} name @returns {name is Variant} */
export const isVariant = (name) => VARIANTS.includes(name);

/** A proof of par in FreeCell is slow and often fails, so the page asks for none. @param {Variant} variant */
export const showsPar = (variant) => variant !== "freecell";

/** Runs cannot be turned off where they are lifted whole. @type {(variant: Variant, rules: Rules) => Rules} */
export const allowedRules = (variant, { sequence_moves, autoplay }) => ({
  sequence_moves: sequence_moves || variants[variant].lifts_runs,
  autoplay,
});

/** Such as "FreeCell · Deal 617". @param {GameSummary} game */
export const fullGameName = (game) => `${variantName(game.variant)} · ${gameName(game)}`;
