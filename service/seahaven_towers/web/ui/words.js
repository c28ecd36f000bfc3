// The API's values in English.

export const RANKS = "A23456789TJQK";
export const SUITS = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
const RANK_NAMES = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };
const NUMBERS = "no one two three four five six seven eight nine ten".split(" ");

export const cardName = ([rank, suit]) => `${RANK_NAMES[rank] ?? rank} of ${SUITS[suit]}`;

/** The API counts places from 0, and people from 1. */
export function placeName(place) {
  const [kind, index] = place.split(":");
  return index ? `${kind} ${Number(index) + 1}` : "the foundation";
}

/** The table shows no numbers, so a place is named by what lies there. */
export function moveName({ card, to, count = 1 }) {
  const run = count > 1 ? ` and ${spelled(count - 1, "card")} on it` : "";
  const higher = RANKS[RANKS.indexOf(card[0]) + 1];
  const places = {
    foundation: "to the foundation",
    cell: "to a cell",
    column: higher ? `onto the ${cardName(higher + card[1])}` : "to an empty column",
  };
  return `${cardName(card)}${run} ${places[to.split(":")[0]]}`;
}

/** What a list of steps came to. A run's detours through the cells are left out. */
export function stepsName(steps) {
  const ends = new Map(steps.filter((step) => !step.auto).map((step) => [step.card, step]));
  const home = steps.filter((step) => step.auto && step.to === "foundation").length;
  const parts = [...ends.values()].map(({ card, to }) => `${cardName(card)} to ${placeName(to)}`);
  if (home) parts.push(`${spelled(home, "card")} to the foundations`);
  return parts.map((part) => `${capital(part)}.`).join(" ");
}

export function gameName({ daily, deal, ranked, status }) {
  const practice = ranked || status === "resigned" ? "" : " (practice)";
  if (daily) return `Daily, ${dayName(daily)}${practice}`;
  return deal ? `Deal ${deal}` : "Custom layout";
}

/** "83 card moves, 8 over par" for a win, and "12 card moves, par 75" for any other game. */
export function scoreName({ status, counts }, par) {
  const made = counted(counts.card_moves, "card move");
  if (par === null) return made;
  return `${made}, ${status === "won" ? overPar(counts.card_moves, par) : `par ${par}`}`;
}

export const overPar = (cardMoves, par) =>
  cardMoves > par ? `${cardMoves - par} over par` : "on par";

export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const spelled = (number, noun) =>
  counted(number, noun).replace(/\d+/, NUMBERS[number] ?? "$&");
export const percent = (rate) => (rate === null ? "–" : `${Math.round(rate * 100)}%`);

export const dayName = (date) =>
  new Date(date).toLocaleDateString(undefined, { day: "numeric", month: "short", timeZone: "UTC" });

export const timeName = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export const addDays = (date, days) =>
  new Date(Date.parse(date) + days * 86_400_000).toISOString().slice(0, 10);

export function duration(seconds) {
  if (seconds === null) return "–";
  const whole = Math.round(seconds);
  const minutes = Math.floor(whole / 60);
  if (minutes >= 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return `${minutes}:${String(whole % 60).padStart(2, "0")}`;
}
