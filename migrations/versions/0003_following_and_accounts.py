"""The change feed, more history filters, counted imports, merging, and tokens that end."""

import secrets
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

RowNumber = sa.BigInteger().with_variant(sa.Integer, "sqlite")
Time = sa.BigInteger  # Microseconds since 1970.


def upgrade() -> None:
    _extend_accounts()
    _extend_games()
    _create_counted_imports()
    _create_feed()


def _extend_accounts() -> None:
    op.add_column("tokens", _required("scope", sa.Text, server_default="full"))
    op.add_column("tokens", sa.Column("expires_at", Time))
    _index("ix_tokens_expiry", "tokens", ["player_id", "expires_at"], "expires_at")
    op.add_column("players", sa.Column("merging_into", RowNumber))
    op.add_column("players", sa.Column("games_merged", sa.Integer))
    _index("ix_players_merging_into", "players", ["merging_into"], "merging_into")


def _extend_games() -> None:
    # Each default is what most games have, so that few rows are written again.
    op.add_column("games", _required("played", sa.Boolean, server_default=sa.true()))
    op.add_column("games", _required("counted", sa.Boolean, server_default=sa.true()))
    op.execute(
        "UPDATE games SET played = (total_moves > 0), counted = NOT imported"
        " WHERE total_moves = 0 OR imported"
    )
    for owner, present in (("player", []), ("application", ["application_id"])):
        for by, more in (("difficulty", ["difficulty"]), ("played", [])):
            columns = [f"{owner}_id", by, "created_at", "id"]
            _index(f"ix_games_{owner}_{by}", "games", columns, *present, *more)
    columns = ["application_id", "finished_at", "id"]
    _index("ix_games_application_finished", "games", columns, "application_id", "finished_at")
    op.add_column("idempotency_keys", _required("existed", sa.Boolean, server_default=sa.false()))


def _create_counted_imports() -> None:
    op.create_table(
        "counted_imports",
        _required("player_id", RowNumber),
        _required("record_hash", sa.LargeBinary),
        sa.Column("game_id", RowNumber),
        sa.Column("events_hash", sa.LargeBinary),
        sa.PrimaryKeyConstraint("player_id", "record_hash", name="pk_counted_imports"),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name="fk_counted_imports_player_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["game_id"], ["games.id"], name="fk_counted_imports_game_id", ondelete="SET NULL"
        ),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_counted_imports_game_id", "counted_imports", ["game_id"])


def _create_feed() -> None:
    op.create_table(
        "changes",
        _required("public_id", sa.Text),
        _required("type", sa.Text),
        _required("player_id", RowNumber),
        sa.Column("application_id", RowNumber),
        sa.Column("marked_at", Time),
        sa.Column("number", sa.BigInteger),
        sa.PrimaryKeyConstraint("public_id", name="pk_changes"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "numberers",
        sa.Column("tag", sa.BigInteger, nullable=False, autoincrement=False),
        _required("last_number", sa.BigInteger),
        sa.PrimaryKeyConstraint("tag", name="pk_numberers"),
    )
    op.create_index("ix_numberers_last_number", "numberers", ["last_number"])
    op.execute(
        "INSERT INTO changes (public_id, type, player_id, application_id, number)"
        " SELECT public_id, 'game', player_id, application_id,"
        " row_number() OVER (ORDER BY updated_at, id)"
        " FROM games ORDER BY public_id"
    )
    _index("ix_changes_marked_at", "changes", ["marked_at"], "marked_at")
    op.create_index("ix_changes_number", "changes", ["number"])
    op.create_index("ix_changes_player", "changes", ["player_id", "number"])
    _index("ix_changes_application", "changes", ["application_id", "number"], "application_id")
    first_numberer = sa.text(
        "INSERT INTO numberers (tag, last_number)"
        " SELECT :tag, number FROM changes ORDER BY number DESC LIMIT 1"
    )
    op.execute(first_numberer.bindparams(sa.bindparam("tag", secrets.randbits(63), sa.BigInteger)))


def _required(name: str, column_type: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, column_type, nullable=False, **options)


def _index(name: str, table: str, columns: list[str], *present: str) -> None:
    where = sa.text(" AND ".join(f"{c} IS NOT NULL" for c in present)) if present else None
    op.create_index(name, table, columns, sqlite_where=where, postgresql_where=where)
