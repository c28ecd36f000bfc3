// Which game is on the table: the remembered one, or a new one. All of these run within a task.

import * as api from "../api/routes.js";
import { recall } from "../api/storage.js";

export const preferredRules = () => recall("rules") ?? { sequence_moves: true, autoplay: true };

/** Whether starting another game would resign this one. */
export const isUnderWay = (game) => game?.status === "playing" && game.counts.total_moves > 0;

/** Fetches the game that this browser played last, in any tab. False if there is none. */
export async function resume(session) {
  const id = recall("game") ?? session.game?.id;
  const game = id && (await api.getGame(id).catch(ignoring("not_found")));
  if (!game) return false;
  if (game.id !== session.game?.id) session.adopt(game, "resume");
  else if (game.version !== session.game.version) session.adopt(game, "elsewhere");
  return true;
}

/** `start` is `{}`, `{winnable}`, `{difficulty}`, `{daily}` or `{deal}`. */
export async function deal(session, start) {
  const old = session.game;
  // The new game comes first, so that a mistyped number does not cost the old one.
  const open = start.daily && (await openDaily(start.daily));
  const game = open || (await api.createGame({ ...start, rules: preferredRules() }));
  if (isUnderWay(old) && old.id !== game.id) {
    // If another tab has played on meanwhile, the game is theirs to finish.
    await api.act(old, "resign").catch(ignoring("stale_version", "not_found"));
  }
  session.adopt(game, open ? "resume" : "deal", game.steps);
}

async function openDaily(day) {
  const daily = day === "today" ? (await api.getDaily()).date : day;
  const { items } = await api.listGames({ daily, status: "playing", limit: 1 });
  return items.length ? api.getGame(items[0].id) : null;
}

function ignoring(...codes) {
  return (problem) => {
    if (!codes.includes(problem.code)) throw problem;
  };
}
