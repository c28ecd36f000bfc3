// Asks the server for a hint, and shows it.

import * as api from "../api/routes.js";
import { ask } from "../ui/dialogs.js";
import { notify } from "../ui/notices.js";
import { moveName, spelled } from "../ui/words.js";

const LEAVES_THE_LEADERBOARD = {
  title: "Take a hint?",
  text: "This is your one ranked try at this daily. With a hint it cannot go on the leaderboard.",
  yes: "Take the hint",
};

// Each hint is counted, so one that the player has paid for is shown again for free.
let last = null;

export async function showHint(session, board, { newGame }) {
  const seen = session.game;
  if (seen?.daily && seen.ranked && seen.status === "playing") {
    if (!(await ask(LEAVES_THE_LEADERBOARD)) || session.game.id !== seen.id) return;
  }
  session.input(async (game) => {
    if (last?.game.id !== game.id || last.version !== game.version) {
      last = await api.act(game, "hint");
      session.adopt(last.game, "hint");
    }
    const hint = last;

    // A second click on the notice's button must not act on the position after the first.
    const once = (action, body) => () =>
      session.submit(action, body, (send) => session.game.version === hint.version && send());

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
