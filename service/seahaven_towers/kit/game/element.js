/** @import { Move, RulesRequest, Step } from "#api" */
/** @import { Game, Race, Seahaven, Token } from "../client.js" */

import { Base, emit, parsed, takeEarlyProperties } from "../dom.js";
import { Problem } from "../problem.js";
import { controlFor, controlsFor, hints } from "./controls.js";
import { clientFor, KINDS, refusesThisOrigin, resumeOrDeal, startOf } from "./opening.js";
import { View } from "./view.js";

/** @type {Record<string, string>} */
const SPOKEN = { deal: "New game.", undo: "Undone.", redo: "Redone.", restart: "Restarted." };
// A browser opens only six connections to a server, and moves need some of them.
const MOST_LONG_POLLS = 3;

/** @type {Set<GameElement>} */
const onPage = new Set();

/**
 * `<seahaven-game>`: a whole game, with its controls and messages.
 * Fires "seahaven-change" and "seahaven-finish" with the `Game`, and "seahaven-error" with a `Problem`.
 * In a race it also fires "seahaven-race" with the `Race`.
 */
export class GameElement extends Base {
  static observedAttributes = ["server", "token", ...KINDS, "rules", "controls"];

  /** @type {Record<string, any>} */ #values = {};
  /** The values that the game on show was opened with. @type {unknown[]} */ #opened = [];
  /** @type {Game | null} */ #game = null;
  /** The game to go back to after a time off the page. @type {string | undefined} */ #lastId;
  #session = new AbortController();
  #controls = controlsFor(
    () => this.#view,
    () => this.#open({ afresh: true }),
  );
  #actions = Object.fromEntries(
    Object.entries(this.#controls).map(([name, run]) => [name, () => this.#attempt(run)]),
  );
  /** @type {View} */ #view = new View(this, this.#actions);
  #refusalShown = false;

  constructor() {
    super();
    const { board } = this.#view;
    for (const type of ["seahaven-move", "seahaven-illegal"]) {
      board.addEventListener(type, (event) =>
        this.#move(/** @type {CustomEvent} */ (event).detail),
      );
    }
    board.addEventListener("pointerdown", () => this.#refusalShown && this.showMessage(""));
    this.addEventListener("keydown", (event) => this.#onKey(event) && event.preventDefault());
  }

  /** The game on show. */
  get current() {
    return this.#game;
  }

  /** @returns {string | null | undefined} */
  get server() {
    return this.#values.server;
  }
  set server(value) {
    this.#set("server", value);
  }
  /** @returns {Token | null | undefined} */
  get token() {
    return this.#values.token;
  }
  set token(value) {
    this.#set("token", value);
  }
  /** An id, or a game of your own client. @returns {string | Game | Promise<Game> | null | undefined} */
  get game() {
    return this.#values.game;
  }
  set game(value) {
    this.#set("game", value);
  }
  /** @returns {string | number | null | undefined} */
  get deal() {
    return this.#values.deal;
  }
  set deal(value) {
    this.#set("deal", value);
  }
  /** @returns {string | null | undefined} */
  get daily() {
    return this.#values.daily;
  }
  set daily(value) {
    this.#set("daily", value);
  }
  /** @returns {string | null | undefined} */
  get difficulty() {
    return this.#values.difficulty;
  }
  set difficulty(value) {
    this.#set("difficulty", value);
  }
  /** An id, or a race of your own client. @returns {string | Race | null | undefined} */
  get race() {
    return this.#values.race;
  }
  set race(value) {
    this.#set("race", value);
  }
  /** @returns {RulesRequest | string | null | undefined} */
  get rules() {
    return this.#values.rules;
  }
  set rules(value) {
    this.#set("rules", value);
  }
  /** @returns {"none" | null | undefined} */
  get controls() {
    return this.#values.controls;
  }
  set controls(value) {
    this.#set("controls", value);
  }

  /**
   * Shows a line of your own until the next move.
   * @param {string} text
   * @param {Record<string, () => unknown>} [buttons] By their labels.
   */
  showMessage(text, buttons) {
    this.#refusalShown = false;
    this.#view.notify(text, buttons);
  }

  connectedCallback() {
    takeEarlyProperties(this);
    onPage.add(this);
    setTimeout(() => this.#sync());
  }

  disconnectedCallback() {
    onPage.delete(this);
    setTimeout(() => this.#sync());
  }

  /** @param {string} name @param {unknown} _old @param {string | null} value */
  attributeChangedCallback(name, _old, value) {
    this.#set(name, value);
  }

  /** Later, so that several changes, or a move within the page, make one. @param {string} name @param {unknown} value */
  #set(name, value) {
    if (name === "game" && value !== this.game) this.showMessage("");
    this.#values[name] = value ?? null;
    setTimeout(() => this.#sync());
  }

  #sync() {
    const { server, token, rules, controls } = this.#values;
    const kinds = KINDS.map((name) => this.#values[name]);
    const badControls = (controls ?? "none") !== "none";
    const wanted = [server, token, ...kinds, JSON.stringify(parsed(rules) ?? null), badControls];
    const changed = wanted.some((value, i) => (value ?? null) !== this.#opened[i]);
    this.#opened = wanted.map((value) => value ?? null);
    if (changed) this.#lastId = undefined;
    if (changed || !this.isConnected) this.#session.abort();
    if (this.isConnected && this.#session.signal.aborted) this.#open();
    else this.#redraw();
  }

  async #open({ afresh = false } = {}) {
    this.#session.abort();
    this.#session = new AbortController();
    const { signal } = this.#session;
    const { game: given, race } = this.#values;
    const view = this.#view;
    this.#game = null;
    view.answer?.(false);
    view.board.legalMoves = null;
    view.board.highlight = null;
    if (!this.#lastId || afresh) view.board.position = null;
    view.showFailure("");
    view.showConnection("");
    if (afresh || typeof given !== "object" || !given) view.notify("");
    this.#redraw();
    try {
      const start = startOf(this.#values);
      // A game that the page has opened is the page's to close, and its connection too.
      if (given && typeof given === "object") return this.#present(await given, signal);
      const api = clientFor(this.#values);
      this.#watchConnection(api, signal);
      const id = given ?? (afresh ? undefined : this.#lastId);
      const takenDeals = () => [...onPage].map((other) => `${other.deal}`);
      const open = () => {
        if (race) return this.#openRace(api, race, signal);
        if (id) return api.game(id, { signal });
        return afresh ? api.deal(start, { signal }) : resumeOrDeal(api, start, takenDeals, signal);
      };
      const game = await open();
      signal.addEventListener("abort", () => game.close());
      if (signal.aborted) game.close();
      this.#present(game, signal);
    } catch (problem) {
      if (signal.aborted) return;
      if (!(problem instanceof Problem)) throw problem;
      if (this.#lastId && !given && !afresh) return this.#reopen();
      view.showFailure(problem.detail);
      emit(this, "error", problem);
    }
  }

  /** @param {Seahaven} api @param {string | Race} given @param {AbortSignal} signal */
  async #openRace(api, given, signal) {
    const [{ playRace }, race] = await Promise.all([
      import("./race.js"), // Most pages have no race, and need not load it.
      typeof given === "string" ? api.race(given, { signal }) : given,
    ]);
    signal.throwIfAborted();
    if (race !== given) signal.addEventListener("abort", () => race.close());
    on(race, "change", () => emit(this, "race", race), signal);
    emit(this, "race", race);
    return playRace(race, this.#view, (problem) => this.#report(problem), signal);
  }

  /** The game that was on show has gone. */
  #reopen() {
    this.#lastId = undefined;
    this.#open();
  }

  /** @param {Game} game @param {AbortSignal} signal */
  #present(game, signal) {
    if (signal.aborted) return;
    this.#game = game;
    this.#lastId = game.id;
    let finished = game.confirmed.status !== "playing";
    /** @type {(cause: string, steps: Step[]) => void} */
    const changed = (cause, steps) => {
      this.#show(game, cause, steps);
      emit(this, "change", game);
      if (finished || game.confirmed.status === "playing") return;
      finished = true;
      emit(this, "finish", game);
    };
    on(game, "change", ({ cause, steps }) => changed(cause, steps), signal);
    on(game, "problem", (problem) => this.#report(problem), signal);
    signal.addEventListener("abort", () => hints.delete(game));

    // A hidden tab holds no connection.
    let following = new AbortController();
    const follow = () => {
      following.abort();
      following = new AbortController();
      const wait = [...onPage].indexOf(this) < MOST_LONG_POLLS ? undefined : 0;
      if (!signal.aborted && !document.hidden) game.follow({ signal: following.signal, wait });
    };
    document.addEventListener("visibilitychange", follow, { signal });
    signal.addEventListener("abort", follow);
    follow();
    changed("start" in game.confirmed ? "deal" : "open", []);
  }

  /** @param {Game} game @param {string} cause @param {Step[]} steps */
  #show(game, cause, steps) {
    const view = this.#view;
    const moved = JSON.stringify(view.board.position) !== JSON.stringify(game.position);
    view.board.legalMoves = game.readOnly ? null : game.legalMoves;
    if (cause === "open") view.board.position = game.position;
    else view.board.play(steps, game.position);
    this.#redraw();
    if (cause === "confirmed" && !moved) return;
    hints.delete(game);
    view.board.highlight = null;
    view.answer?.(false);
    view.announce(SPOKEN[cause] ?? "");
    if (game.stuck && !game.readOnly) {
      const { Undo, Hint } = this.#actions;
      const offered = { ...(game.canUndo && { Undo }), Hint };
      this.showMessage("You are stuck: no useful move is left.", view.hasControls ? offered : {});
    } else if (cause !== "deal" && cause !== "open") this.showMessage("");
  }

  #redraw() {
    const { game, race, deal, daily, controls } = this.#values;
    // Another game of the same deal would only be a restart.
    const canDeal = !game && !race && !((deal || daily) && this.#game?.status === "playing");
    this.#view.update(this.#game, { controls: controls !== "none", canDeal });
  }

  /** @param {Move} move */
  #move(move) {
    // If another device fills the first free cell meanwhile, the next one will do as well.
    const to = move.to === `cell:${this.#game?.position.cells.indexOf(null)}` ? "cell" : move.to;
    this.#attempt((game) => game.move({ ...move, to }));
  }

  /** @param {(game: Game) => unknown} act */
  async #attempt(act) {
    const { signal } = this.#session;
    try {
      if (this.#game && !signal.aborted) await act(this.#game);
    } catch (problem) {
      if (signal.aborted) return;
      if (!(problem instanceof Problem)) throw problem;
      if (problem.code !== "illegal_move") return this.#report(problem);
      this.showMessage(problem.detail);
      this.#refusalShown = true;
    }
  }

  /** @param {Problem} problem */
  #report(problem) {
    const moved = "This game has moved on elsewhere, so not all your moves could be made.";
    const gone = problem.code === "not_found" && !this.#values.game && !this.#values.race;
    const text = problem.code === "stale_version" ? moved : problem.detail;
    this.showMessage(text, gone ? { "New game": () => this.#reopen() } : {});
    emit(this, "error", problem);
  }

  /** @param {Seahaven} api @param {AbortSignal} signal */
  #watchConnection(api, signal) {
    /** @type {string | null} */
    let told = null;
    /** @param {Problem} waitedOn */
    const waiting = async (waitedOn) => {
      const unanswered = waitedOn.code === "unreachable";
      const refused = unanswered && !this.#game && (await refusesThisOrigin(api));
      const detail = `The game's server does not allow pages from ${location.origin}.`;
      const problem = refused ? new Problem({ code: "origin_refused", detail }) : waitedOn;
      if (signal.aborted || told === null) return;
      const kept = unanswered && this.#game ? " Your moves go through when it is back." : "";
      this.#view.showConnection(problem.detail + kept, { "Try now": () => api.retryNow() });
      if (told !== problem.code) emit(this, "error", problem);
      told = problem.code;
    };
    on(
      api,
      "waiting",
      (problem) => {
        told ??= "";
        waiting(problem);
      },
      signal,
    );
    on(
      api,
      "restored",
      () => {
        told = null;
        this.#view.showConnection("");
      },
      signal,
    );
    addEventListener("online", () => api.retryNow(), { signal });
  }

  /** Says whether the key meant anything to the game. @param {KeyboardEvent} event */
  #onKey(event) {
    const { board, answer, hasControls } = this.#view;
    const [target] = event.composedPath();
    if (target instanceof Element && target.matches(":read-write, select")) return false;
    if (answer && event.key === "Escape") answer(false);
    if (answer) return event.key === "Escape";
    const control = hasControls && controlFor(event);
    if (control) this.#actions[control]();
    if (control || event.composedPath().includes(board)) return Boolean(control);
    const { key, repeat, ctrlKey, metaKey, altKey } = event;
    const init = { key, repeat, ctrlKey, metaKey, altKey, cancelable: true };
    return !board.dispatchEvent(new KeyboardEvent("keydown", init));
  }
}

/** @type {(target: EventTarget, type: string, listener: (detail: any) => void, signal: AbortSignal) => void} */
function on(target, type, listener, signal) {
  target.addEventListener(type, (event) => listener(/** @type {CustomEvent} */ (event).detail), {
    signal,
  });
}
