// The playing view: ties the session, the table and the tools together.

import { guest } from "../api/guest.js";
import { Problem } from "../api/http.js";
import * as api from "../api/routes.js";
import { isForgetful } from "../api/storage.js";
import { deal, isUnderWay, resume, stakeIn } from "../game/dealing.js";
import { Follower } from "../game/following.js";
import { Hand } from "../game/hand.js";
import { showScore } from "../game/scores.js";
import { Session } from "../game/session.js";
import { Board } from "../table/board.js";
import { celebrate, stopCelebrating } from "../table/celebration.js";
import { keyboardFor } from "../table/keyboard.js";
import { listenToPointer } from "../table/pointer.js";
import { ask } from "../ui/dialogs.js";
import { byId } from "../ui/dom.js";
import { announce, clearNotice, notify } from "../ui/notices.js";
import { counted, gameName, stepsName } from "../ui/words.js";
import { hideOutcome, showOutcome } from "./outcome.js";
import { Tools } from "./tools.js";

const ANY_WINNABLE = { winnable: true };
const SPOKEN = {
  deal: "New game.",
  undo: "Undone.",
  batch: "Undone.",
  redo: "Redone.",
  restart: "Restarted.",
};

const board = new Board(byId("table"), { playable: true });
const session = new Session({ changed, busy, failed });
const hand = new Hand(session, board);
const tools = new Tools(session, board);
const follower = new Follower(session, catchUp);
const tableKeys = keyboardFor(board, hand);
let working = false;
let guestReplaced = false;

export const onKey = (event) => Boolean(session.game) && (tools.onKey(event) || tableKeys(event));

/** Puts the first game on the table, given the address's query. Resolves to whether it did. */
export async function begin(query) {
  listenToPointer(board, hand);
  guest.addEventListener("replaced", () => {
    guestReplaced = true;
    catchUp();
  });
  document.addEventListener("visibilitychange", () => {
    follower.update();
    if (!document.hidden) catchUp();
  });
  addEventListener("storage", ({ key }) => key?.endsWith(".game") && !document.hidden && catchUp());

  const linked = linkedStart(query);
  let resumed = false;
  await session.run(async () => {
    resumed = await resume(session);
    if (resumed) session.resubmit();
    else await dealAfresh(linked ?? ANY_WINNABLE);
  });
  await session.run(() => {}); // Lets what was resubmitted go first.

  const { game } = session;
  const isOnTable = ([name, value]) => game[name] === value && game.status === "playing";
  if (!linked && (query.has("deal") || query.has("daily"))) {
    notify("That link does not hold a deal number or a date.", { tone: "warning" });
  } else if (linked && resumed && !Object.entries(linked).every(isOnTable)) {
    await switchTo(linked, linked.daily ? "Play the daily deal?" : `Play deal ${linked.deal}?`);
  }
  return Boolean(session.game);
}

function linkedStart(query) {
  const number = query.get("deal")?.match(/^0*([1-9]\d{0,19})$/)?.[1];
  const daily = query.get("daily")?.match(/^\d{4}-\d\d-\d\d$/)?.[0];
  return daily ? { daily } : number ? { deal: number } : null;
}

/** Starts a game from outside the new-game dialog, asking first if that would resign another. */
export async function switchTo(start, title) {
  const { game } = session;
  const text = `This resigns the game that you are playing. ${stakeIn(game)}`;
  const resigns = isUnderWay(game) && !(start.daily && start.daily === game.daily);
  if (resigns && !(await ask({ title, text, yes: "Resign and play", no: "Keep my game" }))) return;
  location.hash = "";
  await session.run(() => deal(session, start, { resigning: resigns ? game : null }));
}

/** Takes up a game from the history. The one on the table stays open there. */
export function takeUp(id) {
  location.hash = "";
  session.run(async () => session.adopt(await api.getGame(id), "resume"));
}

/** Follows whatever has happened elsewhere, unless the table has reached `version` by itself. */
async function catchUp(version = Infinity) {
  if (!session.game || session.game.version >= version) return;
  await session.run(async () => {
    if (session.game.version >= version) return;
    if (await resume(session)) return;
    await dealAfresh(ANY_WINNABLE, "That game has been deleted, so here is a new one.");
  });
}

/** For when there is no game to show. */
async function dealAfresh(start, reason) {
  await deal(session, start);
  if (guestReplaced) notify("The server no longer knows you, so you are playing as a new guest.");
  else if (reason) notify(reason);
  else if (isForgetful()) notify("This browser blocks storage, so a reload will lose your game.");
  guestReplaced = false;
}

async function changed(game, cause, steps) {
  byId("game-name").textContent = gameName(game);
  showScore(byId("game-score"), game);
  byId("game-score").title = `${counted(game.counts.moves, "move")} by hand`;
  tools.update(game);
  follower.update();
  board.mark("hinted");
  hand.refresh();
  hideOutcome();
  stopCelebrating(board);
  clearNotice();
  announce(`${SPOKEN[cause] ?? ""} ${stepsName(steps)}`.trim());
  if (game.stuck && cause !== "hint") {
    const actions = { Undo: tools.undo, Hint: tools.hint };
    if (!game.can_undo) delete actions.Undo;
    notify("You are stuck: no useful move is left.", { tone: "warning", actions });
  }

  if (cause === "deal") board.deal(game.start);
  const unseen = steps.filter((step) => step.auto || !hand.placed.includes(step.card));
  await board.play(unseen, game.position);
  hand.refresh();
  if (game !== session.game || game.status === "playing") return;
  showOutcome(game, tools);
  if (game.status === "won" && steps.length) celebrate(board);
}

async function busy(isBusy) {
  working = isBusy;
  if (!isBusy) await board.settled;
  board.root.ariaBusy = working;
}

function failed(error) {
  if (!(error instanceof Problem)) return reportError(error);
  // Takes back whatever was shown ahead of the server's answer.
  if (session.game) board.play([], session.game.position);

  if (error.code === "forbidden") {
    document.body.classList.add("closed");
  } else if (error.code === "stale_version") {
    notify("This game moved on in another tab. The table has caught up.");
  } else {
    const actions = session.game?.status === "playing" ? {} : { "New game": tools.newGame };
    notify(error.detail, { tone: "warning", actions });
    if (error.code === "not_found") catchUp();
  }
}
