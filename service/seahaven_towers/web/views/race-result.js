// @ts-check
// A race for those who are not playing in it: its rows so far, or its result.

/** @import { Race } from "../../kit/seahaven.js" */
/** @import { Entrant, Race as ServerRace } from "../../kit/types/api.js" */

import { variantName } from "../../kit/seahaven.js";
import * as api from "../api/routes.js";
import { button, el, failureLine } from "../ui/dom.js";
import { duration, overPar, timeName } from "../ui/words.js";
import { ranks } from "./daily.js";
import { takeUp } from "./play.js";
import { AT_ONCE, cancelButton, invitationLink, sheet } from "./race-lobby.js";

const STATES = {
  ready: "Not played",
  playing: "Playing",
  resigned: "Resigned",
  timed_out: "Out of time",
};

/** @param {Race} race */
export function result(race) {
  const { line, attempt } = failureLine();
  const summary = el("p", { role: "status" });
  const rows = el("div", {});
  const replay = el("a", { class: "button" }, "Replay the winner's game");
  const another = el("a", { class: "button primary", href: "#race" }, "Race a friend");
  const askForRematch = async () => {
    const { id, late_entry, rematch } = race.confirmed;
    const wanted = { rematch_of: id, starts_at: late_entry ? AT_ONCE : null };
    const next = await api.createRace(wanted).catch((problem) => {
      if (problem.code !== "race_closed" || !rematch) throw problem;
      return { id: rematch };
    });
    location.hash = `race/${next.id}`;
  };
  const rematch = button("Rematch", attempt(askForRematch), "primary");
  const [link, cancel] = [invitationLink(race), cancelButton(race, attempt)];
  const playOut = button("Play it out", () => takeUp(`${race.confirmed.me?.game}`));
  const buttons = el("div", { class: "buttons" }, cancel, playOut, replay, another, rematch);

  const late = el(
    "p",
    { hidden: "" },
    "You won the game, but the win came after your time was up.",
  );
  const { state, game } = race.confirmed.me ?? {};
  playOut.hidden = true;
  if (state === "timed_out" && game) {
    const show = (/** @type {{status: string}} */ { status }) => {
      [playOut.hidden, late.hidden] = [status !== "playing", status !== "won"];
    };
    api.getGame(game).then(show, () => {});
  }

  const title = `The race in ${variantName(race.confirmed.variant)}`;
  const view = sheet(title, summary, late, link, rows, line, buttons);
  view.update = () => {
    const { leaders, me, par, status } = race.confirmed;
    const entrants = me && me.rank > leaders.length ? [...leaders, me] : leaders;
    const figures = (/** @type {Entrant} */ entrant) => figuresOf(entrant, par);
    summary.textContent = summaryOf(race.confirmed);
    rows.replaceChildren(ranks(entrants, me, ["Card moves", "Time"], figures));
    const winning = leaders[0]?.state === "won" && leaders[0].game;
    link.update();
    cancel.update();
    rematch.hidden = !me || !(status === "finished" || waitsOnlyForAbsentees(race.confirmed));
    rematch.textContent = race.confirmed.rematch ? "Join the rematch" : "Rematch";
    replay.hidden = !me || status !== "finished" || !winning;
    replay.href = `#replay/${winning}`;
    another.hidden = Boolean(me);
  };
  return view;
}

/** @param {ServerRace} race */
const waitsOnlyForAbsentees = ({ late_entry, leaders }) =>
  !late_entry && leaders.every(({ state }) => state !== "playing");

/** @param {Entrant} entrant @param {number | null} par */
function figuresOf({ state, card_moves, seconds, cards_home }, par) {
  if (state !== "won") return ["–", [STATES[state], el("small", {}, `${cards_home} home`)]];
  const againstPar = par === null ? null : el("small", {}, overPar(card_moves, par));
  return [[card_moves, againstPar], duration(seconds)];
}

/** @param {ServerRace} race */
function summaryOf({ status, me, leaders: [first], par, ends_at, entrant_count, max_entrants }) {
  if (status === "finished") {
    const name = first?.rank === me?.rank ? "You" : (first?.player.name ?? "Anonymous");
    const winner = first?.state === "won" ? `${name} won.` : "Nobody won the deal.";
    return `This race is over. ${winner}${par === null ? "" : ` Par is ${par} card moves.`}`;
  }
  if (me && entrant_count === 1)
    return `Send the link to a friend, who can play until ${timeName(ends_at)}.`;
  if (me) return `The result comes when everyone has played, or by ${timeName(ends_at)}.`;
  return entrant_count < max_entrants ? "This race has started without you." : "This race is full.";
}
