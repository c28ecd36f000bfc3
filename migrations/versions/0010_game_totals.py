"""A game's card moves and active time in its own row, so that history need not read its log."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("games", sa.Column("card_moves", sa.Integer, nullable=False, server_default="0"))
    op.add_column("games", sa.Column("active", sa.BigInteger, nullable=False, server_default="0"))
    op.execute(
        "UPDATE games SET card_moves = coalesce("
        " (SELECT card_moves FROM events WHERE game_id = games.id AND version = games.version), 0"
        "), active = ("
        " SELECT coalesce(sum(CASE WHEN gap > 60000000 THEN 60000000 ELSE gap END), 0) FROM ("
        "  SELECT at - lag(at) OVER (ORDER BY version) AS gap FROM events WHERE game_id = games.id"
        " ) AS gaps)"
    )
