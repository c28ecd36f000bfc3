"""The tables of the first release."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

RowNumber = sa.BigInteger().with_variant(sa.Integer, "sqlite")
Time = sa.BigInteger  # Microseconds since 1970.


def upgrade() -> None:
    _create_players()
    _create_games()
    _create_logs()
    _create_leaderboards()
    _create_idempotency_keys()


def _create_players() -> None:
    op.create_table(
        "applications",
        _required("id", RowNumber),
        _required("name", sa.Text),
        _required("key_hash", sa.LargeBinary),
        _required("created_at", Time),
        sa.Column("revoked_at", Time),
        sa.PrimaryKeyConstraint("id", name="pk_applications"),
        sa.UniqueConstraint("name", name="uq_applications_name"),
        sa.UniqueConstraint("key_hash", name="uq_applications_key_hash"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "players",
        _required("id", RowNumber),
        _required("public_id", sa.Text),
        sa.Column("name", sa.Text),
        sa.Column("application_id", RowNumber),
        sa.Column("external_id", sa.Text),
        _required("created_at", Time),
        sa.PrimaryKeyConstraint("id", name="pk_players"),
        sa.UniqueConstraint("public_id", name="uq_players_public_id"),
        sa.UniqueConstraint(
            "application_id", "external_id", name="uq_players_application_id_external_id"
        ),
        _refers("players", "application", ondelete=None),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "tokens",
        _required("hash", sa.LargeBinary),
        _required("player_id", RowNumber),
        _required("created_at", Time),
        sa.PrimaryKeyConstraint("hash", name="pk_tokens"),
        _refers("tokens", "player"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_tokens_player_id", "tokens", ["player_id"])


def _create_games() -> None:
    op.create_table(
        "games",
        _required("id", RowNumber),
        _required("public_id", sa.Text),
        _required("player_id", RowNumber),
        sa.Column("application_id", RowNumber),
        sa.Column("deal", sa.Text),
        sa.Column("daily", sa.Date),
        sa.Column("winnable", sa.Boolean),
        sa.Column("difficulty", sa.Text),
        _required("start", sa.LargeBinary),
        _required("sequence_moves", sa.Boolean),
        _required("autoplay", sa.Boolean),
        _required("public", sa.Boolean),
        _required("imported", sa.Boolean),
        _required("status", sa.Text),
        _required("version", sa.Integer),
        _required("total_moves", sa.Integer),
        _required("undos", sa.Integer),
        _required("restarts", sa.Integer),
        _required("hints", sa.Integer),
        _required("hinted", sa.Boolean),
        _required("timed", sa.Boolean),
        _required("first_try", sa.Boolean),
        _required("created_at", Time),
        _required("updated_at", Time),
        sa.Column("finished_at", Time),
        _required("metadata", sa.Text),
        sa.PrimaryKeyConstraint("id", name="pk_games"),
        sa.UniqueConstraint("public_id", name="uq_games_public_id"),
        _refers("games", "player"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "game_metadata",
        _required("game_id", RowNumber),
        _required("key", sa.Text),
        _required("value", sa.Text),
        _required("player_id", RowNumber),
        sa.Column("application_id", RowNumber),
        _required("created_at", Time),
        sa.PrimaryKeyConstraint("game_id", "key", name="pk_game_metadata"),
        _refers("game_metadata", "game"),
        sqlite_with_rowid=False,
    )
    for owner in ("player", "application"):
        for by in ((), ("status",), ("deal",), ("daily",), ("hinted",)):
            name = "_".join(("ix_games", owner, *by))
            _history_index(name, "games", [f"{owner}_id", *by, "created_at", "id"])
        columns = [f"{owner}_id", "key", "value", "created_at", "game_id"]
        _history_index(f"ix_game_metadata_{owner}", "game_metadata", columns)
    op.create_index("ix_games_player_finished", "games", ["player_id", "finished_at", "id"])


def _create_logs() -> None:
    op.create_table(
        "events",
        _required("game_id", RowNumber),
        _required("version", sa.Integer),
        _required("type", sa.Text),
        _required("at", Time),
        _required("position", sa.LargeBinary),
        sa.Column("move", sa.LargeBinary),
        _required("steps", sa.LargeBinary),
        _required("moves", sa.Integer),
        _required("card_moves", sa.Integer),
        sa.Column("made_by", sa.Integer),
        sa.Column("undo_to", sa.Integer),
        sa.Column("redo_to", sa.Integer),
        sa.PrimaryKeyConstraint("game_id", "version", name="pk_events"),
        _refers("events", "game"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "hints",
        _required("game_id", RowNumber),
        _required("number", sa.Integer),
        _required("version", sa.Integer),
        _required("at", Time),
        sa.PrimaryKeyConstraint("game_id", "number", name="pk_hints"),
        _refers("hints", "game"),
        sqlite_with_rowid=False,
    )


def _create_leaderboards() -> None:
    op.create_table(
        "first_tries",
        _required("player_id", RowNumber),
        _required("deal", sa.Text),
        sa.PrimaryKeyConstraint("player_id", "deal", name="pk_first_tries"),
        _refers("first_tries", "player"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "leaderboard_entries",
        sa.Column("game_id", RowNumber, nullable=False, autoincrement=False),
        _required("player_id", RowNumber),
        _required("community", RowNumber),
        _required("deal", sa.Text),
        _required("card_moves", sa.Integer),
        _required("finished_at", Time),
        sa.PrimaryKeyConstraint("game_id", name="pk_leaderboard_entries"),
        sa.UniqueConstraint("player_id", "deal", name="uq_leaderboard_entries_player_id_deal"),
        _refers("leaderboard_entries", "game"),
    )
    op.create_index(
        "ix_leaderboard_entries_rank",
        "leaderboard_entries",
        ["community", "deal", "card_moves", "finished_at", "game_id"],
    )


def _create_idempotency_keys() -> None:
    op.create_table(
        "idempotency_keys",
        _required("id", RowNumber),
        _required("player_id", RowNumber),
        _required("key", sa.Text),
        _required("fingerprint", sa.LargeBinary),
        sa.Column("game_id", RowNumber),
        sa.Column("reply", sa.LargeBinary),
        _required("created_at", Time),
        sa.PrimaryKeyConstraint("id", name="pk_idempotency_keys"),
        sa.UniqueConstraint("player_id", "key", name="uq_idempotency_keys_player_id_key"),
        _refers("idempotency_keys", "player"),
        _refers("idempotency_keys", "game", ondelete="SET NULL"),
    )
    op.create_index("ix_idempotency_keys_game_id", "idempotency_keys", ["game_id"])


def _required(name: str, column_type: Any) -> sa.Column[Any]:
    return sa.Column(name, column_type, nullable=False)


def _refers(table: str, parent: str, ondelete: str | None = "CASCADE") -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        [f"{parent}_id"], [f"{parent}s.id"], name=f"fk_{table}_{parent}_id", ondelete=ondelete
    )


def _history_index(name: str, table: str, columns: list[str]) -> None:
    present = [f"{c} IS NOT NULL" for c in columns if c in ("application_id", "daily")]
    where = sa.text(" AND ".join(present)) if present else None
    op.create_index(name, table, columns, sqlite_where=where, postgresql_where=where)
