// @ts-check
// A race before the player deals: making one, joining one, and waiting for the start.

/** @import { Race } from "../../kit/seahaven.js" */
/** @import { Race as ServerRace } from "../../kit/types/api.js" */

import * as api from "../api/routes.js";
import { preferredRules } from "../game/dealing.js";
import { button, el, failureLine } from "../ui/dom.js";
import { duration, timeName } from "../ui/words.js";
import { nameForm } from "./name.js";
import { copy } from "./share.js";

// A time that has passed means now by the server's clock, whatever the device's says.
export const AT_ONCE = new Date(0).toISOString();

const KINDS = [
  { label: "Play now", text: "Send the link, and start together when everyone is in.", race: {} },
  {
    label: "Play within a day",
    text: "You and one friend each play when it suits you, in the next 24 hours.",
    race: { late_entry: true, duration: 86_400, max_entrants: 2, starts_at: AT_ONCE },
  },
];

/** @param {string} [reason] Why the player is here and not in the race that they asked for. */
export function newRaceView(reason) {
  const { line, attempt } = failureLine(reason);
  const offer = (/** @type {(typeof KINDS)[0]} */ { label, text, race }) => {
    const create = async () => {
      location.hash = `race/${(await api.createRace({ ...race, rules: preferredRules() })).id}`;
    };
    const choice = button(label, attempt(create), "primary");
    return el("div", { class: "invitation" }, el("p", {}, text), choice);
  };
  const terms = "You get the same winnable deal, which nobody has seen. The fastest win is first.";
  return sheet("Race a friend", line, el("p", {}, terms), KINDS.map(offer));
}

/** @param {Race} race @param {string | null} name */
export function invitation(race, name) {
  const title = `${race.confirmed.host?.name ?? "A friend"} invites you to a race`;
  const form = nameForm({ name }, () => race.enter(), "Join");
  return sheet(title, el("p", {}, termsOf(race.confirmed)), form);
}

/** @param {Race} race @param {() => void} play */
export function lobby(race, play) {
  const { line, attempt } = failureLine();
  const { id, me } = race.confirmed;
  const address = new URL(`${location.pathname}#race/${id}`, location.href).href;
  const link = el("input", { readonly: "", value: address, "aria-label": "Link to the race" });
  const copied = el("p", { class: "aside", role: "status" });
  const players = el("ul", { class: "players", "aria-label": "Players", "aria-live": "polite" });
  const next = el("p", {});
  const start = button("Start", attempt(race.start.bind(race)), "primary");
  const begin = button("Play now", play, "primary");
  const leaving = async () => {
    await api.leaveRace(id, `${me?.player.id}`);
    location.hash = "";
  };
  const leave = button("Leave", attempt(leaving));

  const view = sheet(
    "The lobby",
    el("p", {}, termsOf(race.confirmed)),
    el(
      "div",
      { class: "field" },
      link,
      button("Copy", () => copy(link, copied)),
    ),
    copied,
    players,
    el("div", { class: "invitation" }, next, el("div", { class: "buttons" }, leave, start, begin)),
    line,
    nameForm(me?.player, () => race.refresh()),
  );
  view.update = () => {
    const { leaders, host, starts_at } = race.confirmed;
    const isHost = host?.id === me?.player.id;
    players.replaceChildren(
      ...leaders.map(({ player }) =>
        el("li", {}, playerName(player), player.id === me?.player.id ? " (you)" : null),
      ),
    );
    [leave.hidden, begin.hidden] = [Boolean(starts_at), !starts_at];
    start.hidden = Boolean(starts_at) || !isHost;
    next.textContent = starts_at
      ? "Send the link to your friend. Your clock starts when you play."
      : isHost
        ? "Send the link to your friends, and start when they are all here."
        : "The race begins when its host starts it.";
  };
  return view;
}

/** <bdi> keeps a right-to-left name from reordering its line. @param {{name?: string | null}} player */
export const playerName = ({ name }) => el("bdi", {}, name ?? "Anonymous");

/** @param {ServerRace} race */
function termsOf({ time_limit, late_entry, ends_at, rank_by }) {
  const best = rank_by === "seconds" ? "The fastest win" : "The win in the fewest card moves";
  const until = late_entry && ends_at ? ` Play by ${timeName(ends_at)}.` : "";
  return `Everyone has ${duration(time_limit)} for the same deal. ${best} is first.${until}`;
}

/** @param {string} title @param {...unknown} content */
export const sheet = (title, ...content) =>
  el("div", { class: "sheet race" }, el("h2", {}, title), ...content);
