"""Indexes for finding the games of a race."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    for owner, condition in (
        ("player", "race IS NOT NULL"),
        ("application", "application_id IS NOT NULL AND race IS NOT NULL"),
    ):
        op.create_index(
            f"ix_games_{owner}_race",
            "games",
            [f"{owner}_id", "race", "created_at", "id"],
            sqlite_where=sa.text(condition),
            postgresql_where=sa.text(condition),
        )
