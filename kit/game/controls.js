// What the controls do, and their keys.

/** @import { Game } from "../client.js" */
/** @import { Messages } from "../messages.js" */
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

/** @type {(game: Game, m: Messages) => string} */
const stakeIn = (game, m) =>
  isRankedDaily(game) && game.counts.total_moves ? ` ${m.rankedTry}` : "";

/**
 * The view runs one only while it is enabled.
 * @type {Record<Exclude<Control, "rules">, (playing: Playing, view: View, dealAnother: () => void) => unknown>}
 */
export const CONTROLS = {
  undo: ({ game }) => game.undo(),
  redo: ({ game }) => game.redo(),

  async hint(playing, view) {
    const { game } = playing;
    const cost = (/** @type {Messages} */ m) =>
      game.confirmed.puzzle ? m.puzzleHintText : `${m.rankedTry} ${m.hintText}`;
    const isFree = !isRankedDaily(game) && game.confirmed.puzzle?.result !== null;
    if (isFree || (await view.ask((m) => [m.hintTitle, cost(m), m.takeHint])))
      await playing.showHint();
  },

  async restart({ game, puzzle }, view) {
    if (puzzle?.hasResult) puzzle.tryAgain();
    else if (await view.ask((m) => [m.restartTitle, m.restartText, m.restart])) game.restart();
  },

  async resign({ game }, view) {
    const { puzzle } = game.confirmed;
    const showsSolution = puzzle && puzzle.result !== "solved";
    const text = (/** @type {Messages} */ m) =>
      showsSolution
        ? `${puzzle.result ? m.resignText : m.puzzleResignText} ${m.solutionFollows}`
        : m.resignText + stakeIn(game, m);
    if (!(await view.ask((m) => [m.resignTitle, text(m), m.resign]))) return;
    // The solution is of the puzzle's own position, and the player may have lost since.
    if (showsSolution && game.canUndo) game.restart();
    game.resign();
  },

  async new({ game }, view, dealAnother) {
    if (game.status === "playing" && game.counts.total_moves) {
      if (!(await view.ask((m) => [m.newTitle, m.newText + stakeIn(game, m), m.resignAndDeal])))
        return;
      game.resign();
    }
    await game.settled();
    dealAnother();
  },
};
