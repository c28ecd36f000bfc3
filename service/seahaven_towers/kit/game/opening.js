// From an element's attributes to a client and a game.

/** @import { CreateGameRequest, GameSummary } from "#api" */
/** @import { Game, Token } from "../client.js" */

import { Problem, Seahaven } from "../client.js";
import { parsed } from "../dom.js";

export const KINDS = ["game", "deal", "daily", "difficulty", "race"];

/** Elements share a client, and so a guest. @type {Map<string, Map<unknown, Seahaven>>} */
const clients = new Map();
/** @type {WeakMap<Seahaven, Promise<unknown>>} */
const opening = new WeakMap();

/** @param {string} detail */
const invalid = (detail) => new Problem({ code: "invalid_attribute", detail });

/** The body that would deal the game that is asked for. @param {Record<string, any>} values @returns {CreateGameRequest} */
export function startOf(values) {
  const given = KINDS.filter((name) => values[name] != null);
  const rules = parsed(values.rules) ?? undefined;
  if (given.length > 1) throw invalid(`Give only one of the attributes ${given.join(" and ")}.`);
  if (values[given[0]] === "") throw invalid(`The attribute ${given[0]} is empty.`);
  if ((values.controls ?? "none") !== "none")
    throw invalid('The attribute controls takes only "none".');
  if (rules && values.race) throw invalid("A race has its own rules, so leave the attribute out.");
  if (rules !== undefined && typeof rules !== "object") {
    throw invalid('The attribute rules must be JSON, such as {"sequence_moves": true}.');
  }
  return given[0] ? { [given[0]]: values[given[0]], rules } : { winnable: true, rules };
}

/** @param {{server?: string, token?: Token}} values */
export function clientFor({ server, token }) {
  // A bundler's copy is on no server of ours, so it asks the page's own origin.
  const url = server ?? import.meta.url.match(/^(.*)\/kit\/[\da-f]{12}\//)?.[1] ?? "/";
  if (!/^(https?:\/\/[^/]|\/|\.)/.test(url) || !URL.canParse(url, location.href)) {
    throw invalid("The attribute server must be an address, such as https://cards.example.");
  }
  if (token != null && typeof token !== "function" && !/^[!-~]+$/.test(token)) {
    throw invalid("The attribute token does not hold a token.");
  }
  const made = new Seahaven({ url, token: token ?? undefined, retries: Infinity });
  const byToken = clients.get(made.url) ?? new Map();
  clients.set(made.url, byToken.set(token ?? null, byToken.get(token ?? null) ?? made));
  return /** @type {Seahaven} */ (byToken.get(token ?? null));
}

/**
 * One element at a time, so that two which ask for the daily do not deal it twice.
 * @param {Seahaven} api
 * @param {CreateGameRequest} start
 * @param {() => string[]} takenDeals Those that elements of the page ask for by number.
 * @param {AbortSignal} signal
 * @returns {Promise<Game>}
 */
export function resumeOrDeal(api, start, takenDeals, signal) {
  const open = async () => {
    const { deal, daily, difficulty, rules = {} } = start;
    const query = { status: "playing", deal, daily, difficulty };
    /** @type {{items: GameSummary[]}} */
    const { items } = await api.request("GET", "/v1/games", { query, signal });
    const fits = (/** @type {GameSummary} */ game) =>
      !game.daily &&
      !game.race &&
      (deal || (game.winnable && !takenDeals().includes(`${game.deal}`))) &&
      Object.entries(rules).every((rule) =>
        Object.entries(game.rules).join(";").includes(`${rule}`),
      );
    // A daily is resumed under any rules, since a second game could not rank.
    const found = daily ? (items.find((game) => game.ranked) ?? items[0]) : items.find(fits);
    return found ? api.game(found.id, { signal }) : api.deal(start, { signal });
  };
  const opened = (opening.get(api) ?? Promise.resolve()).then(open, open);
  opening.set(api, opened);
  return opened;
}

/** A browser hides why a request failed. One without CORS tells a refusal from an outage. @param {Seahaven} api */
export async function refusesThisOrigin({ url }) {
  const answers = (/** @type {RequestMode} */ mode) =>
    fetch(`${url}/healthz`, { mode }).then(Boolean, () => false);
  return (await answers("no-cors")) && !(await answers("cors"));
}
