// @ts-check
// Which game is on the table. Putting one there never ends another, which stays open in the history.

/** @import { Game, GameElement } from "../../kit/seahaven.js" */
/** @import { CreateGameRequest, GameSummary, Variant } from "../../kit/types/api.js" */

import { messages } from "../../kit/seahaven.js";
import { client } from "../api/client.js";
import * as api from "../api/routes.js";
import { recall, remember } from "../api/storage.js";
import { ask } from "../ui/dialogs.js";
import { byId } from "../ui/dom.js";
import { preferredRules } from "./preferences.js";

/** A start always names its variant, since a number or a day is another deal in each. @typedef {CreateGameRequest & {variant: Variant}} Start */

export const table = /** @type {GameElement} */ (byId("table"));

/** @type {Game | null} */
export let game = null;

/** A daily is coached only after a warning, since it then cannot rank. @param {CreateGameRequest} start */
const isCoached = (start) => start.coach ?? (!start.daily && Boolean(recall("coach")));

/** What deals the same game again. @param {GameSummary} played @returns {Start} */
export const startOf = ({ variant, deal, daily, rules }) =>
  daily ? { variant, daily, rules } : { variant, deal: `${deal}`, rules };

export const isUnderWay = () => game?.status === "playing" && game.counts.total_moves > 0;

export function clearTable() {
  game?.close();
  game = null;
  // Until it is given a game, the element must not deal one of its own.
  table.game = new Promise(() => {});
}
clearTable();

/** By default, the game that this browser played last in any tab. False if it is not there. */
export async function resume(id = recall("game")) {
  if (!id || id === game?.id) return Boolean(id);
  const found = await client.game(id).catch((problem) => {
    if (problem.code !== "not_found") throw problem;
  });
  if (!found || found.readOnly) return false;
  show(found);
  return true;
}

/** For a player whose games were begun on another device, or are back after a time. */
export async function resumeNewest() {
  const open = client.guestToken ? await openGames({}) : [];
  return open.length > 0 && resume(open[0].id);
}

/** @param {Start} start @param {{signal?: AbortSignal}} [options] */
export async function deal(start, { signal } = {}) {
  const { variant, deal, daily, rules = preferredRules(variant) } = start;
  // A second game of the deal could not rank. For a daily, the server sees to this.
  const coach = isCoached(start);
  const rankedTry =
    deal && !coach && (await openGames({ variant, deal }, signal)).find(({ ranked }) => ranked);
  const next = rankedTry
    ? await client.game(rankedTry.id, { signal })
    : await client.deal({ ...start, rules, coach, resume: Boolean(deal || daily) }, { signal });
  if (start.coach && !next.confirmed.coach) await next.coach();
  const leavesOneOpen = isUnderWay() && game?.id !== next.id;
  show(next);
  if (!hasRules(next, rules)) {
    table.showMessage("You had begun this deal, so it keeps the rules that it was dealt with.");
  } else if (leavesOneOpen) table.showMessage("Your other game is still open, under History.");
}

/** Resolves to whether the player accepts what a coach costs in a daily. */
export const agreesToCoachedDaily = () =>
  ask({
    title: "Coach this daily?",
    text: "You get one ranked try at each daily. With the coach it is spent, and cannot go on the leaderboard.",
    yes: "Use the coach",
  });

/** For the game on the table, and those that follow. */
export async function takeCoach() {
  const shown = game;
  if (shown?.confirmed.daily && shown.confirmed.ranked && !(await agreesToCoachedDaily())) return;
  remember("coach", true);
  table.showMessage(
    "The coach will say at once if a move loses. Coached games do not rank, so untick it under New when you are ready.",
  );
  if (shown?.status === "playing") await shown.coach();
}

/** Sends the moves of games that are on no table any more. */
export async function sendLeftActions() {
  const dropped = await client.sendLeftActions().catch(() => []);
  if (dropped.length) table.showMessage(messages.leftMovesDropped);
}

/** A race's game has a table of its own. @type {(query: object, signal?: AbortSignal) => Promise<GameSummary[]>} */
async function openGames(query, signal) {
  const { items } = await api.listGames(
    { ...query, status: "playing", played: true, puzzle: false },
    signal,
  );
  return items.filter((/** @type {GameSummary} */ { race }) => !race);
}

/** @param {Game} next */
function show(next) {
  game?.close();
  game = table.game = next;
  remember("game", next.id);
  sendLeftActions();
}

/** @param {Game} one @param {CreateGameRequest["rules"]} wanted */
function hasRules({ confirmed: { rules } }, wanted) {
  const { sequence_moves, autoplay } = { ...rules, ...wanted };
  return sequence_moves === rules.sequence_moves && autoplay === rules.autoplay;
}
