// From an element's `race` to the player's game in that race.

/** @import { Game, Race, Seahaven } from "../client.js" */
/** @import { Host, Session } from "./session.js" */

import { sleep } from "../client/http.js";
import { emit, on } from "../dom.js";
import { playRace } from "./race.js";

// Seconds that a page has to give a token, before a guest enters a race in its player's place.
const TOKEN_GRACE = 1;

/** @type {(api: Seahaven, given: string | Race, host: Host, session: Session) => Promise<Game>} */
export async function openRace(api, given, { element, view }, session) {
  const { signal, reporter } = session;
  const race = typeof given === "string" ? await readRace(api, given, session) : given;
  signal.throwIfAborted();
  if (race !== given) signal.addEventListener("abort", () => race.close());
  on(race, "change", () => emit(element, "race", race), signal);
  emit(element, "race", race);
  return playRace(race, view, (problem) => reporter.report(problem), signal);
}

/**
 * A guest who is in the race already does not wait for a token.
 * @type {(api: Seahaven, id: string, session: Session) => Promise<Race>}
 */
async function readRace(api, id, { signal, identity }) {
  const read = () => api.race(id, { signal });
  if (identity.hasToken) return read();
  const grace = sleep(TOKEN_GRACE, signal);
  const race = api.guestToken ? await read().catch(() => null) : null;
  return race?.confirmed.me ? race : grace.then(read);
}
