// The player's games, newest first.

import * as api from "../api/routes.js";
import { showScore } from "../game/scores.js";
import { button, el } from "../ui/dom.js";
import { counted, gameName, timeName } from "../ui/words.js";
import { takeUp } from "./play.js";

const PAGE_SIZE = 30;
const STATUS_NAMES = { playing: "In play", won: "Won", resigned: "Resigned" };

export async function historyView() {
  const list = el("ol", { class: "games" });
  const more = button("Show more", () => load().catch(() => (more.disabled = false)));
  let cursor = null;

  async function load() {
    more.disabled = true;
    const shown = list.children.length;
    do {
      const page = await api.listGames({ limit: PAGE_SIZE, cursor });
      // A deal that was only looked at is not worth a row.
      list.append(...page.items.filter((game) => game.version > 0).map(row));
      cursor = page.next_cursor;
    } while (cursor && list.children.length === shown);
    more.disabled = false;
    more.hidden = !cursor;
  }

  await load();
  const empty = el("p", { class: "empty" }, "Games appear here once you have made a move in them.");
  const content = list.children.length ? [list, more] : empty;
  return el("div", { class: "sheet" }, el("h2", {}, "History"), content);
}

function row(game) {
  const { hints } = game.counts;
  const score = el("span", {});
  showScore(score, game);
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
