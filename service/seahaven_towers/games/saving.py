"""What a write to a game has decided, and how each kind is saved."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from ..model import Event, Game, Player, TakenHint, Written
from ..races import playing
from ..rules import Move, Position
from ..store import Conflict, Connection, events, games, hinted_solutions, history, idle_guests
from . import start_choices
from .start_choices import StartChoice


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
    choice: StartChoice
    unless_resumable: bool = False

    def save(self, connection: Connection, player: Player) -> Written[Game]:
        game = self.game._replace(player=player)
        if self.unless_resumable and history.resumable(connection, game):
            raise Conflict
        game = games.add(connection, game, self.start)
        events.append(connection, game, [game.head])
        events.append_hints(connection, game, 1, [TakenHint(0, game.created_at)] * game.hints)
        return Written(game, [games.change_of(game), *self.choice.record_deal(connection, game)])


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
    hinted_solution: tuple[Move, ...] = ()

    def save(self, connection: Connection, player: Player) -> Written[Game]:
        game, loaded = self.game, self.loaded
        changes = games.save(connection, loaded, game)
        events.append(connection, game, self.events)
        events.append_hints(connection, game, loaded.hints + 1, self.hints)
        if self.hinted_solution:
            hinted_solutions.save(connection, game, self.hinted_solution)
        changes += start_choices.of_game(game).record_play(connection, loaded, game)
        return Written(game, changes)


class Deletion(GameWrite):
    def save(self, connection: Connection, player: Player) -> Written[Game]:
        games.save(connection, self.game, self.game)
        idle_guests.note_activity(connection, player)
        changes = playing.record_deletion(connection, self.game) if self.game.race else []
        return Written(self.game, changes + games.remove(connection, player, [self.game.id]))
