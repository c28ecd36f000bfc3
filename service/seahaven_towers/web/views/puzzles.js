// @ts-check
// The puzzle trainer: the kit's element, under the player's rating and daily streak.

import { client } from "../api/client.js";
import * as api from "../api/routes.js";
import { dailyHash } from "../game/links.js";
import { el } from "../ui/dom.js";
import { counted } from "../ui/words.js";
import { forwardKey } from "./play.js";

const VARIANT = "seahaven";

/** @param {string | undefined} which "daily" for the day's puzzle. */
export async function puzzlesView(which) {
  const isDaily = which === "daily";
  const figures = el("p", { role: "status" });
  const trainer = el("seahaven-game", {
    server: client.url,
    puzzle: isDaily ? "daily" : "next",
  });
  trainer.token = () => client.guestToken;

  async function showFigures() {
    const { puzzles, daily_streak } = await api.getStats(VARIANT);
    figures.replaceChildren(
      el("b", {}, `Rating ${puzzles.rating}`),
      ` · ${puzzles.solved} solved · `,
      el(
        "a",
        { href: dailyHash(VARIANT, "today") },
        `Daily deal streak: ${counted(daily_streak.current, "day")}`,
      ),
    );
  }
  await showFigures();
  // The figures stay as they were if they cannot be had.
  trainer.addEventListener("seahaven-puzzle", () => showFigures().catch(() => {}));
  // The page's client replaces a guest whom the server no longer knows, at its next request.
  trainer.addEventListener("seahaven-error", (/** @type {CustomEvent} */ { detail }) => {
    if (detail.status === 401) showFigures().catch(() => {});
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
