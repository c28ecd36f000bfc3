// The API's values in English.

/** @import { Step } from "#api" */

import { cardName, kindOf, numberOf, RANKS, rankOf } from "./cards.js";

const NUMBERS = "no one two three four five six seven eight nine ten".split(" ");

/** @param {string} text */
export const capital = (text) => text[0].toUpperCase() + text.slice(1);

/** @type {(number: number, noun: string) => string} */
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** @type {(number: number, noun: string) => string} */
export const spelled = (number, noun) =>
  counted(number, noun).replace(/\d+/, NUMBERS[number] ?? "$&");

/** The API counts places from 0, and people from 1. @param {string} place */
export const placeName = (place) =>
  place === "foundation" ? "the foundation" : `${kindOf(place)} ${numberOf(place) + 1}`;

/**
 * Such as "8 of clubs onto the 9 of clubs". The table shows no numbers, so it names no column.
 * @param {{card: string, to: string, count?: number}} move
 */
export function moveName({ card, to, count = 1 }) {
  const run = count > 1 ? ` and ${spelled(count - 1, "card")} on it` : "";
  const higher = RANKS[rankOf(card)];
  const onto = higher ? `onto the ${cardName(higher + card[1])}` : "to an empty column";
  const where = { foundation: "to the foundation", cell: "to a cell" }[kindOf(to)] ?? onto;
  return `${cardName(card)}${run} ${where}`;
}

/** What some steps came to. A run's detours through the cells are left out. @param {Step[]} steps */
export function stepsName(steps) {
  const ends = new Map(steps.filter((step) => !step.auto).map((step) => [step.card, step]));
  const home = steps.filter((step) => step.auto && step.to === "foundation").length;
  const parts = [...ends.values()].map(({ card, to }) => `${cardName(card)} to ${placeName(to)}`);
  if (home) parts.push(`${spelled(home, "card")} to the foundations`);
  return parts.map((part) => `${capital(part)}.`).join(" ");
}

/**
 * Such as "Deal 7" or "Daily, 31 Jan 2026".
 * @param {{deal?: string | null, daily?: string | null, race?: string | null, ranked?: boolean, status?: string}} game
 */
export function gameName({ deal, daily, race, ranked = true, status }) {
  if (race) return "Race";
  if (!daily) return deal ? `Deal ${deal}` : "Custom layout";
  const day = new Date(daily).toLocaleDateString("en-GB", { dateStyle: "medium", timeZone: "UTC" });
  return `Daily, ${day}${ranked || status === "resigned" ? "" : " (practice)"}`;
}
