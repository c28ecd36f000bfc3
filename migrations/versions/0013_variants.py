"""The variant of each game, race, first try and leaderboard entry, and hinted solutions."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

_ROW_NUMBER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_TABLES = ("games", "races", "first_tries", "leaderboard_entries", "leaderboard_metadata")
_BOARD = ["community", "deal", "variant"]
_SCORE = ["card_moves", "finished_at"]
_REPLACED_INDEXES = {
    "ix_games_player_daily_won": ("games", ["player_id", "variant", "daily_won"]),
    "ix_leaderboard_entries_rank": ("leaderboard_entries", [*_BOARD, *_SCORE, "game_id"]),
    "ix_leaderboard_entries_standings": ("leaderboard_entries", [*_BOARD, "player_id", *_SCORE]),
    "ix_leaderboard_metadata_rank": (
        "leaderboard_metadata",
        [*_BOARD, "key", "value", *_SCORE, "game_id", "player_id"],
    ),
}


def upgrade() -> None:
    for table in _TABLES:
        variant = sa.Column("variant", sa.Text, nullable=False, server_default="seahaven")
        op.add_column(table, variant)
    for name in _REPLACED_INDEXES:  # First, so that SQLite does not build them with a new table.
        op.drop_index(name)

    key = ["player_id", "deal", "variant"]
    with op.batch_alter_table("first_tries", table_kwargs={"sqlite_with_rowid": False}) as tries:
        tries.drop_constraint("pk_first_tries", type_="primary")
        tries.create_primary_key("pk_first_tries", key)
    with op.batch_alter_table("leaderboard_entries") as entries:
        entries.drop_constraint("uq_leaderboard_entries_player_id_deal", type_="unique")
        entries.create_unique_constraint("uq_leaderboard_entries_player_id_deal_variant", key)

    for name, (table, columns) in _REPLACED_INDEXES.items():
        _create_index(name, table, columns)
    for owner in ("player", "application"):
        columns = [f"{owner}_id", "variant", "created_at", "id"]
        _create_index(f"ix_games_{owner}_variant", "games", columns)
    if op.get_bind().dialect.name == "postgresql":
        _analyse_variants()

    game_key = sa.ForeignKey("games.id", name="fk_hinted_solutions_game_id", ondelete="CASCADE")
    op.create_table(
        "hinted_solutions",
        sa.Column("game_id", _ROW_NUMBER, game_key, nullable=False, autoincrement=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("moves", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("game_id", name="pk_hinted_solutions"),
    )


def _create_index(name: str, table: str, columns: list[str]) -> None:
    present = [f"{each} IS NOT NULL" for each in columns if each in ("application_id", "daily_won")]
    where = sa.text(" AND ".join(present)) if present else None
    op.create_index(name, table, columns, sqlite_where=where, postgresql_where=where)


def _analyse_variants() -> None:
    """With no statistics of the new column, the planner takes each variant for a rare one."""
    for table in _TABLES:
        # An empty table is left alone, or its first plans would count on its staying empty.
        if op.get_bind().exec_driver_sql(f"SELECT 1 FROM {table} LIMIT 1").first():
            op.execute(f"ANALYZE {table} (variant)")
