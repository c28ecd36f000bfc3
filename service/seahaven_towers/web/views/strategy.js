// @ts-check
// The help's three lines of advice for each variant.

/** @import { Variant } from "../../kit/types/api.js" */

/** @type {Record<Variant, string[]>} */
export const STRATEGY = {
  seahaven: [
    "Before you put a card in a cell, see how it will get out again.",
    "Dig first for the Aces and 2s that have the fewest cards on them.",
    "Think twice before you build on a column that holds a lower card of the same suit, since that buries it deeper.",
  ],
  relaxed_seahaven: [
    "Build long runs. A run moves as easily as one card, so it needs no cell.",
    "Empty a column when a King is free to take it, and gather that King's suit on it.",
    "Save the cells for digging out Aces and 2s, and see how each card will get out again.",
  ],
  bakers_game: [
    "Empty a column early. It holds a whole run, where a cell holds one card.",
    "Each card has only one card that it can go on, so find that one before you use a cell.",
    "Think twice before you build on a column that holds a lower card of the same suit, since that buries it deeper.",
  ],
  freecell: [
    "Free the Aces and 2s first, and keep as many cells empty as you can.",
    "Empty a column early, and fill it with a high card that others can go on.",
    "Keep the foundations level. A card that you send home early may be the one that another needed to lie on.",
  ],
};
