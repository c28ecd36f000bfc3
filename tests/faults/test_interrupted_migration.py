import signal
import subprocess
import sys
from contextlib import closing

import pytest

from seahaven_towers.store import database_at
from tests.support import next_release
from tests.support.audit import audit, check_integrity
from tests.support.crowd import Crowd
from tests.support.databases import all_rows
from tests.support.servers import environment


def upgrade(url, directory, *die_after):
    command = [sys.executable, "-P", next_release.__file__, *map(str, die_after)]
    settings = environment(database_url=url)
    return subprocess.run(command, env=settings, cwd=directory, timeout=120).returncode


def rows_at(url):
    with closing(database_at(url)) as database:
        return all_rows(database)


@pytest.mark.slow
def test_an_interrupted_migration_is_undone(new_server, database_url, tmp_path, rounds):
    for number in rounds(1, 10):
        assert upgrade(database_url, tmp_path, 12 + number) == -signal.SIGKILL
        assert rows_at(database_url) == {}

    server = new_server(database_url=database_url).start()
    with Crowd(server.url) as crowd:
        for number in rounds(1, 3):
            crowd.wait_for()
            # On SQLite, the third change drops the old table of players.
            assert upgrade(database_url, tmp_path, 3 - number) == -signal.SIGKILL
        crowd.wait_for()
    audit(crowd, server.api, database_url)

    before = rows_at(database_url)
    assert "badges" not in before
    assert upgrade(database_url, tmp_path) == 0
    players = [(*row, None) for row in before["players"]]
    changes = {"alembic_version": [("next",)], "badges": [], "players": players}
    assert rows_at(database_url) == before | changes
    check_integrity(database_url)
