// The panel over a finished game.

import * as api from "../api/routes.js";
import { startOf } from "../game/dealing.js";
import { dailyHash } from "../game/links.js";
import { showScore } from "../game/scores.js";
import { followDays, todaysDaily } from "../game/today.js";
import { fullGameName } from "../game/variants.js";
import { button, byId, el, figures } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { counted, duration } from "../ui/words.js";
import { usualStart } from "./new-game.js";
import { nextDailyInWords, streakInWords } from "./streak.js";
import { verdictOf } from "./verdict.js";

let showing = new AbortController();

export function hideOutcome() {
  showing.abort();
  showing = new AbortController();
  byId("outcome").replaceChildren();
}

export async function showOutcome(game, tools) {
  hideOutcome();
  const won = game.status === "won";
  const title = won ? "You won!" : "Resigned";
  const seconds = (Date.parse(game.finished_at) - Date.parse(game.created_at)) / 1000;
  const remark = el("p", { class: "remark" });
  const dealing = (start) => async () => {
    panel.hidden = true;
    await tools.deal(start);
    panel.hidden = false; // A new game has removed it, unless the deal failed.
  };
  const next = button("Next deal", dealing(usualStart(game.variant)), "primary");
  const again = !won && game.deal ? button("Try again", dealing(startOf(game))) : null;
  const replay = el(
    "a",
    { class: "button", href: `#replay/${game.id}` },
    won ? "Replay" : "Review",
  );
  const score = el("p", { class: "score" });
  showScore(score, game);

  const panel = el(
    "section",
    { class: `panel ${game.status}`, "aria-label": "Result", tabindex: -1 },
    el("h2", {}, title),
    el("p", { class: "aside" }, fullGameName(game)),
    won ? [score, figures({ Time: duration(seconds), Undos: game.counts.undos })] : null,
    remark,
    game.daily ? streakLine(game, showing.signal) : null,
    el("div", { class: "buttons" }, replay, again, next),
  );
  byId("outcome").replaceChildren(panel);
  // Not the button, which a key meant for one more card would press.
  if (!document.querySelector("dialog[open]")) panel.focus();

  remark.textContent = won ? await praise(game) : verdictOf(await api.getReview(game.id).catch(() => null));
  if (remark.isConnected) announce(`${title} ${score.textContent}. ${remark.textContent}`);
}

function streakLine({ variant, daily }, signal) {
  const line = el("p", { class: "streak" });
  async function fill() {
    const [{ daily_streak }, today] = await Promise.all([api.getStats(variant), todaysDaily(variant)]);
    const newer = el("a", { href: dailyHash(variant, "today") }, "A newer daily is out.");
    const show = ({ date }) =>
      line.replaceChildren(`${streakInWords(daily_streak)} `, date > daily ? newer : nextDailyInWords(date));
    show(today);
    followDays(today, show, signal);
  }
  // The result stands without this.
  fill().catch(() => {});
  return line;
}

async function praise({ variant, deal, daily, ranked, counts, coach }) {
  // The result stands without these.
  const [stats, leaders] = await Promise.all([
    api.getStats(variant),
    ranked ? api.getLeaderboard(variant, deal, 1) : null,
  ]).catch(() => []);
  const hinted = counts.hints ? `With ${counted(counts.hints, "hint")}.` : "Without a hint.";
  const parts = [coach ? "With the coach, which counts as a hint." : hinted];
  const noun = daily ? "daily" : "deal";
  if (leaders?.me) parts.push(`You are number ${leaders.me.rank} on this ${noun}.`);
  else if (deal && counts.hints) parts.push("A win with a hint does not rank.");
  else if (deal && !ranked) parts.push(`Only your first try at a ${noun} ranks.`);
  if (stats?.current_streak > 1) parts.push(`That is ${stats.current_streak} wins in a row.`);
  return parts.join(" ");
}
