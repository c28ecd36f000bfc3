// @ts-check
// What brings a player back for the daily deal: their streak, and the time of the next one.

/** @import { DailyStreak } from "../../kit/types/api.js" */

import { endOf } from "../game/today.js";
import { counted } from "../ui/words.js";

/** @param {DailyStreak} streak */
export function streakInWords({ current, best }) {
  const record = best > current ? `, and your best is ${best}` : "";
  if (!best) return "Win the daily on its day to start a streak.";
  return `Your streak is ${counted(current, "day")}${record}.`;
}

/** @param {string} today */
export function nextDailyInWords(today) {
  const time = endOf(today).toLocaleTimeString(undefined, { timeStyle: "short" });
  const day = endOf(today).toLocaleDateString("en-GB", { weekday: "long" });
  return `The next daily comes on ${day} at ${time}, your time.`;
}
