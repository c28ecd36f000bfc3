"""`migrate`, as a later release would run it: with a migration that rebuilds a parent table.

Given a number, the process kills itself after that many statements that change the schema.
"""

import os
import signal
import sys
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from alembic.script import ScriptDirectory
from sqlalchemy import Engine, event

from seahaven_towers.cli import main
from seahaven_towers.store import migrating

MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "next", {head!r}

def upgrade():
    op.create_table("badges", sa.Column("name", sa.Text))
    recreate = "always" if op.get_bind().dialect.name == "sqlite" else "auto"
    with op.batch_alter_table("players", recreate=recreate) as players:
        players.add_column(sa.Column("motto", sa.Text))
    op.create_index("ix_badges_name", "badges", ["name"])
"""


def add_migration(directory):
    config = migrating.alembic_config()
    scripts = ScriptDirectory.from_config(config)
    Path(directory, "next.py").write_text(MIGRATION.format(head=scripts.get_current_head()))
    config.set_main_option("path_separator", "newline")
    config.set_main_option("version_locations", f"{scripts.dir}/versions\n{directory}")
    migrating.alembic_config = lambda: config


def die_after(changes):
    made = count(1)

    @event.listens_for(Engine, "after_cursor_execute")
    def watch(_connection, _cursor, statement, *_):
        if statement.split()[0] in ("CREATE", "ALTER", "DROP") and next(made) == changes:
            os.kill(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    with TemporaryDirectory(dir=".") as scratch:
        add_migration(scratch)
        if sys.argv[1:]:
            die_after(int(sys.argv[1]))
        main(["migrate"])
