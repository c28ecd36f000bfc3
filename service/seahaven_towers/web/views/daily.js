// A day's deal and its leaderboard, its week's standings, and the name that the player goes by there.

import { gameName, Problem, variantName, variants } from "../../kit/seahaven.js";
import * as api from "../api/routes.js";
import { dailyHash, UNKNOWN_VARIANT } from "../game/links.js";
import { chooseVariant, chosenVariant } from "../game/preferences.js";
import { DEFAULT_VARIANT, isVariant } from "../game/variants.js";
import { button, dataRow, dataTable, el, empty } from "../ui/dom.js";
import { addDays, counted, dayName, duration, overPar } from "../ui/words.js";
import { gameRow, section } from "./history.js";
import { nameForm } from "./name.js";
import { switchTo } from "./play.js";
import { pickedContent, variantPicker } from "./variant-picker.js";

const LEADERS = 25;
const NEIGHBOURS = 11;
const RECENT_GAMES = 200;

export async function dailyView(date, _signal, named) {
  // An address with a date is a link, which means the same to everyone.
  const variant = named ?? (date ? DEFAULT_VARIANT : chosenVariant());
  if (!isVariant(variant)) throw new Problem({ code: "not_found", detail: UNKNOWN_VARIANT });
  const showAddress = (shown) => history.replaceState(null, "", dailyHash(shown, date || "today"));
  showAddress(variant);
  const today = await api.getDaily(variant);
  const { date: day } = date && date !== "today" ? await api.getDaily(variant, date) : today;

  const days = el("div", { class: "buttons" });
  function showDays(shown) {
    const dayLink = (by, label) =>
      el("a", { class: "button small", href: dailyHash(shown, addDays(day, by)) }, label);
    days.replaceChildren(dayLink(-1, "Earlier"), day < today.date ? dayLink(1, "Later") : "");
  }
  showDays(variant);
  const picker = variantPicker(variant, (picked) => {
    chooseVariant(picked);
    showAddress(picked);
    showDays(picked);
  });
  return el(
    "div",
    { class: "sheet wide" },
    el("header", {}, el("h2", {}, gameName({ daily: day })), days, picker),
    await pickedContent(picker, (picked) => dailyOf(picked, day)),
  );
}

async function dailyOf(variant, date) {
  const [daily, me] = await Promise.all([api.getDaily(variant, date), api.getMe()]);
  const { is_graded } = variants[variant];
  const leaders = el("div", {});
  const week = el("div", {});
  const monday = addDays(daily.date, -((new Date(daily.date).getUTCDay() + 6) % 7));
  const sunday = addDays(monday, 6);
  async function refresh() {
    // These can take a while, and the leaderboard does not wait for them.
    api
      .getStandings(variant, monday, sunday, NEIGHBOURS)
      .then((page) => standings(page, is_graded), () => empty("The standings cannot be had just now."))
      .then((shown) => week.replaceChildren(shown));
    leaders.replaceChildren(leaderboard(await api.getLeaderboard(variant, daily.deal, LEADERS)));
  }
  const [{ items: tries }, { items: inPlay }] = await Promise.all([
    api.listGames({ variant, deal: daily.deal }),
    api.listGames({ variant, status: "playing", played: true, puzzle: false, limit: RECENT_GAMES }),
    refresh(),
  ]);
  const otherDays = inPlay.filter((game) => game.daily && game.daily !== daily.date);
  const begun = tries.filter(({ counts }) => counts.total_moves || counts.hints);
  const spent = begun.length && !begun.some(({ status, ranked }) => ranked && status === "playing");
  const won = begun.findLast(({ status }) => status === "won");
  const open = begun.some((game) => game.status === "playing" && (game.ranked || game.daily));
  const terms = [
    won ? `You won it in ${counted(won.counts.card_moves, "card move")}.` : "",
    open ? "Your game is under way." : "",
    spent ? "You have had your ranked try, so another is for practice." : "You get one ranked try.",
  ].join(" ");

  const prospects = is_graded ? `It is ${daily.difficulty}, and can be won.` : "It can be won.";
  const tieBreak = is_graded ? "least over par" : "fewest card moves";
  const play = () => switchTo({ variant, daily: daily.date });
  return [
    el(
      "div",
      { class: "invitation" },
      el("p", {}, `Everyone gets this deal of ${variantName(variant)}. ${prospects} ${terms}`),
      button(open ? "Continue" : spent ? "Practise" : "Play this deal", play, "primary"),
    ),
    otherDays.length ? section("Other days that you have begun", otherDays.map((game) => gameRow(game))) : null,
    el(
      "div",
      { class: "rankings" },
      ranking(
        "Leaderboard",
        leaders,
        "Your first try counts, if you win it without a hint. Fewest card moves wins.",
      ),
      ranking(
        `The week, ${dayName(monday)} to ${dayName(sunday)}`,
        week,
        `Each daily counts if you win it on its day. Most wins first, then ${tieBreak}.`,
      ),
    ),
    nameForm(me, refresh),
  ];
}

const ranking = (title, table, rule) =>
  el(
    "section",
    { "aria-label": title },
    el("h3", {}, title),
    table,
    el("p", { class: "aside" }, rule),
  );

function leaderboard({ items, me, par }) {
  if (!items.length) return empty("Nobody has won this deal yet.");
  const entries = me && me.rank > items.length ? [...items, me] : items;
  return ranks(entries, me, ["Card moves", "Time"], ({ card_moves, seconds }) => [
    [card_moves, par === null ? null : el("small", {}, overPar(card_moves, par))],
    duration(seconds),
  ]);
}

function standings({ items, me }, byPar) {
  if (!items.length) return empty("Nobody has won a daily this week.");
  const [heading, field] = byPar ? ["Over par", "over_par"] : ["Card moves", "card_moves"];
  return ranks(items, me, ["Wins", heading], (standing) => [standing.wins, standing[field]]);
}

export function ranks(entries, me, headings, figuresOf) {
  const row = (entry) => {
    const mine = entry.rank === me?.rank;
    // <bdi> keeps a right-to-left name from reordering its row.
    const name = [el("bdi", {}, entry.player.name ?? "Anonymous"), mine ? " (you)" : null];
    return dataRow([entry.rank, name, ...figuresOf(entry)], { class: mine ? "mine" : null });
  };
  const table = dataTable(["#", "Player", ...headings], entries.map(row));
  table.className = "leaders";
  return table;
}
