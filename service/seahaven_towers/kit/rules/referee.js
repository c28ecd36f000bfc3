/** @import { Move, Position, RulesRequest } from "#api" */

import { cardName, isUseless, kindOf, numberOf, RANKS, rankOf } from "../cards.js";
import { Problem } from "../problem.js";
import { goesOn, legalMoves, longestRun } from "./legal.js";

/**
 * `to` is a place, the card to go onto, "column" or "cell". Without it the move is a tap.
 * @typedef {{card: string, to?: string, from?: string, count?: number}} MoveRequest
 */

/** @type {(reason: string, detail: string, limit?: number) => never} */
const refuse = (reason, detail, limit) => {
  throw new Problem({ status: 422, code: "illegal_move", reason, detail, limit });
};

/** @param {unknown} text */
function readCard(text) {
  const card = `${text}`.toUpperCase().replace("10", "T");
  if (/^[A2-9TJQK][CDHS]$/.test(card)) return card;
  const detail = `${text} is not a card such as 7D, or a place such as column:0.`;
  throw new Problem({ status: 422, code: "invalid_request", detail });
}

/** @type {(position: Position, card: string) => string} */
function placeOf({ columns, cells }, card) {
  const n = columns.findIndex((column) => column.includes(card));
  if (n >= 0) return `column:${n}`;
  return cells.includes(card) ? `cell:${cells.indexOf(card)}` : "foundation";
}

/**
 * The legal move that a request means. Its checks come in the server's order.
 * @type {(position: Position, request: MoveRequest, rules: RulesRequest) => Move}
 */
export function resolve(position, request, rules) {
  const { columns, cells } = position;
  const card = readCard(request.card);
  const name = cardName(card);
  const from = placeOf(position, card);
  let to = request.to?.toLowerCase();
  const onto = to && !/^(column(:\d)?|cell(:[0-3])?|foundation)$/.test(to) && readCard(to);
  if (from === "foundation") refuse("card_on_foundation", `The ${name} is on its foundation.`);
  if (request.from && request.from !== from) refuse("wrong_source", `The ${name} is in ${from}.`);
  if (onto) to = placeOn(position, onto, card);

  const pile = kindOf(from) === "cell" ? [card] : columns[numberOf(from)];
  const run = pile.slice(pile.indexOf(card));
  const count = run.length;
  if (count > 1) {
    const covered = `The ${name} is covered by the ${cardName(run[1])}`;
    const isRun = run.slice(1).every((each, i) => goesOn(each, run[i]));
    if (!isRun || kindOf(to ?? "column") !== "column") refuse("card_covered", `${covered}.`);
    if (!rules.sequence_moves) {
      refuse("sequence_moves_off", `${covered}, and this game moves one card at a time.`);
    }
  }
  if ((request.count ?? count) !== count) {
    refuse("wrong_count", `Moving the ${name} moves ${count} card${count > 1 ? "s" : ""}.`);
  }

  const nowhere = () => refuse("no_destination", `The ${name} has nowhere to go.`);
  const isUseful = (/** @type {Move} */ move) => move.card === card && !isUseless(position, move);
  if (!to && count === 1) return legalMoves(position, rules).find(isUseful) ?? nowhere();
  const move = { card, from, to: to ?? "column", count };
  if (to === "cell") {
    if (!cells.includes(null)) refuse("no_free_cell", "All four cells are full.");
    move.to += `:${cells.indexOf(null)}`;
  } else if (move.to === "column") {
    const n = columns.findIndex((column) => goesOn(card, column.at(-1)));
    if (n < 0) refuse("no_destination", `No column takes the ${name}.`);
    move.to += `:${n}`;
    if (!to && !isUseful(move)) nowhere();
  } else checkTarget(position, move);

  const limit = longestRun(position, rules);
  if (count <= limit) return move;
  const detail = `That run has ${count} cards, and the empty cells allow ${limit} at a time.`;
  return refuse("sequence_too_long", detail, limit);
}

/** @type {(position: Position, target: string, card: string) => string} */
function placeOn(position, target, card) {
  const place = placeOf(position, target);
  const name = cardName(target);
  const home = place === "foundation";
  if (kindOf(place) === "cell") refuse("cell_occupied", `Nothing goes on the ${name} in a cell.`);
  if (home && target[1] !== card[1]) {
    refuse("wrong_suit", `The ${name} is on another suit's foundation.`);
  }
  const isTop = home
    ? rankOf(target) === position.foundations[target[1]]
    : position.columns[numberOf(place)].at(-1) === target;
  return isTop ? place : refuse("no_destination", `The ${name} has a card on it already.`);
}

/** @type {(position: Position, move: Move) => void} */
function checkTarget({ columns, cells, foundations }, { card, from, to }) {
  const name = cardName(card);
  if (to === from) refuse("same_place", `The ${name} is already there.`);
  if (to === "foundation") {
    const due = RANKS[foundations[card[1]]] + card[1];
    if (card === due) return;
    refuse(
      "wrong_rank",
      `The ${name} has to wait: its foundation needs the ${cardName(due)} next.`,
    );
  }
  if (kindOf(to) === "cell") {
    const held = cells[numberOf(to)];
    if (held) refuse("cell_occupied", `That cell holds the ${cardName(held)}.`);
    return;
  }
  const last = columns[numberOf(to)].at(-1);
  if (goesOn(card, last)) return;
  if (!last) refuse("king_required", "Only a King can go in an empty column.");
  const lower = RANKS[rankOf(last) - 2];
  const takes = lower ? `Only the ${cardName(lower + last[1])}` : "Nothing";
  const reason = last[1] === card[1] ? "wrong_rank" : "wrong_suit";
  refuse(reason, `${takes} can go on the ${cardName(last)}.`);
}
