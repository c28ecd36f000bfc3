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
from ..solver.hints import winning_hint
from ..store import Database, events
from ..work import PROOF_STATES, Searcher, Work
from . import blunders
from .blunders import Choices


class Advice(NamedTuple):
    hint: solver.Hint
    undos_to_winnable: int | None
    explanation: Explanation


class Review(NamedTuple):
    start_verdict: Verdict
    losing_move: Event | None = None
    better_move: Move | None = None
    explanation: Explanation | None = None
    better_plan: Explanation | None = None


def explanation_of(position: Position, rules: Rules, searcher: Searcher) -> Explanation:
    return searcher.search(lambda budget: explain(position, rules, budget=budget), PROOF_STATES)


def advise(database: Database, game: Game, work: Work) -> Advice:
    def search(budget: Budget) -> tuple[solver.Hint, int | None]:
        hint = winning_hint(game.head.position, game.rules, budget)
        if hint.verdict is Verdict.UNWINNABLE:
            line = _line(database, game, work)
            if lost := _first_lost(line, budget):
                return hint, len(line) - lost
        return hint, None

    hint, undos = work.search(search)
    explanation = explanation_of(game.head.position, game.rules, work)
    if hint.move and explanation.plan:
        hint = hint._replace(move=explanation.plan[0])
    return Advice(hint, undos, explanation)


def review(database: Database, game: Game, work: Work) -> Review:
    if game.head.position.won:
        return Review(Verdict.WINNABLE)
    return review_of(_line(database, game, work), game.rules, work)


def review_of(line: Sequence[Event], rules: Rules, searcher: Searcher) -> Review:
    def search(budget: Budget) -> tuple[Verdict, int | None]:
        verdict = solver.judge(line[0].position, budget=budget)
        return verdict, _first_lost(line, budget) if verdict is Verdict.WINNABLE else None

    verdict, lost = searcher.search(search)
    if verdict is Verdict.UNWINNABLE:
        return Review(verdict, explanation=explanation_of(line[0].position, rules, searcher))
    if not lost or lost == len(line):
        return Review(verdict)
    before, after = (
        explanation_of(it.position, rules, searcher) for it in line[lost - 1 : lost + 1]
    )
    return Review(verdict, line[lost], before.plan[0] if before.plan else None, after, before)


def analyse(
    database: Database, game: Game, work: Work
) -> tuple[solver.Analysis, list[Event], Choices]:
    """The analysis of a game's final line, the event of each move on it, and its whole log's."""
    work.expect(events=game.head.version)
    with database.read() as connection:
        log = events.between(connection, game, 0, game.head.version)
    line = timeline.final_line(log)
    found = work.search(partial(analysis_of, [log[0], *line], game.rules), PROOF_STATES)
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


def _first_lost(line: Sequence[Event], budget: Budget) -> int | None:
    """Where the line stops being winnable: its length if nowhere, None if the budget ran out."""
    verdicts = judge_line([event.position for event in line], budget)
    return None if Verdict.UNKNOWN in verdicts else verdicts.count(Verdict.WINNABLE)
