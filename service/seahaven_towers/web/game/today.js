// @ts-check
// The server's day, which ends at midnight UTC whatever the device's clock says.

/** @import { Daily, Variant } from "../../kit/types/api.js" */

import * as api from "../api/routes.js";
import { addDays } from "../ui/words.js";

// One long timer would stand still while the device sleeps, so the clock is read again and again.
const TICK_MS = 2000;

/** The server's clock less the device's. */
let clockOffset = 0;

/** @param {string} date */
export const endOf = (date) => new Date(addDays(date, 1));

/** @param {Variant} variant @returns {Promise<Daily>} */
export function todaysDaily(variant) {
  const onHeaders = (/** @type {Headers} */ headers) => {
    clockOffset = Date.parse(`${headers.get("Date")}`) - Date.now() || 0;
  };
  return api.getDaily(variant, "today", { onHeaders });
}

/**
 * Tells of each day that follows this daily's, until the signal is aborted.
 * @param {Daily} today
 * @param {(today: Daily) => unknown} changed
 * @param {AbortSignal} signal
 */
export async function followDays(today, changed, signal) {
  while (true) {
    await new Promise((resolve) => setTimeout(resolve, TICK_MS));
    if (signal.aborted) return;
    if (Date.now() + clockOffset < endOf(today.date).getTime()) continue;
    const latest = await todaysDaily(today.variant).catch(() => today);
    if (latest.date !== today.date && !signal.aborted) changed(latest);
    today = latest;
  }
}
