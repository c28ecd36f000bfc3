// @ts-check
// One race, from its invitation to its result. It has a table of its own, so the player's game waits.

/** @import { GameElement, Problem, Race } from "../../kit/seahaven.js" */

import { client } from "../api/client.js";
import * as api from "../api/routes.js";
import { sendLeftActions } from "../game/dealing.js";
import { markSeen } from "../game/race-news.js";
import { hasRoom } from "../game/races.js";
import { el } from "../ui/dom.js";
import { forwardKey } from "./play.js";
import { showingRace } from "./race-banner.js";
import { invitation, lobby, newRaceView } from "./race-lobby.js";
import { result } from "./race-result.js";

// The last cards of a win are still flying home.
const WIN_SHOWN_MS = 1500;

/** @param {string | undefined} id @param {AbortSignal} signal Aborted when the view is left. */
export async function raceView(id, signal) {
  if (!id) return newRaceView();
  const race = await client.race(id, { signal }).catch((problem) => {
    if (problem.code !== "not_found") throw problem;
  });
  if (!race) return cancelled();
  const { name } = await api.getMe();
  const table = /** @type {GameElement} */ (el("seahaven-game", { id: "race-table" }));
  table.race = race;
  const view = el("div", { class: "room", "data-variant": race.confirmed.variant });
  view.onKey = (/** @type {KeyboardEvent} */ event) =>
    table.isConnected && forwardKey(table, event);

  let wantsToPlay = false;
  const play = () => {
    wantsToPlay = true;
    show();
  };
  const screens = {
    invitation: () => invitation(race, name),
    lobby: () => lobby(race, play),
    table: () => table,
    result: () => result(race, signal),
  };
  let shown = "";
  let wantsResult = false;
  const showResult = () => {
    wantsResult = true;
    show();
  };
  // The clock ends the race for a player, but not their game.
  const playsItOut = () =>
    shown === "table" &&
    !wantsResult &&
    race.confirmed.me?.state === "timed_out" &&
    table.current?.confirmed.status === "playing";
  const offerResult = () => {
    const text = "Your time is up, but you can play the game out.";
    if (!playsItOut()) return;
    const late = "Your time ran out before your last moves reached the server.";
    const isOver = table.current?.status !== "playing";
    table.showMessage(isOver ? late : text, { "See the result": showResult });
  };
  table.addEventListener("seahaven-change", offerResult);
  table.addEventListener("seahaven-finish", () => setTimeout(show, WIN_SHOWN_MS));
  function show() {
    if (playsItOut()) return offerResult();
    const wanted = screenFor(/** @type {Race} */ (race), wantsToPlay);
    if (wanted !== shown) view.replaceChildren(screens[wanted]());
    shown = wanted;
    view.firstChild.update?.();
    if (!document.hidden) markSeen(/** @type {Race} */ (race).confirmed);
  }
  const changed = () => {
    const hasJustWon = shown === "table" && race.confirmed.me?.state === "won";
    setTimeout(show, hasJustWon ? WIN_SHOWN_MS : 0);
  };
  race.addEventListener("change", changed, { signal });
  document.addEventListener("visibilitychange", changed, { signal });
  race.addEventListener("problem", async () => view.replaceChildren(await cancelled()), { signal });
  signal.throwIfAborted();
  signal.addEventListener("abort", () => {
    race.close();
    table.current?.close();
    sendLeftActions();
  });
  showingRace(race, signal);
  race.follow();
  show();
  return view;
}

/** @param {Race} race @param {boolean} wantsToPlay */
function screenFor({ confirmed }, wantsToPlay) {
  const { me, status, starts_at, late_entry } = confirmed;
  if (status === "finished") return "result";
  if (!me) return hasRoom(confirmed) ? "invitation" : "result";
  // With late entry there is no common start, so each player chooses when their clock begins.
  if (me.state === "ready") return starts_at && (wantsToPlay || !late_entry) ? "table" : "lobby";
  return me.state === "playing" ? "table" : "result";
}

const cancelled = () => newRaceView("That race has been cancelled, or the link to it is wrong.");
