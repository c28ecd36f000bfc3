// @ts-check
// How a race stands for the player, and which of theirs are unfinished.

/** @import { RaceSummary } from "../../kit/types/api.js" */

import * as api from "../api/routes.js";

export const RECENT_RACES = 50;

/** Whether the player is losing time by being elsewhere, or is about to. @param {RaceSummary} race */
export const isOn = ({ status, me, starts_at, late_entry }) =>
  status !== "finished" &&
  (me?.state === "playing" || (me?.state === "ready" && Boolean(starts_at) && !late_entry));

/** @param {RaceSummary} race */
export const hasRoom = ({ status, late_entry, entrant_count, max_entrants }) =>
  entrant_count < max_entrants && (status === "waiting" || (late_entry && status === "running"));

/** @param {RaceSummary} race */
export const isHost = ({ host, me }) => Boolean(me) && host?.id === me?.player.id;

/** The player's, newest first. @returns {Promise<RaceSummary[]>} */
export async function unfinishedRaces() {
  const { items } = await api.listRaces({ limit: RECENT_RACES });
  return items.filter((/** @type {RaceSummary} */ { status }) => status !== "finished");
}
