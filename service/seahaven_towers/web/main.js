// Starts the page, and shows the view that the address names.

import { Problem } from "./api/http.js";
import { wireDialogs } from "./ui/dialogs.js";
import { byId, el } from "./ui/dom.js";
import { watchConnection } from "./ui/notices.js";
import { dailyView } from "./views/daily.js";
import { historyView } from "./views/history.js";
import * as play from "./views/play.js";
import { replayView } from "./views/replay.js";
import { statsView } from "./views/stats.js";

// Each takes what follows the slash in "#name/argument", and resolves to an element.
const VIEWS = new Map([
  ["history", historyView],
  ["replay", replayView],
  ["stats", statsView],
  ["daily", dailyView],
]);
let visits = 0;

async function route() {
  const visit = ++visits;
  const [name, argument] = location.hash.slice(1).split("/");
  const view = VIEWS.get(name);
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === (view ? `#${name}` : "") ? "page" : null;
  }
  byId("play").hidden = Boolean(view);
  byId("view").hidden = !view;
  byId("view").replaceChildren();
  if (!view) return;

  const content = await view(argument).catch((error) => {
    if (!(error instanceof Problem)) throw error;
    return el("div", { class: "sheet" }, el("p", { class: "empty", role: "alert" }, error.detail));
  });
  if (visit !== visits) return;
  byId("view").replaceChildren(content);
  content.tabIndex = -1;
  content.focus({ preventScroll: true });
}

function onKey(event) {
  if (event.altKey || event.target.matches("input") || document.querySelector("dialog[open]"))
    return;
  if (event.key === "?") byId("help").showModal();
  else if (!byId("play").hidden && play.onKey(event)) event.preventDefault();
}

/** A shared link is used once, so that a reload resumes the game instead of asking again. */
function takeLinkedDeal() {
  const deal = new URLSearchParams(location.search).get("deal");
  if (deal !== null) history.replaceState(null, "", location.pathname);
  return deal;
}

wireDialogs();
watchConnection();
byId("open-help").onclick = () => byId("help").showModal();
addEventListener("keydown", onKey);
addEventListener("hashchange", route);
play.begin(takeLinkedDeal());
route();
