"""Hints and reviews. Each reads what it needs first, and searches with no connection held."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from .. import solver
from ..model import Event, Game
from ..players.callers import Caller
from ..refusals import Code, Refusal
from ..rules import Move, Rules
from ..solver import Budget, Verdict
from ..store import Connection, Database, events
from .visibility import private_game


@dataclass(frozen=True, slots=True)
class Advice:
    version: int
    hint: solver.Hint
    undos_to_winnable: int | None


@dataclass(frozen=True, slots=True)
class Review:
    start_verdict: Verdict
    losing_move: Event | None = None
    better_move: Move | None = None


def advise(database: Database, caller: Caller, game_id: str) -> Advice:
    with database.read() as connection:
        game = private_game(connection, caller, game_id)
    budget = Budget()
    hint = solver.hint(game.head.position, game.rules, budget=budget)
    undos = None
    if hint.verdict is Verdict.UNWINNABLE:
        # If the game has moved on by now this is another line, but then the hint is refused.
        with database.snapshot() as connection:
            line = _line(connection, private_game(connection, caller, game_id))
        if lost := _first_lost(line, budget):
            undos = len(line) - lost
    return Advice(game.head.version, hint, undos)


def review(database: Database, caller: Caller, game_id: str) -> Review:
    with database.snapshot() as connection:
        game = private_game(connection, caller, game_id)
        if game.playing:
            raise Refusal(Code.GAME_NOT_FINISHED, "A game can be reviewed once it is over.")
        line = _line(connection, game)
    return review_of(line, game.rules)


def review_of(line: Sequence[Event], rules: Rules) -> Review:
    if line[-1].position.won:
        return Review(Verdict.WINNABLE)
    budget = Budget()
    verdict = solver.judge(line[0].position, budget=budget)
    lost = _first_lost(line, budget) if verdict is Verdict.WINNABLE else None
    if not lost or lost == len(line):
        return Review(verdict)
    better = solver.hint(line[lost - 1].position, rules, budget=budget).move
    return Review(verdict, line[lost], better)


def _line(connection: Connection, game: Game) -> list[Event]:
    """The deal, then each move of the current line."""
    deal = events.at_version(connection, game, 0)
    return [deal, *events.line(connection, game, 1, game.head.moves)]


def _first_lost(line: Sequence[Event], budget: Budget) -> int | None:
    """Where the line stops being winnable: its length if nowhere, None if the budget ran out.

    No move makes a lost position winnable again, so bisection finds the place.
    """
    verdicts = set()

    def is_lost(event: Event) -> bool:
        verdicts.add(verdict := solver.judge(event.position, budget=budget))
        return verdict is Verdict.UNWINNABLE

    place = bisect_left(line, True, key=is_lost)
    return None if Verdict.UNKNOWN in verdicts else place
