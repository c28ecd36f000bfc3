// Which game is on the table: the remembered one, or a new one. All of these run within a task.

import * as api from "../api/routes.js";
import { recall } from "../api/storage.js";
import { notify } from "../ui/notices.js";

export const preferredRules = () => recall("rules") ?? { sequence_moves: true, autoplay: true };

/** Whether starting another game would resign this one. */
export const isUnderWay = (game) => game?.status === "playing" && game.counts.total_moves > 0;

/** What ending a game in play would cost beyond the game itself, as a sentence, or "". */
export const stakeIn = (game) =>
  isUnderWay(game) && game.daily && game.ranked
    ? "It is your one ranked try at this daily, and you will not get another."
    : "";

/** Fetches the game that this browser played last, in any tab. False if there is none. */
export async function resume(session) {
  const id = recall("game") ?? session.game?.id;
  const game = id && (await api.getGame(id).catch(ignoring("not_found")));
  if (!game) return false;
  if (game.id !== session.game?.id) session.adopt(game, "resume");
  else if (game.version !== session.game.version) session.adopt(game, "elsewhere");
  return true;
}

/**
 * `start` is `{}`, `{winnable}`, `{difficulty}`, `{daily}` or `{deal}`. `resigning` is the game that
 * the player agreed to end, if any. Until `settled` is called, `signal` can call it all off.
 */
export async function deal(session, start, { resigning, signal, settled } = {}) {
  // The new game comes first, so that a mistyped number does not cost the old one.
  const open = start.daily && (await openDaily(start.daily, signal));
  const game = open || (await api.createGame({ ...start, rules: preferredRules() }, signal));
  settled?.();
  const old = session.game;
  if (isUnderWay(old) && old.id === resigning?.id && old.id !== game.id) {
    // If another tab has played on meanwhile, the game is theirs to finish.
    await api.act(old, "resign").catch(ignoring("stale_version", "not_found", "game_over"));
  }
  session.adopt(game, open ? "resume" : "deal", game.steps);
  const differs = ([name, on]) => game.rules[name] !== on;
  if (open && Object.entries(preferredRules()).some(differs)) {
    notify("You had already begun this daily, so it keeps the rules that it was dealt with.");
  }
}

async function openDaily(day, signal) {
  const daily = day === "today" ? (await api.getDaily(day, signal)).date : day;
  const { items } = await api.listGames({ daily, status: "playing", limit: 1 }, signal);
  return items.length ? api.getGame(items[0].id, signal) : null;
}

function ignoring(...codes) {
  return (problem) => {
    if (!codes.includes(problem.code)) throw problem;
  };
}
