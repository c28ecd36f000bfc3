// From an element's attributes to a client and a game.

/** @import { CreateGameRequest, GameSummary, Variant } from "#api" */
/** @import { Game, Options, Token } from "../client.js" */
/** @import { Claim } from "./claims.js" */
/** @import { Messages } from "../messages.js" */

import { isPassing } from "../client/http.js";
import { Storage } from "../client/storage.js";
import { Problem, Seahaven } from "../client.js";
import { parsed } from "../dom.js";
import { messages } from "../messages.js";
import { variants } from "../rules/variants.js";

export const KINDS = ["game", "deal", "daily", "difficulty", "race", "puzzle"];

/** @param {Record<string, any>} values */
export const kindsGiven = (values) => KINDS.filter((name) => values[name] != null);

/** @type {(values: Record<string, any>) => Variant} */
export const variantOf = ({ variant }) => variant ?? "seahaven";

/** Elements without a token share a client, and so a guest. @type {Map<string, Seahaven>} */
const guests = new Map();

/** A problem whose words are in the elements' part of the catalogue. @type {(fields: Partial<Problem>, words: (m: Messages) => string) => Problem} */
export const problemIn = (fields, words) =>
  new Problem(fields, (m) => words({ ...messages, ...m }));

/** @param {(m: Messages) => string} words */
const invalid = (words) => problemIn({ code: "invalid_attribute" }, words);

/** As for any boolean attribute, an empty one is on. @param {unknown} value */
export const isOn = (value) => value === "" || (Boolean(value) && value !== "false");

/** The body that would deal the game that is asked for. @type {(values: Record<string, any>) => CreateGameRequest} */
export function startOf(values) {
  const given = kindsGiven(values);
  const rules = parsed(values.rules) ?? undefined;
  if (given.length > 1) throw invalid((m) => m.tooManyKinds(given));
  if (values[given[0]] === "") throw invalid((m) => m.emptyAttribute(given[0]));
  if ((values.controls ?? "none") !== "none") throw invalid((m) => m.badControls);
  if (rules && values.race) throw invalid((m) => m.rulesInRace);
  if (rules !== undefined && typeof rules !== "object") throw invalid((m) => m.badRules);
  const coach = isOn(values.coach) || undefined;
  if (coach && values.race) throw invalid((m) => m.coachInRace);
  const [variant, names] = [variantOf(values), Object.keys(variants)];
  if (!names.includes(variant)) throw invalid((m) => m.badVariant(names));
  const needsGrades = given[0] === "difficulty" || given[0] === "puzzle";
  if (needsGrades && !variants[variant].is_graded) throw invalid((m) => m.onlyInSeahaven(given[0]));
  const kind = given[0] ? { [given[0]]: values[given[0]] } : { winnable: true };
  return { ...kind, variant, rules, coach };
}

/** @param {unknown} value @returns {value is Token} */
export const isToken = (value) =>
  typeof value === "function" || (typeof value === "string" && /^[!-~]+$/.test(value));

/** @type {(values: Record<string, any>) => Seahaven} */
export function clientFor({ server, token }) {
  // A bundler's copy is on no server of ours, so it asks the page's own origin.
  const url = server ?? import.meta.url.match(/^(.*)\/kit\/[\da-f]{12}\//)?.[1] ?? "/";
  if (!/^(https?:\/\/[^/]|\/|\.)/.test(url) || !URL.canParse(url, location.href)) {
    throw invalid((m) => m.badServer);
  }
  if (token != null && !isToken(token)) throw invalid((m) => m.badToken);
  const made = new Seahaven({ url, token, retries: Infinity });
  if (token != null) return made;
  guests.set(made.url, guests.get(made.url) ?? made);
  return guests.get(made.url) ?? made;
}

/** The page may yet give a token that works. @param {Problem} problem */
export const isWorthWaitingFor = (problem) =>
  isPassing(problem) || problem.status === 401 || problem.status >= 500;

/**
 * Null if it is not there, is not the caller's, or is another element's.
 * @type {(api: Seahaven, claim: Claim, id: string | undefined, options: Options) => Promise<Game | null>}
 */
export async function ownGame(api, claim, id, options) {
  if (!id || !claim.take(id)) return null;
  const game = await api.game(id, options).catch((problem) => {
    if (problem.code !== "not_found") throw problem;
  });
  return game && !game.readOnly ? game : null;
}

/**
 * @typedef {object} Wanted
 * @property {CreateGameRequest} start
 * @property {boolean} afresh The player has asked for another game.
 * @property {Claim} claim
 */

/** @type {(api: Seahaven, wanted: Wanted, options: Options) => Promise<Game>} */
export async function resumeOrDeal(api, wanted, options) {
  const { start, afresh, claim } = wanted;
  if (start.puzzle) return ofPuzzle(api, wanted, options);
  if (!start.deal && !start.daily) return ofOpenKind(api, wanted, options);
  // A daily that was won stays on show, and is dealt again only on request.
  const query = { variant: start.variant, daily: start.daily, limit: 1 };
  const [newest] = start.daily && !afresh ? await list(api, query, options) : [];
  if (newest?.status === "won" && !newest.imported) return api.game(newest.id, options);
  return dealOwn(api, claim, { ...start, resume: true }, options);
}

/** Deals again if the server's answer is another element's game. @type {(api: Seahaven, claim: Claim, body: CreateGameRequest, options: Options) => Promise<Game>} */
async function dealOwn(api, claim, body, options) {
  const game = await api.deal(body, options);
  if (claim.take(game.id)) return game;
  game.close();
  return dealOwn(api, claim, { ...body, resume: undefined }, options);
}

/** Which game each of the player's elements has. @param {Seahaven} api @param {string} slot @param {Options} options */
async function memoryOf(api, slot, options) {
  const storage = new Storage(api.url);
  const name = `games ${(await api.request("GET", "/v1/me", options)).id}`;
  /** @type {() => Record<string, string>} */
  const remembered = () => storage.get(name) ?? {};
  const remember = (/** @type {string} */ id) => storage.set(name, { ...remembered(), [slot]: id });
  return { remembered, remember };
}

/** To the server a second try is no longer the next puzzle, so the element remembers it. @type {typeof resumeOrDeal} */
async function ofPuzzle(api, { start, afresh, claim }, options) {
  const { remembered, remember } = await memoryOf(api, claim.slot, options);
  const id = !afresh && start.puzzle === "next" ? remembered()[claim.slot] : undefined;
  const own = await ownGame(api, claim, id, options);
  if (own?.confirmed.puzzle?.result === null) return own;
  own?.close();
  const done = !afresh && start.puzzle === "daily" ? await todaysResult(api, options) : null;
  if (done) return api.game(done.id, options);
  const game = await dealOwn(api, claim, { ...start, resume: true }, options).catch((problem) => {
    throw problem.code === "not_found" ? problemIn(problem, (m) => m.noSuchPuzzle) : problem;
  });
  remember(game.id);
  return game;
}

/** The player's newest try at today's puzzle, if that has a result. @type {(api: Seahaven, options: Options) => Promise<GameSummary | null>} */
async function todaysResult(api, options) {
  const [today, tries] = await Promise.all([
    api.request("GET", "/v1/daily/today/puzzle", options),
    list(api, { puzzle: true, limit: 100 }, options),
  ]);
  const newest = tries.find(({ puzzle }) => puzzle?.id === today.id);
  return newest?.puzzle?.result ? newest : null;
}

/** Many games would do, so each element remembers its own. @type {typeof resumeOrDeal} */
async function ofOpenKind(api, { start, afresh, claim }, options) {
  const { remembered, remember } = await memoryOf(api, claim.slot, options);
  if (!afresh) {
    const own = await ownGame(api, claim, remembered()[claim.slot], options);
    if (own?.confirmed.status === "playing" && !claim.isNamedByOthers(own.confirmed)) return own;
    own?.close();
    const open = await list(
      api,
      { variant: start.variant, status: "playing", difficulty: start.difficulty },
      options,
    );
    const isFree = (/** @type {GameSummary} */ game) =>
      !Object.values(remembered()).includes(game.id) && !claim.isNamedByOthers(game);
    const found = open.find((game) => fits(game, start) && isFree(game) && claim.take(game.id));
    if (found) {
      remember(found.id);
      return api.game(found.id, options);
    }
  }
  const game = await dealOwn(api, claim, start, options);
  remember(game.id);
  return game;
}

/** @type {(api: Seahaven, query: Options["query"], options: Options) => Promise<GameSummary[]>} */
const list = async (api, query, options) =>
  (await api.request("GET", "/v1/games", { ...options, query })).items;

/** @type {(game: GameSummary, start: CreateGameRequest) => boolean} */
const fits = ({ daily, race, imported, winnable, rules, coach }, start) =>
  Boolean(winnable) &&
  coach === Boolean(start.coach) &&
  !(daily || race || imported) &&
  JSON.stringify({ ...rules, ...start.rules }) === JSON.stringify(rules);

/** A browser hides why a request failed. One without CORS tells a refusal from an outage. @param {Seahaven} api */
export async function refusesThisOrigin({ url }) {
  const answers = (/** @type {RequestMode} */ mode) =>
    fetch(`${url}/healthz`, { mode, signal: AbortSignal.timeout(1000) }).then(Boolean, (error) =>
      error.name === "TimeoutError" ? null : false,
    );
  return Boolean(await answers("no-cors")) && (await answers("cors")) === false;
}
