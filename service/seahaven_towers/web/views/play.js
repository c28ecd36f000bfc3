// @ts-check
// The playing view: the kit's element, with the page's caption, result and ways to another game.

/** @import { Start } from "../game/dealing.js" */

import { gameName, Problem, variantName, variants } from "../../kit/seahaven.js";
import { client } from "../api/client.js";
import * as api from "../api/routes.js";
import { isForgetful, recall, remember } from "../api/storage.js";
import {
  clearTable,
  deal,
  game,
  resume,
  resumeNewest,
  sendLeftActions,
  table,
} from "../game/dealing.js";
import { faultIn, isLink, startIn } from "../game/links.js";
import { chooseVariant, chosenVariant } from "../game/preferences.js";
import { showScore } from "../game/scores.js";
import { byId } from "../ui/dom.js";
import { inPlayersWords } from "../ui/problems.js";
import { counted } from "../ui/words.js";
import { offerCoach, watchCoachOffer } from "./coach-offer.js";
import { openNewGame } from "./new-game.js";
import { hideOutcome, showOutcome } from "./outcome.js";
import { shareDeal } from "./share.js";

const anyWinnable = () => ({ variant: chosenVariant(), winnable: true });

const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (byId(id));
let guestLost = false;
let hasBegun = false;
/** The id of the game whose result is on show. @type {string | null} */
let ended = null;

/** @param {KeyboardEvent} event */
export function onKey(event) {
  const { key, ctrlKey, metaKey, repeat } = event;
  if (key.toLowerCase() !== "n" || ctrlKey || metaKey || repeat) return forwardKey(table, event);
  openNewGame();
  return true;
}

/** On this page a game's keys work wherever the focus is. @param {Element} element @param {KeyboardEvent} event */
export function forwardKey(element, event) {
  const { key, shiftKey, ctrlKey, metaKey, repeat } = event;
  const init = { key, shiftKey, ctrlKey, metaKey, repeat, cancelable: true };
  const hasHadIt = event.composedPath().includes(element);
  return !hasHadIt && !element.dispatchEvent(new KeyboardEvent("keydown", init));
}

export function wire() {
  part("open-new-game").onclick = openNewGame;
  part("open-share").onclick = () => game?.confirmed.deal && shareDeal(game.confirmed);
  table.addEventListener("seahaven-change", changed);
  watchCoachOffer(failed);
  table.addEventListener("seahaven-error", (event) => {
    const { code } = /** @type {CustomEvent} */ (event).detail;
    if (code === "wrong_player" && game) {
      startOver();
      begin();
    } else if (code === "not_found") {
      dealAfresh(anyWinnable(), "That game has been deleted, so here is a new one.").catch(failed);
    }
  });
  client.addEventListener("guestlost", () => {
    guestLost = true;
    remember("displacedGame", recall("game")); // For when the server knows them again.
  });
  const followOtherTabs = () => game && !document.hidden && resume().then(sendLeftActions, failed);
  document.addEventListener("visibilitychange", followOtherTabs);
  addEventListener("storage", ({ key }) => key === "seahaven.game" && followOtherTabs());
}

/** Puts the player's first game on the table, once. */
export async function begin() {
  if (hasBegun) return;
  hasBegun = true;
  await openFirstGame(new URLSearchParams(location.search)).catch(failed);
  // A shared link is kept until its deal is on the table. After that a reload resumes the game.
  if (game) history.replaceState(null, "", location.pathname + location.hash);
}

/** For when the player has changed. The next `begin` finds their game. */
export function startOver() {
  clearTable();
  hideOutcome();
  [hasBegun, ended] = [false, null];
}

/** @param {URLSearchParams} query */
async function openFirstGame(query) {
  const linked = isLink(query) ? await startIn(query) : null;
  const resumed =
    (await resume()) || (!linked && ((await resumeDisplaced()) || (await resumeNewest())));
  const won = linked?.daily && (await wonDaily(linked));
  if (won) await resume(won);
  else if (linked || !resumed) await dealAfresh(linked ?? anyWinnable());
  if (isLink(query) && !linked) table.showMessage(faultIn(query));
}

const resumeDisplaced = () => !guestLost && resume(recall("displacedGame"));

/** The id of the player's newest game of that day, if they won it. @param {Start} start */
async function wonDaily({ variant, daily }) {
  const [newest] = (await api.listGames({ variant, daily, limit: 1 })).items;
  return newest?.status === "won" ? newest.id : null;
}

/** Starts a game from another screen. @param {Start} start @param {string} [note] */
export async function switchTo(start, note) {
  location.hash = "";
  await deal(start).then(() => note && table.showMessage(note), failed);
}

/** Takes up a game from the history. The one on the table stays open there. @param {string} id */
export function takeUp(id) {
  location.hash = "";
  resume(id).catch(failed);
}

/** Deals, and says what a player who did not ask for it should know. @param {Start} start @param {string} [reason] */
async function dealAfresh(start, reason) {
  const isFirstGame = !recall("game");
  // Until a newcomer has chosen a game, it is the one of the link that brought them.
  if (isFirstGame && !recall("variant")) chooseVariant(start.variant);
  const isNewcomer = isFirstGame && !(await hasPlayedElsewhere());
  if (isNewcomer) offerCoach();
  await deal(isNewcomer ? easiest(start) : start);
  const text = isForgetful()
    ? "This browser blocks storage, so a reload will lose your game."
    : reason;
  guestLost = false;
  if (text) table.showMessage(text);
}

/** As on another device, or in a race. */
const hasPlayedElsewhere = async () =>
  Boolean(client.guestToken) && (await api.listGames({ played: true, limit: 1 })).items.length > 0;

/** Only a deal that is left to chance can be made easy, in a variant with difficulties. @type {(start: Start) => Start} */
function easiest(start) {
  const { variant, rules, winnable } = start;
  return winnable && variants[variant].is_graded ? { variant, rules, difficulty: "easy" } : start;
}

function changed() {
  const shown = table.current;
  if (!shown) return;
  const { confirmed, status, counts } = shown;
  table.dataset.variant = confirmed.variant;
  part("game-variant").textContent = variantName(confirmed.variant);
  part("game-name").textContent = gameName(confirmed);
  showScore(part("game-score"), { ...confirmed, status, counts });
  part("game-score").title = `${counted(counts.moves, "move")} by hand`;
  part("open-share").ariaDisabled = `${!confirmed.deal}`;

  const endedBefore = ended;
  ended = confirmed.status === "playing" ? null : confirmed.id;
  if (!ended) hideOutcome();
  else if (ended !== endedBefore) {
    showOutcome(confirmed, { deal: (/** @type {Start} */ start) => deal(start).catch(failed) });
  }
}

/** @param {unknown} error */
function failed(error) {
  if (!(error instanceof Problem)) return reportError(error);
  if (error.code === "forbidden") document.body.classList.add("closed");
  else table.showMessage(inPlayersWords(error), game ? {} : { "New game": openNewGame });
}
