"""What a write to a game has decided, and how each kind is saved."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from ..model import Event, Game, Player, Status, TakenHint, Written
from ..races import playing
from ..rules import Position
from ..store import Conflict, Connection, events, first_tries, games, idle_guests


@dataclass(frozen=True)
class Decision(ABC):
    game: Game
    """As the reply shows it."""
    existed: ClassVar[bool] = False
    """The write would have made the game, but found it there already."""

    @abstractmethod
    def save(self, connection: Connection, player: Player) -> Written[Game]:
        """Gives the game as stored. Raises `Conflict` if the decision no longer holds."""


@dataclass(frozen=True)
class NewGame(Decision):
    start: Position

    def save(self, connection: Connection, player: Player) -> Written[Game]:
        if games.has_tried(connection, player, self.game.origin) != self.game.deal_tried:
            raise Conflict
        game = games.add(connection, self.game._replace(player=player), self.start)
        events.append(connection, game, [game.head])
        if game.race:
            playing.record_deal(connection, game.race, game)
        return Written(game, [games.change_of(game)])


@dataclass(frozen=True)
class Update(Decision):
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
        if game.race:
            playing.record_play(connection, loaded, game)
        return Written(game, changes)


class Deletion(Decision):
    def save(self, connection: Connection, player: Player) -> Written[Game]:
        games.save(connection, self.game, self.game)
        idle_guests.note_activity(connection, player)
        changes = playing.record_deletion(connection, self.game) if self.game.race else []
        return Written(self.game, changes + games.remove(connection, player, [self.game.id]))
