// A day's deal and its leaderboard, and the name that the player goes by there.

import * as api from "../api/routes.js";
import { button, dataRow, dataTable, el } from "../ui/dom.js";
import { addDays, dayName, duration, overPar } from "../ui/words.js";
import { switchTo } from "./play.js";

const LEADERS = 25;

export async function dailyView(date) {
  const [today, me] = await Promise.all([api.getDaily(), api.getMe()]);
  const daily = date ? await api.getDaily(date) : today;
  const leaders = el("div", {});
  const refresh = async () =>
    leaders.replaceChildren(leaderboard(await api.getLeaderboard(daily.deal, LEADERS)));
  await refresh();

  const dayLink = (by, label) =>
    el("a", { class: "button small", href: `#daily/${addDays(daily.date, by)}` }, label);
  const play = () => switchTo({ daily: daily.date }, "Play the daily deal?");
  return el(
    "div",
    { class: "sheet" },
    el(
      "header",
      {},
      el("h2", {}, `Daily, ${dayName(daily.date)}`),
      dayLink(-1, "Earlier"),
      daily.date < today.date ? dayLink(1, "Later") : null,
    ),
    el(
      "div",
      { class: "invitation" },
      el("p", {}, `Everyone gets the same deal. This one is ${daily.difficulty}, and can be won.`),
      button("Play this deal", play, "primary"),
    ),
    el("h3", {}, "Leaderboard"),
    leaders,
    el(
      "p",
      { class: "aside" },
      "Your first try counts, if you win it without a hint. Fewest card moves wins.",
    ),
    nameForm(me, refresh),
  );
}

function leaderboard({ items, me, par }) {
  if (!items.length) return el("p", { class: "empty" }, "Nobody has won this deal yet.");
  const entries = me && me.rank > items.length ? [...items, me] : items;
  const row = ({ rank, player, card_moves, seconds }) => {
    const mine = rank === me?.rank;
    // <bdi> keeps a right-to-left name from reordering its row.
    const name = [el("bdi", {}, player.name ?? "Anonymous"), mine ? " (you)" : null];
    const score = par === null ? card_moves : `${card_moves}, ${overPar(card_moves, par)}`;
    return dataRow([rank, name, score, duration(seconds)], { class: mine ? "mine" : null });
  };
  const table = dataTable(["#", "Player", "Card moves", "Time"], entries.map(row));
  table.className = "leaders";
  return table;
}

function nameForm(me, renamed) {
  const input = el("input", {
    id: "name",
    value: me.name,
    maxlength: 64,
    placeholder: "Anonymous",
  });
  const status = el("p", { class: "aside", role: "status" });
  async function onsubmit(event) {
    event.preventDefault();
    try {
      await api.rename(input.value.trim() || null);
      await renamed();
      status.textContent = "Saved.";
    } catch (problem) {
      status.textContent = problem.message;
    }
  }
  return el(
    "form",
    { onsubmit },
    el("h3", {}, el("label", { for: "name" }, "Your name")),
    el("div", { class: "field" }, input, el("button", { class: "button" }, "Save")),
    status,
  );
}
