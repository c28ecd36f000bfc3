// Steps through a game's log. Each event has its position and its steps, so no rules are needed.

import { messages, moveName } from "../../kit/seahaven.js";
import * as api from "../api/routes.js";
import { startOf } from "../game/dealing.js";
import { showScore } from "../game/scores.js";
import { fullGameName, showsPar } from "../game/variants.js";
import { byId } from "../ui/dom.js";
import { BadLink, nullIfMissing } from "../ui/problems.js";
import { capital } from "../ui/words.js";
import { Coach } from "./coaching.js";
import { switchTo, takeUp } from "./play.js";
import { teachingAt } from "./replay-lesson.js";
import { shareReplay } from "./share.js";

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
  const game = id && (await api.getGame(id).catch(nullIfMissing));
  if (!game) throw new BadLink(NOT_SHARED);
  const events = await api.allEvents(id);
  // Only its own player is sent a game's metadata, its review and its analysis.
  const mine = "metadata" in game;
  const finished = game.status !== "playing";
  const isReviewed = mine && (finished ? game.status === "resigned" : game.verdict === "unwinnable");
  const review = isReviewed ? await api.getReview(id).catch(() => null) : null;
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

  function explain(showsProof = false) {
    if (!isReviewed) return;
    const { text, marked, proof, advice } = teachingAt(review, events, version);
    board.needed = marked?.needed ?? null;
    board.blocker = marked?.blocker ?? null;
    board.frozen = showsProof ? marked.frozen : null;
    part("verdict").textContent = showsProof ? proof : text;
    part("verdict").scrollTop = 0;
    part("proof").hidden = !proof;
    part("proof").textContent = showsProof ? messages.hideProof : messages.showProof;
    part("proof").onclick = () => explain(!showsProof);
    part("blame").textContent = version === losing?.version ? "Better plan" : "Show me";
    part("retry").hidden = !advice;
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

  function recommend(label, move, position) {
    part("best").textContent = move ? `${label}: the ${moveName(move, position)}` : "";
    // A move that was better one step ago may have nowhere to go now, so only its card is marked.
    board.highlight = move && position !== events[version].position ? [move.card] : move;
  }

  // The review's move comes first, since the analysis may know another that is as good.
  async function advise() {
    const asked = version;
    const { position } = events[asked];
    const { advice } = teachingAt(review, events, asked);
    if (advice) return recommend(asked === losing.version ? "Better" : "Safe from here", advice.move, advice.position);
    const better = coach?.betterThan(asked) ?? null;
    recommend("Better", better, events[asked - 1]?.position);
    if (better || !finished) return;
    // A step that the slider only passes is not worth a search.
    if (coach && !coach.knows(position)) await pause(LINGER_MS);
    const best = asked === version && (await coach?.bestMove(position));
    if (best && asked === version) recommend("Best from here", best, position);
  }

  async function bringCoach() {
    // The replay stands without the analysis, which has nothing for it where there is no par.
    const isAnalysed = mine && finished && showsPar(game.variant);
    const analysis = isAnalysed ? await api.getAnalysis(id).catch(() => null) : null;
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
  // The name must not wrap anew when the count gains a digit.
  part("count").style.minWidth = `${`${last} / ${last}`.length}ch`;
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

  const hasAdvice = (finished && showsPar(game.variant)) || Boolean(losing);
  part("review").hidden = !finished && !isReviewed;
  part("review").classList.toggle("teaching", Boolean(review?.explanation));
  part("best").hidden = part("costs").hidden = !hasAdvice;
  if (finished && !isReviewed) showScore(part("verdict"), game);
  part("blame").hidden = !losing;
  part("blame").onclick = () =>
    version === losing.version ? jump(version - 1) : stepInto(losing.version);
  const playOn = () =>
    switchTo(
      {
        variant: game.variant,
        position: events[losing.version - 1].position,
        rules: game.rules,
        coach: true,
      },
      "This is the position before the losing move. The coach is on, and it counts in no statistics.",
    );
  // A game that is still in play can take the losing move back at its own table.
  part("retry").textContent = finished ? "Play on with the coach" : "Back to the game";
  part("retry").onclick = finished ? playOn : () => takeUp(id);
  show(0);
  if (hasAdvice) bringCoach();
  return view;
}
