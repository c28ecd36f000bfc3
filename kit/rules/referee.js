/** @import { Move, Position, RulesRequest } from "#api" */

import { isUseless, kindOf, numberOf, RANKS, rankOf } from "../cards.js";
import { Problem } from "../problem.js";
import { goesOn, suitsFit, takes, traitsOf } from "./building.js";
import { columnsFor, legalMoves } from "./legal.js";
import { longestRun, movesRuns } from "./runs.js";
import { tapMove } from "./taps.js";

/**
 * `to` is a place, the card to go onto, "column" or "cell". Without it the move is a tap.
 * @typedef {{card: string, to?: string, from?: string, count?: number}} MoveRequest
 */

/** @type {(reason: string, wording: import("../problem.js").Wording, limit?: number) => never} */
const refuse = (reason, wording, limit) => {
  throw new Problem({ status: 422, code: "illegal_move", reason, limit }, wording);
};

/** @param {unknown} text */
function readCard(text) {
  const card = `${text}`.toUpperCase().replace("10", "T");
  if (/^[A2-9TJQK][CDHS]$/.test(card)) return card;
  throw new Problem({ status: 422, code: "invalid_request" }, (m) => m.notACard(`${text}`));
}

/** @type {(position: Position, card: string) => string} */
export function placeOf({ columns, cells }, card) {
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
  const takesRuns = movesRuns(position, rules);
  const card = readCard(request.card);
  const from = placeOf(position, card);
  let to = request.to?.toLowerCase();
  const onto = to && !/^(column(:\d)?|cell(:[0-3])?|foundation)$/.test(to) && readCard(to);
  if (from === "foundation") refuse("card_on_foundation", (m) => m.cardIsHome(m.card(card)));
  if (request.from && request.from !== from)
    refuse("wrong_source", (m) => m.cardIsIn(m.card(card), from));
  if (onto) to = placeOn(position, onto, card);

  const pile = kindOf(from) === "cell" ? [card] : columns[numberOf(from)];
  const run = pile.slice(pile.indexOf(card));
  const count = run.length;
  if (count > 1) {
    const isRun = run.slice(1).every((each, i) => goesOn(position, each, run[i]));
    if (!isRun || kindOf(to ?? "column") !== "column")
      refuse("card_covered", (m) => m.covered(m.card(card), m.card(run[1])));
    if (!takesRuns) {
      refuse("sequence_moves_off", (m) => m.coveredByRun(m.card(card), m.card(run[1])));
    }
  }
  if ((request.count ?? count) !== count) {
    refuse("wrong_count", (m) => m.wrongCount(m.card(card), count));
  }

  const nowhere = () => refuse("no_destination", (m) => m.nowhereToGo(m.card(card)));
  if (!to && count === 1) return tapMove(position, legalMoves(position, rules), card) ?? nowhere();
  const move = { card, from, to: to ?? "column", count };
  if (to === "cell") {
    if (!cells.includes(null)) refuse("no_free_cell", (m) => m.cellsFull);
    move.to += `:${cells.indexOf(null)}`;
  } else if (move.to === "column") {
    move.to =
      columnsFor(position, card)[0] ?? refuse("no_destination", (m) => m.noColumn(m.card(card)));
    if (!to && isUseless(position, move)) nowhere();
  } else checkTarget(position, move);

  const limit = longestRun(position, move.to);
  if (count <= limit) return move;
  const isEmpty = !columns[numberOf(move.to)][0];
  return refuse(
    "sequence_too_long",
    (m) =>
      traitsOf(position).kings_only
        ? m.runTooLong(count, limit)
        : m.runTooLongForColumns(count, limit, isEmpty),
    limit,
  );
}

/** @type {(position: Position, target: string, card: string) => string} */
function placeOn(position, target, card) {
  const place = placeOf(position, target);
  const home = place === "foundation";
  if (kindOf(place) === "cell") refuse("cell_occupied", (m) => m.targetInCell(m.card(target)));
  if (home && target[1] !== card[1]) {
    refuse("wrong_suit", (m) => m.targetOfOtherSuit(m.card(target)));
  }
  const isTop = home
    ? rankOf(target) === position.foundations[target[1]]
    : position.columns[numberOf(place)].at(-1) === target;
  return isTop ? place : refuse("no_destination", (m) => m.targetCovered(m.card(target)));
}

/** @type {(position: Position, move: Move) => void} */
function checkTarget(position, { card, from, to }) {
  const { columns, cells, foundations } = position;
  if (to === from) refuse("same_place", (m) => m.alreadyThere(m.card(card)));
  if (to === "foundation") {
    const due = RANKS[foundations[card[1]]] + card[1];
    if (card === due) return;
    refuse("wrong_rank", (m) => m.notDue(m.card(card), m.card(due)));
  }
  if (kindOf(to) === "cell") {
    const held = cells[numberOf(to)];
    if (held) refuse("cell_occupied", (m) => m.cellHolds(m.card(held)));
    return;
  }
  const column =
    columns[numberOf(to)] ??
    refuse("no_destination", (m) => m.noSuchColumn(to, `column:${columns.length - 1}`));
  const last = column.at(-1);
  if (goesOn(position, card, last)) return;
  if (!last) refuse("king_required", (m) => m.kingRequired);
  refuse(suitsFit(position, card[1], last[1]) ? "wrong_rank" : "wrong_suit", (m) => {
    const [target, one, other] = [last, ...takes(position, last)].map((it) => m.card(it));
    if (other) return m.takesEither(target, one, other);
    return one ? m.takesOnly(target, one) : m.takesNothing(target);
  });
}
