// @ts-check
// The way from a race's result to its rematch: asking for one, or joining it while that is possible.

/** @import { Race } from "../../kit/seahaven.js" */
/** @import { Race as ServerRace } from "../../kit/types/api.js" */

import { client } from "../api/client.js";
import * as api from "../api/routes.js";
import { hasRoom } from "../game/races.js";
import { button, el } from "../ui/dom.js";
import { AT_ONCE, inRaceWords } from "./race-lobby.js";

/**
 * @param {Race} race
 * @param {(action: () => Promise<void>) => unknown} attempt
 * @param {AbortSignal} signal Aborted when the view is left.
 */
export function rematchControls(race, attempt, signal) {
  /** @type {Race | null} */
  let rematch = null;
  /** @type {string | null} */
  let followedId = null;
  const enter = async () => {
    const { id, late_entry } = race.confirmed;
    const asking = api.createRace({ rematch_of: id, starts_at: late_entry ? AT_ONCE : null });
    const next = await inRaceWords(asking, {
      race_closed: "The rematch cannot take you any more.",
      invalid_request: "Someone is still playing this race, so the rematch has to wait.",
    });
    location.hash = `race/${next.id}`;
  };
  const ask = button("Rematch", attempt(enter), "primary");
  const join = button("Join the rematch", attempt(enter), "primary");
  const visit = el("a", { class: "button primary" }, "Go to the rematch");
  const another = el("a", { class: "button primary", href: "#race" }, "Race a friend");
  const missed = el("p", {}, "The rematch has gone ahead without you.");

  /** @param {string} id */
  async function follow(id) {
    const found = await client.race(id, { signal });
    if (id !== followedId || signal.aborted) return;
    rematch = found;
    found.addEventListener("change", update);
    found.follow();
    update();
  }

  function update() {
    const { me } = race.confirmed;
    const id = me ? race.confirmed.rematch : null;
    if (id !== followedId) {
      rematch?.close();
      [rematch, followedId] = [null, id];
      // If the rematch has been cancelled meanwhile, the race will soon say so.
      if (id) follow(id).catch(() => {});
    }
    const next = rematch?.confirmed;
    ask.hidden = !me || Boolean(id) || !allowsRematch(race.confirmed);
    visit.hidden = !next?.me;
    visit.href = `#race/${id}`;
    join.hidden = !next || Boolean(next.me) || !hasRoom(next);
    missed.hidden = !next || Boolean(next.me) || hasRoom(next);
    another.hidden = Boolean(me) && missed.hidden;
    // Nothing about it can change for the player any more, so its connection is given back.
    if (next && next.status !== "waiting" && join.hidden) rematch?.close();
  }

  signal.addEventListener("abort", () => rematch?.close());
  return { missed, buttons: [another, ask, join, visit], update };
}

/** A rematch does not wait for those who never dealt. @param {ServerRace} race */
const allowsRematch = ({ status, late_entry, leaders }) =>
  status === "finished" || (!late_entry && leaders.every(({ state }) => state !== "playing"));
