// @ts-check
// Announces the news of the player's races on every screen, one piece at a time.

/** @import { Race } from "../../kit/seahaven.js" */
/** @import { News } from "../game/race-news.js" */

import { dismiss, investigate, offered, pendingNews } from "../game/race-news.js";
import { learn, ownRaces, raceWatch, watchRaces } from "../game/race-watch.js";
import { isOn } from "../game/races.js";
import { button, byId, el } from "../ui/dom.js";
import { raceClock } from "./race-clock.js";
import { playerName } from "./race-row.js";

const TITLE = document.title;

const banner = /** @type {HTMLElement} */ (byId("race-banner"));
/** The race whose own screen is on show. @type {Race | null} */
let onShow = null;
/** @type {string | undefined} */
let shownKey;

/** On a race's screen, "your race" would mean that one. */
const your = () => (onShow ? "Your other" : "Your");

/** @type {Record<News["kind"], (race: News["race"]) => {words: unknown[], link?: string}>} */
const WORDING = {
  on: (race) => ({
    words: [
      `${your()} race is on. `,
      raceClock(() => ownRaces.find(({ id }) => id === race.id) ?? race),
    ],
    link: "Go to it",
  }),
  started: () => ({ words: [`${your()} race has started.`], link: "Go to it" }),
  cancelled: () => ({ words: [`${your()} race was cancelled.`] }),
  finished: ({ late_entry }) => ({
    words: [`${your()} ${late_entry ? "challenge" : "race"} is over.`],
    link: "See the result",
  }),
  rematch: () => ({
    words: [playerName({ name: offered?.host?.name ?? "A friend" }), " offers a rematch."],
    link: "See the offer",
  }),
};

export function announceRaces() {
  raceWatch.addEventListener("answer", async () => {
    announce();
    catchUp();
    await investigate(onShow?.confirmed.id);
    announce();
  });
  // Another tab may have shown the news.
  addEventListener("storage", announce);
  new MutationObserver(announce).observe(document.body, {
    subtree: true,
    attributeFilter: ["open"],
  });
  watchRaces();
}

/** A race needs no banner on its own screen. @param {Race} race @param {AbortSignal} left */
export function showingRace(race, left) {
  const changed = () => {
    learn(race.confirmed);
    announce();
  };
  onShow = race;
  race.addEventListener("change", changed, { signal: left });
  left.addEventListener("abort", () => {
    onShow = null;
  });
  changed();
}

/** After a dropped connection, the list hears of a start sooner than the lobby's long poll does. */
function catchUp() {
  const listed = ownRaces.find(({ id }) => id === onShow?.confirmed.id);
  if (listed?.starts_at && !onShow?.confirmed.starts_at)
    onShow?.refresh({ retries: 0 }).catch(() => {});
}

function announce() {
  document.title = ownRaces.some(isOn) ? `Your race is on · ${TITLE}` : TITLE;
  const news = pendingNews().find(({ race }) => !concernsScreenOnShow(race));
  // A dialog shuts out the rest of the page, and a running clock cannot wait for it to close.
  const dialog = news?.kind === "on" ? document.querySelector("dialog[open]") : null;
  const place = dialog ?? document.body;
  if (banner.parentElement !== place) place.prepend(banner);
  const key = news && `${your()} ${news.key}`;
  if (key === shownKey) return;
  shownKey = key;
  banner.replaceChildren(...(news ? [noticeOf(news)] : []));
}

/** @param {News["race"]} race */
const concernsScreenOnShow = ({ id, rematch }) =>
  onShow !== null && [id, rematch].includes(onShow.confirmed.id);

/** @param {News} news */
function noticeOf(news) {
  const { words, link } = WORDING[news.kind](news.race);
  const hide = () => {
    dismiss(news);
    announce();
  };
  const href = `#race/${news.race.id}`;
  return el(
    "div",
    { class: "notice warning" },
    el("p", {}, words),
    button("Hide", hide, "small"),
    link ? el("a", { class: "button small", href, "data-close": "" }, link) : null,
  );
}
