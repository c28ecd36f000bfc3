// @ts-check
// A race before the player deals: making one, joining one, and waiting for the start.

/** @import { Race } from "../../kit/seahaven.js" */
/** @import { Race as ServerRace, Variant } from "../../kit/types/api.js" */

import { variantName } from "../../kit/seahaven.js";
import * as api from "../api/routes.js";
import { linkToScreen } from "../game/links.js";
import { chooseVariant, chosenVariant, preferredRules } from "../game/preferences.js";
import { hasRoom, isHost, unfinishedRaces } from "../game/races.js";
import { ask } from "../ui/dialogs.js";
import { button, el, failureLine } from "../ui/dom.js";
import { duration, timeName } from "../ui/words.js";
import { section } from "./history.js";
import { nameForm } from "./name.js";
import { secondsUntil, ticking } from "./race-clock.js";
import { playerName, raceRow } from "./race-row.js";
import { linkField } from "./share.js";
import { variantPicker } from "./variant-picker.js";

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
export async function newRaceView(reason) {
  const { line, attempt } = failureLine(reason);
  const picker = variantPicker(chosenVariant(), chooseVariant);
  const offer = (/** @type {(typeof KINDS)[0]} */ { label, text, race }) => {
    const create = async () => {
      const variant = /** @type {Variant} */ (picker.value);
      const { id } = await api.createRace({ ...race, variant, rules: preferredRules(variant) });
      location.hash = `race/${id}`;
    };
    const choice = button(label, attempt(create), "primary");
    return el("div", { class: "invitation" }, el("p", {}, text), choice);
  };
  const promise =
    "You get the same winnable deal, which nobody has seen. The fastest win is first.";
  const own = el("div", { class: "link" });
  const game = el("header", {}, el("p", {}, promise), picker);
  const view = sheet("Race a friend", line, own, game, KINDS.map(offer));
  const races = await unfinishedRaces();
  if (races.length)
    own.append(...section("Your races", races.map(raceRow)), el("h3", {}, "A new race"));
  return view;
}

/** @param {Race} race @param {string | null} name */
export function invitation(race, name) {
  const title = `${race.confirmed.host?.name ?? "A friend"} invites you to a race`;
  const join = () =>
    inRaceWords(race.enter(), { race_closed: "This race cannot take you any more." });
  return sheet(title, terms(race), nameForm({ name }, null, "Join", join));
}

/** The link to a race, for as long as someone can still enter. @param {Race} race */
export function invitationLink(race) {
  const address = linkToScreen(`race/${race.confirmed.id}`);
  const field = el("div", { class: "link" }, linkField(address, "Link to the race"));
  field.update = () => {
    field.hidden = !race.confirmed.me || !hasRoom(race.confirmed);
  };
  return field;
}

/** For the host, while no one would lose by it. @param {Race} race @param {(action: () => Promise<void>) => unknown} attempt */
export function cancelButton(race, attempt) {
  const cancel = async () => {
    const question = { title: "Cancel this race?", text: "Its link stops working.", no: "Keep it" };
    if (!(await ask({ ...question, yes: "Cancel the race" }))) return;
    await inRaceWords(api.cancelRace(race.confirmed.id), {
      race_closed: "Someone else is in the race by now, so it cannot be cancelled.",
    });
    location.hash = "race";
  };
  const shown = button("Cancel the race", attempt(cancel));
  shown.update = () => {
    const { starts_at, entrant_count } = race.confirmed;
    const isUnanswered =
      entrant_count === 1 && hasRoom(race.confirmed) && race.confirmed.late_entry;
    shown.hidden = !isHost(race.confirmed) || !(!starts_at || isUnanswered);
  };
  return shown;
}

/**
 * Words a refusal for the button that met it. The race has changed since the button was shown.
 * @template T
 * @param {Promise<T>} request
 * @param {Record<string, string>} words For each code of a problem.
 */
export const inRaceWords = (request, words) =>
  request.catch((problem) => {
    throw words[problem.code] ? new Error(words[problem.code]) : problem;
  });

/** @param {Race} race @param {() => void} play */
export function lobby(race, play) {
  const { line, attempt } = failureLine();
  const { id, me } = race.confirmed;
  const link = invitationLink(race);
  const players = el("ul", { class: "players", "aria-label": "Players", "aria-live": "polite" });
  const next = el("p", {});
  const starting = async () => {
    const text = "Nobody else can join once it has started.";
    const question = { title: "Start alone?", text, yes: "Start alone", no: "Wait" };
    if (race.confirmed.entrant_count > 1 || (await ask(question))) await race.start();
  };
  const start = button("Start", attempt(starting), "primary");
  const begin = button("Play now", play, "primary");
  const leaving = async () => {
    await inRaceWords(api.leaveRace(id, `${me?.player.id}`), {
      race_closed: "The race has begun, so it is too late to leave.",
    });
    location.hash = "";
  };
  const leave = button("Leave", attempt(leaving));
  const cancel = cancelButton(race, attempt);
  const buttons = el("div", { class: "buttons" }, cancel, leave, start, begin);

  const view = sheet(
    "The lobby",
    terms(race),
    link,
    el("div", { class: "invitation" }, next, buttons),
    players,
    line,
    nameForm(me?.player, () => race.refresh()),
  );
  view.update = () => {
    const { leaders, host, starts_at, entrant_count } = race.confirmed;
    const row = (/** @type {ServerRace["leaders"][0]} */ { player }) => {
      const marks = [player.id === me?.player.id && "you", player.id === host?.id && "host"].filter(
        Boolean,
      );
      return el("li", {}, playerName(player), marks.length ? ` (${marks.join(", ")})` : null);
    };
    players.replaceChildren(...leaders.map(row));
    link.update();
    cancel.update();
    leave.hidden = entrant_count === 1 && isHost(race.confirmed);
    begin.hidden = !starts_at;
    start.hidden = Boolean(starts_at) || !isHost(race.confirmed);
    next.textContent = starts_at
      ? `${link.hidden ? "" : "Send the link to your friend. "}Your clock starts when you play.`
      : isHost(race.confirmed)
        ? "Send the link to your friends, and start when they are all here."
        : "The race begins when its host starts it.";
  };
  return view;
}

/** @param {Race} race */
const terms = (race) =>
  el(
    "p",
    {},
    ticking(() => termsOf(race)),
  );

/** @param {Race} race */
function termsOf({ confirmed: { variant, time_limit, late_entry, ends_at, rank_by }, now }) {
  const best = rank_by === "seconds" ? "The fastest win" : "The win in the fewest card moves";
  const until = late_entry && ends_at ? ` Play by ${timeName(ends_at)}.` : "";
  const deal = `the same deal of ${variantName(variant)}`;
  const left = ends_at ? secondsUntil(ends_at, now) : Infinity;
  return left < time_limit
    ? `The race ends soon, so you have only ${duration(left)} for ${deal}, and not the full ${duration(time_limit)}. ${best} is first.`
    : `Everyone has ${duration(time_limit)} for ${deal}. ${best} is first.${until}`;
}

/** @param {string} title @param {...unknown} content */
export const sheet = (title, ...content) =>
  el("div", { class: "sheet race" }, el("h2", {}, title), ...content);
