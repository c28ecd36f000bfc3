"""The ways to start a game. Each case finds its start, and keeps what depends on its games."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from ..deals import starts
from ..model import Caller, Change, Game, Origin, PuzzleTry, Start, Status, now
from ..model.races import EntrantState
from ..model.refusals import no_such_game
from ..puzzles import catalogue, progress
from ..puzzles.catalogue import Puzzle
from ..races import playing, reading
from ..rules import Position, Rules, Variant
from ..rules.moves import DEFAULT_RULES
from ..solver import Difficulty
from ..store import Conflict, Connection, Database, first_tries, games, puzzle_results
from . import timeline

Dealt = tuple[Game, Position]
"""A game, and the position that it began from."""


@dataclass(frozen=True)
class StartChoice(ABC):
    """What all the ways have in common is a field here."""

    rules: Rules = field(default=DEFAULT_RULES, kw_only=True)

    @abstractmethod
    def deal(self, database: Database, caller: Caller) -> Dealt:
        """The game is a stored one if the caller can have no other of this start."""

    def record_deal(self, connection: Connection, game: Game) -> Sequence[Change]:
        """Runs in the transaction that adds the game, and may raise `Conflict`."""
        return []

    def record_play(self, connection: Connection, loaded: Game, game: Game) -> Sequence[Change]:
        """Runs in each later transaction that saves the game, and may raise `Conflict`."""
        return []

    def _open(self, caller: Caller, start: Start, rules: Rules | None = None) -> Dealt:
        player = caller.player or caller.new_player()
        return timeline.open_game(player, start, now(), rules or self.rules, {}), start.position


@dataclass(frozen=True)
class GivenPosition(StartChoice):
    position: Position

    def deal(self, database: Database, caller: Caller) -> Dealt:
        return self._open(caller, Start(self.position))


class _RankedDeal(StartChoice):
    """A deal with a number, whose leaderboard takes each player's first try."""

    def record_deal(self, connection: Connection, game: Game) -> Sequence[Change]:
        had_tried = game.deal_tried and not game.first_try
        if games.has_tried(connection, game.player, game.origin) != had_tried:
            raise Conflict
        return first_tries.take(connection, game) if game.first_try else []

    def record_play(self, connection: Connection, loaded: Game, game: Game) -> Sequence[Change]:
        is_first = game.first_try and not loaded.first_try
        changes = first_tries.take(connection, game) if is_first else []
        if game.status is Status.WON and game.ranked:
            if loaded.playing:
                first_tries.enter(connection, game)
            elif game.metadata != loaded.metadata:
                first_tries.update_metadata(connection, game)
        return changes


@dataclass(frozen=True)
class NumberedDeal(_RankedDeal):
    origin: Origin

    def deal(self, database: Database, caller: Caller) -> Dealt:
        return self._open(caller, starts.dealt(self.origin))


@dataclass(frozen=True)
class DailyDeal(_RankedDeal):
    day: date
    variant: Variant

    def deal(self, database: Database, caller: Caller) -> Dealt:
        return self._open(caller, starts.daily(self.day, self.variant))


@dataclass(frozen=True)
class RandomDeal(_RankedDeal):
    variant: Variant
    winnable: bool
    difficulty: Difficulty | None

    def deal(self, database: Database, caller: Caller) -> Dealt:
        start = starts.at_random(self.variant, winnable=self.winnable, difficulty=self.difficulty)
        return self._open(caller, start)


@dataclass(frozen=True)
class RaceDeal(_RankedDeal):
    race_id: str

    def deal(self, database: Database, caller: Caller) -> Dealt:
        overview, entrant = reading.own_entry(database, caller, self.race_id)
        race, start = overview.race, starts.dealt(starts.rated(overview.race.deal_id))
        if entrant and entrant.state is not EntrantState.READY and not entrant.removed:
            with database.read() as connection:
                game = games.find(connection, entrant.game_id or "")
            if game is None or game.player.id != entrant.player.id:
                raise no_such_game()
            return game, start.position
        playing.require_can_deal(race, entrant, now())
        game, position = self._open(caller, start, race.settings.rules)
        return game._replace(race=self.race_id), position

    def record_deal(self, connection: Connection, game: Game) -> Sequence[Change]:
        changes = super().record_deal(connection, game)
        playing.record_deal(connection, self.race_id, game)
        return changes

    def record_play(self, connection: Connection, loaded: Game, game: Game) -> Sequence[Change]:
        changes = super().record_play(connection, loaded, game)
        playing.record_play(connection, loaded, game)
        return changes


class _RatedPuzzle(StartChoice):
    """A puzzle, whose first result changes the player's rating."""

    def record_play(self, connection: Connection, loaded: Game, game: Game) -> Sequence[Change]:
        if game.puzzle and game.puzzle.result and loaded.awaits_result:
            progress.record_result(connection, game, game.puzzle.result)
        return []

    def _open_puzzle(self, caller: Caller, puzzle: Puzzle) -> Dealt:
        start = Start(puzzle.position, puzzle=PuzzleTry(puzzle.id, puzzle.rating))
        return self._open(caller, start)


@dataclass(frozen=True)
class NumberedPuzzle(_RatedPuzzle):
    puzzle_id: int

    def deal(self, database: Database, caller: Caller) -> Dealt:
        return self._open_puzzle(caller, catalogue.find(self.puzzle_id))


class DailyPuzzle(_RatedPuzzle):
    def deal(self, database: Database, caller: Caller) -> Dealt:
        return self._open_puzzle(caller, catalogue.of_day(now().date()))


class NextPuzzle(_RatedPuzzle):
    def deal(self, database: Database, caller: Caller) -> Dealt:
        with database.read() as connection:
            puzzle = progress.next_puzzle(connection, caller.player or caller.new_player())
        return self._open_puzzle(caller, puzzle)

    def record_deal(self, connection: Connection, game: Game) -> Sequence[Change]:
        assert game.puzzle
        drawn = catalogue.find(game.puzzle.id)
        if progress.next_puzzle(connection, game.player, drawn) != drawn:
            raise Conflict
        puzzle_results.set_next(connection, game.player, drawn.id)
        return []


def of_game(game: Game) -> StartChoice:
    """The case that follows a stored game's play. A daily or a random deal is by then a number."""
    if game.race:
        return RaceDeal(game.race)
    if game.puzzle:
        return NumberedPuzzle(game.puzzle.id)
    return NumberedDeal(game.origin) if game.origin else GivenPosition(game.head.position)
