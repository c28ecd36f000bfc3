// @ts-check
// Which game is on the table: the remembered one, or a new one.

/** @import { Game, GameElement } from "../../kit/seahaven.js" */
/** @import { CreateGameRequest } from "../../kit/types/api.js" */

import { client } from "../api/client.js";
import * as api from "../api/routes.js";
import { recall, remember } from "../api/storage.js";
import { byId } from "../ui/dom.js";

export const table = /** @type {GameElement} */ (byId("table"));
// Until it is given a game, the element must not deal one of its own.
table.game = new Promise(() => {});

/** @type {Game | null} */
export let game = null;

export const preferredRules = () => recall("rules") ?? { sequence_moves: true, autoplay: true };

/** @param {CreateGameRequest} start */
export function isOnTable({ deal, daily, rules }) {
  if (game?.status !== "playing") return false;
  const today = new Date().toISOString().slice(0, 10);
  if (daily) return game.confirmed.daily === (daily === "today" ? today : daily);
  return game.confirmed.deal === deal && hasRules(game, rules);
}

/** The game that a start would resign, if any. @param {CreateGameRequest} start */
export function resignedBy(start) {
  const underWay = game?.status === "playing" && game.counts.total_moves > 0;
  return underWay && !(start.daily && isOnTable(start)) ? game : null;
}

/** What ending a game would cost beyond the game itself, as a sentence. @param {Game | null} ending */
export const stakeIn = (ending) =>
  ending?.confirmed.daily && ending.confirmed.ranked
    ? "It is your one ranked try at this daily, and you will not get another."
    : "";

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

/**
 * `resigning` is the game that the player agreed to end, if any.
 * @param {CreateGameRequest} start
 * @param {{resigning?: Game | null, signal?: AbortSignal}} [options]
 */
export async function deal(start, { resigning, signal } = {}) {
  const { daily, rules = preferredRules() } = start;
  const [open] = daily ? (await api.listGames({ daily, status: "playing" }, signal)).items : [];
  // The new game comes first, so that a mistyped number does not cost the old one.
  const next = !open
    ? await client.deal({ ...start, rules }, { signal })
    : game?.id === open.id && game?.status === "playing"
      ? game
      : await client.game(open.id, { signal });
  if (resigning && resigning === game && game !== next && game.status === "playing") game.resign();
  show(next);
  if (!hasRules(next, rules)) {
    table.showMessage("You had begun this daily, so it keeps the rules that it was dealt with.");
  }
}

/** @param {Game} next */
function show(next) {
  const old = game;
  game = table.game = next;
  remember("game", next.id);
  if (old !== next) old?.settled().then(() => old.close());
}

/** @param {Game} one @param {CreateGameRequest["rules"]} wanted */
function hasRules({ confirmed: { rules } }, wanted) {
  const { sequence_moves, autoplay } = { ...rules, ...wanted };
  return sequence_moves === rules.sequence_moves && autoplay === rules.autoplay;
}
