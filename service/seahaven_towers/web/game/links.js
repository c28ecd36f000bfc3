// @ts-check
// Links to a screen, and to a deal with the rule options that it was played by.

/** @import { CreateGameRequest, Game } from "../../kit/types/api.js" */

import * as api from "../api/routes.js";
import { preferredRules } from "./dealing.js";

/** @param {Game} game */
export function linkTo({ deal, daily, rules }) {
  const fields = Object.entries({ ...(daily ? { daily } : { deal }), ...rules });
  const query = new URLSearchParams(fields.map(([name, value]) => [name, `${value}`]));
  return new URL(`?${query}`, location.href).href;
}

/** Without the query, which would deal a game. @param {string} screen */
export const linkToScreen = (screen) =>
  new URL(`${location.pathname}#${screen}`, location.href).href;

/** @param {URLSearchParams} query */
export const isLink = (query) => query.has("deal") || query.has("daily");

/**
 * The server reads the number or the date, so a link takes all that the API does. Null if it is bad.
 * @param {URLSearchParams} query
 * @returns {Promise<CreateGameRequest | null>}
 */
export async function startIn(query) {
  const rules = { ...preferredRules() };
  for (const name in rules) if (query.has(name)) rules[name] = query.get(name) === "true";
  const [deal, daily] = [query.get("deal"), query.get("daily")];
  const found = await (daily ? api.getDaily(daily) : deal ? api.getDeal(deal) : null)?.catch(
    (problem) => {
      if (problem.code !== "not_found" && problem.code !== "invalid_request") throw problem;
    },
  );
  return found ? { ...(daily ? { daily: found.date } : { deal: found.deal }), rules } : null;
}
