// Steps through a game's log. Each event has its position and its steps, so no rules are needed.

import * as api from "../api/routes.js";
import { showScore } from "../game/scores.js";
import { Board } from "../table/board.js";
import { pause } from "../table/motion.js";
import { byId } from "../ui/dom.js";
import { capital, gameName, moveName } from "../ui/words.js";
import { Coach } from "./coaching.js";

const EVENT_NAMES = {
  deal: "The deal",
  undo: "Undo",
  redo: "Redo",
  restart: "Restart",
  resign: "Resigned",
};
const BEAT_MS = 650;
const LINGER_MS = 200;

/** The losing move goes by its step in the replay, where undos count too. */
export function verdictOf(review) {
  if (!review) return "The review cannot be had just now.";
  const { start_verdict, losing_move, better_move } = review;
  if (start_verdict === "unwinnable") return "This deal could not be won, however it was played.";
  if (start_verdict === "unknown") return "The solver could not tell whether this deal can be won.";
  if (!losing_move) return "The game could still be won.";
  const better = better_move ? ` Moving the ${moveName(better_move)} would have saved it.` : "";
  return `Step ${losing_move.version} lost the game: the ${moveName(losing_move.move)}.${better}`;
}

export async function replayView(id) {
  const [game, events] = await Promise.all([api.getGame(id), api.allEvents(id)]);
  const resigned = game.status === "resigned";
  const review = resigned ? await api.getReview(id).catch(() => null) : null;
  const losing = review?.losing_move;

  const view = byId("replay-template").content.firstElementChild.cloneNode(true);
  const part = (name) => view.querySelector(`[data-part=${name}]`);
  const board = new Board(part("table"), { playable: false });
  const slider = part("slider");
  const last = events.length - 1;
  let version = 0;
  let film = null;
  let coach = null;

  function show(wanted) {
    const from = version;
    version = Math.max(0, Math.min(last, wanted));
    const { steps, position } = events[version];
    board.play(version === from + 1 ? steps : [], position);
    slider.value = version;
    part("count").textContent = `${version} / ${last}`;
    describe();
    advise();
  }

  function describe() {
    const { type, move } = events[version];
    const isLosing = version === losing?.version;
    const words = move ? capital(moveName(move)) : (EVENT_NAMES[type] ?? type);
    const cost = isLosing ? "the losing move" : coach?.costOf(version);
    const caption = cost ? `${words}: ${cost}` : words;

    board.mark("blamed", isLosing ? [board.card(move.card)] : []);
    slider.ariaValueText = `${version} of ${last}: ${caption}`;
    part("caption").textContent = caption;
    part("caption").className = isLosing ? "losing" : cost ? "wasteful" : "";
  }

  async function advise() {
    const asked = version;
    const { position } = events[asked];
    board.mark("hinted");
    part("best").textContent = "";
    // A step that the slider only passes is not worth a search.
    if (coach && !coach.knows(position)) await pause(LINGER_MS);
    const best = asked === version && (await coach?.bestMove(position));
    if (!best || asked !== version) return;
    part("best").textContent = `Best from here: the ${moveName(best)}`;
    if (!film) board.mark("hinted", [board.card(best.card), board.pile(best.to, best.card)]);
  }

  async function bringCoach() {
    // The replay stands without the analysis.
    const analysis = await api.getAnalysis(id).catch(() => ({ line: [] }));
    coach = new Coach(game, events, analysis.line);
    part("costs").replaceChildren(...coach.bars(last, losing, stepInto));
    describe();
    advise();
  }

  function stop() {
    film = null;
    part("run").ariaPressed = false;
  }

  function jump(wanted) {
    stop();
    show(wanted);
  }

  function stepInto(wanted) {
    jump(wanted - 1);
    show(wanted);
  }

  async function run() {
    const mine = (film = Symbol());
    part("run").ariaPressed = true;
    while (film === mine && view.isConnected) {
      show(version === last ? 0 : version + 1);
      if (version === last) return stop();
      await board.settled;
      await pause(BEAT_MS);
    }
  }

  part("name").textContent = `Replay: ${gameName(game)}`;
  slider.max = last;
  slider.oninput = () => jump(slider.valueAsNumber);
  part("first").onclick = () => jump(0);
  part("back").onclick = () => jump(version - 1);
  part("run").onclick = () => (film ? stop() : run());
  part("forward").onclick = () => jump(version + 1);
  part("last").onclick = () => jump(last);
  view.onkeydown = (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by && !event.altKey && event.target !== slider) jump(version + by);
  };

  const finished = game.status !== "playing";
  part("review").hidden = part("best").hidden = part("costs").hidden = !finished;
  if (resigned) part("verdict").textContent = verdictOf(review);
  else if (finished) showScore(part("verdict"), game);
  part("blame").hidden = !losing;
  part("blame").onclick = () => stepInto(losing.version);
  show(0);
  if (finished) bringCoach();
  return view;
}
