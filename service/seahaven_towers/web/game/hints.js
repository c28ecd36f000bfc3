// Asks the server for a hint, and shows it.

import * as api from "../api/routes.js";
import { ask } from "../ui/dialogs.js";
import { notify } from "../ui/notices.js";
import { moveName, spelled } from "../ui/words.js";

const LEAVES_THE_LEADERBOARD = {
  title: "Take a hint?",
  text: "A game with a hint does not go on the daily leaderboard.",
  yes: "Take the hint",
};

export async function showHint(session, board, { newGame }) {
  if (session.game?.daily && session.game.ranked && !(await ask(LEAVES_THE_LEADERBOARD))) return;
  session.input(async (game) => {
    const hint = await api.act(game, "hint");
    session.adopt(hint.game, "hint");

    // A second click on the notice's button must not act on the position after the first.
    const once = (action, body) => () =>
      session.input((now) => now.version === hint.version && session.act(action, body));

    const { move, verdict, undos_to_winnable: undos } = hint;
    if (move) {
      board.mark("hinted", [board.card(move.card), board.pile(move.to, move.card)]);
      notify(`Move the ${moveName(move)}.`, { actions: { "Play it": once("moves", move) } });
    } else if (verdict === "unknown") {
      notify("The solver could not tell whether this can be won.");
    } else if (undos) {
      const actions = Array(Math.min(undos, 1000)).fill({ type: "undo" });
      notify(`This can no longer be won: go back ${spelled(undos, "move")}.`, {
        tone: "warning",
        actions: { "Go back": once("batch", { actions }) },
      });
    } else {
      notify("This deal cannot be won, however it is played.", {
        tone: "warning",
        actions: { "New game": newGame },
      });
    }
  });
}
