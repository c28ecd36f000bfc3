// @ts-check
// A race as a row of a list.

/** @import { Entrant, Race, RaceSummary } from "../../kit/types/api.js" */

import { variantName } from "../../kit/seahaven.js";
import * as api from "../api/routes.js";
import { isOn } from "../game/races.js";
import { el } from "../ui/dom.js";
import { counted, timeName } from "../ui/words.js";
import { raceClock } from "./race-clock.js";

const MOST_NAMED = 3;

/** <bdi> keeps a right-to-left name from reordering its line. @param {{name?: string | null}} player */
export const playerName = ({ name }) => el("bdi", {}, name ?? "Anonymous");

/** @param {string} id */
export const raceLink = (id, label = "Continue", kind = "primary") =>
  el("a", { class: `button small ${kind}`, href: `#race/${id}` }, label);

/** @param {RaceSummary} race One that the player is in. */
export function raceRow(race) {
  const { id, name, variant, status, entrant_count, created_at } = race;
  const me = /** @type {Entrant} */ (race.me);
  const isFirst = me.rank === 1 && me.state === "won";
  const [kind, badge] =
    status !== "finished" ? ["playing", "Open"] : isFirst ? ["won", "Won"] : ["resigned", "Over"];
  const place = status === "finished" ? `number ${me.rank} of ` : "";
  const title = el("strong", {}, `${variantName(variant)} · ${name ?? "Race"}`);
  // A list of races has no names, so they are added when they come. The row stands without them.
  if (entrant_count > 1) {
    api.peekAtRace(id).then(
      (whole) => title.append(...opponentsIn(whole)),
      () => {},
    );
  }
  return el(
    "li",
    {},
    el("span", { class: `badge ${kind}` }, badge),
    title,
    el(
      "small",
      {},
      status === "finished" ? timeName(created_at) : raceClock(() => race),
      ` · ${place}${counted(entrant_count, "player")}`,
    ),
    el("div", { class: "buttons" }, isOn(race) ? raceLink(id) : raceLink(id, "Open", "")),
  );
}

/** Such as " with Ann, Bob, Cat and 2 others". @param {Race} race */
function opponentsIn({ leaders, me, entrant_count }) {
  const named = leaders.filter(({ player }) => player.id !== me?.player.id).slice(0, MOST_NAMED);
  const unnamed = entrant_count - 1 - named.length;
  const parts = named.map(({ player }) => playerName(player));
  if (unnamed > 0) parts.push(counted(unnamed, "other"));
  return parts.flatMap((part, index) => [
    index === 0 ? " with " : index < parts.length - 1 ? ", " : " and ",
    part,
  ]);
}
