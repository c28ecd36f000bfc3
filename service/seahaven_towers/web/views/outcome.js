// The panel over a finished game.

import * as api from "../api/routes.js";
import { startOf } from "../game/dealing.js";
import { showScore } from "../game/scores.js";
import { fullGameName } from "../game/variants.js";
import { button, byId, el, figures } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { counted, duration } from "../ui/words.js";
import { usualStart } from "./new-game.js";
import { verdictOf } from "./verdict.js";

export const hideOutcome = () => byId("outcome").replaceChildren();

export async function showOutcome(game, tools) {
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
    el("div", { class: "buttons" }, replay, again, next),
  );
  byId("outcome").replaceChildren(panel);
  // Not the button, which a key meant for one more card would press.
  if (!document.querySelector("dialog[open]")) panel.focus();

  remark.textContent = won ? await praise(game) : await verdict(game).catch(() => verdictOf(null, []));
  if (remark.isConnected) announce(`${title} ${score.textContent}. ${remark.textContent}`);
}

async function verdict({ id }) {
  const review = await api.getReview(id);
  return verdictOf(review, review.losing_move ? await api.allEvents(id) : []);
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
