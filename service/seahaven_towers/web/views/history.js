// The player's races and games, newest first.

import { variantName } from "../../kit/seahaven.js";
import * as api from "../api/routes.js";
import { isOn, unfinishedRaces } from "../game/races.js";
import { showScore } from "../game/scores.js";
import { fullGameName } from "../game/variants.js";
import { button, el, empty, failureLine } from "../ui/dom.js";
import { counted, timeName } from "../ui/words.js";
import { takeUp } from "./play.js";
import { raceLink, raceRow } from "./race-row.js";
import { pickedContent, variantPicker } from "./variant-picker.js";

const PAGE_SIZE = 30;
const FEW = 5;
const STATUS_NAMES = { playing: "In play", won: "Won", resigned: "Resigned" };

export async function historyView() {
  // The filter leaves the player's chosen game as it is.
  const picker = variantPicker("", () => {}, [new Option("All games", "")]);
  const header = el("header", {}, el("h2", {}, "History"), picker);
  const lists = await pickedContent(picker, (variant) => historyOf(variant || null));
  return el("div", { class: "sheet" }, header, lists);
}

/** Of all variants, if `variant` is null. */
async function historyOf(variant) {
  // As in the statistics, a deal that was only looked at is no game.
  const played = (filters) => (query) => api.listGames({ variant, played: true, puzzle: false, ...filters, ...query });
  const racesOn = new Set((await unfinishedRaces()).filter(isOn).map(({ id }) => id));
  const openRow = (game) => (racesOn.has(game.race) ? gameRow(game, raceLink(game.race)) : gameRow(game));
  const [races, open, finished] = await Promise.all([
    pagedList("Races", variant ? racesIn(variant) : api.listRaces, FEW, raceRow),
    pagedList("Open games", played({ status: "playing" }), FEW, openRow),
    pagedList("Finished games", played({ finished_since: new Date(0) }), PAGE_SIZE, (game) => gameRow(game)),
  ]);
  const games = variant ? `Games of ${variantName(variant)}` : "Games";
  const none = open || finished ? null : empty(`${games} appear here once you have made a move in them.`);
  return [races, open, finished, none];
}

/** The API has no such filter for races, so this reads on until a page holds one of the variant. */
const racesIn = (variant) => async ({ cursor }) => {
  const page = await api.listRaces({ limit: PAGE_SIZE, cursor });
  const items = page.items.filter((race) => race.variant === variant);
  if (items.length || !page.next_cursor) return { ...page, items };
  return racesIn(variant)({ cursor: page.next_cursor });
};

export const section = (label, rows) => [
  el("h3", {}, label),
  el("ol", { class: "games", "aria-label": label }, rows),
];

/** Resolves to null if the list is empty. */
async function pagedList(label, getPage, limit, rowOf) {
  const [heading, list] = section(label, []);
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
  return list.children.length ? [heading, list, line, more] : null;
}

export function gameRow(game, onward = button("Continue", () => takeUp(game.id), "small primary")) {
  const { hints, moves, total_moves } = game.counts;
  const score = el("span", {});
  if (moves) showScore(score, game);
  else score.textContent = `${counted(total_moves, "move")}, all taken back`;
  const facts = [timeName(game.finished_at ?? game.created_at), " · ", score];
  if (hints) facts.push(" · ", counted(hints, "hint"));
  return el(
    "li",
    {},
    el("span", { class: `badge ${game.status}` }, STATUS_NAMES[game.status]),
    el("strong", {}, fullGameName(game)),
    el("small", {}, facts),
    el(
      "div",
      { class: "buttons" },
      game.status === "playing" ? onward : null,
      el("a", { class: "button small", href: `#replay/${game.id}` }, "Replay"),
    ),
  );
}
