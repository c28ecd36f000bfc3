// @ts-check
// Keeps the player's unfinished races in reach: their clocks, and a banner while one is on.

/** @import { Race } from "../../kit/seahaven.js" */
/** @import { RaceSummary } from "../../kit/types/api.js" */

import { client } from "../api/client.js";
import { button, byId, el } from "../ui/dom.js";
import { duration, timeName } from "../ui/words.js";

const RECENT_RACES = 50;
const RELIST_MS = 15_000;
const TITLE = document.title;
const QUIETLY = { retries: 0 };

/** Only one is followed, since a browser has few connections. @type {Race | null} */
let watched = null;
/** The race whose own screen is on show. @type {Race | null} */
let onShow = null;
let unfinishedCount = 0;
let clockOffset = 0;
let listing = Promise.resolve();
/** @type {Set<string>} */
const dismissed = new Set();

/** Whether the player is losing time by being elsewhere, or is about to. @param {RaceSummary} race */
export const isOn = ({ status, me, starts_at, late_entry }) =>
  status !== "finished" &&
  (me?.state === "playing" || (me?.state === "ready" && Boolean(starts_at) && !late_entry));

/** The player's, newest first. @param {object} [options] @returns {Promise<RaceSummary[]>} */
export async function unfinishedRaces(options) {
  const query = { limit: RECENT_RACES };
  const { items } = await client.request("GET", "/v1/races", { query, ...options });
  return items.filter((/** @type {RaceSummary} */ { status }) => status !== "finished");
}

function chooseAgain() {
  listing = listing.then(listAndWatch).catch(() => {});
}

/** Says how a race stands, and keeps up with its clock. @param {() => RaceSummary} race */
export function raceClock(race) {
  const clock = el("span", { class: "race-clock", role: "timer" }, standing(race()));
  clock.update = () => {
    const text = standing(race());
    if (clock.textContent !== text) clock.textContent = text;
  };
  return clock;
}

/** A race needs no banner on its own screen. @param {Race} race @param {AbortSignal} left */
export function showingRace(race, left) {
  onShow = race;
  clockOffset = race.now - Date.now();
  race.addEventListener("change", announce, { signal: left });
  left.addEventListener("abort", () => {
    onShow = null;
  });
  chooseAgain();
}

export function watchRaces() {
  addEventListener("hashchange", () => setTimeout(chooseAgain));
  document.addEventListener("visibilitychange", () => document.hidden || chooseAgain());
  setInterval(() => unfinishedCount > 1 && !document.hidden && chooseAgain(), RELIST_MS);
  const clocks = /** @type {HTMLCollectionOf<any>} */ (
    document.getElementsByClassName("race-clock")
  );
  setInterval(() => {
    for (const clock of clocks) clock.update();
  }, 250);
  chooseAgain();
}

async function listAndWatch() {
  const unfinished = client.guestToken ? await unfinishedRaces(QUIETLY) : [];
  unfinishedCount = unfinished.length;
  const others = unfinished.filter(({ id }) => id !== onShow?.confirmed.id);
  const wanted = others.find(isOn) ?? others.find(({ status }) => status === "waiting");
  if (wanted?.id !== watched?.confirmed.id) {
    watched?.close();
    watched = null;
    if (wanted) watch(await client.race(wanted.id, QUIETLY));
  }
  announce();
}

/** @param {Race} race */
function watch(race) {
  watched = race;
  clockOffset = race.now - Date.now();
  race.addEventListener("change", () => {
    announce();
    if (!isOn(race.confirmed) && race.confirmed.status !== "waiting") chooseAgain();
  });
  race.addEventListener("problem", () => {
    const ok = button("OK", () => notice.remove(), "small");
    const notice = el(
      "div",
      { class: "notice warning" },
      el("p", {}, "Your race was cancelled."),
      ok,
    );
    byId("connection")?.append(notice);
    chooseAgain();
  });
  race.follow();
}

function announce() {
  const isAnyOn = [watched, onShow].some((race) => race && isOn(race.confirmed));
  document.title = isAnyOn ? `Your race is on · ${TITLE}` : TITLE;
  const banner = /** @type {HTMLElement} */ (byId("race-banner"));
  const race = watched && isOn(watched.confirmed) ? watched : null;
  const id = race && !dismissed.has(race.confirmed.id) ? race.confirmed.id : "";
  if (id === (banner.dataset.race ?? "")) return;
  banner.dataset.race = id;
  if (!race || !id) return banner.replaceChildren();
  const hide = () => {
    dismissed.add(id);
    announce();
  };
  const text = el(
    "p",
    {},
    "Your race is on. ",
    raceClock(() => race.confirmed),
  );
  const go = el("a", { class: "button small", href: `#race/${id}` }, "Go to it");
  banner.replaceChildren(
    el("div", { class: "notice warning" }, text, button("Hide", hide, "small"), go),
  );
}

/** @param {RaceSummary} race */
function standing({ me, starts_at, ends_at, late_entry }) {
  const until = (/** @type {string | null} */ time) =>
    Math.max(0, Math.ceil((Date.parse(`${time}`) - Date.now() - clockOffset) / 1000));
  if (!starts_at) return "Waiting for the start";
  if (until(starts_at) && me?.state === "ready") return `Starts in ${duration(until(starts_at))}`;
  if (me?.state === "ready" && late_entry) return `Play by ${timeName(ends_at)}`;
  if (me?.state !== "ready" && me?.state !== "playing") return "Waiting for the others";
  const left = until(me.deadline ?? ends_at);
  return left ? `${duration(left)} left` : "Time is up";
}
