// Turns what the player does with a card into a move. Pointer and keyboard both come through here.

import { shake } from "../table/motion.js";
import { isHome, stackFrom } from "../table/piles.js";

export class Hand {
  /** The cards that are already shown where the move in flight will put them. */
  placed = [];

  #session;
  #board;
  #lifted = null;

  constructor(session, board) {
    this.#session = session;
    this.#board = board;
  }

  /** The piles that the server says this card may go to. */
  destinations({ dataset: { card } }) {
    const moves = this.#session.game.legal_moves.filter((move) => move.card === card);
    const piles = moves.map((move) => this.#board.pile(move.to, card));
    return this.#board.piles.filter((pile) => piles.includes(pile));
  }

  /** Raises a card and marks its destinations; null lowers it. */
  lift(card) {
    this.#lifted = card;
    this.#board.mark("lifted", card ? stackFrom(card) : []);
    this.#board.mark("legal", card ? this.destinations(card) : []);
  }

  /** For when the table or the legal moves change while a card is raised. */
  refresh() {
    this.lift(this.#lifted && !isHome(this.#lifted) ? this.#lifted : null);
  }

  /** A move without `to`: the server picks the place. */
  tap = (card) => {
    // Tapping again at a card that is slow to go must not move it twice.
    if (!card.matches(".waiting")) this.#move(card);
  };

  /** Taps whichever card is last in a pile once the moves before this one have been made. */
  tapPile(from) {
    this.#session.submit("moves", { from });
  }

  drop(card, pile) {
    this.#move(card, pile.dataset.place);
  }

  async #move(element, to) {
    const request = { card: element.dataset.card, to };
    element.classList.add("waiting");
    await this.#session.submit("moves", request, async (send) => {
      if (to) this.#anticipate(this.#session.findMove(request));
      try {
        await send();
      } catch (problem) {
        if (problem.code === "illegal_move") shake(element);
        throw problem;
      } finally {
        this.placed = [];
      }
    });
    await this.#board.settled;
    element.classList.remove("waiting");
  }

  #anticipate(move) {
    if (!move) return;
    const column = this.#session.game.position.columns.find((cards) => cards.includes(move.card));
    this.placed = column ? column.slice(-move.count) : [move.card];
    this.#board.anticipate(this.placed, move.to);
  }
}
