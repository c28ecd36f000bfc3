// @ts-check
// What the player has yet to hear of their races. The browser remembers what they have seen.

/** @import { Race as ServerRace, RaceSummary } from "../../kit/types/api.js" */

import * as api from "../api/routes.js";
import { recall, remember } from "../api/storage.js";
import { ownRaces, serverNow } from "./race-watch.js";
import { hasRoom, isOn } from "./races.js";

/**
 * @typedef {object} News
 * @property {"on" | "started" | "cancelled" | "finished" | "rematch"} kind
 * @property {RaceSummary} race
 * @property {string} key
 */

const MOST_REMEMBERED = 500;
const FIRST_LOOK_BACK_MS = 7 * 86_400_000;

/** A running clock is worth telling of again after a reload, so these are not stored. @type {Set<string>} */
const hiddenClocks = new Set();
/** The unfinished races of the last list. @type {RaceSummary[]} */
let awaited = [];
/** @type {RaceSummary[]} */
const cancelled = [];
/** The newest rematch that the player has not seen, and could join. @type {ServerRace | null} */
export let offered = null;
let isReadingOffers = false;

/** @returns {string[]} */
const seenKeys = () => recall("raceNewsSeen") ?? [];

/** @param {string[]} keys */
function markKeysSeen(keys) {
  const seen = seenKeys();
  const fresh = keys.filter((key) => !seen.includes(key));
  if (fresh.length) remember("raceNewsSeen", [...seen, ...fresh].slice(-MOST_REMEMBERED));
}

/** @type {(kind: News["kind"], race: RaceSummary) => News} */
const newsItem = (kind, race) => ({
  kind,
  race,
  key: `${kind} ${kind === "rematch" ? race.rematch : race.id}`,
});

/** All that the race's own screen would tell. @param {RaceSummary} race */
const newsOf = (race) => [
  ...(race.late_entry && race.status === "running" && race.me?.state === "ready"
    ? [newsItem("started", race)]
    : []),
  // A rematch can start without the player, so its offer comes before the result.
  ...(race.rematch ? [newsItem("rematch", race)] : []),
  ...(race.status === "finished" ? [newsItem("finished", race)] : []),
];

/** A browser that is new to a player must not tell them of every race that they ever ran. */
function unseenNews() {
  if (!ownRaces.length) return [];
  if (!recall("raceNewsSince")) remember("raceNewsSince", serverNow() - FIRST_LOOK_BACK_MS);
  const [since, seen] = [recall("raceNewsSince"), seenKeys()];
  return ownRaces
    .filter(({ ends_at }) => ends_at && Date.parse(ends_at) > since)
    .flatMap(newsOf)
    .filter(({ key }) => !seen.includes(key));
}

/** Races whose clocks run come first, the latest to start at the head. @returns {News[]} */
export const pendingNews = () => [
  ...ownRaces
    .filter((race) => isOn(race) && !hiddenClocks.has(race.id))
    .sort((one, other) => Date.parse(`${other.starts_at}`) - Date.parse(`${one.starts_at}`))
    .map((race) => newsItem("on", race)),
  ...cancelled.map((race) => newsItem("cancelled", race)),
  ...unseenNews().filter(({ kind, race }) => kind !== "rematch" || race.rematch === offered?.id),
];

/** @param {News} news */
export function dismiss({ kind, race, key }) {
  if (kind === "on") hiddenClocks.add(race.id);
  else if (kind === "cancelled") cancelled.splice(cancelled.indexOf(race), 1);
  else markKeysSeen([key]);
}

/** For when the race's own screen is in sight. @param {RaceSummary} race */
export function markSeen(race) {
  awaited = awaited.filter(({ id }) => id !== race.id);
  if (race.me) markKeysSeen(newsOf(race).map(({ key }) => key));
}

/**
 * Finds out what the list does not say: why a race has gone from it, and how a rematch stands.
 * @param {string | undefined} onShow The race whose own screen would say that it is cancelled.
 */
export async function investigate(onShow) {
  const gone = awaited.filter(({ id }) => id !== onShow && !ownRaces.some((it) => it.id === id));
  awaited = ownRaces.filter(({ id, status }) => id !== onShow && status !== "finished");
  for (const race of gone) {
    await api.peekAtRace(race.id).catch(({ code }) => code === "not_found" && cancelled.push(race));
  }
  if (isReadingOffers) return;
  isReadingOffers = true;
  offered = await newestOffer().catch(() => offered);
  isReadingOffers = false;
}

async function newestOffer() {
  for (const { race, key } of unseenNews().filter(({ kind }) => kind === "rematch")) {
    const rematch = await api.peekAtRace(`${race.rematch}`);
    if (!rematch.me && hasRoom(rematch)) return rematch;
    markKeysSeen([key]);
  }
  return null;
}
