// @ts-check
// Words that keep up with a race's clock.

/** @import { RaceSummary } from "../../kit/types/api.js" */

import { serverNow } from "../game/race-watch.js";
import { el } from "../ui/dom.js";
import { duration, timeName } from "../ui/words.js";

const TICK_MS = 250;

const clocks = /** @type {HTMLCollectionOf<any>} */ (document.getElementsByClassName("race-clock"));
setInterval(() => {
  for (const clock of clocks) clock.update();
}, TICK_MS);

/** @param {() => string} words @param {Record<string, string>} [attributes] */
export function ticking(words, attributes) {
  const clock = el("span", { class: "race-clock", ...attributes }, words());
  clock.update = () => {
    const text = words();
    if (clock.textContent !== text) clock.textContent = text;
  };
  return clock;
}

/** Says how a race stands. @param {() => RaceSummary} race */
export const raceClock = (race) => ticking(() => standing(race()), { role: "timer" });

/** @param {string | null} time */
export const secondsUntil = (time, now = serverNow()) =>
  Math.max(0, Math.ceil((Date.parse(`${time}`) - now) / 1000));

/** @param {RaceSummary} race */
function standing({ me, starts_at, ends_at, late_entry }) {
  if (!starts_at) return "Waiting for the start";
  const countdown = secondsUntil(starts_at);
  if (countdown && me?.state === "ready") return `Starts in ${duration(countdown)}`;
  if (me?.state === "ready" && late_entry) return `Play by ${timeName(ends_at)}`;
  if (me?.state !== "ready" && me?.state !== "playing") return "Waiting for the others";
  const left = secondsUntil(me.deadline ?? ends_at);
  return left ? `${duration(left)} left` : "Time is up";
}
