// @ts-check
// The banner of a device whose guest the server no longer knows. It stays through reloads.

import { client } from "../api/client.js";
import { recall, remember } from "../api/storage.js";
import { button, byId, el } from "../ui/dom.js";

const WORDS =
  "This device was signed out, so you are playing as a new guest. To get your games back, open your link here. A device that still has them shows it under Stats, Your devices.";

export function watchSignOut() {
  client.addEventListener("guestlost", () => setSignedOut(true));
  client.addEventListener("guestfound", () => setSignedOut(false));
  addEventListener("storage", ({ key }) => key === "seahaven.signedOut" && show());
  show();
}

/** @param {boolean} isSignedOut */
function setSignedOut(isSignedOut) {
  remember("signedOut", isSignedOut);
  show();
}

function show() {
  const hide = button("Hide", () => setSignedOut(false), "small");
  const notice = el("div", { class: "notice warning" }, el("p", {}, WORDS), hide);
  byId("signed-out")?.replaceChildren(...(recall("signedOut") ? [notice] : []));
}
