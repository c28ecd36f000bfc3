"""The tables as queries see them. Only the migrations create or change them."""

from collections.abc import Collection
from functools import cache
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Date,
    Double,
    ForeignKey,
    Index,
    Insert,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    false,
    text,
    true,
    tuple_,
)
from sqlalchemy.dialects import postgresql, sqlite

from ..model import DealId
from .column_types import (
    BitSet,
    ChangeTypeName,
    DealNumber,
    EntrantStateName,
    EventTypeName,
    JsonText,
    PackedMove,
    PackedMoves,
    PackedPosition,
    PackedSteps,
    PuzzleResultName,
    RankByName,
    RowNumber,
    ScopeName,
    Span,
    StatusName,
    Time,
    VariantName,
)

# Every constraint has a name, so that a later migration can alter it in SQLite too.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)

_OWNERS = ("player", "application")
_OFTEN_NULL = (
    "application_id",
    "daily",
    "daily_won",
    "difficulty",
    "finished_at",
    "expires_at",
    "name",
    "merging_into",
    "marked_at",
    "race",
    "named_by",
    "labelled_by",
    "of_puzzle",
)


def _belongs_to(table: str, **options: Any) -> Column[int]:
    key = ForeignKey(f"{table}s.id", ondelete="CASCADE")
    return Column(f"{table}_id", RowNumber, key, nullable=False, **options)


def _variant(**options: Any) -> Column[Any]:
    return Column("variant", VariantName, nullable=False, server_default="seahaven", **options)


def _sparse_index(name: str, *columns: str) -> Index:
    """An index that leaves out the rows with a null in it, which no query asks for."""
    present = [f"{column} IS NOT NULL" for column in columns if column in _OFTEN_NULL]
    where = text(" AND ".join(present)) if present else None
    return Index(name, *columns, sqlite_where=where, postgresql_where=where)


applications = Table(
    "applications",
    metadata,
    Column("id", RowNumber, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("key_hash", LargeBinary, nullable=False, unique=True),
    Column("created_at", Time, nullable=False),
    Column("revoked_at", Time),
    sqlite_autoincrement=True,
)

players = Table(
    "players",
    metadata,
    Column("id", RowNumber, primary_key=True),
    Column("public_id", Text, nullable=False, unique=True),
    Column("name", Text),
    Column("application_id", RowNumber, ForeignKey("applications.id")),
    Column("external_id", Text),
    Column("created_at", Time, nullable=False),
    # Set from the first part of a guest's merge to the last, which removes this row.
    Column("merging_into", RowNumber),
    Column("games_merged", Integer),
    Column("hidden", Boolean, nullable=False, server_default=false()),
    Column("name_locked", Boolean, nullable=False, server_default=false()),
    Column("active_at", Time),  # A guest's last act of a kind that leaves no other time behind.
    Column("next_puzzle", Integer),
    UniqueConstraint("application_id", "external_id"),
    _sparse_index("ix_players_merging_into", "merging_into"),
    _sparse_index("ix_players_application", "application_id", "created_at", "id"),
    _sparse_index("ix_players_name", "application_id", "name", "created_at", "id"),
    Index(
        "ix_players_hidden",
        *("application_id", "hidden"),
        sqlite_where=text("hidden = 1"),
        postgresql_where=text("hidden"),
    ),
    # A number is never used twice, so a request in flight cannot land on someone else's row.
    sqlite_autoincrement=True,
)

tokens = Table(
    "tokens",
    metadata,
    Column("hash", LargeBinary, primary_key=True),
    _belongs_to("player", index=True),
    Column("created_at", Time, nullable=False),
    Column("scope", ScopeName, nullable=False, server_default="full"),
    Column("expires_at", Time),
    _sparse_index("ix_tokens_expiry", "player_id", "expires_at"),
    sqlite_with_rowid=False,
)

games = Table(
    "games",
    metadata,
    Column("id", RowNumber, primary_key=True),
    Column("public_id", Text, nullable=False, unique=True),
    _belongs_to("player"),
    Column("application_id", RowNumber),  # The player's, copied for the indexes.
    Column("deal", DealNumber),
    Column("daily", Date),
    Column("winnable", Boolean),
    Column("difficulty", Text),
    Column("start", PackedPosition, nullable=False),
    Column("sequence_moves", Boolean, nullable=False),
    Column("autoplay", Boolean, nullable=False),
    Column("public", Boolean, nullable=False),
    Column("imported", Boolean, nullable=False),
    Column("status", StatusName, nullable=False),
    Column("version", Integer, nullable=False),
    Column("total_moves", Integer, nullable=False),
    Column("undos", Integer, nullable=False),
    Column("restarts", Integer, nullable=False),
    Column("hints", Integer, nullable=False),
    Column("hinted", Boolean, nullable=False),  # `hints > 0`, as a value that an index can match.
    Column("timed", Boolean, nullable=False),
    Column("first_try", Boolean, nullable=False),
    Column("created_at", Time, nullable=False),
    Column("updated_at", Time, nullable=False),
    Column("finished_at", Time),
    Column("metadata", JsonText, nullable=False),
    # `total_moves > 0`. An index on that count would be written again at every move.
    Column("played", Boolean, nullable=False, server_default=true()),
    Column("counted", Boolean, nullable=False, server_default=true()),
    Column("race", Text),  # Its public id, which stays when the race or the game's row there goes.
    # These two follow from the log, which statistics and tables would otherwise have to read.
    Column("card_moves", Integer, nullable=False, server_default="0"),
    Column("active", Span, nullable=False, server_default="0"),
    Column("verdict", Text),
    Column("of_puzzle", Boolean),  # True or null, so that its indexes hold no other game.
    Column("puzzle_id", Integer),
    Column("puzzle_rating", Integer),
    Column("puzzle_result", PuzzleResultName),
    Column("puzzle_rating_change", Integer),
    Column("daily_won", Date),
    _variant(),  # Its positions say so too, but no index could match that.
    _sparse_index("ix_games_player_daily_won", "player_id", "variant", "daily_won"),
    *(
        _sparse_index("_".join(("ix_games", owner, *by)), f"{owner}_id", *by, "created_at", "id")
        for owner in _OWNERS
        for by in (
            (),
            ("status",),
            ("deal",),
            ("daily",),
            ("hinted",),
            ("difficulty",),
            ("played",),
            ("race",),
            ("of_puzzle",),
            ("variant",),
        )
    ),
    Index("ix_games_player_finished", "player_id", "finished_at", "id"),
    _sparse_index("ix_games_application_finished", "application_id", "finished_at", "id"),
    sqlite_autoincrement=True,
)

# Each pair of `games.metadata` again, beside the columns that history sorts by.
game_metadata = Table(
    "game_metadata",
    metadata,
    _belongs_to("game", primary_key=True),
    Column("key", Text, primary_key=True),
    Column("value", Text, nullable=False),
    Column("player_id", RowNumber, nullable=False),
    Column("application_id", RowNumber),
    Column("created_at", Time, nullable=False),
    *(
        _sparse_index(
            f"ix_game_metadata_{owner}", f"{owner}_id", "key", "value", "created_at", "game_id"
        )
        for owner in _OWNERS
    ),
    sqlite_with_rowid=False,
)

events = Table(
    "events",
    metadata,
    _belongs_to("game", primary_key=True),
    Column("version", Integer, primary_key=True),
    Column("type", EventTypeName, nullable=False),
    Column("at", Time, nullable=False),
    Column("position", PackedPosition, nullable=False),
    Column("move", PackedMove),
    Column("steps", PackedSteps, nullable=False),
    Column("moves", Integer, nullable=False),
    Column("card_moves", Integer, nullable=False),
    Column("made_by", Integer),
    Column("undo_to", Integer),
    Column("redo_to", Integer),
    sqlite_with_rowid=False,
)

hints = Table(
    "hints",
    metadata,
    _belongs_to("game", primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("at", Time, nullable=False),
    sqlite_with_rowid=False,
)

# The rest of the solution that a game's last hint came from.
hinted_solutions = Table(
    "hinted_solutions",
    metadata,
    _belongs_to("game", primary_key=True, autoincrement=False),
    Column("version", Integer, nullable=False),  # The game's, from which the moves win.
    Column("moves", PackedMoves, nullable=False),
)

# A row outlives its game, so that deleting a game earns no second try.
first_tries = Table(
    "first_tries",
    metadata,
    _belongs_to("player", primary_key=True),
    Column("deal", DealNumber, primary_key=True),
    _variant(primary_key=True),
    sqlite_with_rowid=False,
)

# Only a player's first result on a puzzle, which outlives its game too.
puzzle_results = Table(
    "puzzle_results",
    metadata,
    _belongs_to("player", primary_key=True),
    Column("puzzle_id", Integer, primary_key=True, autoincrement=False),
    Column("rating", Integer, nullable=False),
    Column("solved", Boolean, nullable=False),
    Column("at", Time, nullable=False),
    Index("ix_puzzle_results_player_at", "player_id", "at"),
    sqlite_with_rowid=False,
)

# What a player's rows in `puzzle_results` add up to, so that only a merge has to read them all.
puzzle_progress = Table(
    "puzzle_progress",
    metadata,
    _belongs_to("player", primary_key=True, autoincrement=False),
    Column("rating", Double, nullable=False),
    Column("deviation", Double, nullable=False),
    Column("solved", Integer, nullable=False),
    Column("failed", Integer, nullable=False),
    Column("done", BitSet, nullable=False),
)


def _entry_columns() -> list[Column[Any]]:
    return [
        Column("player_id", RowNumber, nullable=False),
        Column("community", RowNumber, nullable=False),  # The application's id, or 0 for guests.
        Column("deal", DealNumber, nullable=False),
        Column("card_moves", Integer, nullable=False),
        Column("finished_at", Time, nullable=False),
        _variant(),
    ]


_BOARD = ("community", "deal", "variant")


leaderboard_entries = Table(
    "leaderboard_entries",
    metadata,
    _belongs_to("game", primary_key=True, autoincrement=False),
    *_entry_columns(),
    UniqueConstraint("player_id", "deal", "variant"),
    Index("ix_leaderboard_entries_rank", *_BOARD, "card_moves", "finished_at", "game_id"),
    # In the players' order, in which SQLite adds several days up in half the time.
    Index("ix_leaderboard_entries_standings", *_BOARD, "player_id", "card_moves", "finished_at"),
)

# Each entry again for each pair of its game's metadata, so that a channel's board is one range.
leaderboard_metadata = Table(
    "leaderboard_metadata",
    metadata,
    Column(
        "game_id",
        RowNumber,
        ForeignKey("leaderboard_entries.game_id", ondelete="CASCADE"),
        primary_key=True,
    ),
    Column("key", Text, primary_key=True),
    Column("value", Text, nullable=False),
    *_entry_columns(),
    Index(
        "ix_leaderboard_metadata_rank",
        *(*_BOARD, "key", "value", "card_moves", "finished_at", "game_id", "player_id"),
    ),
    sqlite_with_rowid=False,
)

idempotency_keys = Table(
    "idempotency_keys",
    metadata,
    Column("id", RowNumber, primary_key=True),
    _belongs_to("player"),
    Column("key", Text, nullable=False),
    Column("fingerprint", LargeBinary, nullable=False),
    # Both are cleared with their game. The key stays, so that a repeat makes no new game.
    Column("game_id", RowNumber, ForeignKey("games.id", ondelete="SET NULL"), index=True),
    Column("reply", LargeBinary),
    Column("created_at", Time, nullable=False, index=True),
    Column("existed", Boolean, nullable=False, server_default=false()),
    Column("refused", Boolean, nullable=False, server_default=false()),
    UniqueConstraint("player_id", "key"),
)

application_idempotency_keys = Table(
    "application_idempotency_keys",
    metadata,
    _belongs_to("application", primary_key=True),
    Column("key", Text, primary_key=True),
    Column("fingerprint", LargeBinary, nullable=False),
    Column("reply", LargeBinary, nullable=False),
    Column("existed", Boolean, nullable=False),
    Column("created_at", Time, nullable=False),
    Index("ix_application_idempotency_keys_expiry", "application_id", "created_at"),
)

# A row outlives its game too, so that a device that uploads it again does not bring it back.
counted_imports = Table(
    "counted_imports",
    metadata,
    _belongs_to("player", primary_key=True),
    Column("record_hash", LargeBinary, primary_key=True),
    # Both are cleared with their game.
    Column("game_id", RowNumber, ForeignKey("games.id", ondelete="SET NULL"), index=True),
    Column("events_hash", LargeBinary),
    sqlite_with_rowid=False,
)

partial_imports = Table(
    "partial_imports",
    metadata,
    _belongs_to("game", primary_key=True, autoincrement=False),
    Column("updated_at", Time, nullable=False, index=True),
)

races = Table(
    "races",
    metadata,
    Column("id", RowNumber, primary_key=True),
    Column("public_id", Text, nullable=False, unique=True),
    Column("application_id", RowNumber, ForeignKey("applications.id")),
    # No foreign key, whose check would wait for the new host's lock while holding the race's.
    Column("host_id", RowNumber),
    Column("name", Text),
    Column("metadata", JsonText, nullable=False),
    Column("difficulty", Text),
    Column("sequence_moves", Boolean, nullable=False),
    Column("autoplay", Boolean, nullable=False),
    Column("rank_by", RankByName, nullable=False),
    Column("time_limit", Integer, nullable=False),
    Column("duration", Integer, nullable=False),
    Column("late_entry", Boolean, nullable=False),
    Column("max_entrants", Integer, nullable=False),
    Column("rematch_of", Text, unique=True),
    Column("deal", DealNumber, nullable=False),
    Column("par", Integer),
    Column("entrant_count", Integer, nullable=False),
    Column("created_at", Time, nullable=False),
    Column("starts_at", Time),
    Column("finished", Boolean, nullable=False),
    # Whose words the name and the metadata are. A rematch may inherit someone else's name.
    Column("named_by", RowNumber),
    Column("labelled_by", RowNumber),
    _variant(),
    Index("ix_races_application", "application_id", "id"),
    _sparse_index("ix_races_named_by", "named_by", "id"),
    _sparse_index("ix_races_labelled_by", "labelled_by", "id"),
    sqlite_autoincrement=True,
)

entrants = Table(
    "entrants",
    metadata,
    _belongs_to("player", primary_key=True),
    _belongs_to("race", primary_key=True),
    Column("game_id", RowNumber, ForeignKey("games.id", ondelete="SET NULL"), index=True),
    Column("state", EntrantStateName, nullable=False),
    Column("cards_home", Integer, nullable=False),
    Column("milliseconds", BigInteger),
    Column("card_moves", Integer),
    Column("deadline", Time),
    Column("tier", Integer, nullable=False),
    Column("figure", BigInteger, nullable=False),
    Column("tiebreak", BigInteger, nullable=False),
    Column("reached_at", Time, nullable=False),
    Index("ix_entrants_rank", "race_id", "tier", "figure", "tiebreak", "reached_at", "player_id"),
    Index("ix_entrants_deadline", "race_id", "state", "deadline"),
    sqlite_with_rowid=False,
)

# The feed. It is apart from `games`, where a new number would make PostgreSQL write every index.
changes = Table(
    "changes",
    metadata,
    Column("public_id", Text, primary_key=True),  # A game's, a race's or an erased player's.
    Column("type", ChangeTypeName, nullable=False),
    Column("player_id", RowNumber, nullable=False),
    Column("application_id", RowNumber),
    Column("marked_at", Time),  # Set while the newest change is pending, with no number yet.
    Column("number", BigInteger, index=True),
    _sparse_index("ix_changes_marked_at", "marked_at"),
    Index("ix_changes_player", "player_id", "number"),
    _sparse_index("ix_changes_application", "application_id", "number"),
    sqlite_with_rowid=False,
)

# The last sequence number that each connection gave out, under a random tag. No connection
# outlives a restore from a backup, so a cursor with a number beyond its tag's last is newer than
# the backup, and is refused.
sequencers = Table(
    "numberers",
    metadata,
    Column("tag", BigInteger, primary_key=True, autoincrement=False),
    Column("last_number", BigInteger, nullable=False, index=True),
)

head_of_game = (events.c.game_id == games.c.id) & (events.c.version == games.c.version)
"""Joins a game to its newest event. Until that is stored, no query finds the game."""


def unindexed(condition: ColumnElement[bool]) -> ColumnElement[bool]:
    """No index serves `(a = b) IS TRUE`, which keeps the planner to the one that is meant."""
    return condition.is_(true())


def has_deal(table: Table, deal: DealId) -> ColumnElement[bool]:
    return (table.c.deal == deal.number) & (table.c.variant == deal.variant)


def has_deal_among(table: Table, deals: Collection[DealId]) -> ColumnElement[bool]:
    """An index finds the numbers, since neither planner seeks well by a list of pairs."""
    is_listed = tuple_(table.c.deal, table.c.variant).in_(list(deals))
    return table.c.deal.in_([deal.number for deal in deals]) & unindexed(is_listed)


@cache
def upsert(dialect: str, table: Table, *changing: str) -> Insert:
    """Inserts a row, or writes these columns of the one that is there.

    With no columns it leaves that row alone, and its `rowcount` is then 0.
    """
    statement = sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
    if not changing:
        return statement.on_conflict_do_nothing().execution_options(preserve_rowcount=True)
    values = {name: statement.excluded[name] for name in changing}
    return statement.on_conflict_do_update(index_elements=table.primary_key, set_=values)
