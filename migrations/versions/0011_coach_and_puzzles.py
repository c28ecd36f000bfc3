"""Coached games, games of puzzles, and players' results on puzzles."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_ROW_NUMBER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("players", sa.Column("next_puzzle", sa.Integer))
    op.add_column("games", sa.Column("verdict", sa.Text))
    op.add_column("games", sa.Column("of_puzzle", sa.Boolean))
    op.add_column("games", sa.Column("puzzle_id", sa.Integer))
    op.add_column("games", sa.Column("puzzle_rating", sa.Integer))
    op.add_column("games", sa.Column("puzzle_result", sa.Text))
    op.add_column("games", sa.Column("puzzle_rating_change", sa.Integer))
    for owner, condition in (("player", ""), ("application", "application_id IS NOT NULL AND ")):
        where = sa.text(f"{condition}of_puzzle IS NOT NULL")
        op.create_index(
            f"ix_games_{owner}_of_puzzle",
            "games",
            [f"{owner}_id", "of_puzzle", "created_at", "id"],
            sqlite_where=where,
            postgresql_where=where,
        )
    owner_key = sa.ForeignKey("players.id", name="fk_puzzle_results_player_id", ondelete="CASCADE")
    op.create_table(
        "puzzle_results",
        sa.Column("player_id", _ROW_NUMBER, owner_key, nullable=False),
        sa.Column("puzzle_id", sa.Integer, nullable=False),
        sa.Column("rating", sa.Integer, nullable=False),
        sa.Column("solved", sa.Boolean, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("player_id", "puzzle_id", name="pk_puzzle_results"),
        sqlite_with_rowid=False,
    )
