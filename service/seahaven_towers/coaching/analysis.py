"""Hints, reviews and analyses. Each reads what it needs, then searches with no connection held."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from .. import solver
from ..games import timeline
from ..model import Caller, Event, Game
from ..model.refusals import Code, Refusal
from ..rules import Move, Position, Rules
from ..solver import Budget, Explanation, Verdict, explain
from ..solver.analyses import judge_line
from ..solver.budgets import DEFAULT_STATES
from ..solver.explanations import explanation_from
from ..solver.hints import hint_from
from ..solver.plans import find_plan
from ..store import Database, events
from ..work import Searcher, Work, proving_budget
from . import blunders
from .blunders import Choices


class Advice(NamedTuple):
    hint: solver.Hint
    undos_to_winnable: int | None
    explanation: Explanation


class Review(NamedTuple):
    start_verdict: Verdict
    verdict: Verdict
    """Of the last position, but unknown if a move lost the game and was not found."""
    losing_move: Event | None = None
    better_move: Move | None = None
    explanation: Explanation | None = None
    better_plan: Explanation | None = None


def explanation_of(position: Position, rules: Rules, searcher: Searcher) -> Explanation:
    return searcher.search(lambda budget: explain(position, rules, budget=budget), proving_budget())


def advise(database: Database, game: Game, work: Work) -> Advice:
    position, rules = game.head.position, game.rules

    def search(budget: Budget) -> tuple[Explanation, solver.Hint]:
        plan = find_plan(position, rules, budget)
        return (
            explanation_from(plan, position, rules, budget),
            hint_from(plan, position, rules, budget),
        )

    explanation, hint = work.search(search, proving_budget())
    undos = None
    if hint.verdict is Verdict.UNWINNABLE and game.head.moves:
        verdicts = _verdicts(_line(database, game, work), work)
        if Verdict.WINNABLE in verdicts and Verdict.UNKNOWN not in verdicts:
            undos = verdicts.count(Verdict.UNWINNABLE)
    return Advice(hint, undos, explanation)


def review(database: Database, game: Game, work: Work) -> Review:
    if game.head.position.won:
        return Review(Verdict.WINNABLE, Verdict.WINNABLE)
    return review_of(_line(database, game, work), game.rules, work)


def review_of(line: Sequence[Event], rules: Rules, searcher: Searcher) -> Review:
    verdicts = _verdicts(line, searcher)
    start, last = verdicts[0], Verdict.UNKNOWN if Verdict.UNKNOWN in verdicts else verdicts[-1]
    if start is Verdict.UNWINNABLE:
        return Review(start, last, explanation=explanation_of(line[0].position, rules, searcher))
    if last is not Verdict.UNWINNABLE:
        return Review(start, last)
    lost = verdicts.index(Verdict.UNWINNABLE)
    before, after = (
        explanation_of(it.position, rules, searcher) for it in line[lost - 1 : lost + 1]
    )
    return Review(start, last, line[lost], before.plan[0] if before.plan else None, after, before)


def analyse(
    database: Database, game: Game, work: Work
) -> tuple[solver.Analysis, list[Event], Choices]:
    """The analysis of a game's final line, the event of each move on it, and its whole log's."""
    work.expect(events=game.head.version)
    with database.read() as connection:
        log = events.between(connection, game, 0, game.head.version)
    line = timeline.final_line(log)
    found = work.search(partial(analysis_of, [log[0], *line], game.rules), proving_budget())
    return found, line, work.search(partial(blunders.count, log, game.rules))


def analysis_of(line: Sequence[Event], rules: Rules, budget: Budget) -> solver.Analysis:
    deal, moves = line[0], [event.move for event in line if event.move]
    found = solver.analyse(deal.position, moves, rules, budget=budget)
    # The deal's position comes after the opening autoplay, which par includes.
    return found if found.par is None else found._replace(par=found.par + deal.card_moves)


def reviewable(caller: Caller, game: Game) -> Game:
    """For its player, the review of a game in play would be a hint that is not counted."""
    if game.playing and not caller.is_whole_application:
        raise Refusal(Code.GAME_NOT_FINISHED, "A game can be reviewed or analysed once it is over.")
    return game


def _line(database: Database, game: Game, work: Work) -> list[Event]:
    """The deal, then each move of the current line."""
    work.expect(events=game.head.moves)
    with database.read() as connection:
        deal = events.at_version(connection, game, 0)
        return [deal, *events.line(connection, game, 1, game.head.moves)]


def _verdicts(line: Sequence[Event], searcher: Searcher) -> list[Verdict]:
    """The budget is enough for both ends of the line, if each can be judged alone."""
    positions = [event.position for event in line]
    return searcher.search(partial(judge_line, positions), Budget(2 * DEFAULT_STATES))
