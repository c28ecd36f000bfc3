"""The example programs, for an application whose player has won deal 1 in two variants."""

import os
import subprocess
import sys

import pandas
import pytest

from seahaven_towers.players import applications
from tests.support.reference import ROOT

pytestmark = pytest.mark.slow


@pytest.fixture
def run(new_server, sqlite_url, open_database, tmp_path):
    server = new_server(database_url=sqlite_url).start()
    key = applications.create(open_database(sqlite_url), "bot")
    ann = server.api.with_token(key, "ann")
    for variant in ("seahaven", "freecell"):
        ann.win(ann.new_game(variant=variant, deal=1))

    def run_example(name, *before, after=()):
        command = [sys.executable, ROOT / "examples" / name, *before, server.url, *after]
        variables = os.environ | {"APP_KEY": key, "MPLCONFIGDIR": str(tmp_path)}
        return subprocess.check_output(command, env=variables, cwd=tmp_path, text=True)

    return run_example


def test_the_mirror_tells_the_two_deals_apart(run):
    lines = run("sync.py", "mirror.db", after=["--once"]).splitlines()
    wins = [line.partition(" in ")[0] for line in lines]
    assert wins == ["ann won deal 1", "ann won deal 1 of freecell"]


def test_the_mistakes_are_of_seahaven_towers_alone(run, tmp_path):
    assert run("mistakes.py").splitlines()[1].endswith(",1,0,0,0,0.0")
    for table in ("games.csv", "moves.csv"):
        assert set(pandas.read_csv(tmp_path / table).variant) == {"seahaven"}
