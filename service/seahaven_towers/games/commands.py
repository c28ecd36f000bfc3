"""What can be done to a game. Each function decides what will happen, and writes nothing."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from ..model import Caller, Event, Game, Start, TakenHint, now
from ..refusals import invalid_field
from ..rules import Rules
from ..store import Database, events, games
from . import timeline
from .decisions import NewGame, Update
from .timeline import Action

MAX_METADATA_PAIRS = 20


def deal(
    database: Database,
    caller: Caller,
    start: Start,
    rules: Rules,
    public: bool,
    metadata: Mapping[str, str],
) -> NewGame:
    player = caller.player or caller.new_player()
    with database.read() as connection:
        tried = games.has_tried(connection, player, start.origin)
    game = timeline.open_game(player, start, now(), rules, metadata)
    return NewGame(game._replace(public=public, deal_tried=tried), start.position)


def play(database: Database, loaded: Game, actions: Sequence[Action], *, batch: bool) -> Update:
    """Apply all the actions, or refuse them all."""
    game, known, new, at = loaded, {loaded.head.version: loaded.head}, [], next_moment(loaded)

    def log(past: int) -> Event:
        if past not in known:
            with database.read() as connection:
                known[past] = events.at_version(connection, loaded, past)
        return known[past]

    for index, action in enumerate(actions):
        with timeline.refusing_at(index if batch else None):
            game = timeline.advance(game, action, at, log)
        known[game.head.version] = game.head
        new.append(game.head)
    if game.total_moves and not loaded.total_moves:
        game = _with_first_try(game._replace(timed=game.timed and not batch))
    return Update(game, loaded, new)


def count_hint(loaded: Game) -> Update:
    game = loaded._replace(hints=loaded.hints + 1, updated_at=next_moment(loaded))
    hint = TakenHint(game.head.version, game.updated_at)
    return Update(_with_first_try(game), loaded, hints=[hint])


def patch(loaded: Game, public: bool | None, metadata: Mapping[str, str | None]) -> Update:
    """Change `public`, and merge into `metadata`, where None removes a key."""
    merged = {k: v for k, v in {**loaded.metadata, **metadata}.items() if v is not None}
    if len(merged) > MAX_METADATA_PAIRS:
        raise invalid_field("metadata", f"A game holds at most {MAX_METADATA_PAIRS} pairs.")
    game = loaded._replace(public=loaded.public if public is None else public, metadata=merged)
    if game != loaded:
        game = game._replace(updated_at=next_moment(loaded))
    return Update(game, loaded)


def next_moment(game: Game) -> datetime:
    """Later than the game's last change even if the clock is behind, so that a commit can tell."""
    return max(now(), game.updated_at + timedelta(microseconds=1))


def _with_first_try(game: Game) -> Game:
    return game._replace(first_try=True, deal_tried=True) if game.can_take_first_try else game
