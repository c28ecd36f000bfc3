// The part of the catalogue that the Rules button shows, with a text for each variant.

/** @type {(building: string, ...more: (string | false)[]) => string} */
const rulesWith = (building, ...more) =>
  [
    "Build each suit from Ace to King on the foundations, at the top right. A card there is home, and never comes back.",
    `You may move the last card of a column, or a card in a cell. A column takes the next lower card of ${building}. Each of the four cells holds one card.`,
    ...more.filter(Boolean),
    "Tap a card to send it to the best place, or drag it. With a keyboard, choose a card with the arrows, and press Enter to play it or Space to pick it up.",
  ].join("\n\n");

const KINGS_ONLY = "and only a King may fill an empty one";
const ANY_CARD = "and any card may fill an empty one";
const RUN = "Cards in order at the end of a column are a run.";
const LONGEST_RUN = `${RUN} A run moves together if there is room: one card, and one more for each empty cell. Each empty column doubles that, other than the one that the run goes to.`;

export const howToPlay = {
  rulesTitle: "How to play",
  /** Follows the rules of a game in which every card that can go home is sent there. */
  autoplayRule: "A card that can go home goes by itself.",
  /** For Seahaven Towers. */
  rulesText: rulesWith(`the same suit, ${KINGS_ONLY}`),
  relaxedSeahavenRules: rulesWith(
    `the same suit, ${KINGS_ONLY}`,
    `${RUN} A run of any length moves together, even when the cells are full.`,
  ),
  /** @type {(options: import("#api").RulesRequest) => string} */
  bakersGameRules: ({ sequence_moves = true }) =>
    rulesWith(`the same suit, ${ANY_CARD}`, sequence_moves && LONGEST_RUN),
  /** @type {(options: import("#api").RulesRequest) => string} */
  freeCellRules: ({ sequence_moves = true, autoplay = true }) =>
    rulesWith(
      `the other colour, ${ANY_CARD}`,
      sequence_moves && LONGEST_RUN,
      autoplay &&
        "A card goes to its foundation by itself only when no other card could need to lie on it. You may send it sooner.",
    ),
};
