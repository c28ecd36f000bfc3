// @ts-check
// The puzzle trainer: the kit's element, under the player's rating and their daily results.

/** @import { GameSummary } from "../../kit/types/api.js" */

import { client } from "../api/client.js";
import * as api from "../api/routes.js";
import { dailyHash } from "../game/links.js";
import { followDays, todaysDaily } from "../game/today.js";
import { el } from "../ui/dom.js";
import { counted } from "../ui/words.js";
import { forwardKey } from "./play.js";

const VARIANT = "seahaven";

/** @param {string | undefined} which "daily" for the day's puzzle. @param {AbortSignal} signal */
export async function puzzlesView(which, signal) {
  const isDaily = which === "daily";
  const figures = el("p", { role: "status" });
  const trainer = el("seahaven-game", {
    server: client.url,
    puzzle: isDaily ? "daily" : "next",
  });
  trainer.token = () => client.guestToken;

  let today = await todaysDaily(VARIANT);
  async function showFigures() {
    const [{ puzzles, daily_streak }, results] = await Promise.all([
      api.getStats(VARIANT),
      resultsOn(today.date),
    ]);
    figures.replaceChildren(
      el("span", {}, el("b", {}, `Rating ${puzzles.rating}`), ` · ${puzzles.solved} solved`),
      el(
        "a",
        { href: dailyHash(VARIANT, "today") },
        `Daily deal streak: ${counted(daily_streak.current, "day")}`,
      ),
      resultBadge(results),
    );
  }
  await showFigures();
  // The figures stay as they were if they cannot be had.
  const refresh = () => showFigures().catch(() => {});
  trainer.addEventListener("seahaven-puzzle", refresh);
  followDays(
    today,
    (next) => {
      today = next;
      refresh();
    },
    signal,
  );
  // The page's client replaces a guest whom the server no longer knows, at its next request.
  trainer.addEventListener("seahaven-error", (/** @type {CustomEvent} */ { detail }) => {
    if (detail.status === 401) refresh();
  });
  /** @type {string | undefined} */
  let first;
  // Next leaves the day's puzzle, and the address follows.
  trainer.addEventListener("seahaven-change", () => {
    const id = trainer.current?.confirmed.puzzle.id;
    first ??= id;
    if (isDaily && id !== first) location.replace("#puzzles");
  });

  const [href, label] = isDaily
    ? ["#puzzles", "More puzzles"]
    : ["#puzzles/daily", "Today's puzzle"];
  const other = el("a", { class: "button small", href }, label);
  const view = el("div", { class: "room puzzles" }, el("header", {}, figures, other), trainer);
  view.dataset.variant = VARIANT;
  view.onKey = (/** @type {KeyboardEvent} */ event) => forwardKey(trainer, event);
  return view;
}

/** Of the player's tries at that day's puzzle, oldest first. @param {string} date */
async function resultsOn(date) {
  const { id } = await api.getDailyPuzzle(date);
  const query = { puzzle: true, since: `${date}T00:00:00Z`, order: "asc", limit: 1000 };
  /** @type {{items: GameSummary[]}} */
  const { items } = await api.listGames(query);
  return items.flatMap(({ puzzle }) => (puzzle?.id === id && puzzle?.result) || []);
}

/** @param {string[]} results */
function resultBadge(results) {
  const badge = (/** @type {string} */ kind, /** @type {string} */ words) =>
    el("span", { class: `badge ${kind}` }, `Today's puzzle: ${words}`);
  if (!results.length) return badge("playing", "still to solve");
  if (!results.includes("solved")) return badge("resigned", "failed");
  return badge("won", results[0] === "solved" ? "solved" : "solved on a retry");
}
