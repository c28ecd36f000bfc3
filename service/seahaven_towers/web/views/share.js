// @ts-check
// The dialog with a link to a deal or to a replay.

import * as api from "../api/routes.js";
import { byId } from "../ui/dom.js";

const part = (/** @type {string} */ name) => /** @type {HTMLElement} */ (byId(`share-${name}`));

/** @param {string} address */
export const shareDeal = (address) =>
  open("Share this deal", "Whoever opens the link gets the same cards, from the start.", address);

/** Makes the game public, until the player stops sharing it. @param {string} id */
export async function shareReplay(id) {
  const text = "Whoever has the link can watch this game, and see your name.";
  open("Share this replay", text, new URL(`${location.pathname}#replay/${id}`, location.href).href);
  /** @type {(isPublic: boolean, done: string) => Promise<void>} */
  const change = async (isPublic, done) => {
    try {
      await api.setPublic(id, isPublic);
      part("stop").hidden = !isPublic;
      part("status").textContent = done;
    } catch (problem) {
      part("status").textContent = /** @type {Error} */ (problem).message;
    }
  };
  part("stop").onclick = () => change(false, "The link no longer works.");
  await change(true, "");
}

/** @param {string} title @param {string} text @param {string} address */
function open(title, text, address) {
  const link = /** @type {HTMLInputElement} */ (part("link"));
  link.value = address;
  part("title").textContent = title;
  part("text").textContent = text;
  part("status").textContent = "";
  part("stop").hidden = true;
  part("copy").onclick = () => copy(link, part("status"));
  /** @type {HTMLDialogElement} */ (byId("share")).showModal();
}

/** @param {HTMLInputElement} link @param {HTMLElement} status */
export async function copy(link, status) {
  link.select();
  try {
    await navigator.clipboard.writeText(link.value);
    status.textContent = "Copied.";
  } catch {
    // There is no clipboard over plain HTTP, or without permission.
    status.textContent = "The link is selected, ready for you to copy.";
  }
}
