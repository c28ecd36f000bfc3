// Starts the page, and shows the view that the address names.

import { Problem } from "../kit/seahaven.js";
import { client } from "./api/client.js";
import { wireDialogs } from "./ui/dialogs.js";
import { button, byId, el, empty } from "./ui/dom.js";
import { watchForEchoes } from "./ui/echoes.js";
import { watchConnection } from "./ui/notices.js";
import { BadLink, inPlayersWords, isWorthRetrying } from "./ui/problems.js";
import { dailyView } from "./views/daily.js";
import { devicesView, linkView } from "./views/devices.js";
import { openHelp } from "./views/help.js";
import { historyView } from "./views/history.js";
import * as play from "./views/play.js";
import { puzzlesView } from "./views/puzzles.js";
import { raceView } from "./views/race.js";
import { announceRaces } from "./views/race-banner.js";
import { replayView } from "./views/replay.js";
import { watchSignOut } from "./views/signed-out.js";
import { statsView } from "./views/stats.js";

// Each takes the argument of "#name/argument/variant", a signal for when it is left, and the variant.
// It resolves to an element. That may have an `onKey`, which says whether it took a key press.
const VIEWS = new Map([
  ["history", historyView],
  ["replay", replayView],
  ["stats", statsView],
  ["daily", dailyView],
  ["puzzles", puzzlesView],
  ["race", raceView],
  ["devices", devicesView],
  ["link", linkView],
]);
const BACK_TO_THE_GAME = { label: "Back to the game", href: "#" };
let visit = new AbortController();
// The history as it was left for a replay, to come back to.
let parked = null;
let shown = "";

async function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const [name, argument, variant] = location.hash.slice(1).split("/");
  const view = VIEWS.get(name);
  const frame = byId("view");
  const back = shown === "replay" && name === "history" ? parked : null;
  const leaving = { content: frame.firstChild, top: frame.scrollTop };
  parked = shown === "history" && name === "replay" && leaving.content ? leaving : null;
  shown = name;
  // Its rules may not be those of the next screen's game.
  byId("help").close();
  // A link from another device decides who is playing, so no game is dealt before it is answered.
  if (name !== "link") play.begin();

  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === (view ? `#${name}` : "") ? "page" : null;
  }
  byId("play").hidden = Boolean(view);
  frame.hidden = !view;
  frame.replaceChildren();
  if (!view) return;

  const content = back?.content ?? (await view(argument, signal, variant).catch(trouble));
  if (signal.aborted) return;
  frame.replaceChildren(content);
  frame.scrollTop = back?.top ?? 0;
  content.tabIndex = -1;
  content.focus({ preventScroll: true });
}

function trouble(error) {
  if (error.name === "AbortError") return null;
  if (!(error instanceof Problem || error instanceof BadLink)) throw error;
  const { label, href } = error.wayOut ?? BACK_TO_THE_GAME;
  const onward =
    error instanceof Problem && isWorthRetrying(error)
      ? button("Try again", route)
      : el("a", { class: "button", href }, label);
  return el("div", { class: "sheet trouble" }, empty(inPlayersWords(error), { role: "alert" }), onward);
}

function onKey(event) {
  const isTyping = event.target.matches("input:not([type=range])");
  if (event.altKey || isTyping || document.querySelector("dialog[open]")) return;
  const view = byId("play").hidden ? byId("view").firstChild : play;
  if (event.key === "?") openHelp();
  else if (view?.onKey?.(event)) event.preventDefault();
}

wireDialogs();
watchConnection(client);
watchSignOut();
announceRaces();
play.wire();
watchForEchoes();
byId("open-help").onclick = openHelp;
addEventListener("keydown", onKey);
addEventListener("hashchange", route);
route();
