"""Verdicts on a position's legal moves. Only a lift, which cannot be taken back, needs a search."""

from dataclasses import replace

from ..rules import Card, Move, Position, Rules, legal_moves, play
from ..rules.cards import KINGS
from ..rules.places import CELLS, FOUNDATION
from .budgets import Budget
from .verdicts import Verdict, judge


def judge_moves(
    position: Position, verdict: Verdict, rules: Rules, budget: Budget
) -> tuple[tuple[Move, Verdict], ...]:
    """Every legal move of a position that has this verdict, with the verdict after it."""
    lifts = LiftJudge(rules, budget)

    def after(move: Move) -> Verdict:
        if verdict is Verdict.WINNABLE and is_lift(position, move):
            return lifts.judge(position, move)
        return verdict

    return tuple((move, after(move)) for move in legal_moves(position, rules))


def can_go_wrong(position: Position, rules: Rules, budget: Budget) -> bool:
    """Whether some legal move loses a winnable position. False may mean that the budget ran out."""
    lifts = LiftJudge(rules, budget)
    moves = (move for move in legal_moves(position, rules) if is_lift(position, move))
    return any(lifts.judge(position, move) is Verdict.UNWINNABLE for move in moves)


def is_lift(position: Position, move: Move) -> bool:
    """Whether a move takes cards off a place that they cannot go back to, and not safely home.

    No other move can change a verdict.
    """
    variant = position.variant
    if move.target == FOUNDATION:
        return not variant.is_safe_to_send_home(move.card, position.foundations)
    if move.source in CELLS:
        return False
    column = position.columns[move.source.number]
    if len(column) == move.count:
        return move.card not in variant.fills_empty_column
    return move.card not in variant.takes[column[-move.count - 1]]


class LiftJudge:
    """Judges lifts from positions between which only moves that can be taken back were made."""

    def __init__(self, rules: Rules, budget: Budget) -> None:
        self._rules = replace(rules, autoplay=False)
        self._budget = budget
        self._verdicts: dict[tuple[Card, bool, frozenset[Card]], Verdict] = {}

    def judge(self, position: Position, move: Move) -> Verdict:
        # Only going home differs from the other places, and which Kings have no column matters.
        key = move.card, move.target == FOUNDATION, KINGS.intersection(position.cells)
        if key not in self._verdicts:
            after = play(position, move, self._rules).position
            self._verdicts[key] = judge(after, budget=self._budget)
        return self._verdicts[key]
