"""The write path. Each function runs in a transaction that has locked the player."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from ..model import Event, Game, Player, Status, TakenHint, now
from ..refusals import Code, Refusal, invalid_field
from ..rules import Rules
from ..store import Connection, events, games, leaderboards
from . import timeline
from .starts import Start
from .timeline import Action
from .visibility import own_game

MAX_METADATA_PAIRS = 20
MAX_HINTS = timeline.MAX_EVENTS
"""A record lists every hint, and has to stay small enough to import."""


def create(
    connection: Connection,
    player: Player,
    start: Start,
    rules: Rules,
    public: bool,
    metadata: Mapping[str, str],
) -> Game:
    game = timeline.open_game(
        player,
        start.position,
        now(),
        origin=start.origin,
        rules=rules,
        metadata=metadata,
        public=public,
    )
    game = games.add(connection, game, start.position)
    events.append(connection, game, [game.head])
    return game


def act(
    connection: Connection,
    player: Player,
    game_id: str,
    actions: Sequence[Action],
    version: int | None,
    *,
    batch: bool = False,
) -> tuple[Game, list[Event]]:
    """Apply actions, all or none. Returns the game after them, and their events."""
    before = game = own_game(connection, player, game_id)
    timeline.require_version(game, version)
    known, new, at = {game.head.version: game.head}, [], _next_moment(game)

    def log(past: int) -> Event:
        if past not in known:
            known[past] = events.at_version(connection, before, past)
        return known[past]

    for index, action in enumerate(actions):
        with timeline.refusing_at(index if batch else None):
            game = timeline.advance(game, action, at, log)
        known[game.head.version] = game.head
        new.append(game.head)

    if game.total_moves and not before.total_moves:
        game = _take_first_try(connection, game._replace(timed=not batch))
    if new:
        events.append(connection, game, new)
        games.save(connection, before, game)
        if game.status is Status.WON and game.ranked and game.origin:
            leaderboards.enter(connection, game, game.origin.deal)
    return game, new


def count_hint(
    connection: Connection, player: Player, game_id: str, version: int | None, searched: int
) -> Game:
    """Note a hint that was found at version `searched`, unless the game has moved on since."""
    before = own_game(connection, player, game_id)
    timeline.require_version(before, version)
    timeline.require_version(before, searched)
    timeline.require_playing(before)
    if before.hints >= MAX_HINTS:
        raise Refusal(Code.GAME_TOO_LONG, f"This game has had its limit of {MAX_HINTS:,} hints.")
    game = before._replace(hints=before.hints + 1, updated_at=_next_moment(before))
    game = _take_first_try(connection, game)
    events.append_hints(connection, game, [TakenHint(searched, game.updated_at)])
    games.save(connection, before, game)
    return game


def amend(
    connection: Connection,
    player: Player,
    game_id: str,
    public: bool | None,
    metadata: Mapping[str, str | None],
) -> Game:
    """Change `public`, and merge into `metadata`, where None removes a key."""
    before = own_game(connection, player, game_id)
    merged = {k: v for k, v in {**before.metadata, **metadata}.items() if v is not None}
    if len(merged) > MAX_METADATA_PAIRS:
        raise invalid_field("metadata", f"A game holds at most {MAX_METADATA_PAIRS} pairs.")
    game = before._replace(public=before.public if public is None else public, metadata=merged)
    if game != before:
        game = game._replace(updated_at=_next_moment(before))
        games.save(connection, before, game)
    return game


def delete(connection: Connection, player: Player, game_id: str) -> None:
    games.remove(connection, [own_game(connection, player, game_id).id])


def _take_first_try(connection: Connection, game: Game) -> Game:
    if not (game.origin and game.can_take_first_try):
        return game
    leaderboards.take_first_try(connection, game.player, game.origin.deal)
    return game._replace(first_try=True, deal_tried=True)


def _next_moment(game: Game) -> datetime:
    """Now, unless this node's clock is behind: a game's times never run backwards."""
    return max(now(), game.updated_at)
