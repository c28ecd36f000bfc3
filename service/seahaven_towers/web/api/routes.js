// Every route that the page calls. Each function gives the JSON, or throws a `Problem`.

import { sendAsGuest } from "./guest.js";
import { send } from "./http.js";

const get = (path, query) => sendAsGuest("GET", path, { query });
const post = (path, body) => sendAsGuest("POST", path, { body });
const gamePath = (id) => `games/${encodeURIComponent(id)}`;

export const createGame = (request) => post("games", request);
export const getGame = (id) => get(gamePath(id));
export const listGames = (query) => get("games", query);
export const getReview = (id) => get(`${gamePath(id)}/review`);
export const getAnalysis = (id) => sendAsGuest("GET", `${gamePath(id)}/analysis`, { once: true });

/**
 * `action` is "moves", "undo", "redo", "restart", "resign", "batch" or "hint". With the version,
 * the server refuses to act on a position that the player has not seen.
 */
export const act = (game, action, body) =>
  post(`${gamePath(game.id)}/${action}`, { ...body, version: game.version });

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

export const getDaily = (date) => send("GET", date ? `daily/${encodeURIComponent(date)}` : "daily");
export const getPar = (deal) => send("GET", `deals/${deal}/par`, { once: true });
export const solveShortest = (position, rules) =>
  send("POST", "solve", { body: { position, rules, shortest: true }, once: true });
export const getLeaderboard = (deal, limit) => get(`deals/${deal}/leaderboard`, { limit });
export const getStandings = (from, to, limit) =>
  sendAsGuest("GET", "standings", { query: { from, to, limit, around: "me" }, once: true });

export const getMe = () => get("me");
export const rename = (name) => sendAsGuest("PATCH", "me", { body: { name } });
export const getStats = (tz) => get("me/stats", { tz });
