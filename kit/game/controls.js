// What the controls do, and their keys.

/** @import { Game } from "../client.js" */
/** @import { Playing } from "./playing.js" */
/** @import { Control, View } from "./view.js" */

/** @type {Record<string, Control>} */
const KEYS = { u: "undo", z: "undo", y: "redo", h: "hint" };

/** The control that a key press means, if any. @param {KeyboardEvent} event */
export function controlFor({ key, ctrlKey, metaKey, altKey, shiftKey, repeat }) {
  const letter = key.toLowerCase();
  const name = letter === "z" && shiftKey ? "redo" : KEYS[letter];
  const withCommand = (ctrlKey || metaKey) && letter !== "z" && letter !== "y";
  return altKey || withCommand || (repeat && name === "hint") ? undefined : name;
}

/** @param {Game} game */
const isRankedDaily = ({ confirmed }) => confirmed.daily && confirmed.ranked;

/** @type {(game: Game, view: View) => string} */
const stakeIn = (game, view) =>
  isRankedDaily(game) && game.counts.total_moves ? ` ${view.messages.rankedTry}` : "";

/**
 * The view runs one only while it is enabled.
 * @type {Record<Exclude<Control, "rules">, (playing: Playing, view: View, dealAnother: () => void) => unknown>}
 */
export const CONTROLS = {
  undo: ({ game }) => game.undo(),
  redo: ({ game }) => game.redo(),

  async hint(playing, view) {
    const m = view.messages;
    const { game } = playing;
    const cost = isRankedDaily(game)
      ? `${m.rankedTry} ${m.hintText}`
      : game.confirmed.puzzle?.result === null && m.puzzleHintText;
    if (!cost || (await view.ask(m.hintTitle, cost, m.takeHint))) await playing.showHint();
  },

  async restart({ game }, view) {
    const m = view.messages;
    if (await view.ask(m.restartTitle, m.restartText, m.restart)) game.restart();
  },

  async resign({ game }, view) {
    const m = view.messages;
    if (await view.ask(m.resignTitle, m.resignText + stakeIn(game, view), m.resign)) game.resign();
  },

  async new({ game }, view, dealAnother) {
    const m = view.messages;
    if (game.status === "playing" && game.counts.total_moves) {
      if (!(await view.ask(m.newTitle, m.newText + stakeIn(game, view), m.resignAndDeal))) return;
      game.resign();
    }
    await game.settled();
    dealAnother();
  },
};
