"""An index for finding an application's players by name."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    where = sa.text("application_id IS NOT NULL AND name IS NOT NULL")
    op.create_index(
        "ix_players_name",
        "players",
        ["application_id", "name", "created_at", "id"],
        sqlite_where=where,
        postgresql_where=where,
    )
