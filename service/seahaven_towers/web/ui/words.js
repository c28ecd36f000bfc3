// The API's values in English.

/** "83 card moves, 8 over par" for a win, and "12 card moves, par 75" once a move is made. */
export function scoreName({ status, counts }, par) {
  const made = counted(counts.card_moves, "card move");
  if (status === "playing" && !counts.moves) {
    return par === null ? "" : `Par ${par}: the fewest card moves that win`;
  }
  if (par === null) return made;
  return `${made}, ${status === "won" ? overPar(counts.card_moves, par) : `par ${par}`}`;
}

export const overPar = (cardMoves, par) =>
  cardMoves > par ? `${cardMoves - par} over par` : "on par";

export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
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
