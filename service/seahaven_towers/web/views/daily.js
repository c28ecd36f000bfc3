// A day's deal and its leaderboard, its week's standings, and the name that the player goes by there.

import { gameName, variantName, variants } from "../../kit/seahaven.js";
import * as api from "../api/routes.js";
import { dailyHash, UNKNOWN_DAY, UNKNOWN_VARIANT } from "../game/links.js";
import { chooseVariant, chosenVariant } from "../game/preferences.js";
import { followDays, todaysDaily } from "../game/today.js";
import { DEFAULT_VARIANT, isVariant } from "../game/variants.js";
import { button, dataRow, dataTable, el, empty } from "../ui/dom.js";
import { BadLink, inPlayersWords, nullIfMissing } from "../ui/problems.js";
import { addDays, counted, dayName, duration, overPar } from "../ui/words.js";
import { gameRow, section } from "./history.js";
import { nameForm } from "./name.js";
import { switchTo, takeUp } from "./play.js";
import { nextDailyInWords, streakInWords } from "./streak.js";
import { pickedContent, variantPicker } from "./variant-picker.js";

const LEADERS = 25;
const NEIGHBOURS = 11;
const RECENT_GAMES = 200;
const TO_TODAY = { label: "Today's daily", href: "#daily" };

export async function dailyView(date, signal, named) {
  if (isVariant(date)) return dailyView("today", signal, date);
  // An address with a date is a link, which means the same to everyone.
  let variant = named ?? (date ? DEFAULT_VARIANT : chosenVariant());
  if (!isVariant(variant)) throw new BadLink(UNKNOWN_VARIANT, TO_TODAY);
  const showAddress = () => history.replaceState(null, "", dailyHash(variant, date || "today"));
  showAddress();

  async function contentOn(today) {
    const isToday = !date || date === "today" || date === today.date;
    const daily = isToday ? today : await api.getDaily(variant, date).catch(nullIfMissing);
    if (!daily) throw new BadLink(UNKNOWN_DAY, TO_TODAY);

    const days = el("div", { class: "buttons" });
    const showDays = () => days.replaceChildren(...dayLinks(variant, daily.date, today.date));
    showDays();
    const picker = variantPicker(variant, (picked) => {
      variant = picked;
      chooseVariant(picked);
      showAddress();
      showDays();
    });
    const contentOf = async (picked) =>
      dailyOf(picked === daily.variant ? daily : await api.getDaily(picked, daily.date), today.date);
    return [
      el("header", {}, el("h2", {}, gameName({ daily: daily.date })), days, picker),
      await pickedContent(picker, contentOf),
    ];
  }

  const today = await todaysDaily(variant);
  const sheet = el("div", { class: "sheet wide" }, await contentOn(today));
  const failure = (problem) => [empty(inPlayersWords(problem), { role: "alert" })];
  followDays(today, async (next) => sheet.replaceChildren(...(await contentOn(next).catch(failure))), signal);
  return sheet;
}

function dayLinks(variant, shown, today) {
  // Today goes by that name, so that its screen moves on at midnight.
  const link = (label, day) =>
    el("a", { class: "button small", href: dailyHash(variant, day === today ? "today" : day) }, label);
  const earlier = link("Earlier", addDays(shown, -1));
  return shown < today ? [earlier, link("Later", addDays(shown, 1))] : [earlier];
}

async function dailyOf(daily, today) {
  const { variant } = daily;
  const me = await api.getMe();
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
  const [{ items: tries }, { items: inPlay }, { daily_streak }] = await Promise.all([
    api.listGames({ variant, deal: daily.deal }),
    api.listGames({ variant, status: "playing", played: true, puzzle: false, limit: RECENT_GAMES }),
    api.getStats(variant),
    refresh(),
  ]);
  const otherDays = inPlay.filter((game) => game.daily && game.daily !== daily.date);
  const begun = tries.filter(({ counts }) => counts.total_moves || counts.hints);
  const spent = begun.length && !begun.some(({ status, ranked }) => ranked && status === "playing");
  const won = begun.findLast(({ status }) => status === "won");
  // A game's clock runs from its deal, so it is under way before its first move.
  const underWay = [...begun, ...tries].filter((game) => game.status === "playing");
  const open = underWay.find((game) => game.ranked) ?? underWay.find((game) => game.daily);
  const terms = [
    won ? `You won it in ${counted(won.counts.card_moves, "card move")}.` : "",
    open ? "Your game is under way. Its clock is running." : "",
    spent ? "You have had your ranked try, so another is for practice." : "You get one ranked try.",
  ].join(" ");

  const prospects = is_graded ? `It is ${daily.difficulty}, and can be won.` : "It can be won.";
  const tieBreak = is_graded ? "least over par" : "fewest card moves";
  const play = () => (open ? takeUp(open.id) : switchTo({ variant, daily: daily.date }));
  return [
    el(
      "div",
      { class: "invitation" },
      el("p", {}, `Everyone gets this deal of ${variantName(variant)}. ${prospects} ${terms}`),
      button(open ? "Continue" : spent ? "Practise" : "Play this deal", play, "primary"),
    ),
    el("p", { class: "streak" }, `${streakInWords(daily_streak)} ${nextDailyInWords(today)}`),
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
