"""A verdict on every legal move, and a move that leads to a win.

A hint is the next move of a shortest solution. If that cannot be proved within the budget, it is
the first move of a shortest way to a lasting move that keeps the game winnable. Either kind leads
to a lasting move, and a game holds only so many, so hints never go in a circle.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from ..rules import Card, Move, Position, Rules, Step, legal_moves, play
from ..rules.cards import KINGS, NEXT_LOWER
from ..rules.legal import is_useless
from ..rules.moves import DEFAULT_RULES
from ..rules.places import CELLS, FOUNDATION
from .pars import PAR_STATES, Prover
from .verdicts import Budget, Verdict, judge


class Hint(NamedTuple):
    verdict: Verdict
    move: Move | None
    """None if the position is won, or is not known to be winnable."""
    moves: tuple[tuple[Move, Verdict], ...]
    """Every legal move, with the verdict on the position after it."""


def hint(position: Position, rules: Rules = DEFAULT_RULES, *, budget: Budget | None = None) -> Hint:
    """Judge a position and its legal moves. Following `move`, hint after hint, wins the game."""
    budget = budget or Budget(PAR_STATES)
    for_proof = take_share_for_proof(budget)
    found = winning_hint(position, rules, budget)
    plan = shortest_plan(position, rules, for_proof) if found.move else None
    budget.states += for_proof.states
    return found._replace(move=plan[0]) if plan else found


def take_share_for_proof(budget: Budget) -> Budget:
    """A fixed share, since whether a proof fits must not depend on what the verdicts have cost."""
    share = Budget(budget.states // 2)
    budget.spend(share.states)
    return share


def shortest_plan(position: Position, rules: Rules, budget: Budget) -> tuple[Move, ...] | None:
    """A shortest win from a winnable position, until more cards are home, if the budget lasts.

    It proves each move up to the next lasting one, so the hints that follow fit the budget too.
    """
    plan = None
    while (prover := Prover(position, budget)).to_go(position) is not None:
        steps = prover.steps()
        move = next(steps).as_move()
        plan = plan or _until_home(position, rules, chain([move], map(Step.as_move, steps)))
        after = play(position, move, rules).position
        if _lifts(position, move) or after.foundations != position.foundations:
            return plan
        position = after
    return None


def hinted_plan(position: Position, rules: Rules, budget: Budget) -> tuple[Move, ...] | None:
    """The same by hints that need no proof of par."""

    def moves(position: Position) -> Iterator[Move]:
        while move := _Adviser(rules, budget).next_move(position):
            yield move
            position = play(position, move, rules).position

    return _until_home(position, rules, moves(position))


def _until_home(start: Position, rules: Rules, moves: Iterable[Move]) -> tuple[Move, ...] | None:
    position, plan = start, []
    for move in moves:
        plan.append(move)
        position = play(position, move, rules).position
        if position.foundations != start.foundations:
            return tuple(plan)
    return None


def winning_hint(position: Position, rules: Rules, budget: Budget) -> Hint:
    """A hint that needs no proof of par."""
    adviser = _Adviser(rules, budget)
    verdict = judge(position, budget=budget)
    move = adviser.next_move(position) if verdict is Verdict.WINNABLE else None
    moves = adviser.judge_moves(position, verdict)
    if verdict is Verdict.WINNABLE and move is None and not position.won:
        return Hint(Verdict.UNKNOWN, None, moves)  # The budget ran out on the way to a move.
    return Hint(verdict, move, moves)


def judge_moves(
    position: Position, verdict: Verdict, rules: Rules, budget: Budget
) -> tuple[tuple[Move, Verdict], ...]:
    """Every legal move of a position that has this verdict, with the verdict after it."""
    return _Adviser(rules, budget).judge_moves(position, verdict)


def can_go_wrong(position: Position, rules: Rules, budget: Budget) -> bool:
    """Whether some legal move loses a winnable position. False may mean that the budget ran out."""
    adviser = _Adviser(rules, budget)
    lifts = (move for move in legal_moves(position, rules) if _lifts(position, move))
    return any(adviser.judge_lift(position, move) is Verdict.UNWINNABLE for move in lifts)


def _lifts(position: Position, move: Move) -> bool:
    """Whether a move takes cards off a place that they cannot go back to, and not to go home.

    No other move can change a verdict.
    """
    if move.source in CELLS or move.target == FOUNDATION:
        return False
    column = position.columns[move.source.number]
    if len(column) == move.count:
        return move.card not in KINGS
    return NEXT_LOWER.get(column[-move.count - 1]) != move.card


class _Adviser:
    """Looks among the positions that moves which can be taken back lead to."""

    def __init__(self, rules: Rules, budget: Budget) -> None:
        self.rules = Rules(sequence_moves=rules.sequence_moves, autoplay=False)
        self.budget = budget
        self.verdicts: dict[tuple[Card, frozenset[Card]], Verdict] = {}

    def judge_moves(self, position: Position, verdict: Verdict) -> tuple[tuple[Move, Verdict], ...]:
        def after(move: Move) -> Verdict:
            if verdict is Verdict.WINNABLE and _lifts(position, move):
                return self.judge_lift(position, move)
            return verdict

        return tuple((move, after(move)) for move in legal_moves(position, self.rules))

    def judge_lift(self, position: Position, move: Move) -> Verdict:
        # Where the card goes makes no difference, but which Kings are left without a column can.
        key = move.card, KINGS.intersection(position.cells)
        if key not in self.verdicts:
            after = play(position, move, self.rules).position
            self.verdicts[key] = judge(after, budget=self.budget)
        return self.verdicts[key]

    def next_move(self, start: Position) -> Move | None:
        """Search breadth first. The cards in the cells are all that tells these positions apart."""
        seen = {frozenset(start.cells) - {None}}
        queue: deque[tuple[Position, Move | None, Move | None]] = deque([(start, None, None)])
        while queue:
            position, last, first = queue.popleft()
            if last:
                position = play(position, last, self.rules).position
            parked = frozenset(position.cells) - {None}
            for move in sorted(legal_moves(position, self.rules), key=_preference):
                if move.target == FOUNDATION:
                    return first or move
                if _lifts(position, move):
                    verdict = self.judge_lift(position, move)
                    if verdict is not Verdict.UNWINNABLE:
                        return (first or move) if verdict is Verdict.WINNABLE else None
                elif (after := parked ^ {move.card}) not in seen and not is_useless(position, move):
                    seen.add(after)
                    queue.append((position, move, first or move))
        return None


def _preference(move: Move) -> tuple[bool, bool]:
    return move.target != FOUNDATION, move.target in CELLS
