"""A list of the imports that are only partly stored, so that abandoned ones can be cleared."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

RowNumber = sa.BigInteger().with_variant(sa.Integer, "sqlite")
Time = sa.BigInteger  # Microseconds since 1970.


def upgrade() -> None:
    op.create_table(
        "partial_imports",
        sa.Column("game_id", RowNumber, autoincrement=False, nullable=False),
        sa.Column("updated_at", Time, nullable=False),
        sa.PrimaryKeyConstraint("game_id", name="pk_partial_imports"),
        sa.ForeignKeyConstraint(
            ["game_id"], ["games.id"], name="fk_partial_imports_game_id", ondelete="CASCADE"
        ),
    )
    op.create_index("ix_partial_imports_updated_at", "partial_imports", ["updated_at"])
    op.execute(
        "INSERT INTO partial_imports (game_id, updated_at) SELECT id, 0 FROM games"
        " WHERE imported AND NOT EXISTS"
        " (SELECT 1 FROM events WHERE game_id = games.id AND version = games.version)"
    )
