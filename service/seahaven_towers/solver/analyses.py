"""What each move of a line cost, and what each move that could follow it would."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..rules import Move, MoveRequest, Outcome, Position, Rules, begin, play
from ..rules.moves import DEFAULT_RULES
from .budgets import PAR_STATES, Budget
from .lifts import judge_moves
from .pars import has_quick_par
from .provers import prover_for
from .verdicts import Verdict, judge


class AnalysedMove(NamedTuple):
    move: Move
    verdict: Verdict
    to_go: int | None
    """Like the verdict, this is of the position after the move and its automatic moves."""
    wasted: int | None
    best: Move | None
    """A move that wastes nothing: `move` itself if that does."""


class NextMove(NamedTuple):
    move: Move
    verdict: Verdict
    to_go: int | None
    wasted: int | None


class Analysis(NamedTuple):
    verdict: Verdict
    par: int | None
    """Like the verdict, this is of the start."""
    line: tuple[AnalysedMove, ...]
    next: tuple[NextMove, ...]
    """Every legal move of the last position."""


def analyse(
    start: Position,
    moves: Iterable[Move | MoveRequest | str] = (),
    rules: Rules = DEFAULT_RULES,
    *,
    budget: Budget | None = None,
) -> Analysis:
    """Analyse the moves of a game begun with `begin(start, rules)`. Raises `IllegalMove`.

    Verdicts come first, so a budget that runs out costs figures before it costs verdicts.
    In a variant whose par is not quick to prove, the figures are None.
    """
    outcomes = [begin(start, rules)]
    for move in moves:
        outcomes.append(play(outcomes[-1].position, move, rules))
    return analyse_outcomes(start, outcomes, rules, budget or Budget(PAR_STATES))


def analyse_outcomes(
    start: Position, outcomes: Sequence[Outcome], rules: Rules, budget: Budget
) -> Analysis:
    """The same for moves that have been played, after the outcome of the opening autoplay."""
    positions = [outcome.position for outcome in outcomes]
    verdicts = judge_line(positions, budget)
    next_verdicts = judge_moves(positions[-1], verdicts[-1], rules, budget)

    prover, proves = prover_for(start, budget), has_quick_par(start.variant)
    to_go: dict[Position, int] = {}
    best: dict[Position, Move] = {}
    winnable = positions[: verdicts.count(Verdict.WINNABLE) if proves else 0]
    # After par, go backwards: a search is over once nothing can beat a way that is known.
    for position in dict.fromkeys(winnable[:1] + winnable[::-1]):
        if (figure := prover.to_go(position)) is not None:
            to_go[position] = figure
            if first := next(prover.moves(rules), None):
                best[position] = first

    line = []
    for (before, outcome), verdict in zip(pairwise(outcomes), verdicts[1:], strict=True):
        assert outcome.move
        left = to_go.get(outcome.position)
        wasted = _wasted(to_go.get(before.position), outcome, left)
        better = outcome.move if wasted == 0 else best.get(before.position)
        line.append(AnalysedMove(outcome.move, verdict, left, wasted, better))

    following = []
    for move, verdict in next_verdicts:
        outcome = play(positions[-1], move, rules)
        left = prover.to_go(outcome.position) if proves and verdict is Verdict.WINNABLE else None
        wasted = _wasted(to_go.get(positions[-1]), outcome, left)
        following.append(NextMove(move, verdict, left, wasted))

    par = to_go[positions[0]] + len(outcomes[0].steps) if positions[0] in to_go else None
    return Analysis(verdicts[0], par, tuple(line), tuple(following))


def _wasted(before: int | None, outcome: Outcome, after: int | None) -> int | None:
    return None if before is None or after is None else len(outcome.steps) + after - before


def judge_line(positions: Sequence[Position], budget: Budget) -> list[Verdict]:
    """No move makes a lost position winnable again, so a few searches settle a whole line."""
    verdicts = [Verdict.UNKNOWN] * len(positions)

    def settle(index: int) -> Verdict:
        if verdicts[index] is Verdict.UNKNOWN:
            verdict = judge(positions[index], budget=budget)
            if verdict is Verdict.WINNABLE:
                verdicts[: index + 1] = [verdict] * (index + 1)
            elif verdict is Verdict.UNWINNABLE:
                verdicts[index:] = [verdict] * (len(positions) - index)
        return verdicts[index]

    # The two ends come first, so that a budget that runs out costs only the move that lost.
    last = len(positions) - 1
    settle(0)
    settle(last)
    bisect_left(range(last), True, key=lambda index: settle(index) is not Verdict.WINNABLE)
    return verdicts
