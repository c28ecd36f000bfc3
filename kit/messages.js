// Every word that the kit shows or speaks, in English. An element's `messages` replaces any of them.
// An entry is a string, or a function that is given numbers and words that are already made.

/** @import { Explanation, Hint, Review, Variant } from "#api" */
/** @import { AboutOne, AboutTwo } from "./messages/problems.js" */

import { howToPlay } from "./messages/how-to-play.js";
import { counted, problemMessages, SUITS } from "./messages/problems.js";
import { variants } from "./rules/variants.js";

/** @typedef {typeof messages} Messages */
/** @typedef {(number: number) => string} AboutNumber */

const NUMBERS = "no one two three four five six seven eight nine ten".split(" ");

/** @type {(number: number, noun: string) => string} */
const spelled = (number, noun) => counted(number, noun).replace(/\d+/, NUMBERS[number] ?? "$&");

/** @type {AboutOne} */
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const messages = {
  ...problemMessages,
  ...howToPlay,

  /**
   * A refusal that came from the server. Its `detail` is kept unless it speaks of tokens or fields.
   * @type {(problem: {code: string, detail: string, errors?: Record<string, string[]>}) => string}
   */
  problem: ({ code, detail, errors }) => {
    if (code === "unauthenticated") return "You have been signed out. Sign in again to go on.";
    if (errors?.deal) return "There is no deal with that number.";
    return errors?.daily ? "There is no daily deal for that date." : detail;
  },

  /** The letter in a card's corner. Takes A, 2 to 9, T, J, Q or K. @type {AboutOne} */
  rankLetter: (rank) => (rank === "T" ? "10" : rank),

  // The table, for screen readers. Places are numbered from 1.
  table: "Table",
  /** @type {AboutOne} */ cardLabel: (card) => card.toLowerCase(),
  /** @type {AboutOne} */ frozenCard: (label) => `${label}, frozen`,
  /** @type {AboutOne} */ neededCard: (label) => `${label}, needed`,
  /** @type {AboutOne} */ blockingCard: (label) => `${label}, in the way`,
  /** @type {AboutOne} */ pileLabel: (place) => capital(place),
  /** @type {AboutOne} */ emptyPile: (place) => `Empty ${place}`,
  /** @type {AboutNumber} */ column: (number) => `column ${number}`,
  /** @type {AboutNumber} */ cell: (number) => `cell ${number}`,
  foundation: "the foundation",
  /** Takes C, D, H or S. @type {AboutOne} */
  foundationOf: (suit) => `foundation of ${SUITS[suit]}`,
  /** @type {AboutTwo} */ step: (card, place) => `${capital(card)} to ${place}.`,
  /** @type {AboutNumber} */
  wentHome: (count) => `${capital(spelled(count, "card"))} to the foundations.`,
  /** @type {(card: string, places: number) => string} */
  holding: (card, places) => `Holding the ${card}: ${spelled(places, "place")} to go.`,
  putBack: "Put back.",
  dealt: "New game.",
  undone: "Undone.",
  redone: "Redone.",
  restarted: "Restarted.",

  // Moves and games.
  /** @type {(card: string, more: number) => string} */
  run: (card, more) => `${card} and ${spelled(more, "card")} on it`,
  /** @type {AboutTwo} */ moveOnto: (cards, target) => `${cards} onto the ${target}`,
  /** @type {AboutOne} */ moveToEmptyColumn: (cards) => `${cards} to an empty column`,
  /** @type {AboutOne} */ moveToCell: (card) => `${card} to a cell`,
  /** @type {AboutOne} */ moveHome: (card) => `${card} to the foundation`,
  /** Takes a name such as "bakers_game". @type {(variant: Variant) => string} */
  variantName: (variant) => variants[variant].title,
  /** @type {AboutOne} */ dealName: (number) => `Deal ${number}`,
  /** Takes a date such as 2026-01-31. @type {AboutOne} */
  dailyName: (date) =>
    `Daily, ${new Date(date).toLocaleDateString("en-GB", { dateStyle: "medium", timeZone: "UTC" })}`,
  /** @type {AboutOne} */ practice: (daily) => `${daily} (practice)`,
  raceName: "Race",
  /** @type {(id: string, rating: number) => string} */
  puzzleName: (id, rating) => `Puzzle ${id}, rated ${rating}`,
  customName: "Custom layout",
  dealing: "Dealing…",
  checkingPlayer: "Checking who is playing…",
  /** @type {AboutNumber} */ score: (cardMoves) => counted(cardMoves, "card move"),
  result: "Result",
  youWon: "You won!",
  won: "Won",
  resigned: "Resigned",

  // Controls, and their questions.
  controls: "Game",
  undo: "Undo",
  redo: "Redo",
  hint: "Hint",
  restart: "Restart",
  resign: "Resign",
  rules: "Rules",
  new: "New",
  newGame: "New game",
  cancel: "Cancel",
  close: "Close",
  restartTitle: "Restart this deal?",
  restartText: "The cards go back to the start. This cannot be undone.",
  resignTitle: "Resign this game?",
  resignText: "The game ends for good.",
  newTitle: "Start another game?",
  newText: "This resigns the game that you are playing.",
  resignAndDeal: "Resign and deal",
  rankedTry: "This is your one ranked try at this daily.",
  hintTitle: "Take a hint?",
  hintText: "With a hint it cannot go on the leaderboard.",
  takeHint: "Take the hint",

  // Advice.
  stuck: "You are stuck: no useful move is left.",
  /** @type {AboutOne} */ hintMove: (move) => `Move the ${move}.`,
  playIt: "Play it",
  verdictUnknown: "The solver could not tell whether this can be won.",
  neverWinnable: "This deal cannot be won, however it is played.",
  /** The server's own words are English. @type {(explanation: Explanation) => string} */
  explanation: ({ text }) => text,
  /** Takes a review, or a hint on a lost game, in which a move lost. @type {(review: Review | Hint) => string} */
  lesson: ({ lesson }) => `${lesson}`,

  // The coach, and puzzles.
  coachIsOn: "The coach will say when a move loses.",
  gameLost: "This game can no longer be won.",
  showProof: "Why?",
  hideProof: "Lesson",
  frozenKey: "The hatched cards can never move.",
  takeBack: "Take it back",
  /** @type {AboutOne} */
  betterMove: (move) => `The game can be won from here. Move the ${move}.`,
  puzzleGoal: "Get one more card home without losing the game.",
  puzzleSolved: "Solved!",
  puzzleFailed: "Not solved.",
  whySolved: "A card went home, and the game could still be won.",
  failedByHint: "You took a hint.",
  failedByResigning: "You resigned.",
  failedEarlier: "An earlier move lost the game.",
  /** @type {AboutNumber} */
  ratingChange: (points) => `Rating ${points < 0 ? "−" : "+"}${Math.abs(points)}.`,
  notRated: "Only your first try is rated.",
  playsOnSolved: "You solved this puzzle, and are playing on.",
  playsOnFailed: "You are playing on, but this try no longer counts.",
  /** @type {(moves: string[]) => string} */
  solution: (moves) => `The solution is to move the ${moves.join(", then the ")}.`,
  nextPuzzle: "Next",
  puzzleHintText: "With a hint, this puzzle counts as not solved.",
  puzzleResignText: "The puzzle then counts as not solved, which costs rating on a first try.",
  solutionFollows: "You will see the solution.",
  noSuchPuzzle: "There is no such puzzle.",

  // Waits. The next five follow the sentence that names the cause.
  movesWait: "Your moves are kept.",
  winWaits: "Your win is kept, and will be sent.",
  raceWaits: "Moves count only if they arrive in time.",
  hintWaits: "Your hint has to wait.",
  positionWaits: "The board is waiting, and takes no moves.",
  tryNow: "Try now",
  tryAgain: "Try again",
  playerChanged: "The player has changed, so this is another game.",
  guestChanged: "The server no longer knows the guest who played that game, so this is another.",
  leftMovesDropped: "Some moves that you had made in another tab or game no longer fit.",

  // Races. A time is given as 4:07.
  rivals: "Rivals",
  anonymous: "Anonymous",
  startRace: "Start the race",
  notInRace: "You are not in this race",
  /** @type {AboutNumber} */
  waitingForStart: (players) => `${counted(players, "player")} waiting for the start`,
  /** @type {AboutOne} */ startsIn: (time) => `Starts in ${time}`,
  go: "Go!",
  /** @type {AboutOne} */ timeLeft: (time) => `${time} left`,
  raceWon: "You won",
  raceResigned: "You resigned",
  timeUp: "Your time is up",
  /** @type {(rank: number, players: number, timedOut: boolean) => string} */
  raceRank: (rank, players, timedOut) =>
    `${timedOut ? "Your time is up. " : ""}You are number ${rank} of ${players}`,
  rivalReady: "ready",
  /** @type {AboutNumber} */ rivalHome: (cards) => `${cards} home`,
  /** @type {AboutOne} */ rivalWon: (time) => `won in ${time}`,
  rivalResigned: "resigned",
  rivalTimedOut: "out of time",

  // Faults of the page that holds the element.
  /** @type {AboutOne} */
  originRefused: (origin) => `The game's server does not allow pages from ${origin}.`,
  /** @type {(names: string[]) => string} */
  tooManyKinds: (names) => `Give only one of the attributes ${names.join(" and ")}.`,
  /** @type {AboutOne} */ emptyAttribute: (name) => `The attribute ${name} is empty.`,
  badControls: 'The attribute controls takes only "none".',
  rulesInRace: "A race has its own rules, so leave the attribute out.",
  coachInRace: "A race allows no coach, so leave the attribute out.",
  /** @type {(variants: string[]) => string} */
  badVariant: (variants) => `The attribute variant must be one of ${variants.join(", ")}.`,
  /** @type {AboutOne} */
  onlyInSeahaven: (name) => `The attribute ${name} is only for the variant seahaven.`,
  badRules: 'The attribute rules must be JSON, such as {"sequence_moves": true}.',
  badServer: "The attribute server must be an address, such as https://cards.example.",
  badToken: "The attribute token does not hold a token.",
  badPosition:
    "The board's position must be four cells, the foundations and ten columns, with each card once. It has eight columns if its field variant is bakers_game or freecell.",
  badLegalMoves: "The board's legalMoves must be a list of moves.",
  badCard: "The board's needed and blocker must each be a card.",
  badFrozen: "The board's frozen must be a list of cards.",
  badHighlight: "The board's highlight must be a move, or a list of cards and places.",
};

/** A string may stand in for a function. @param {Record<string, unknown> | null} [given] @returns {Messages} */
export function messagesWith(given) {
  const replaced = Object.entries(messages).map(([name, english]) => {
    const entry = given?.[name] ?? english;
    return [name, typeof english === "function" && typeof entry === "string" ? () => entry : entry];
  });
  return Object.fromEntries(replaced);
}
