"""Moderation, standings, and leaderboards narrowed by metadata."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

RowNumber = sa.BigInteger().with_variant(sa.Integer, "sqlite")
Time = sa.BigInteger  # Microseconds since 1970.


def upgrade() -> None:
    _extend_players()
    columns = ["community", "deal", "player_id", "card_moves", "finished_at"]
    op.create_index("ix_leaderboard_entries_standings", "leaderboard_entries", columns)
    _create_leaderboard_metadata()


def _extend_players() -> None:
    for name in ("hidden", "name_locked"):
        column = sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())
        op.add_column("players", column)
    op.add_column("players", sa.Column("active_at", Time))
    op.create_index(
        "ix_players_application",
        "players",
        ["application_id", "created_at", "id"],
        sqlite_where=sa.text("application_id IS NOT NULL"),
        postgresql_where=sa.text("application_id IS NOT NULL"),
    )
    op.create_index(
        "ix_players_hidden",
        "players",
        ["application_id", "hidden"],
        sqlite_where=sa.text("hidden = 1"),
        postgresql_where=sa.text("hidden"),
    )


def _create_leaderboard_metadata() -> None:
    op.create_table(
        "leaderboard_metadata",
        sa.Column("game_id", RowNumber, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("value", sa.Text, nullable=False),
        sa.Column("player_id", RowNumber, nullable=False),
        sa.Column("community", RowNumber, nullable=False),
        sa.Column("deal", sa.Text, nullable=False),
        sa.Column("card_moves", sa.Integer, nullable=False),
        sa.Column("finished_at", Time, nullable=False),
        sa.PrimaryKeyConstraint("game_id", "key", name="pk_leaderboard_metadata"),
        sa.ForeignKeyConstraint(
            ["game_id"],
            ["leaderboard_entries.game_id"],
            name="fk_leaderboard_metadata_game_id",
            ondelete="CASCADE",
        ),
        sqlite_with_rowid=False,
    )
    op.execute(
        "INSERT INTO leaderboard_metadata"
        " SELECT e.game_id, m.key, m.value, e.player_id, community, deal, card_moves, finished_at"
        " FROM leaderboard_entries e JOIN game_metadata m ON m.game_id = e.game_id"
    )
    score = ["card_moves", "finished_at", "game_id"]
    columns = ["community", "deal", "key", "value", *score, "player_id"]
    op.create_index("ix_leaderboard_metadata_rank", "leaderboard_metadata", columns)
