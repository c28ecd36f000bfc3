// The part of the catalogue that the rules and the client need. They load none of the rest.

/** @type {Record<string, string>} */
const RANKS = { A: "Ace", T: "10", J: "Jack", Q: "Queen", K: "King" };
/** @type {Record<string, string>} */
export const SUITS = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };

/** @type {(number: number, noun: string) => string} */
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** @typedef {(text: string) => string} AboutOne */
/** @typedef {(first: string, second: string) => string} AboutTwo */

export const problemMessages = {
  /** Takes a code such as "8C". Every other entry is given cards by name. @type {AboutOne} */
  card: (code) => `${RANKS[code[0]] ?? code[0]} of ${SUITS[code[1]]}`,
  /** A refusal that came from the server. @type {(problem: {code: string, detail: string}) => string} */
  problem: ({ detail }) => detail,

  /** @type {AboutOne} */
  notACard: (text) => `${text} is not a card such as 7D, or a place such as column:0.`,
  /** @type {(columns: number) => string} */
  wrongVariant: (columns) => `The position's field variant must name a game of ${columns} columns.`,
  runsAlwaysMove: "In this variant sequence_moves cannot be off.",
  /** @type {AboutOne} */
  cardIsHome: (card) => `The ${card} is home, and cannot leave its foundation.`,
  /** @type {AboutTwo} */
  cardIsIn: (card, place) => `The ${card} is in ${place}.`,
  /** @type {AboutTwo} */
  covered: (card, cover) => `The ${card} is covered by the ${cover}.`,
  /** @type {AboutTwo} */
  coveredByRun: (card, cover) =>
    `The ${card} is covered by the ${cover}, and this game moves one card at a time.`,
  /** @type {(card: string, count: number) => string} */
  wrongCount: (card, count) => `Moving the ${card} moves ${counted(count, "card")}.`,
  /** @type {(count: number, limit: number) => string} */
  runTooLong: (count, limit) =>
    `That run has ${count} cards, and the empty cells allow ${limit} at a time.`,
  /** For a variant whose runs can also wait in empty columns. @type {(count: number, limit: number, toEmptyColumn: boolean) => string} */
  runTooLongForColumns: (count, limit, toEmptyColumn) =>
    `That run has ${count} cards, and the empty cells and ${toEmptyColumn ? "the other empty " : ""}columns allow ${limit} at a time.`,
  /** @type {AboutOne} */
  nowhereToGo: (card) => `The ${card} has nowhere to go.`,
  /** @type {AboutOne} */
  noColumn: (card) => `No column takes the ${card}.`,
  /** @type {AboutTwo} */
  noSuchColumn: (place, last) => `This game has no ${place}. Its last is ${last}.`,
  cellsFull: "All four cells are full.",
  /** @type {AboutOne} */
  cellHolds: (card) => `That cell holds the ${card}.`,
  /** @type {AboutOne} */
  targetInCell: (target) => `Nothing goes on the ${target} in a cell.`,
  /** @type {AboutOne} */
  targetOfOtherSuit: (target) => `The ${target} is on another suit's foundation.`,
  /** @type {AboutOne} */
  targetCovered: (target) => `The ${target} has a card on it already.`,
  /** @type {AboutOne} */
  alreadyThere: (card) => `The ${card} is already there.`,
  /** @type {AboutTwo} */
  notDue: (card, due) => `The ${card} has to wait: its foundation needs the ${due} next.`,
  kingRequired: "Only a King can go in an empty column.",
  /** @type {AboutTwo} */
  takesOnly: (target, card) => `Only the ${card} can go on the ${target}.`,
  /** @type {(target: string, one: string, other: string) => string} */
  takesEither: (target, one, other) => `Only the ${one} or the ${other} can go on the ${target}.`,
  /** @type {AboutOne} */
  takesNothing: (target) => `Nothing can go on the ${target}.`,

  gameOver: "This game is over.",
  nothingToUndo: "There is no move to undo.",
  nothingToRedo: "There is no undone move to redo.",
  movedOn: "This game has moved on elsewhere, so not all your moves could be made.",
  gameClosed: "This game is closed.",
  notYourGame: "This game is someone else's.",

  unreachable: "No connection to the game's server.",
  slowServer: "The game's server is not answering.",
  slowToken: "Waiting for this site to sign you in.",
  failedToken: "This site could not sign you in.",
  signedOut: "You are not signed in to this site.",
};
