"""Refusals under idempotency keys, and who wrote a race's name and metadata."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_ROW_NUMBER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    refused = sa.Column("refused", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("idempotency_keys", refused)
    for column in ("named_by", "labelled_by"):
        op.add_column("races", sa.Column(column, _ROW_NUMBER))
        where = sa.text(f"{column} IS NOT NULL")
        op.create_index(
            f"ix_races_{column}",
            "races",
            [column, "id"],
            sqlite_where=where,
            postgresql_where=where,
        )

    # The host made the race, unless their row, which is of tier 2 until they deal, came later.
    op.execute(
        "UPDATE races SET named_by = host_id, labelled_by = host_id WHERE NOT EXISTS ("
        " SELECT 1 FROM entrants WHERE race_id = races.id AND player_id = races.host_id"
        " AND tier = 2 AND reached_at > races.created_at)"
    )
    rematches = op.get_bind().execute(
        sa.text(
            "SELECT later.id, earlier.id FROM races later JOIN races earlier"
            " ON earlier.public_id = later.rematch_of AND earlier.name = later.name"
            " ORDER BY later.id"
        )
    )
    inherit = sa.text(
        "UPDATE races SET named_by = (SELECT named_by FROM races WHERE id = :earlier)"
        " WHERE id = :later"
    )
    for later, earlier in rematches.all():
        op.get_bind().execute(inherit, {"earlier": earlier, "later": later})
