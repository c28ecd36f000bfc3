// What the controls do, and their keys.

/** @import { Hint } from "#api" */
/** @import { Game } from "../client.js" */
/** @import { View } from "./view.js" */

import { moveName, spelled } from "../words.js";

const RULES = `Build each suit from Ace to King on the foundations, at the top right.

You may move the last card of a column, or a card in a cell. A column takes the next lower card of the same suit, and only a King may fill an empty one. Each of the four cells holds one card.

Tap a card to send it to the best place, or drag it. With a keyboard, choose a card with the arrows, and press Enter to play it or Space to pick it up.`;
const RANKED_TRY = "This is your one ranked try at this daily.";

/** @type {Record<string, string>} */
const KEYS = { u: "Undo", z: "Undo", y: "Redo", h: "Hint" };

/** The name of the control that a key press means, if any. @param {KeyboardEvent} event */
export function controlFor({ key, ctrlKey, metaKey, altKey, shiftKey, repeat }) {
  const letter = key.toLowerCase();
  const name = letter === "z" && shiftKey ? "Redo" : KEYS[letter];
  const withCommand = (ctrlKey || metaKey) && letter !== "z" && letter !== "y";
  return altKey || withCommand || (repeat && name === "Hint") ? undefined : name;
}

/** @type {(game: Game) => string} */
const stakeIn = ({ confirmed, counts }) =>
  confirmed.daily && confirmed.ranked && counts.total_moves ? ` ${RANKED_TRY}` : "";

/** Each hint is counted, so one that was taken is shown again for free. @type {WeakMap<Game, Promise<Hint>>} */
export const hints = new WeakMap();

/**
 * Each control takes the game that is shown.
 * @param {() => View} view
 * @param {() => void} dealAnother
 * @returns {Record<string, (game: Game) => unknown>}
 */
export const controlsFor = (view, dealAnother) => ({
  Undo: (game) => game.canUndo && game.undo(),
  Redo: (game) => game.canRedo && game.redo(),
  Hint: (game) => game.status === "playing" && showHint(game, view()),
  Rules: () => view().ask("How to play", RULES),

  async Restart(game) {
    if (game.status !== "playing") return;
    const text = "The cards go back to the start. This cannot be undone.";
    if (await view().ask("Restart this deal?", text, "Restart")) game.restart();
  },

  async Resign(game) {
    if (game.status !== "playing") return;
    const text = `The game ends for good.${stakeIn(game)}`;
    if (await view().ask("Resign this game?", text, "Resign")) game.resign();
  },

  async New(game) {
    if (game.status === "playing" && game.counts.total_moves) {
      const text = `This resigns the game that you are playing.${stakeIn(game)}`;
      if (!(await view().ask("Start another game?", text, "Resign and deal"))) return;
      game.resign();
    }
    await game.settled();
    dealAnother();
  },
});

/** @param {Game} game @param {View} view */
async function showHint(game, view) {
  if (game.confirmed.daily && game.confirmed.ranked) {
    const text = `${RANKED_TRY} With a hint it cannot go on the leaderboard.`;
    if (!(await view.ask("Take a hint?", text, "Take the hint"))) return;
  }
  const asked = hints.get(game) ?? game.hint();
  hints.set(game, asked);
  const hint = await asked.catch((problem) => {
    hints.delete(game);
    throw problem;
  });
  if (hints.get(game) !== asked) return; // The game has moved on.

  const { move, verdict, undos_to_winnable: undos } = hint;
  view.board.highlight = move;
  if (move) view.notify(`Move the ${moveName(move)}.`, { "Play it": () => game.move(move) });
  else if (verdict === "unknown") view.notify("The solver could not tell whether this can be won.");
  else if (!undos) view.notify("This deal cannot be won, however it is played.");
  else {
    const goBack = () => {
      for (let left = undos; left; left--) game.undo();
    };
    view.notify(`This can no longer be won: go back ${spelled(undos, "move")}.`, {
      "Go back": goBack,
    });
  }
}
