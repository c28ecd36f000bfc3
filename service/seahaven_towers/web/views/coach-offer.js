// @ts-check
// The offer of the coach to a newcomer, which stands under the table until they answer it.

import { recall, remember } from "../api/storage.js";
import { table, takeCoach } from "../game/dealing.js";
import { openHelp } from "./help.js";

const OFFER = "New here? The coach says when a move loses.";

/** The offer shows with the next game on the table. */
export const offerCoach = () => remember("coachOffered", true);

/** @param {(error: unknown) => void} failed */
export function watchCoachOffer(failed) {
  let isShown = false;
  const buttons = {
    "How to play": openHelp,
    "No thanks": () => {
      remember("coachOffered", false);
      update();
    },
    "Coach me": () => takeCoach().then(update, failed),
  };
  function update() {
    // Taking the coach in any other way, such as under New, is an answer too.
    const hasCoach = recall("coach") || table.current?.confirmed.coach;
    if (hasCoach && recall("coachOffered")) remember("coachOffered", false);
    if (isShown === Boolean(recall("coachOffered"))) return;
    isShown = !isShown;
    table.showMessage(isShown ? OFFER : "", isShown ? buttons : {}, { standing: true });
  }
  table.addEventListener("seahaven-change", update);
  addEventListener("storage", ({ key }) => key === "seahaven.coachOffered" && update());
}
