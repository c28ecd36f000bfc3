// @ts-check
// The dialog with a link to a deal or to a replay, and the field that any link is shown in.

/** @import { Game } from "../../kit/types/api.js" */

import * as api from "../api/routes.js";
import { linkTo, linkToScreen } from "../game/links.js";
import { button, byId, el } from "../ui/dom.js";
import { inPlayersWords } from "../ui/problems.js";

const part = (/** @type {string} */ name) => /** @type {HTMLElement} */ (byId(`share-${name}`));

/** @param {Game} game */
export async function shareDeal(game) {
  open("Share this deal");
  try {
    if (game.race && (await isOpen(game.race))) {
      return show("This deal belongs to a race, so it can be shared when the race is over.", false);
    }
    show("Whoever opens the link gets the same cards, from the start.", linkTo(game));
  } catch (problem) {
    failed(/** @type {Error} */ (problem));
  }
}

/** @param {string} race */
const isOpen = (race) =>
  api.getRace(race).then(
    ({ status }) => status !== "finished",
    (problem) => (problem.code === "not_found" ? false : Promise.reject(problem)),
  );

/** Says who can watch the game, and changes that only when asked. @param {string} id */
export function shareReplay(id) {
  const address = linkToScreen(`replay/${id}`);
  /** @param {Game} game */
  const showState = ({ public: isPublic, race }) => {
    const state = isPublic
      ? "This replay is public. Whoever has the link can watch it, and see your name."
      : "This replay is private. If you make it public, whoever has the link can watch it, and see your name.";
    show(
      race ? `${state} A race's replay opens only when the race is over.` : state,
      isPublic && address,
    );
    // Two buttons, so that the second half of a double tap is seen to be meant for the other.
    [part("publish").hidden, part("stop").hidden] = [isPublic, !isPublic];
    if (!isPublic) part("close").focus();
  };
  part("publish").onclick = () => api.setPublic(id, true).then(showState, failed);
  part("stop").onclick = () => api.setPublic(id, false).then(showState, failed);
  open("Share this replay");
  api.getGame(id).then(showState, failed);
}

/** @param {Error} problem */
function failed(problem) {
  part("error").textContent = inPlayersWords(problem);
}

/** @param {string} title */
function open(title) {
  part("title").textContent = title;
  part("publish").hidden = part("stop").hidden = true;
  show("", false);
  /** @type {HTMLDialogElement} */ (byId("share")).showModal();
}

/** @param {string} text @param {string | false} address */
function show(text, address) {
  part("text").textContent = text;
  part("error").textContent = "";
  part("link").replaceChildren(...(address ? linkField(address, "Link") : []));
  part("link").querySelector("button")?.focus();
}

/** @param {string} address @param {string} label */
export function linkField(address, label) {
  const link = el("input", { readonly: "", value: address, "aria-label": label });
  const status = el("p", { class: "aside", role: "status" });
  const copy = async () => {
    link.select();
    try {
      await navigator.clipboard.writeText(address);
      status.textContent = "Copied.";
    } catch {
      // There is no clipboard over plain HTTP, or without permission.
      status.textContent = "The link is selected, ready for you to copy.";
    }
  };
  return [el("div", { class: "field" }, link, button("Copy", copy, "primary")), status];
}
