// The player's statistics, with a chart of the last two weeks.

import { variants } from "../../kit/seahaven.js";
import * as api from "../api/routes.js";
import { chooseVariant, chosenVariant } from "../game/preferences.js";
import { dataRow, dataTable, el, figures } from "../ui/dom.js";
import { addDays, capital, counted, dayName, duration, percent } from "../ui/words.js";
import { pickedContent, variantPicker } from "./variant-picker.js";

const DAYS = 14;

export async function statsView() {
  const picker = variantPicker(chosenVariant(), chooseVariant);
  return el(
    "div",
    { class: "sheet" },
    el(
      "header",
      {},
      el("h2", {}, "Statistics"),
      el("a", { class: "button small", href: "#devices" }, "Your devices"),
      picker,
    ),
    await pickedContent(picker, statsOf),
  );
}

async function statsOf(variant) {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  // The server may not know the browser's zone.
  const stats = await api.getStats(variant, timeZone).catch(() => api.getStats(variant));
  const { is_graded } = variants[variant];
  return [
    figures({
      Played: stats.played,
      Won: stats.won,
      "Win rate": percent(stats.win_rate),
      "Of winnable": percent(stats.winnable_win_rate),
      Streak: stats.current_streak,
      "Best streak": stats.best_streak,
      "Best time": duration(stats.seconds.best),
      "Fewest card moves": stats.card_moves.best ?? "–",
      "Daily streak": stats.daily_streak.current,
      "Best daily streak": stats.daily_streak.best,
      ...(is_graded && {
        "Puzzle rating": stats.puzzles.rating,
        "Puzzles solved": stats.puzzles.solved,
      }),
    }),
    el(
      "p",
      { class: "aside" },
      `${counted(stats.unfinished, "game")} left unfinished, which these figures leave out. `,
      stats.unfinished ? el("a", { href: "#history" }, "Go on with one.") : null,
    ),
    el("h3", {}, "The last two weeks"),
    chart(stats),
    is_graded ? [el("h3", {}, "By difficulty"), difficultyTable(stats)] : null,
  ];
}

function difficultyTable(stats) {
  const byDifficulty = Object.entries(stats.by_difficulty).map(([name, each]) =>
    dataRow([capital(name), each.played, percent(each.win_rate), duration(each.seconds.best)]),
  );
  const rated = Object.values(stats.by_difficulty).reduce((sum, each) => sum + each.played, 0);
  const hopeless = stats.played - rated;
  if (hopeless) byDifficulty.push(dataRow(["Unwinnable", hopeless, "–", "–"]));
  return dataTable(["Difficulty", "Played", "Win rate", "Best time"], byDifficulty);
}

function chart({ by_day, tz }) {
  // Swedish dates are ISO dates.
  const today = new Date().toLocaleDateString("sv", { timeZone: tz });
  const days = Array.from({ length: DAYS }, (_, i) => {
    const date = addDays(today, i + 1 - DAYS);
    return by_day.find((day) => day.date === date) ?? { date, played: 0, won: 0, resigned: 0 };
  });
  const bars = el("div", { class: "chart" }, days.map(bar));
  bars.style.setProperty("--most", Math.max(4, ...days.map((day) => day.played)));
  const key = (status) => el("span", { class: `badge ${status}` }, capital(status));
  return el("figure", {}, bars, el("figcaption", {}, key("won"), key("resigned")));
}

function bar(day) {
  const label = `${dayName(day.date)}: ${day.won} won, ${day.resigned} resigned`;
  const segment = (status) => {
    const element = el("div", { class: status });
    element.style.setProperty("--games", day[status]);
    return element;
  };
  return el(
    "div",
    { class: "day", role: "img", "aria-label": label, title: label },
    el("b", {}, day.played || ""),
    segment("resigned"),
    segment("won"),
    el("small", {}, Number(day.date.slice(-2))),
  );
}
