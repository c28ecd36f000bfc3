// The API's values in the words of a catalogue.

/** @import { Position, RulesRequest, Step, Variant } from "#api" */
/** @import { Messages } from "./messages.js" */

import { kindOf, numberOf, RANKS, rankOf } from "./cards.js";

/**
 * @typedef {{variant?: Variant, rules?: RulesRequest}} Terms A game's variant and rule options.
 * @typedef {{card: string, to: string, count?: number}} NamedMove
 * @typedef {{deal?: string | null, daily?: string | null, race?: string | null, puzzle?: {id: string, rating: number} | null, ranked?: boolean, status?: string}} NamedGame
 */

/** The API counts places from 0, and people from 1. @type {(m: Messages, place: string) => string} */
export const placeInWords = (m, place) =>
  place === "foundation"
    ? m.foundation
    : (kindOf(place) === "cell" ? m.cell : m.column)(numberOf(place) + 1);

/**
 * The table shows no numbers, so this names no column. Without the position before the move, it
 * names the one card that could take the move in Seahaven Towers.
 * @type {(m: Messages, move: NamedMove, position?: Position) => string}
 */
export function moveInWords(m, { card, to, count = 1 }, position) {
  const cards = count > 1 ? m.run(m.card(card), count - 1) : m.card(card);
  if (to === "foundation") return m.moveHome(cards);
  if (kindOf(to) === "cell") return m.moveToCell(cards);
  const [column, higher] = [position?.columns?.[numberOf(to)], RANKS[rankOf(card)]];
  const under = column ? column.at(-1) : higher && higher + card[1];
  return under ? m.moveOnto(cards, m.card(under)) : m.moveToEmptyColumn(cards);
}

/** A run's detours through the cells are left out. @type {(m: Messages, steps: Step[]) => string} */
export function stepsInWords(m, steps) {
  const ends = new Map(steps.filter((step) => !step.auto).map((step) => [step.card, step]));
  const home = steps.filter((step) => step.auto && step.to === "foundation").length;
  const parts = [...ends.values()].map(({ card, to }) => m.step(m.card(card), placeInWords(m, to)));
  return [...parts, ...(home ? [m.wentHome(home)] : [])].join(" ");
}

/** @type {(m: Messages, terms: Terms) => string} */
export function rulesInWords(m, { variant = "seahaven", rules = {} }) {
  const text = {
    seahaven: m.rulesText,
    relaxed_seahaven: m.relaxedSeahavenRules,
    bakers_game: m.bakersGameRules(rules),
    freecell: m.freeCellRules(rules),
  }[variant];
  const sendsAllHome = variant !== "freecell" && rules.autoplay !== false;
  return sendsAllHome ? `${text}\n\n${m.autoplayRule}` : text;
}

/** @type {(m: Messages, game: NamedGame) => string} */
export function gameInWords(m, { deal, daily, race, puzzle, ranked = true, status }) {
  if (puzzle) return m.puzzleName(puzzle.id, puzzle.rating);
  if (race) return m.raceName;
  if (!daily) return deal ? m.dealName(deal) : m.customName;
  return ranked || status === "resigned" ? m.dailyName(daily) : m.practice(m.dailyName(daily));
}
