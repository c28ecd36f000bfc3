/** @import { RulesRequest, Variant } from "#api" */
/** @import { Game, Race, Token } from "../client.js" */
/** @import { Messages } from "../messages.js" */
/** @import { Reopening } from "./session.js" */

import { adoptStyles, Base, parsed, takeEarlyProperties } from "../dom.js";
import { CONTROLS, controlFor } from "./controls.js";
import { isOn, isToken, KINDS, variantOf } from "./opening.js";
import { Session } from "./session.js";
import { STYLES } from "./styles.js";
import { View } from "./view.js";

// A browser opens only six connections to a server, and moves need some of them.
const MOST_LONG_POLLS = 3;

/** @type {Set<GameElement>} */
const onPage = new Set();

/**
 * `<seahaven-game>`: a whole game, with its controls and messages.
 * Fires "seahaven-change" and "seahaven-finish" with the `Game`, and "seahaven-error" with a `Problem`.
 * In a race it also fires "seahaven-race" with the `Race`, and "seahaven-puzzle" with the `Game`
 * when a puzzle gets its result.
 */
export class GameElement extends Base {
  static observedAttributes = [
    "server",
    "token",
    ...KINDS,
    "variant",
    "rules",
    "coach",
    "controls",
  ];

  /** @type {Record<string, any>} */ #values = {};
  /** The values that the session was opened with. @type {unknown[]} */ #opened = [];
  /** @type {Session | null} */ #session = null;
  /** The game to go back to after a time off the page. @type {string | undefined} */ #lastId;
  /** The session cannot go on with the token that the element has now. */
  #needsNewClient = false;
  /** @type {View} */
  #view = new View(this, (name) => {
    const playing = this.#session?.playing;
    playing?.attempt(() =>
      CONTROLS[name](playing, this.#view, () => this.#reopen({ afresh: true })),
    );
  });

  constructor() {
    super();
    for (const type of ["seahaven-move", "seahaven-illegal"]) {
      this.#view.board.addEventListener(type, (event) =>
        this.#session?.playing?.move(/** @type {CustomEvent} */ (event).detail),
      );
    }
    this.addEventListener("keydown", (event) => this.#onKey(event) && event.preventDefault());
  }

  /** The game on show. */
  get current() {
    return this.#session?.playing?.game ?? null;
  }

  /** Replaces any of the kit's words. @returns {Partial<Messages> | null | undefined} */
  get messages() {
    return this.#values.messages;
  }
  set messages(value) {
    this.#values.messages = value;
    this.#view.translate(value);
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
  /** An id, "daily" or "next". @returns {string | number | null | undefined} */
  get puzzle() {
    return this.#values.puzzle;
  }
  set puzzle(value) {
    this.#set("puzzle", value);
  }
  /** Of the games that it deals. @returns {Variant | null | undefined} */
  get variant() {
    return this.#values.variant;
  }
  set variant(value) {
    this.#set("variant", value);
  }
  /** Whether the games that it deals are coached. */
  get coach() {
    return isOn(this.#values.coach);
  }
  set coach(value) {
    this.#set("coach", value);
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
   * Shows a line of your own until the player's next action. A standing one stays until you
   * replace it, and shows whenever the game has nothing to say. An empty text takes either away.
   * @param {string} text
   * @param {Record<string, () => unknown>} [buttons] By their labels.
   * @param {{standing?: boolean}} [options]
   */
  showMessage(text, buttons = {}, { standing = false } = {}) {
    const worded = text ? () => ({ text, buttons: Object.entries(buttons) }) : null;
    this.#view.area.update(standing ? { ofThePage: worded } : { note: worded, passing: null });
  }

  /** Gives the keyboard to the table. */
  focus() {
    this.#view.board.focus();
  }

  connectedCallback() {
    adoptStyles(this, STYLES);
    takeEarlyProperties(this);
    onPage.add(this);
    this.#askForToken();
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
    // At once, so that the page can give a message for the next game before that is open.
    if (KINDS.includes(name) && (value ?? null) !== (this.#values[name] ?? null))
      this.showMessage("");
    this.#values[name] = value ?? null;
    if (name === "token") this.#askForToken();
    setTimeout(() => this.#sync());
  }

  /** Even the same function may now give another player's. */
  #askForToken() {
    const { token, game } = this.#values;
    const identity = this.#session?.identity;
    if (!identity || (game && typeof game === "object")) return;
    if (identity.hasToken && isToken(token)) identity.check(token);
    else this.#needsNewClient ||= identity.hasToken || token != null;
  }

  #sync() {
    const { server, game, race, puzzle, deal, daily, rules, controls } = this.#values;
    const badControls = (controls ?? "none") !== "none";
    const kinds = KINDS.map((name) => this.#values[name]);
    const wanted = [
      server,
      ...kinds,
      variantOf(this.#values),
      JSON.stringify(parsed(rules) ?? null),
      this.coach,
      badControls,
    ];
    const changed = wanted.some((value, i) => (value ?? null) !== this.#opened[i]);
    this.#opened = wanted.map((value) => value ?? null);
    this.#lastId = changed ? undefined : (this.current?.id ?? this.#lastId);
    this.#view.update({
      controls: controls !== "none",
      // Another game of the same deal would only be a restart.
      canDeal: (shown) =>
        !game && !race && !puzzle && !((deal || daily) && shown?.status === "playing"),
    });

    if (!this.isConnected) this.#close();
    else if (this.#needsNewClient) this.#reopen({ lastId: this.#lastId });
    else if (!this.#session || changed) this.#open({ lastId: this.#lastId });
  }

  #close() {
    this.#session?.end();
    this.#session = null;
    this.#needsNewClient = false;
    const view = this.#view;
    view.answer?.(false);
    view.mark({ highlight: null, frozen: null, needed: null, blocker: null });
    Object.assign(view.board, { legalMoves: null, position: null });
    view.showFailure(null);
    view.area.update({ wait: null, passing: null, standing: null });
    view.update({ game: null, isConcealed: false });
  }

  /** The last game's news does not belong to the next. @param {Reopening} [how] */
  #reopen(how) {
    this.showMessage("");
    this.#open(how);
  }

  /** @param {Reopening} [how] */
  #open(how = {}) {
    this.#close();
    const session = new Session({
      element: this,
      view: this.#view,
      values: this.#values,
      reopen: (again) => this.#reopen(again),
      mayLongPoll: () => [...onPage].indexOf(this) < MOST_LONG_POLLS,
      showWait: () => session.reporter.showWait(),
    });
    this.#session = session;
    session.open(how);
  }

  /** Says whether the key meant anything to the game. @param {KeyboardEvent} event */
  #onKey(event) {
    const { board, answer, hasControls } = this.#view;
    const [target] = event.composedPath();
    if (/** @type {Element} */ (target).matches(":read-write, select")) return false;
    if (answer && event.key === "Escape") answer(false);
    if (answer) return event.key === "Escape";
    const control = hasControls && controlFor(event);
    if (control) this.#view.press(control);
    if (control || event.composedPath().includes(board)) return Boolean(control);
    const { key, repeat, ctrlKey, metaKey, altKey } = event;
    const init = { key, repeat, ctrlKey, metaKey, altKey, cancelable: true };
    return !board.dispatchEvent(new KeyboardEvent("keydown", init));
  }
}
