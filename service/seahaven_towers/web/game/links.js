// @ts-check
// Links to a screen, and to a deal with the variant and the rule options that it was played by.

/** @import { Game, Variant } from "../../kit/types/api.js" */
/** @import { Start } from "./dealing.js" */

import * as api from "../api/routes.js";
import { nullIfMissing } from "../ui/problems.js";
import { preferredRules } from "./preferences.js";
import { allowedRules, DEFAULT_VARIANT, isVariant, VARIANTS } from "./variants.js";

const SPELLINGS = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(VARIANTS);
export const UNKNOWN_VARIANT = `That link names an unknown game. A link can name ${SPELLINGS}.`;
export const UNKNOWN_DAY =
  "That link does not hold the date of a daily deal. The day may be mistyped, or still to come.";
const UNKNOWN_DEAL = "That link does not hold a deal number. It may be mistyped.";

/** @param {Game} game */
export function linkTo({ variant, deal, daily, rules }) {
  const named = variant === DEFAULT_VARIANT ? {} : { variant };
  const fields = Object.entries({ ...named, ...(daily ? { daily } : { deal }), ...rules });
  const query = new URLSearchParams(fields.map(([name, value]) => [name, `${value}`]));
  return new URL(`?${query}`, location.href).href;
}

/** The address of a daily's screen. @param {Variant} variant @param {string} date */
export const dailyHash = (variant, date) =>
  variant === DEFAULT_VARIANT ? `#daily/${date}` : `#daily/${date}/${variant}`;

/** Without the query, which would deal a game. @param {string} screen */
export const linkToScreen = (screen) =>
  new URL(`${location.pathname}#${screen}`, location.href).href;

/** @param {URLSearchParams} query */
export const isLink = (query) => ["variant", "deal", "daily"].some((name) => query.has(name));

/** A link means the same to everyone, so the player's choice has no say. @param {URLSearchParams} query */
const variantIn = (query) => query.get("variant")?.toLowerCase() ?? DEFAULT_VARIANT;

/** Why `startIn` found nothing in a link. @param {URLSearchParams} query */
export function faultIn(query) {
  if (!isVariant(variantIn(query))) return UNKNOWN_VARIANT;
  return query.has("daily") ? UNKNOWN_DAY : UNKNOWN_DEAL;
}

/**
 * The server reads the number or the date, so a link takes all that the API does. Null if it is bad.
 * @param {URLSearchParams} query
 * @returns {Promise<Start | null>}
 */
export async function startIn(query) {
  const variant = variantIn(query);
  if (!isVariant(variant)) return null;
  const wanted = { ...preferredRules(variant) };
  for (const name of /** @type {const} */ (["sequence_moves", "autoplay"])) {
    if (query.has(name)) wanted[name] = query.get(name) === "true";
  }
  const common = { variant, rules: allowedRules(variant, wanted) };
  const [deal, daily] = [query.get("deal"), query.get("daily")];
  if (deal === null && daily === null) return { ...common, winnable: true };
  const asking = daily ? api.getDaily(variant, daily) : deal ? api.getDeal(variant, deal) : null;
  const found = await asking?.catch(nullIfMissing);
  return found ? { ...common, ...(daily ? { daily: found.date } : { deal: found.deal }) } : null;
}
