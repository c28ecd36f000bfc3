// An element's part in a race: entering, the countdown, the time left and the rivals' progress.

/** @import { Entrant } from "#api" */
/** @import { Race } from "../client.js" */
/** @import { View } from "./view.js" */

import { el } from "../dom.js";
import { counted } from "../words.js";

const MOST_RIVALS = 4;
const ENDINGS = { won: "You won", resigned: "You resigned", timed_out: "Your time is up" };

// Here and not with the element's other styles, so that only a page with a race loads them.
const styles = new CSSStyleSheet();
styles.replaceSync(`
.race { display: flex; flex-wrap: wrap; align-items: center; place-content: center; gap: 0.3em 1em; min-height: 2.6em; padding: 0 0.7em; font-size: 0.85em; font-variant-numeric: tabular-nums; white-space: nowrap; }
.race:empty { display: none; }
.race b { color: var(--accent); font-size: 1.2em; text-align: center; white-space: normal; }
.race ol { display: flex; flex: 1 1 14em; max-width: max-content; gap: 0.8em; min-width: 0; margin: 0; padding: 0; }
.race li { display: grid; grid-template-columns: minmax(0, 1fr) auto; gap: 0 0.5em; width: 14em; min-width: 0; overflow: hidden; }
.race bdi { overflow: hidden; text-overflow: ellipsis; }
.race progress { grid-column: span 2; width: 100%; height: 0.8em; accent-color: var(--accent); }
.race.waiting { position: absolute; inset: 0; z-index: 2; flex-flow: column; gap: 1em; background: var(--panel); font-size: 1.1em; }
.race.waiting ol { flex: none; flex-direction: column; }
@container (width < 32em) { .race:not(.waiting) li:nth-child(n + 3) { display: none; } }
`);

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
  const root = /** @type {ShadowRoot} */ (view.race.getRootNode());
  root.adoptedStyleSheets = [root.adoptedStyleSheets[0], styles];
  const clock = el("b", { role: "timer" });
  const rivals = el("ol", { "aria-label": "Rivals" });
  const click = () => race.start().catch(report);
  const start = el("button", { class: "button", part: "button", click }, "Start the race");
  const tick = () => {
    const { me, host, starts_at, status } = race.confirmed;
    const text = clockText(race);
    if (clock.textContent !== text) clock.textContent = text;
    start.hidden = Boolean(starts_at) || !view.hasControls || host?.id !== me?.player.id;
    view.race.classList.toggle("waiting", status === "waiting" && !view.board.position);
  };
  const show = () => {
    const others = race.confirmed.leaders.filter(({ rank }) => rank !== race.confirmed.me?.rank);
    rivals.replaceChildren(...others.slice(0, MOST_RIVALS).map(rival));
    tick();
  };
  view.race.replaceChildren(clock, rivals, start);
  const timer = setInterval(tick, 100);
  race.addEventListener("change", show, { signal });
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    view.race.replaceChildren();
  });
  show();
  race.follow();
  const game = await race.deal({ signal });
  view.race.classList.remove("waiting");
  return game;
}

/** @param {Race} race */
function clockText({ confirmed: { me, starts_at, status, entrant_count }, now }) {
  const until = (/** @type {string} */ time) => Math.ceil((Date.parse(time) - now) / 1000);
  if (!me) return "You are not in this race";
  if (!starts_at) return `${counted(entrant_count, "player")} waiting for the start`;
  const late = me.state === "timed_out" ? `${ENDINGS.timed_out}. ` : "";
  if (status === "finished") return `${late}You are number ${me.rank} of ${entrant_count}`;
  if (!me.deadline) return until(starts_at) > 0 ? `Starts in ${spanName(until(starts_at))}` : "Go!";
  if (me.state === "playing" && until(me.deadline) > 0)
    return `${spanName(until(me.deadline))} left`;
  return ENDINGS[me.state === "won" || me.state === "resigned" ? me.state : "timed_out"];
}

/** Such as "0:07" or "26:03:00". @param {number} seconds */
function spanName(seconds) {
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const text = parts.map((part) => `${part}`.padStart(2, "0")).join(":");
  return text.replace(/^(00:)?0?/, "");
}

/** @param {Entrant} entrant */
function rival({ player, state, cards_home, seconds }) {
  const name = player.name ?? "Anonymous";
  const won = `won in ${spanName(Math.round(seconds ?? 0))}`;
  const states = { ready: "ready", playing: `${cards_home} home`, won, resigned: state };
  return el(
    "li",
    { part: "rival" },
    el("bdi", {}, name),
    el("span", {}, state === "timed_out" ? "out of time" : states[state]),
    el("progress", { max: 52, value: cards_home, "aria-hidden": true }),
  );
}
