"""Whole solutions: any that wins, or a shortest one."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..rules import Move, Position, Rules, begin, play
from ..rules.moves import DEFAULT_RULES
from . import acts, layouts, paths, searches
from .budgets import PAR_STATES, Budget
from .provers import prover_for
from .verdicts import Verdict, explore, verdict_of

SHORT_WIN_STATES = 200_000

Win = Callable[[Rules], Iterable[Move]]
"""Gives the moves that win a position under some rules."""


class Solution(NamedTuple):
    verdict: Verdict
    moves: tuple[Move, ...] | None
    """None unless the start is winnable."""
    shortest: bool = False
    """Whether it is proved that no win takes fewer card moves."""


def solve(
    start: Position,
    rules: Rules = DEFAULT_RULES,
    *,
    shortest: bool = False,
    budget: Budget | None = None,
) -> Solution:
    """A verdict, and the moves that win a game begun with `begin(start, rules)`.

    With `shortest` they take exactly par, unless the budget runs out before that is proved.
    """
    budget = budget or (Budget(PAR_STATES) if shortest else Budget())
    position = begin(start, rules).position
    verdict, win = find_win(position, budget)
    if verdict is not Verdict.WINNABLE:
        return Solution(verdict, None)
    moves = tuple(win(rules))  # First, since a proof that fails leaves no budget for a short win.
    if shortest and (prover := prover_for(position, budget)).to_go(position) is not None:
        return Solution(verdict, tuple(prover.moves(rules)), shortest=True)
    return Solution(verdict, moves)


def find_win(position: Position, budget: Budget) -> tuple[Verdict, Win]:
    """The verdict that `judge` gives, and how to get the moves of a win if there is one."""
    if searches.is_tuned(position.variant):
        verdict, tuned = explore(layouts.of_position(position), budget)
        return verdict, lambda rules: acts.played_out(position, rules, tuned.path())

    search = searches.for_any_win(position)
    verdict = verdict_of(searches.run(search, budget))
    path = search.path()  # Now, so that two searches are never in memory at once.

    def short_win(rules: Rules) -> Iterable[Move]:
        short = searches.for_short_win(position)
        is_found = searches.run(short, budget.share(SHORT_WIN_STATES))
        return paths.moves_of(short.path() if is_found else path, position, rules)

    return verdict, short_win


def count_card_moves(start: Position, moves: Iterable[Move], rules: Rules = DEFAULT_RULES) -> int:
    """As a game counts them: each card's every trip, those of the opening autoplay too."""
    outcome = begin(start, rules)
    count = len(outcome.steps)
    for move in moves:
        outcome = play(outcome.position, move, rules)
        count += len(outcome.steps)
    return count
