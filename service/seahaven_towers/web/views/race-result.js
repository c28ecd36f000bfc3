// @ts-check
// A race for those who are not playing in it: its rows so far, or its result.

/** @import { Race } from "../../kit/seahaven.js" */
/** @import { Entrant, Race as ServerRace } from "../../kit/types/api.js" */

import { variantName } from "../../kit/seahaven.js";
import * as api from "../api/routes.js";
import { isUnderWay, game as ownGame, resume, table } from "../game/dealing.js";
import { hasRoom } from "../game/races.js";
import { button, el, failureLine } from "../ui/dom.js";
import { duration, overPar, timeName } from "../ui/words.js";
import { ranks } from "./daily.js";
import { cancelButton, invitationLink, sheet } from "./race-lobby.js";
import { rematchControls } from "./race-rematch.js";

const STATES = {
  ready: "Not played",
  playing: "Playing",
  resigned: "Resigned",
  timed_out: "Out of time",
};

/** @param {Race} race @param {AbortSignal} signal Aborted when the view is left. */
export function result(race, signal) {
  const { line, attempt } = failureLine();
  const summary = el("p", { role: "status" });
  const rows = el("div", {});
  const replay = el("a", { class: "button" }, "Replay the winner's game");
  const rematch = rematchControls(race, attempt, signal);
  const [link, cancel] = [invitationLink(race), cancelButton(race, attempt)];
  const playOn = button(
    "Play it out",
    attempt(() => playOut(`${race.confirmed.me?.game}`)),
  );
  const buttons = el("div", { class: "buttons" }, cancel, playOn, replay, rematch.buttons);

  const late = el(
    "p",
    { hidden: "" },
    "You won the game, but the win came after your time was up.",
  );
  const { state, game } = race.confirmed.me ?? {};
  playOn.hidden = true;
  if (state === "timed_out" && game) {
    const show = (/** @type {{status: string}} */ { status }) => {
      [playOn.hidden, late.hidden] = [status !== "playing", status !== "won"];
    };
    api.getGame(game).then(show, () => {});
  }

  const title = `The race in ${variantName(race.confirmed.variant)}`;
  const view = sheet(title, summary, late, link, rows, rematch.missed, line, buttons);
  view.update = () => {
    const { leaders, me, par, status } = race.confirmed;
    const entrants = me && me.rank > leaders.length ? [...leaders, me] : leaders;
    const figures = (/** @type {Entrant} */ entrant) => figuresOf(entrant, par);
    summary.textContent = summaryOf(race.confirmed);
    rows.replaceChildren(ranks(entrants, me, ["Card moves", "Time"], figures));
    const winning = leaders[0]?.state === "won" && leaders[0].game;
    link.update();
    cancel.update();
    rematch.update();
    replay.hidden = !me || status !== "finished" || !winning;
    replay.href = `#replay/${winning}`;
  };
  return view;
}

/** The race's game takes the place of the one on the page's own table. @param {string} id */
async function playOut(id) {
  const leavesOneOpen = isUnderWay() && ownGame?.id !== id;
  if (!(await resume(id))) throw new Error("That game has been deleted.");
  location.hash = "";
  if (leavesOneOpen)
    table.showMessage("This is the race's deal. Your own game is still open, under History.");
}

/** @param {Entrant} entrant @param {number | null} par */
function figuresOf({ state, card_moves, seconds, cards_home }, par) {
  if (state !== "won") return ["–", [STATES[state], el("small", {}, `${cards_home} home`)]];
  const againstPar = par === null ? null : el("small", {}, overPar(card_moves, par));
  return [[card_moves, againstPar], duration(seconds)];
}

/** @param {ServerRace} race */
function summaryOf(race) {
  const { status, me, leaders, par, ends_at, entrant_count, max_entrants } = race;
  const [first] = leaders;
  if (status === "finished") {
    const name = first?.rank === me?.rank ? "You" : (first?.player.name ?? "Anonymous");
    const winner = first?.state === "won" ? `${name} won.` : "Nobody won the deal.";
    return `This race is over. ${winner}${par === null ? "" : ` Par is ${par} card moves.`}`;
  }
  if (!me)
    return entrant_count < max_entrants
      ? "This race has started without you."
      : "This race is full.";
  const win = me.state === "won" ? `You won the deal in ${duration(me.seconds)}. ` : "";
  return entrant_count === 1 && hasRoom(race)
    ? `${win}Send the link to a friend, who can play until ${timeName(ends_at)}.`
    : `${win}The result comes when everyone has played, or by ${timeName(ends_at)}.`;
}
