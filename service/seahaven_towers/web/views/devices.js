// @ts-check
// Going on from another device. The link's secret is in the fragment, which no server is sent.

import { Seahaven } from "../../kit/seahaven.js";
import { client } from "../api/client.js";
import { remember } from "../api/storage.js";
import { linkToScreen } from "../game/links.js";
import { ask } from "../ui/dialogs.js";
import { button, el, failureLine } from "../ui/dom.js";
import { watchConnection } from "../ui/notices.js";
import { startOver } from "./play.js";
import { linkField } from "./share.js";

const DEAD_LINK =
  "This link does not work. It may be cut short, or its player may have signed the other devices out. Get a new one under Stats, on a device that has your games.";

/** @param {Seahaven} guest @returns {Promise<string>} */
const mint = async (guest) => (await guest.request("POST", "/v1/me/tokens")).token;

export async function devicesView() {
  const { line, attempt } = failureLine();
  const shown = el("div", { class: "link" });
  const showLink = async (/** @type {string[]} */ ...news) => {
    const address = linkToScreen(`link/${await mint(client)}`);
    const said = news.map((text) => el("p", { role: "status" }, text));
    shown.replaceChildren(...said, ...linkField(address, "Link to your games"));
  };
  const signOut = async () => {
    const title = "Sign the other devices out?";
    const text = "They lose your games, and every link that you made before stops working.";
    if (!(await ask({ title, text, yes: "Sign them out" }))) return;
    await client.request("DELETE", "/v1/me/tokens");
    shown.replaceChildren();
    await showLink(
      "The other devices are signed out, and your earlier links have ended. Keep this new one.",
    );
  };
  shown.append(button("Show my link", attempt(showLink), "primary"));
  return sheet(
    "Your devices",
    el("p", {}, "Open your link on another device to go on with your games there."),
    el(
      "p",
      {},
      "Keep a copy of it too. Only this browser knows who you are, and a browser may clear its storage, as Safari does after a week without a visit. The link brings your games back.",
    ),
    shown,
    el("p", { class: "aside" }, "Whoever has the link can play as you, so keep it to yourself."),
    el(
      "div",
      { class: "invitation" },
      el("p", {}, "Signing the other devices out also ends every earlier link."),
      button("Sign the other devices out", attempt(signOut)),
    ),
    line,
  );
}

/** Asks first, since a link from someone else would give them this browser's games. @param {string} [token] */
export async function linkView(token = "") {
  const linked = new Seahaven({ url: client.url, token, retries: Infinity });
  watchConnection(linked);
  const asking = /^\w+$/.test(token) ? linked.request("GET", "/v1/me") : null;
  const guest = await asking?.catch((problem) => {
    if (problem.status !== 401) throw problem;
  });
  // Replacing the address takes the secret out of the tab's history.
  const leave = () => location.replace("#");
  const back = button("Back to the game", leave, "primary");
  if (!guest) return sheet("Your devices", el("p", { role: "alert" }, DEAD_LINK), buttons(back));
  const own = client.guestToken && (await client.request("GET", "/v1/me"));
  if (own?.id === guest.id) {
    return sheet(
      "Your devices",
      el("p", {}, "This device has those games already."),
      buttons(back),
    );
  }

  const { line, attempt } = failureLine();
  const agree = async () => {
    // With a token of its own, this device can sign the others out and end this link.
    await client.continueAs(await mint(linked));
    for (const name of ["game", "displacedGame", "coachOffered"]) remember(name, null);
    startOver();
    leave();
  };
  const whose = guest.name
    ? ["the games of ", el("bdi", {}, guest.name)]
    : "the games behind this link";
  return sheet(
    "Go on from another device?",
    el(
      "p",
      {},
      "This device will play on with ",
      whose,
      ". Any games that you have played here are merged into them, for good. Devices that are linked to this one come along.",
    ),
    el(
      "p",
      {},
      "Go on only if the link is your own. Whoever made it can see and play all these games.",
    ),
    buttons(button("Cancel", leave), button("Go on here", attempt(agree), "primary")),
    line,
  );
}

/** @param {...Element} content */
const buttons = (...content) => el("div", { class: "buttons" }, content);

/** @param {string} title @param {...unknown} content */
const sheet = (title, ...content) => el("div", { class: "sheet" }, el("h2", {}, title), ...content);
