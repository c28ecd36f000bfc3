// Every route that the page calls. Each function gives the JSON, or throws a `Problem`.

import { sendAsGuest } from "./guest.js";
import { send } from "./http.js";

const get = (path, query, more) => sendAsGuest("GET", path, { query, ...more });
const post = (path, body, more) => sendAsGuest("POST", path, { body, ...more });
const gamePath = (id) => `games/${encodeURIComponent(id)}`;

export const createGame = (request, signal) => post("games", request, { signal });
export const getGame = (id, signal) => get(gamePath(id), {}, { signal });
export const listGames = (query, signal) => get("games", query, { signal });
export const getReview = (id) => get(`${gamePath(id)}/review`);
export const getAnalysis = (id) => get(`${gamePath(id)}/analysis`, {}, { once: true });

/**
 * `action` is "moves", "undo", "redo", "restart", "resign", "batch" or "hint". With the version,
 * the server refuses to act on a position that the player has not seen.
 */
export const act = (game, action, body, key) =>
  post(`${gamePath(game.id)}/${action}`, { ...body, version: game.version }, { key });

/** The next event, in a list that is empty if a while passes without one. */
export async function waitForEvent(id, after, signal) {
  const query = { after, wait: 15, limit: 1 };
  return (await get(`${gamePath(id)}/events`, query, { once: true, signal })).items;
}

export async function allEvents(id) {
  const events = [];
  let cursor = null;
  do {
    const page = await get(`${gamePath(id)}/events`, { limit: 1000, cursor });
    events.push(...page.items);
    cursor = page.next_cursor;
  } while (cursor);
  return events;
}

export const getDaily = (date = "today", signal) =>
  send("GET", `daily/${encodeURIComponent(date)}`, { signal });
export const getPar = (deal) => send("GET", `deals/${deal}/par`, { once: true });
export const solveShortest = (position, rules) =>
  send("POST", "solve", { body: { position, rules, shortest: true }, once: true });
export const getLeaderboard = (deal, limit) => get(`deals/${deal}/leaderboard`, { limit });
export const getStandings = (from, to, limit) =>
  get("standings", { from, to, limit, around: "me" }, { once: true });

export const getMe = () => get("me");
export const rename = (name) => sendAsGuest("PATCH", "me", { body: { name } });
export const getStats = (tz) => get("me/stats", { tz });
