// @ts-check
// One race, from its invitation to its result. It has a table of its own, so the player's game waits.

/** @import { GameElement, Problem, Race } from "../../kit/seahaven.js" */

import { client } from "../api/client.js";
import * as api from "../api/routes.js";
import { el } from "../ui/dom.js";
import { forwardKey } from "./play.js";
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
  const view = el("div", { class: "room" });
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
    result: () => result(race),
  };
  let shown = "";
  function show() {
    const wanted = screenFor(/** @type {Race} */ (race), wantsToPlay);
    if (wanted !== shown) view.replaceChildren(screens[wanted]());
    shown = wanted;
    view.firstChild.update?.();
  }
  const changed = () => {
    const hasJustWon = shown === "table" && race.confirmed.me?.state === "won";
    setTimeout(show, hasJustWon ? WIN_SHOWN_MS : 0);
  };
  race.addEventListener("change", changed, { signal });
  race.addEventListener("problem", () => view.replaceChildren(cancelled()), { signal });
  signal.addEventListener("abort", () => race.close());
  if (!signal.aborted) race.follow();
  show();
  return view;
}

/** @param {Race} race @param {boolean} wantsToPlay */
function screenFor({ confirmed }, wantsToPlay) {
  const { me, status, starts_at, late_entry, entrant_count, max_entrants } = confirmed;
  const hasRoom = entrant_count < max_entrants && (late_entry || status === "waiting");
  if (status === "finished") return "result";
  if (!me) return hasRoom ? "invitation" : "result";
  // With late entry there is no common start, so each player chooses when their clock begins.
  if (me.state === "ready") return starts_at && (wantsToPlay || !late_entry) ? "table" : "lobby";
  return me.state === "playing" ? "table" : "result";
}

const cancelled = () => newRaceView("That race has been cancelled, or the link to it is wrong.");
