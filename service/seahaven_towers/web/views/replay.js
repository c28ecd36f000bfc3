// Steps through a game's log. Each event has its position and its steps, so no rules are needed.

import { moveName, Problem } from "../../kit/seahaven.js";
import * as api from "../api/routes.js";
import { startOf } from "../game/dealing.js";
import { showScore } from "../game/scores.js";
import { fullGameName, showsPar } from "../game/variants.js";
import { byId } from "../ui/dom.js";
import { capital } from "../ui/words.js";
import { Coach } from "./coaching.js";
import { switchTo } from "./play.js";
import { shareReplay } from "./share.js";
import { verdictOf } from "./verdict.js";

const EVENT_NAMES = {
  deal: "The deal",
  undo: "Undo",
  redo: "Redo",
  restart: "Restart",
  resign: "Resigned",
};
const KEYS = { ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last", " ": "run" };
const PLAY_ICON = "M7 4v16l13-8z";
const PAUSE_ICON = "M8 5v14M16 5v14";
const BEAT_MS = 650;
const LINGER_MS = 200;
const NOT_SHARED =
  "This replay is private, or has been deleted. Its player can share it from the replay. A race's replay opens when the race is over.";

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export async function replayView(id) {
  const game = await api.getGame(id).catch((problem) => {
    throw problem.code === "not_found" ? new Problem({ ...problem, detail: NOT_SHARED }) : problem;
  });
  const events = await api.allEvents(id);
  // Only its own player is sent a game's metadata, its review and its analysis.
  const mine = "metadata" in game;
  const resigned = mine && game.status === "resigned";
  const review = resigned ? await api.getReview(id).catch(() => null) : null;
  const losing = review?.losing_move;

  const view = document.importNode(byId("replay-template").content.firstElementChild, true);
  view.dataset.variant = game.variant;
  const part = (name) => view.querySelector(`[data-part=${name}]`);
  const board = part("table");
  const slider = part("slider");
  const last = events.length - 1;
  let version = 0;
  let film = null;
  let coach = null;
  let landed = null;

  function show(wanted) {
    const from = version;
    version = Math.max(0, Math.min(last, wanted));
    const { steps, position } = events[version];
    if (board.position) landed = board.play(version === from + 1 ? steps : [], position);
    else board.position = position;
    slider.value = version;
    part("count").textContent = `${version} / ${last}`;
    describe();
    explain();
    advise();
  }

  // The losing step shows why it lost, and the step before it what would have won.
  function explain() {
    if (!review?.explanation) return;
    const isLost = version === (losing?.version ?? 0);
    const isBefore = losing && version === losing.version - 1;
    board.frozen = isLost ? review.explanation.frozen : null;
    part("verdict").textContent = isLost
      ? `${losing ? "That move lost the game." : verdictOf(review, events)} ${review.explanation.text}`
      : isBefore
        ? `The next move lost. This plan keeps the game winnable: ${review.better_plan.text}`
        : verdictOf(review, events);
    part("blame").textContent = isLost ? "Better plan" : "Show me";
    part("retry").hidden = !losing || !(isLost || isBefore);
  }

  function describe() {
    const { type, move } = events[version];
    const isLosing = version === losing?.version;
    const words = move ? capital(moveName(move, events[version - 1].position)) : (EVENT_NAMES[type] ?? type);
    const cost = isLosing ? "the losing move" : coach?.costOf(version);
    const caption = cost ? `${words}: ${cost}` : words;

    slider.ariaValueText = `${version} of ${last}: ${caption}`;
    part("caption").textContent = caption;
    part("caption").className = isLosing ? "losing" : cost ? "wasteful" : "";
  }

  async function advise() {
    const asked = version;
    const { position, move } = events[asked];
    const better = asked === losing?.version ? review.better_move : coach?.betterThan(asked);
    board.classList.toggle("blaming", Boolean(better));
    board.highlight = better ? [move.card] : null;
    part("best").textContent = better ? `Better: the ${moveName(better, events[asked - 1].position)}` : "";
    if (better) return;
    // A step that the slider only passes is not worth a search.
    if (coach && !coach.knows(position)) await pause(LINGER_MS);
    const best = asked === version && (await coach?.bestMove(position));
    if (!best || asked !== version) return;
    part("best").textContent = `Best from here: the ${moveName(best, position)}`;
    if (!film) board.highlight = best;
  }

  async function bringCoach() {
    // The replay stands without the analysis, which has nothing for it where there is no par.
    const analysis = mine && showsPar(game.variant) ? await api.getAnalysis(id).catch(() => null) : null;
    coach = new Coach(game, events, analysis?.line ?? []);
    part("costs").replaceChildren(...coach.bars(last, losing, stepInto));
    describe();
    advise();
  }

  function showRunning(running) {
    part("run").lastChild.textContent = running ? "Pause" : "Play";
    part("run").querySelector("path").setAttribute("d", running ? PAUSE_ICON : PLAY_ICON);
  }

  function stop() {
    film = null;
    showRunning(false);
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
    const thisRun = (film = Symbol());
    showRunning(true);
    while (film === thisRun && view.isConnected) {
      show(version === last ? 0 : version + 1);
      if (version === last) return stop();
      await landed;
      await pause(BEAT_MS);
    }
  }

  part("name").textContent = mine
    ? `Replay: ${fullGameName(game)}`
    : `${fullGameName(game)}, played by ${game.player.name ?? "a guest"}`;
  slider.max = last;
  slider.oninput = () => jump(slider.valueAsNumber);
  part("first").onclick = () => jump(0);
  part("back").onclick = () => jump(version - 1);
  part("run").onclick = () => (film ? stop() : run());
  part("forward").onclick = () => jump(version + 1);
  part("last").onclick = () => jump(last);
  part("share").hidden = !mine;
  part("share").onclick = () => shareReplay(id);
  part("deal").hidden = mine || !game.deal;
  part("deal").onclick = () => switchTo(startOf(game));
  view.onKey = ({ key, target, ctrlKey, metaKey }) => {
    const isNative = key === " " ? target.matches("button") : target === slider;
    const name = isNative || ctrlKey || metaKey ? null : KEYS[key];
    if (name) part(name).click();
    return Boolean(name);
  };

  const finished = game.status !== "playing";
  const hasAdvice = finished && (showsPar(game.variant) || Boolean(losing));
  part("review").hidden = !finished;
  part("best").hidden = part("costs").hidden = !hasAdvice;
  if (resigned) part("verdict").textContent = verdictOf(review, events);
  else if (finished) showScore(part("verdict"), game);
  part("blame").hidden = !losing;
  part("blame").onclick = () =>
    version === losing.version ? jump(version - 1) : stepInto(losing.version);
  part("retry").onclick = () =>
    switchTo(
      {
        variant: game.variant,
        position: events[losing.version - 1].position,
        rules: game.rules,
        coach: true,
      },
      "This is the position before the losing move. The coach is on, and it counts in no statistics.",
    );
  show(0);
  if (hasAdvice) bringCoach();
  return view;
}
