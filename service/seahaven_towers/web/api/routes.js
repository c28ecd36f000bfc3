// @ts-check
// The routes that the page calls beside those of play. Each gives the JSON, or throws a `Problem`.

/** @import { CreateRaceRequest, Position, Rules, Variant } from "../../kit/types/api.js" */

import { client } from "./client.js";

// For what the page can do without: a failure is final, and the player is not told.
const ONCE = { retries: 0 };

/** @type {(path: string, query?: Record<string, unknown>, more?: object) => Promise<any>} */
const get = (path, query, more) => client.request("GET", `/v1/${path}`, { query, ...more });
/** @param {string} id */
const gamePath = (id) => `games/${encodeURIComponent(id)}`;

/** @param {string} id */
export const getGame = (id) => get(gamePath(id));
/** @param {Record<string, unknown>} query @param {AbortSignal} [signal] */
export const listGames = (query, signal) => get("games", query, { signal });
/** @param {string} id */
export const getReview = (id) => get(`${gamePath(id)}/review`);
/** @param {string} id */
export const getAnalysis = (id) => get(`${gamePath(id)}/analysis`, {}, ONCE);
/** @param {string} id @param {boolean} isPublic */
export const setPublic = (id, isPublic) =>
  client.request("PATCH", `/v1/${gamePath(id)}`, { body: { public: isPublic } });

/** @param {string} id */
export async function allEvents(id) {
  const events = [];
  for await (const event of client.list(`/v1/${gamePath(id)}/events`, { limit: 1000 })) {
    events.push(event);
  }
  return events;
}

/** @param {Variant} variant @param {string} deal */
export const getDeal = (variant, deal) => get(`deals/${encodeURIComponent(deal)}`, { variant });
/** @param {Variant} variant @param {string} date @param {object} [options] */
export const getDaily = (variant, date, options) =>
  get(`daily/${encodeURIComponent(date)}`, { variant }, options);
/** @param {string} date */
export const getDailyPuzzle = (date) => get(`daily/${date}/puzzle`);
/** @param {Variant} variant @param {string} deal */
export const getPar = (variant, deal) => get(`deals/${deal}/par`, { variant }, ONCE);
/** @param {Position} position @param {Rules} rules */
export const solveShortest = (position, rules) =>
  client.request("POST", "/v1/solve", { body: { position, rules, shortest: true }, ...ONCE });
/** @param {Variant} variant @param {string} deal @param {number} limit */
export const getLeaderboard = (variant, deal, limit) =>
  get(`deals/${deal}/leaderboard`, { variant, limit });
/** @param {Variant} variant @param {string} from @param {string} to @param {number} limit */
export const getStandings = (variant, from, to, limit) =>
  get("standings", { variant, from, to, limit, around: "me" }, ONCE);

/** @param {CreateRaceRequest} body */
export const createRace = (body) => client.request("POST", "/v1/races", { body });
/** @param {Record<string, unknown>} query */
export const listRaces = (query) => get("races", query);
/** @param {string} id */
export const getRace = (id) => get(`races/${id}`);
/** @param {string} id */
export const peekAtRace = (id) => get(`races/${id}`, {}, ONCE);
/** @param {string} id */
export const cancelRace = (id) => client.request("DELETE", `/v1/races/${id}`);
/** @param {string} id @param {string} playerId */
export const leaveRace = (id, playerId) =>
  client.request("DELETE", `/v1/races/${id}/entrants/${playerId}`);

export const getMe = () => get("me");
/** @param {string | null} name */
export const rename = (name) => client.request("PATCH", "/v1/me", { body: { name } });
/** @param {Variant} variant @param {string} [tz] */
export const getStats = (variant, tz) => get("me/stats", { variant, tz });
