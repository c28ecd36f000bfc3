// @ts-check
// The playing view: the kit's element, with the page's caption, result and ways to another game.

/** @import { CreateGameRequest } from "../../kit/types/api.js" */

import { gameName, Problem } from "../../kit/seahaven.js";
import { client, sendOldOutbox } from "../api/client.js";
import { isForgetful, recall } from "../api/storage.js";
import { deal, game, isOnTable, resignedBy, resume, stakeIn, table } from "../game/dealing.js";
import { isLink, linkTo, startIn } from "../game/links.js";
import { showScore } from "../game/scores.js";
import { ask } from "../ui/dialogs.js";
import { byId } from "../ui/dom.js";
import { counted } from "../ui/words.js";
import { openNewGame } from "./new-game.js";
import { hideOutcome, showOutcome } from "./outcome.js";
import { shareDeal } from "./share.js";

const ANY_WINNABLE = { winnable: true };

const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (byId(id));
let guestLost = false;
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

/** Puts the first game on the table, and resolves to whether it did. @param {URLSearchParams} query */
export async function begin(query) {
  part("open-new-game").onclick = openNewGame;
  part("open-share").onclick = () => game?.confirmed.deal && shareDeal(linkTo(game.confirmed));
  table.addEventListener("seahaven-change", changed);
  table.addEventListener("seahaven-error", (event) => {
    if (/** @type {CustomEvent} */ (event).detail.code !== "not_found") return;
    dealAfresh(ANY_WINNABLE, "That game has been deleted, so here is a new one.").catch(failed);
  });
  client.addEventListener("guestlost", () => {
    guestLost = true;
  });
  const followOtherTabs = () => game && !document.hidden && resume().catch(failed);
  document.addEventListener("visibilitychange", followOtherTabs);
  addEventListener("storage", ({ key }) => key === "seahaven.game" && followOtherTabs());

  await openFirstGame(query).catch(failed);
  return Boolean(game);
}

/** @param {URLSearchParams} query */
async function openFirstGame(query) {
  await sendOldOutbox();
  const linked = isLink(query) ? await startIn(query) : null;
  if (!(await resume())) await dealAfresh(linked ?? ANY_WINNABLE);
  else if (linked && !isOnTable(linked)) {
    await switchTo(linked, linked.daily ? "Play the daily deal?" : `Play deal ${linked.deal}?`);
  }
  if (isLink(query) && !linked) {
    table.showMessage("That link does not hold a deal number, or a day that has begun.");
  }
}

/**
 * Starts a game from outside the new-game dialog, asking first if that would resign another.
 * @param {CreateGameRequest} start
 * @param {string} title
 */
export async function switchTo(start, title) {
  const resigning = resignedBy(start);
  const text = `This resigns the game that you are playing. ${stakeIn(resigning)}`;
  const question = { title, text, yes: "Resign and play", no: "Keep my game" };
  if (resigning && !(await ask(question))) return;
  location.hash = "";
  await deal(start, { resigning }).catch(failed);
}

/** Takes up a game from the history. The one on the table stays open there. @param {string} id */
export function takeUp(id) {
  location.hash = "";
  resume(id).catch(failed);
}

/** For when there is no game to show. @param {CreateGameRequest} start @param {string} [reason] */
async function dealAfresh(start, reason) {
  const isNewcomer = !recall("game");
  await deal(start);
  const text = guestLost
    ? "The server no longer knows you, so you are playing as a new guest."
    : isForgetful()
      ? "This browser blocks storage, so a reload will lose your game."
      : reason;
  guestLost = false;
  const help = { "How to play": () => part("open-help").click() };
  if (text) table.showMessage(text);
  else if (isNewcomer) table.showMessage("New to Seahaven Towers?", help);
}

function changed() {
  const shown = table.current;
  if (!shown) return;
  const { confirmed, status, counts } = shown;
  part("game-name").textContent = gameName(confirmed);
  showScore(part("game-score"), { ...confirmed, status, counts });
  part("game-score").title = `${counted(counts.moves, "move")} by hand`;
  part("open-share").ariaDisabled = `${!confirmed.deal}`;

  const endedBefore = ended;
  ended = confirmed.status === "playing" ? null : confirmed.id;
  if (!ended) hideOutcome();
  else if (ended !== endedBefore) {
    showOutcome(confirmed, { deal: (/** @type {object} */ start) => deal(start).catch(failed) });
  }
}

/** @param {unknown} error */
function failed(error) {
  if (!(error instanceof Problem)) return reportError(error);
  if (error.code === "forbidden") document.body.classList.add("closed");
  else
    table.showMessage(error.detail, game?.status === "playing" ? {} : { "New game": openNewGame });
}
