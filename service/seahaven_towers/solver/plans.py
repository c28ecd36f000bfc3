"""A position's verdict, and the moves up to the next card home. Hints and explanations use both.

A plan is the start of a shortest solution. If that cannot be proved within the budget, it takes
a shortest way to each lasting move that keeps the game winnable. Either kind leads to a lasting
move, and a game holds only so many, so plans never go in a circle while the budget lasts.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from ..rules import Move, Position, Rules, Step, legal_moves, play
from ..rules.legal import is_useless
from ..rules.places import CELLS, FOUNDATION
from . import layouts
from .budgets import Budget
from .lifts import LiftJudge, is_lift
from .pars import Prover
from .solutions import played_out
from .verdicts import Verdict, explore


class Plan(NamedTuple):
    verdict: Verdict
    moves: tuple[Move, ...] | None = None
    """Never None for a position that is winnable and not yet won."""


def find_plan(position: Position, rules: Rules, budget: Budget) -> Plan:
    """The verdict comes first, so it is the one that `judge` gives with the same budget."""
    # A fixed share, since whether a proof fits must not depend on what the verdict has cost.
    for_proof = budget.for_proof(budget.states // 2)
    verdict, search = explore(layouts.of_position(position), budget)
    if verdict is not Verdict.WINNABLE or position.won:
        return Plan(verdict)
    by_hand = Rules(sequence_moves=rules.sequence_moves, autoplay=False)
    moves = (
        _shortest(position, rules, for_proof)
        or _until_home(position, rules, _by_nearest_lifts(position, by_hand, budget))
        # The win that proved the verdict costs no more states.
        or _until_home(position, rules, played_out(position, by_hand, search.path()))
    )
    return Plan(verdict, moves)


def _shortest(position: Position, rules: Rules, budget: Budget) -> tuple[Move, ...] | None:
    """It proves each move up to the next lasting one, so the plans that follow fit the budget."""
    plan = None
    while (prover := Prover(position, budget)).to_go(position) is not None:
        steps = prover.steps()
        move = next(steps).as_move()
        plan = plan or _until_home(position, rules, chain([move], map(Step.as_move, steps)))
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
