"""What a write to a game has decided, and how each kind is saved."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from ..model import Event, Game, Player, Status, TakenHint, Written
from ..puzzles import catalogue, progress
from ..races import playing
from ..rules import Position
from ..store import (
    Conflict,
    Connection,
    events,
    first_tries,
    games,
    history,
    idle_guests,
    puzzle_results,
)


@dataclass(frozen=True)
class GameWrite(ABC):
    game: Game
    """As the reply shows it."""
    existed: ClassVar[bool] = False

    @property
    def player(self) -> Player:
        return self.game.player

    @abstractmethod
    def save(self, connection: Connection, player: Player) -> Written[Game]:
        """Gives the game as stored. Raises `Conflict` if it no longer holds."""


@dataclass(frozen=True)
class NewGame(GameWrite):
    start: Position
    unless_resumable: bool = False
    is_next_puzzle: bool = False

    def save(self, connection: Connection, player: Player) -> Written[Game]:
        game = self.game._replace(player=player)
        had_tried = game.deal_tried and not game.first_try
        if games.has_tried(connection, player, game.origin) != had_tried:
            raise Conflict
        if self.unless_resumable and history.resumable(connection, game):
            raise Conflict
        if self.is_next_puzzle and game.puzzle:
            drawn = catalogue.find(game.puzzle.id)
            if progress.next_puzzle(connection, player, drawn) != drawn:
                raise Conflict
            puzzle_results.set_next(connection, player, drawn.id)
        game = games.add(connection, game, self.start)
        events.append(connection, game, [game.head])
        events.append_hints(connection, game, 1, [TakenHint(0, game.created_at)] * game.hints)
        changes = [games.change_of(game)]
        if game.origin and game.first_try:
            changes += first_tries.take(connection, player, game.origin.deal)
        if game.race:
            playing.record_deal(connection, game.race, game)
        return Written(game, changes)


@dataclass(frozen=True)
class ExistingGame(GameWrite):
    """The write would have made a game, but found it there already."""

    start: Position
    existed = True

    def save(self, connection: Connection, player: Player) -> Written[Game]:
        return Written(self.game, games.save(connection, self.game, self.game))


@dataclass(frozen=True)
class Update(GameWrite):
    loaded: Game
    events: Sequence[Event] = ()
    hints: Sequence[TakenHint] = ()

    def save(self, connection: Connection, player: Player) -> Written[Game]:
        game, loaded = self.game, self.loaded
        changes = games.save(connection, loaded, game)
        events.append(connection, game, self.events)
        events.append_hints(connection, game, loaded.hints + 1, self.hints)
        if game.origin and game.first_try and not loaded.first_try:
            changes += first_tries.take(connection, player, game.origin.deal)
        if game.status is Status.WON and game.ranked:
            if loaded.playing:
                first_tries.enter(connection, game)
            elif game.metadata != loaded.metadata:
                first_tries.update_metadata(connection, game)
        if game.puzzle and game.puzzle.result and loaded.awaits_result:
            if progress.with_result(connection, game, game.puzzle.result) != game:
                raise Conflict  # Another result has come between.
            if game.puzzle.rating_change is not None:
                puzzle_results.add(connection, game)
        if game.race:
            playing.record_play(connection, loaded, game)
        return Written(game, changes)


class Deletion(GameWrite):
    def save(self, connection: Connection, player: Player) -> Written[Game]:
        games.save(connection, self.game, self.game)
        idle_guests.note_activity(connection, player)
        changes = playing.record_deletion(connection, self.game) if self.game.race else []
        return Written(self.game, changes + games.remove(connection, player, [self.game.id]))
