// The player's games, newest first.

import { gameName } from "../../kit/seahaven.js";
import * as api from "../api/routes.js";
import { showScore } from "../game/scores.js";
import { button, el, empty } from "../ui/dom.js";
import { counted, timeName } from "../ui/words.js";
import { takeUp } from "./play.js";

const PAGE_SIZE = 30;
const STATUS_NAMES = { playing: "In play", won: "Won", resigned: "Resigned" };

export async function historyView() {
  const list = el("ol", { class: "games" });
  const failure = el("p", { class: "error", role: "alert" });
  const more = button("Show more", () =>
    load().catch((problem) => (failure.textContent = problem.message)),
  );
  let cursor = null;

  async function load() {
    more.disabled = true;
    failure.textContent = "";
    // As in the statistics, a deal that was only looked at is no game.
    const asking = api.listGames({ played: true, limit: PAGE_SIZE, cursor });
    const page = await asking.finally(() => (more.disabled = false));
    list.append(...page.items.map(row));
    cursor = page.next_cursor;
    more.hidden = !cursor;
  }

  await load();
  const none = empty("Games appear here once you have made a move in them.");
  const content = list.children.length ? [list, failure, more] : none;
  return el("div", { class: "sheet" }, el("h2", {}, "History"), content);
}

function row(game) {
  const { hints, moves, total_moves } = game.counts;
  const score = el("span", {});
  if (moves) showScore(score, game);
  else score.textContent = `${counted(total_moves, "move")}, all taken back`;
  const facts = [timeName(game.created_at), " · ", score];
  if (hints) facts.push(" · ", counted(hints, "hint"));
  return el(
    "li",
    {},
    el("span", { class: `badge ${game.status}` }, STATUS_NAMES[game.status]),
    el("strong", {}, gameName(game)),
    el("small", {}, facts),
    el(
      "div",
      { class: "buttons" },
      game.status === "playing" ? button("Continue", () => takeUp(game.id), "small primary") : null,
      el("a", { class: "button small", href: `#replay/${game.id}` }, "Replay"),
    ),
  );
}
