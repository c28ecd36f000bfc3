"""Games: one row each, read together with the player and the newest event."""

from collections.abc import Collection, Sequence
from operator import itemgetter
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    Select,
    and_,
    bindparam,
    delete,
    exists,
    func,
    insert,
    null,
    select,
    type_coerce,
    update,
)

from ..model import Change, ChangeType, DealId, Event, Game, Origin, Player, PuzzleTry, Status
from ..rules import Position, Rules
from .column_types import PackedPosition
from .database import Conflict
from .events import EVENT_COLUMNS
from .players import PLAYER_COLUMNS
from .schema import (
    counted_imports,
    events,
    first_tries,
    game_metadata,
    games,
    head_of_game,
    idempotency_keys,
    unindexed,
)
from .schema import players as players_table

_OWN_NAMES = tuple(name for name in Game._fields if name in games.c)
"""The fields of `Game` that are a column each."""
_PUZZLE_NAMES = [f"puzzle_{name}" for name in PuzzleTry._fields]
_RULE_NAMES = ("sequence_moves", "autoplay")
_COLUMNS = (
    *PLAYER_COLUMNS,
    *EVENT_COLUMNS,
    *games.c[*Origin._fields, *_RULE_NAMES, *_PUZZLE_NAMES, *_OWN_NAMES],
    first_tries.c.player_id.is_not(None).label("deal_tried"),
    players_table.c.hidden.label("player_hidden"),
)
_NAMES = [column.name for column in _COLUMNS]
_of_game, _of_player = itemgetter(*Game._fields), itemgetter(*(it.name for it in PLAYER_COLUMNS))
_of_head, _of_origin = itemgetter(*Event._fields), itemgetter(*Origin._fields)
_of_puzzle = itemgetter(*_PUZZLE_NAMES)
_try_of_game = and_(*(column == games.c[column.name] for column in first_tries.primary_key))

WHOLE_GAMES = select(*_COLUMNS).select_from(
    games.join(players_table).join(events, head_of_game).outerjoin(first_tries, _try_of_game)
)
"""Selects the rows that `game_from` takes."""
_BRIEF: dict[str, Any] = {"move": null(), "steps": null()}
_BRIEF["position"] = type_coerce(func.substr(events.c.position, 1, 8), PackedPosition)
BRIEF_GAMES = WHOLE_GAMES.with_only_columns(*(_BRIEF.get(it.name, it) for it in _COLUMNS))
"""For tables. The newest event lacks its move, its steps and its position's columns."""

_BY_PUBLIC_ID = WHOLE_GAMES.where(games.c.public_id == bindparam("public_id"))
_BY_PUBLIC_IDS = WHOLE_GAMES.where(games.c.public_id.in_(bindparam("public_ids")))
_START = select(games.c.start).where(games.c.id == bindparam("game_id"))
_ADD = insert(games).returning(games.c.id)
# Every change to a game raises its `updated_at`, but for a merge and another game's first try.
_SAVE_IF_UNCHANGED = update(games).where(
    games.c.id == bindparam("game_id"),
    unindexed(games.c.player_id == bindparam("loaded_player")),
    games.c.updated_at == bindparam("loaded_time"),
    exists().where(_try_of_game) == bindparam("loaded_tried"),
    games.c.first_try == bindparam("loaded_first_try"),
)
_TRIED = select(first_tries.c.player_id).where(
    *(column == bindparam(column.name) for column in first_tries.primary_key)
)
_HOPING_TO_RANK = select(*games.c["public_id", "deal", "variant"]).where(
    games.c.player_id == bindparam("player_id"),
    games.c.deal.in_(bindparam("numbers")),
    unindexed((games.c.status == Status.PLAYING) & ~games.c.hinted & ~games.c.imported),
)


def game_from(row: Row[*tuple[Any, ...]]) -> Game:
    """Other columns may come first. Looking names up in the row itself would be slower."""
    named = dict(zip(_NAMES, row[-len(_NAMES) :], strict=True))
    named["player"] = Player._make(_of_player(named))
    named["head"] = Event._make(_of_head(named))
    named["origin"] = Origin._make(_of_origin(named)) if named["deal"] else None
    named["rules"] = Rules(**{name: named[name] for name in _RULE_NAMES})
    named["puzzle"] = PuzzleTry._make(_of_puzzle(named)) if named["puzzle_id"] else None
    return Game._make(_of_game(named))


def joined_to(
    query: Select[*tuple[Any, ...]], public_id: ColumnElement[str]
) -> Select[*tuple[Any, ...]]:
    """Adds the columns that `game_from` takes. They are null if there is no such game."""
    return (
        query.outerjoin(games, games.c.public_id == public_id)
        .outerjoin(players_table, players_table.c.id == games.c.player_id)
        .outerjoin(events, head_of_game)
        .outerjoin(first_tries, _try_of_game)
        .add_columns(*_COLUMNS)
    )


def find(connection: Connection, public_id: str) -> Game | None:
    row = connection.execute(_BY_PUBLIC_ID, {"public_id": public_id}).first()
    return None if row is None else game_from(row)


def find_all(connection: Connection, public_ids: Sequence[str]) -> dict[str, Game]:
    rows = (
        connection.execute(_BY_PUBLIC_IDS, {"public_ids": public_ids}).all() if public_ids else ()
    )
    return {row.public_id: game_from(row) for row in rows}


def has_tried(connection: Connection, player: Player, origin: Origin | None) -> bool:
    if origin is None:
        return False
    key = {"player_id": player.id, "deal": origin.deal, "variant": origin.variant}
    return bool(connection.scalar(_TRIED, key))


def start_of(connection: Connection, game: Game) -> Position:
    start: Position = connection.execute(_START, {"game_id": game.id}).scalar_one()
    return start


def add(connection: Connection, game: Game, start: Position) -> Game:
    """Store a new game, less its events, and return it with its row number."""
    row = {
        "player_id": game.player.id,
        "application_id": game.player.application_id,
        "start": start,
        "variant": game.variant,
        **{name: getattr(game.rules, name) for name in _RULE_NAMES},
        "version": game.head.version,
        "card_moves": game.head.card_moves,
        "hinted": game.hints > 0,
        "played": game.total_moves > 0,
        **{name: getattr(game, name) for name in _OWN_NAMES if name != "id"},
        **(game.origin._asdict() if game.origin else {}),
        **(_puzzle_values(game.puzzle) if game.puzzle else {}),
    }
    game = game._replace(id=connection.execute(_ADD, row).scalar_one())
    _index_metadata(connection, game)
    return game


def change_of(game: Game) -> Change:
    return Change(ChangeType.GAME, game.public_id, game.player)


def save(connection: Connection, loaded: Game, game: Game) -> list[Change]:
    """Write what differs, or raise `Conflict` if the stored game is no longer as it was loaded."""
    # SQLite rewrites the index of every column that an UPDATE names.
    fields = zip(Game._fields, loaded, game, strict=True)
    values: dict[str, Any] = {
        name: new for name, old, new in fields if new != old and name in _OWN_NAMES
    }
    if game.puzzle and game.puzzle != loaded.puzzle:
        values |= _puzzle_values(game.puzzle)
    if "hints" in values:
        values["hinted"] = True
    if game.total_moves and not loaded.total_moves:
        values["played"] = True
    values |= {
        "version": game.head.version,
        "card_moves": game.head.card_moves,
        "game_id": game.id,
        "loaded_player": loaded.player.id,
        "loaded_time": loaded.updated_at,
        "loaded_tried": loaded.deal_tried,
        "loaded_first_try": loaded.first_try,
    }
    if not connection.execute(_SAVE_IF_UNCHANGED, values).rowcount:
        raise Conflict
    if "metadata" in values:
        connection.execute(delete(game_metadata).where(game_metadata.c.game_id == game.id))
        _index_metadata(connection, game)
    return [change_of(game)] if "updated_at" in values else []


def unranked_by_tries(
    connection: Connection, player: Player, deals: Collection[DealId]
) -> list[Change]:
    """A first try ends `ranked` on the player's other games of its deal."""
    numbers = [deal.number for deal in deals]
    rows = connection.execute(_HOPING_TO_RANK, {"player_id": player.id, "numbers": numbers})
    found = [row.public_id for row in rows if DealId(row.deal, row.variant) in deals]
    return [Change(ChangeType.GAME, public_id, player) for public_id in found]


def remove(connection: Connection, player: Player, game_ids: Sequence[int]) -> list[Change]:
    replies = update(idempotency_keys).where(idempotency_keys.c.game_id.in_(game_ids))
    connection.execute(replies.values(game_id=None, reply=None))
    imports = update(counted_imports).where(counted_imports.c.game_id.in_(game_ids))
    connection.execute(imports.values(game_id=None, events_hash=None))
    gone = delete(games).where(games.c.id.in_(game_ids)).returning(games.c.public_id)
    return [Change(ChangeType.GAME_DELETED, each, player) for each in connection.scalars(gone)]


def sizes_of_some(connection: Connection, player: Player, limit: int) -> dict[int, int]:
    """About how many rows each of some of the player's games takes up, by its row number."""
    query = select(*games.c["id", "version", "hints"]).where(games.c.player_id == player.id)
    rows = connection.execute(query.limit(limit))
    return {row.id: row.version + 1 + row.hints for row in rows}


def _puzzle_values(puzzle: PuzzleTry) -> dict[str, Any]:
    return dict(zip(_PUZZLE_NAMES, puzzle, strict=True), of_puzzle=True)


def _index_metadata(connection: Connection, game: Game) -> None:
    shared = {
        "game_id": game.id,
        "player_id": game.player.id,
        "application_id": game.player.application_id,
        "created_at": game.created_at,
    }
    rows = [{"key": key, "value": value, **shared} for key, value in game.metadata.items()]
    if rows:
        connection.execute(insert(game_metadata), rows)
