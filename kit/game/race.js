// An element's part in a race: entering, the countdown, the time left and the rivals' progress.

/** @import { Entrant } from "#api" */
/** @import { Race } from "../client.js" */
/** @import { Messages } from "../messages.js" */
/** @import { View } from "./view.js" */

import { sleep } from "../client/http.js";
import { byVisibility } from "../client/polling.js";
import { el } from "../dom.js";
import { button, setText } from "./message-box.js";

const MOST_RIVALS = 4;

/**
 * Shows the race until the signal is aborted, and gives the player's game once it has started.
 * @param {Race} race
 * @param {View} view
 * @param {(problem: any) => void} report
 * @param {AbortSignal} signal
 */
export async function playRace(race, view, report, signal) {
  if (!race.confirmed.me) await race.enter();
  signal.throwIfAborted();
  const clock = el("b", { role: "timer" });
  const rivals = el("ol", {});
  const start = button(["", () => race.start().catch(report)]);
  let wasOnTheClock = false;
  /** @type {Messages | undefined} */ let shownIn;
  const tick = () => {
    if (shownIn !== view.messages) return show();
    const { me, host, starts_at, status } = race.confirmed;
    setText(clock, clockText(race, view.messages));
    start.hidden = Boolean(starts_at) || !view.hasControls || host?.id !== me?.player.id;
    view.race.classList.toggle("waiting", status === "waiting" && !view.board.position);
    const isOnTheClock = me?.state === "ready" || me?.state === "playing";
    if (isOnTheClock !== wasOnTheClock) view.update({ isOnTheClock });
    wasOnTheClock = isOnTheClock;
  };
  const show = () => {
    shownIn = view.messages;
    rivals.ariaLabel = shownIn.rivals;
    setText(start, shownIn.startRace);
    const others = race.confirmed.leaders.filter(({ rank }) => rank !== race.confirmed.me?.rank);
    rivals.replaceChildren(...others.slice(0, MOST_RIVALS).map((it) => rival(it, view.messages)));
    tick();
  };
  view.race.replaceChildren(clock, rivals, start);
  view.update({ awaited: race.confirmed });
  const timer = setInterval(tick, 100);
  race.addEventListener("change", show, { signal });
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    view.race.replaceChildren();
    view.update({ isOnTheClock: false });
  });
  show();
  race.follow();
  // Dealing starts the player's clock, so a hidden tab waits.
  const game = await byVisibility(signal, (isHidden, round) =>
    isHidden ? sleep(Infinity, round) : race.deal({ signal: round }),
  );
  view.race.classList.remove("waiting");
  return game;
}

/** @param {Race} race @param {Messages} m */
function clockText({ confirmed: { me, starts_at, status, entrant_count }, now }, m) {
  const until = (/** @type {string} */ time) => Math.ceil((Date.parse(time) - now) / 1000);
  if (!me) return m.notInRace;
  if (!starts_at) return m.waitingForStart(entrant_count);
  if (status === "finished") return m.raceRank(me.rank, entrant_count, me.state === "timed_out");
  if (!me.deadline) return until(starts_at) > 0 ? m.startsIn(spanName(until(starts_at))) : m.go;
  if (me.state === "playing" && until(me.deadline) > 0)
    return m.timeLeft(spanName(until(me.deadline)));
  return me.state === "won" ? m.raceWon : me.state === "resigned" ? m.raceResigned : m.timeUp;
}

/** Such as "0:07" or "26:03:00". @param {number} seconds */
function spanName(seconds) {
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const text = parts.map((part) => `${part}`.padStart(2, "0")).join(":");
  return text.replace(/^(00:)?0?/, "");
}

/** @param {Entrant} entrant @param {Messages} m */
function rival({ player, state, cards_home, seconds }, m) {
  const states = {
    ready: m.rivalReady,
    playing: m.rivalHome(cards_home),
    won: m.rivalWon(spanName(Math.round(seconds ?? 0))),
    resigned: m.rivalResigned,
    timed_out: m.rivalTimedOut,
  };
  return el(
    "li",
    { part: "rival" },
    el("bdi", {}, player.name ?? m.anonymous),
    el("span", {}, states[state]),
    el("progress", { max: 52, value: cards_home, "aria-hidden": true }),
  );
}
