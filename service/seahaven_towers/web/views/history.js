// The player's races and games, newest first.

import { gameName } from "../../kit/seahaven.js";
import * as api from "../api/routes.js";
import { showScore } from "../game/scores.js";
import { button, el, empty, failureLine } from "../ui/dom.js";
import { counted, timeName } from "../ui/words.js";
import { takeUp } from "./play.js";

const PAGE_SIZE = 30;
const RACES_AT_ONCE = 5;
const STATUS_NAMES = { playing: "In play", won: "Won", resigned: "Resigned" };

export async function historyView() {
  // As in the statistics, a deal that was only looked at is no game.
  const playedGames = (query) => api.listGames({ played: true, ...query });
  const [races, games] = await Promise.all([
    pagedList("Races", api.listRaces, RACES_AT_ONCE, raceRow),
    pagedList("Games", playedGames, PAGE_SIZE, row),
  ]);
  return el(
    "div",
    { class: "sheet" },
    el("h2", {}, "History"),
    races ? [el("h3", {}, "Races"), ...races, el("h3", {}, "Games")] : null,
    games ?? empty("Games appear here once you have made a move in them."),
  );
}

/** Resolves to null if the list is empty. */
async function pagedList(label, getPage, limit, rowOf) {
  const list = el("ol", { class: "games", "aria-label": label });
  const { line, attempt } = failureLine();
  const more = button("Show more", attempt(load));
  let cursor = null;

  async function load() {
    const page = await getPage({ limit, cursor });
    list.append(...page.items.map(rowOf));
    cursor = page.next_cursor;
    more.hidden = !cursor;
  }

  await load();
  return list.children.length ? [list, line, more] : null;
}

function raceRow({ id, name, status, me, entrant_count, created_at }) {
  const isFirst = me.rank === 1 && me.state === "won";
  const [kind, badge] =
    status !== "finished" ? ["playing", "Open"] : isFirst ? ["won", "Won"] : ["resigned", "Over"];
  const place = status === "finished" ? `number ${me.rank} of ` : "";
  return el(
    "li",
    {},
    el("span", { class: `badge ${kind}` }, badge),
    el("strong", {}, name ?? "Race"),
    el("small", {}, `${timeName(created_at)} · ${place}${counted(entrant_count, "player")}`),
    el("div", { class: "buttons" }, el("a", { class: "button small", href: `#race/${id}` }, "Open")),
  );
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
