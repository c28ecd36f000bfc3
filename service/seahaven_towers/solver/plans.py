"""A position's verdict, and the moves up to the next card home. Hints and explanations use both.

A plan is the start of a shortest solution where that can be proved. docs/architecture.md says
what takes its place otherwise, and why hints never go in a circle.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from ..rules import IllegalMove, Move, Position, Rules, legal_moves, play
from ..rules.legal import is_useless
from ..rules.places import CELLS, FOUNDATION
from . import searches
from .budgets import Budget
from .lifts import LiftJudge, is_lift
from .pars import has_quick_par
from .provers import prover_for
from .solutions import find_win
from .verdicts import Verdict


class Plan(NamedTuple):
    verdict: Verdict
    moves: tuple[Move, ...] | None = None
    """Never None for a position that is winnable and not yet won."""
    solution: tuple[Move, ...] = ()
    """The whole win that `moves` begins, if later plans must follow it to be sure of progress."""


def find_plan(position: Position, rules: Rules, budget: Budget, rest: Sequence[Move] = ()) -> Plan:
    """The plan follows `rest` if those moves win.

    Otherwise the verdict comes first, so it is the one that `judge` gives with the same budget.
    """
    if rest and _wins(position, rules, rest):
        return Plan(Verdict.WINNABLE, _until_home(position, rules, rest), tuple(rest))
    # A fixed share, since whether a proof fits must not depend on what the verdict has cost.
    for_proof = budget.for_proof(budget.states // 2)
    verdict, win = find_win(position, budget)
    if verdict is not Verdict.WINNABLE or position.won:
        return Plan(verdict)
    if searches.is_tuned(position.variant):
        by_hand = replace(rules, autoplay=False)
        moves = (
            _shortest(position, rules, for_proof)
            or _until_home(position, rules, _by_nearest_lifts(position, by_hand, budget))
            # The win that proved the verdict costs no more states.
            or _until_home(position, rules, win(by_hand))
        )
        return Plan(verdict, moves)
    if has_quick_par(position.variant):
        prover = prover_for(position, for_proof)
        if prover.to_go(position) is not None:
            return Plan(verdict, _until_home(position, rules, prover.moves(rules)))
    solution = tuple(win(rules))
    return Plan(verdict, _until_home(position, rules, solution), solution)


def _wins(position: Position, rules: Rules, moves: Iterable[Move]) -> bool:
    with suppress(IllegalMove):
        for move in moves:
            position = play(position, move, rules).position
        return position.won
    return False


def _shortest(position: Position, rules: Rules, budget: Budget) -> tuple[Move, ...] | None:
    """It proves each move up to the next lasting one, so the plans that follow fit the budget."""
    plan = None
    while (prover := prover_for(position, budget)).to_go(position) is not None:
        moves = prover.moves(replace(rules, autoplay=False))
        move = next(moves)
        plan = plan or _until_home(position, rules, chain([move], moves))
        after = play(position, move, rules).position
        if is_lift(position, move) or after.foundations != position.foundations:
            return plan
        position = after
    return None


def _until_home(start: Position, rules: Rules, moves: Iterable[Move]) -> tuple[Move, ...] | None:
    position, plan = start, []
    for move in moves:
        plan.append(move)
        position = play(position, move, rules).position
        if position.foundations != start.foundations:
            return tuple(plan)
    return None


def _by_nearest_lifts(position: Position, by_hand: Rules, budget: Budget) -> Iterator[Move]:
    """Winning moves that need no proof of par. They stop if the budget runs out."""
    while move := _toward_nearest_lift(position, by_hand, budget):
        yield move
        position = play(position, move, by_hand).position


def _toward_nearest_lift(start: Position, by_hand: Rules, budget: Budget) -> Move | None:
    """Search breadth first. The cards in the cells are all that tells these positions apart."""
    lifts, seen = LiftJudge(by_hand, budget), {frozenset(start.cells) - {None}}
    queue: deque[tuple[Position, Move | None, Move | None]] = deque([(start, None, None)])
    while queue:
        position, last, first = queue.popleft()
        if last:
            position = play(position, last, by_hand).position
        parked = frozenset(position.cells) - {None}
        for move in sorted(legal_moves(position, by_hand), key=_preference):
            if move.target == FOUNDATION:
                return first or move
            if is_lift(position, move):
                verdict = lifts.judge(position, move)
                if verdict is not Verdict.UNWINNABLE:
                    return (first or move) if verdict is Verdict.WINNABLE else None
            elif (after := parked ^ {move.card}) not in seen and not is_useless(position, move):
                seen.add(after)
                queue.append((position, move, first or move))
    return None


def _preference(move: Move) -> tuple[bool, bool]:
    return move.target != FOUNDATION, move.target in CELLS
