// Turns what the player does with a card into a move. Pointer and keyboard both come through here.

import { glide, shake } from "../table/motion.js";
import { layOut, stackFrom } from "../table/piles.js";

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

  /** For when the legal moves change while a card is raised. */
  refresh() {
    this.lift(this.#lifted);
  }

  /** A move without `to`: the server picks the place. */
  tap = async (card) => {
    // Tapping again at a card that is slow to go must not move it twice.
    if (card.matches(".waiting")) return;
    card.classList.add("waiting");
    await this.#session.input(() => this.#move(card));
    await this.#board.settled;
    card.classList.remove("waiting");
  };

  /** Taps whichever card is last in a pile once the moves before this one have been made. */
  tapPile(place) {
    this.#session.input(({ position }) => {
      const card = new Map(layOut(position)).get(place).at(-1);
      return card && this.#move(this.#board.card(card));
    });
  }

  async drop(card, pile) {
    const stack = stackFrom(card);
    const to = pile.dataset.place;
    await this.#session.input(async () => {
      if (this.#session.findMove({ card: card.dataset.card, to })) {
        this.placed = stack.map((each) => each.dataset.card);
        this.#board.anticipate(stack, this.#board.pile(to, card.dataset.card));
      }
      await this.#move(card, to).finally(() => (this.placed = []));
    });
    await this.#board.settled;
    glide(
      stack.filter((each) => each.matches(".dragged:not(.lifted)")),
      () => {},
    );
  }

  async #move(element, to) {
    const { card } = element.dataset;
    const { cells, columns } = this.#session.game.position;
    // Autoplay may have taken it home while this waited in the queue.
    if (![...cells, ...columns.flat()].includes(card)) return;
    try {
      await this.#session.move({ card, to });
    } catch (problem) {
      if (problem.code === "illegal_move") shake(element);
      throw problem;
    }
  }
}
