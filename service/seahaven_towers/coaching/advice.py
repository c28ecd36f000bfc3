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
    explanation = explanation_from(plan, position, rules, share)
    hint, lost = hint_from(plan, position, rules, share), None
    if hint.verdict is Verdict.UNWINNABLE and game.head.moves:
        line = lines.of_game(database, game)
        lost = lessons.of_line(line, lines.verdicts(line, budget), rules, budget)
    if lost and (proof := lost.lesson.explanation).needed:
        # The lesson's proof holds for every later position, although more cards may have frozen.
        explanation = proof._replace(frozen=explanation.frozen, most_home=explanation.most_home)
    return Advice(hint, explanation, plan.solution, lost)
