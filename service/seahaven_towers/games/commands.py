"""What can be done to a game. `writes.run` applies each, with the player locked."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from ..model import Event, Game, Player, Start, Status, TakenHint, now
from ..refusals import invalid_field
from ..rules import Rules
from ..store import Connection, Database, events, first_tries, games, idle_guests
from . import timeline
from .timeline import Action
from .visibility import OwnGame

MAX_METADATA_PAIRS = 20


class Change(NamedTuple):
    """A game after a command, and the events that the command added."""

    game: Game
    events: Sequence[Event] = ()
    existed: bool = False
    """The command would have made the game, but found it there already."""


class Deal(NamedTuple):
    start: Start
    rules: Rules
    public: bool
    metadata: Mapping[str, str]

    def apply(self, connection: Connection, player: Player) -> Change:
        game = timeline.open_game(player, self.start, now(), self.rules, self.metadata)
        game = games.add(connection, game._replace(public=self.public), self.start.position)
        events.append(connection, game, [game.head])
        return Change(game, [game.head])


class Play(NamedTuple):
    """Actions to apply, all or none."""

    game: OwnGame
    actions: Sequence[Action]
    batch: bool = False
    rehearsal: tuple[Game, Change] | None = None

    def rehearsed(self, database: Database, player: Player | None) -> "Play":
        """With its outcome worked out ahead, so that the rules take no time under the lock."""
        with database.snapshot() as connection:
            before = self.game.load(connection, player)
            return self._replace(rehearsal=(before, self._work_out(connection, before)))

    def apply(self, connection: Connection, player: Player) -> Change:
        before = self.game.load(connection, player)
        if self.rehearsal and self.rehearsal[0] == before:
            game, new, _ = self.rehearsal[1]
        else:
            game, new, _ = self._work_out(connection, before)
        if game.total_moves and not before.total_moves:
            timed = game.timed and not self.batch
            game = _take_first_try(connection, game._replace(timed=timed))
        if new:
            events.append(connection, game, new)
            games.save(connection, before, game)
            if _has_entry(game):
                first_tries.enter(connection, game)
        return Change(game, new)

    def _work_out(self, connection: Connection, game: Game) -> Change:
        known, new, at = {game.head.version: game.head}, [], next_moment(game)

        def log(past: int) -> Event:
            if past not in known:
                known[past] = events.at_version(connection, game, past)
            return known[past]

        for index, action in enumerate(self.actions):
            with timeline.refusing_at(index if self.batch else None):
                game = timeline.advance(game, action, at, log)
            known[game.head.version] = game.head
            new.append(game.head)
        return Change(game, new)


class CountHint(NamedTuple):
    """Note a hint that was found at version `searched`, unless the game has moved on since."""

    game: OwnGame
    searched: int

    def apply(self, connection: Connection, player: Player) -> Change:
        before = self.game.load(connection, player)
        timeline.require_version(before, self.searched)
        timeline.require_hint_allowed(before)
        game = before._replace(hints=before.hints + 1, updated_at=next_moment(before))
        game = _take_first_try(connection, game)
        hint = TakenHint(self.searched, game.updated_at)
        events.append_hints(connection, game, game.hints, [hint])
        games.save(connection, before, game)
        return Change(game)


class Amend(NamedTuple):
    """Change `public`, and merge into `metadata`, where None removes a key."""

    game: OwnGame
    public: bool | None
    metadata: Mapping[str, str | None]

    def apply(self, connection: Connection, player: Player) -> Change:
        before = self.game.load(connection, player)
        merged = {k: v for k, v in {**before.metadata, **self.metadata}.items() if v is not None}
        if len(merged) > MAX_METADATA_PAIRS:
            raise invalid_field("metadata", f"A game holds at most {MAX_METADATA_PAIRS} pairs.")
        public = before.public if self.public is None else self.public
        game = before._replace(public=public, metadata=merged)
        if game != before:
            game = game._replace(updated_at=next_moment(before))
            games.save(connection, before, game)
            if _has_entry(game) and game.metadata != before.metadata:
                first_tries.update_metadata(connection, game)
        return Change(game)


class Delete(NamedTuple):
    game: OwnGame

    def apply(self, connection: Connection, player: Player) -> None:
        games.remove(connection, player, [self.game.load(connection, player).id])
        idle_guests.note_activity(connection, player)


def _has_entry(game: Game) -> bool:
    return game.status is Status.WON and game.ranked


def _take_first_try(connection: Connection, game: Game) -> Game:
    if not (game.origin and game.can_take_first_try):
        return game
    first_tries.take(connection, game.player, game.origin.deal)
    return game._replace(first_try=True, deal_tried=True)


def next_moment(game: Game) -> datetime:
    """Now, unless this node's clock is behind: a game's times never run backwards."""
    return max(now(), game.updated_at)
