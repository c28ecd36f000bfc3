"""Races, their entrants, and the idempotency keys of an application's key alone."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

RowNumber = sa.BigInteger().with_variant(sa.Integer, "sqlite")
Time = sa.BigInteger  # Microseconds since 1970.


def upgrade() -> None:
    op.add_column("games", sa.Column("race", sa.Text))
    _create_races()
    _create_entrants()
    _create_application_idempotency_keys()


def _create_races() -> None:
    op.create_table(
        "races",
        sa.Column("id", RowNumber, nullable=False),
        sa.Column("public_id", sa.Text, nullable=False),
        sa.Column("application_id", RowNumber),
        sa.Column("host_id", RowNumber),
        sa.Column("name", sa.Text),
        sa.Column("metadata", sa.Text, nullable=False),
        sa.Column("difficulty", sa.Text),
        sa.Column("sequence_moves", sa.Boolean, nullable=False),
        sa.Column("autoplay", sa.Boolean, nullable=False),
        sa.Column("rank_by", sa.Text, nullable=False),
        sa.Column("time_limit", sa.Integer, nullable=False),
        sa.Column("duration", sa.Integer, nullable=False),
        sa.Column("late_entry", sa.Boolean, nullable=False),
        sa.Column("max_entrants", sa.Integer, nullable=False),
        sa.Column("rematch_of", sa.Text),
        sa.Column("deal", sa.Text, nullable=False),
        sa.Column("par", sa.Integer),
        sa.Column("entrant_count", sa.Integer, nullable=False),
        sa.Column("created_at", Time, nullable=False),
        sa.Column("starts_at", Time),
        sa.Column("finished", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_races"),
        sa.ForeignKeyConstraint(
            ["application_id"], ["applications.id"], name="fk_races_application_id"
        ),
        sa.UniqueConstraint("public_id", name="uq_races_public_id"),
        sa.UniqueConstraint("rematch_of", name="uq_races_rematch_of"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_races_application", "races", ["application_id", "id"])


def _create_entrants() -> None:
    op.create_table(
        "entrants",
        sa.Column("player_id", RowNumber, nullable=False),
        sa.Column("race_id", RowNumber, nullable=False),
        sa.Column("game_id", RowNumber),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("cards_home", sa.Integer, nullable=False),
        sa.Column("milliseconds", sa.BigInteger),
        sa.Column("card_moves", sa.Integer),
        sa.Column("deadline", Time),
        sa.Column("tier", sa.Integer, nullable=False),
        sa.Column("figure", sa.BigInteger, nullable=False),
        sa.Column("tiebreak", sa.BigInteger, nullable=False),
        sa.Column("reached_at", Time, nullable=False),
        sa.PrimaryKeyConstraint("player_id", "race_id", name="pk_entrants"),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name="fk_entrants_player_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["race_id"], ["races.id"], name="fk_entrants_race_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["game_id"], ["games.id"], name="fk_entrants_game_id", ondelete="SET NULL"
        ),
        sqlite_with_rowid=False,
    )
    score = ["tier", "figure", "tiebreak", "reached_at", "player_id"]
    op.create_index("ix_entrants_rank", "entrants", ["race_id", *score])
    op.create_index("ix_entrants_deadline", "entrants", ["race_id", "state", "deadline"])
    op.create_index("ix_entrants_game_id", "entrants", ["game_id"])


def _create_application_idempotency_keys() -> None:
    name = "application_idempotency_keys"
    op.create_table(
        name,
        sa.Column("application_id", RowNumber, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("fingerprint", sa.LargeBinary, nullable=False),
        sa.Column("reply", sa.LargeBinary, nullable=False),
        sa.Column("existed", sa.Boolean, nullable=False),
        sa.Column("created_at", Time, nullable=False),
        sa.PrimaryKeyConstraint("application_id", "key", name=f"pk_{name}"),
        sa.ForeignKeyConstraint(
            ["application_id"],
            ["applications.id"],
            name=f"fk_{name}_application_id",
            ondelete="CASCADE",
        ),
    )
    op.create_index(f"ix_{name}_expiry", name, ["application_id", "created_at"])
