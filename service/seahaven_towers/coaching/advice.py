"""The answer to a player who asks for a hint."""

from typing import NamedTuple

from ..model import Game
from ..rules import Move
from ..solver import Budget, Explanation, Hint, Verdict
from ..solver.budgets import PAR_STATES
from ..solver.explanations import explanation_from
from ..solver.hints import hint_from
from ..solver.plans import find_plan
from ..store import Database, hinted_solutions
from . import lessons, lines
from .lessons import LostLine


class Advice(NamedTuple):
    hint: Hint
    explanation: Explanation
    solution: tuple[Move, ...] = ()
    """What the game has to store, so that its next hints go on along the same solution."""
    lost: LostLine | None = None


def advise(database: Database, game: Game, budget: Budget) -> Advice:
    position, rules, share = game.head.position, game.rules, budget.share(PAR_STATES)
    with database.read() as connection:
        rest = hinted_solutions.rest_of(connection, game)
    plan = find_plan(position, rules, share, rest)
    hint, lost = hint_from(plan, position, rules, share), None
    if hint.verdict is Verdict.UNWINNABLE and game.head.moves:
        line = lines.of_game(database, game)
        lost = lessons.of_line(line, lines.verdicts(line, budget), rules, budget)
    if not lost:
        return Advice(hint, explanation_from(plan, position, rules, share), plan.solution)
    # The lesson's cards stay the ones to mark, although later moves may have frozen others.
    needed, blocker = lost.lesson.explanation.needed, lost.lesson.explanation.blocker
    explanation = explanation_from(plan, position, rules, share, [needed] if needed else [])
    return Advice(hint, explanation._replace(needed=needed, blocker=blocker), lost=lost)
