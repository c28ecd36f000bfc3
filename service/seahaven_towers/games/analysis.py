"""Hints, reviews and analyses. Each reads what it needs, then searches with no connection held."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from .. import solver
from ..model import Caller, Event, Game
from ..refusals import Code, Refusal
from ..rules import Move, Rules
from ..solver import Budget, Verdict
from ..solver.analyses import judge_line
from ..solver.hints import shortest_move, winning_hint
from ..store import Database, events
from .work import PROOF_STATES, Work


class Advice(NamedTuple):
    hint: solver.Hint
    undos_to_winnable: int | None


class Review(NamedTuple):
    start_verdict: Verdict
    losing_move: Event | None = None
    better_move: Move | None = None


def advise(database: Database, game: Game, work: Work) -> Advice:
    def search(budget: Budget) -> Advice:
        hint = winning_hint(game.head.position, game.rules, budget)
        if hint.verdict is Verdict.UNWINNABLE:
            line = _line(database, game, work)
            if lost := _first_lost(line, budget):
                return Advice(hint, len(line) - lost)
        return Advice(hint, None)

    advice = work.search(search)
    shortest = partial(shortest_move, game.head.position, game.rules)
    best = advice.hint.move and work.search(shortest, PROOF_STATES)
    return advice._replace(hint=advice.hint._replace(move=best or advice.hint.move))


def review(database: Database, game: Game, work: Work) -> Review:
    if game.head.position.won:
        return Review(Verdict.WINNABLE)
    return work.search(partial(review_of, _line(database, game, work), game.rules))


def review_of(line: Sequence[Event], rules: Rules, budget: Budget) -> Review:
    verdict = solver.judge(line[0].position, budget=budget)
    lost = _first_lost(line, budget) if verdict is Verdict.WINNABLE else None
    if not lost or lost == len(line):
        return Review(verdict)
    better = winning_hint(line[lost - 1].position, rules, budget).move
    return Review(verdict, line[lost], better)


def analyse(database: Database, game: Game, work: Work) -> tuple[solver.Analysis, list[Event]]:
    """The analysis of a game's final line, and the event of each move on it."""
    line = _line(database, game, work)
    return work.search(partial(analysis_of, line, game.rules), PROOF_STATES), line[1:]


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
