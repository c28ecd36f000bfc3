// @ts-check
// Keeps the list of the player's races fresh. It asks at intervals and holds no connection, since a
// browser has only six for a server, and the player may be in any number of races.

/** @import { RaceSummary } from "../../kit/types/api.js" */

import { client } from "../api/client.js";
import { isHost, RECENT_RACES } from "./races.js";

const TICK_MS = 1000;
const TICKS_WHEN_CALM = 5;
// For so long after a race, an offer of a rematch is likely enough to keep asking.
const AFTERMATH_MS = 86_400_000;

/** Fires "answer" each time the server has answered, whether or not the list has changed. */
export const raceWatch = new EventTarget();

/** Newest first. @type {RaceSummary[]} */
export let ownRaces = [];

/** The list that `etag` stands for. @type {RaceSummary[]} */
let listed = [];
let etag = "";
let answeredAt = 0;
let hasFailed = false;
let isWaiting = false;
let probe = new AbortController();
/** The server's clock less `performance.now()`. @type {number | null} */
let offset = null;

/** A device's own clock may be wrong. */
export const serverNow = () => (offset === null ? Date.now() : performance.now() + offset);

export function watchRaces() {
  let ticks = 0;
  setInterval(() => {
    const isDue = ++ticks % TICKS_WHEN_CALM === 0 && !document.hidden;
    if (ownRaces.some(canStartAnyMoment) || (isDue && (hasFailed || ownRaces.some(isRecent))))
      check();
  }, TICK_MS);
  for (const type of ["hashchange", "online"]) addEventListener(type, check);
  document.addEventListener("visibilitychange", () => document.hidden || check());
  check();
}

/** Takes in what a race's own screen has read, which is newer than the list. @param {RaceSummary} race */
export function learn(race) {
  const others = ownRaces.filter(({ id }) => id !== race.id);
  ownRaces = race.me ? [race, ...others] : others;
  ownRaces.sort((one, other) => Date.parse(other.created_at) - Date.parse(one.created_at));
}

/** @param {RaceSummary} race */
const canStartAnyMoment = (race) => !race.starts_at && (race.entrant_count > 1 || !isHost(race));

/** @param {RaceSummary} race */
const isRecent = ({ ends_at }) => !ends_at || serverNow() < Date.parse(ends_at) + AFTERMATH_MS;

/**
 * A request that is unanswered may be slow, or lost with its connection. So it is left to run, and
 * beside it goes a probe, which the next check replaces.
 */
async function check() {
  if (!client.guestToken) return;
  probe.abort();
  probe = new AbortController();
  if (isWaiting) return list(probe.signal);
  isWaiting = true;
  await list();
  isWaiting = false;
}

/** @param {AbortSignal} [signal] */
async function list(signal) {
  let headers = new Headers();
  const onHeaders = (/** @type {Headers} */ given) => {
    headers = given;
  };
  const options = { query: { limit: RECENT_RACES }, etag, onHeaders, signal, retries: 0 };
  const page = await client.request("GET", "/v1/races", options).catch(() => undefined);
  hasFailed = page === undefined;
  const time = Number(headers.get("Seahaven-Time"));
  if (hasFailed || time < answeredAt) return;
  [answeredAt, etag] = [time, headers.get("ETag") ?? ""];
  // An answer's journey makes the clock seem behind, so the fastest answer is the best.
  offset = Math.max(offset ?? 0, time - performance.now());
  ownRaces = listed = page?.items ?? listed;
  raceWatch.dispatchEvent(new Event("answer"));
}
