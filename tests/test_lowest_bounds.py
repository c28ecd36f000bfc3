"""The product, installed with the oldest version of each dependency that it claims to work with."""

import re
import shutil
import subprocess
import sys
import tomllib
from itertools import chain

import pytest

from tests.support.contract import SPEC
from tests.support.kit import modules_behind
from tests.support.manual import example
from tests.support.reference import ROOT
from tests.support.servers import metrics_of


def lowest_bounds(folder, *extras):
    project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
    wanted = chain(project["dependencies"], *map(project["optional-dependencies"].get, extras))
    return [re.sub(r">=([\d.]+).*", r"==\1", each) for each in wanted]


@pytest.mark.slow
def test_the_client_installs_without_the_server_and_plays(new_server, sqlite_url, tmp_path):
    source, venv = tmp_path / "client", tmp_path / "venv"
    shutil.copytree(ROOT / "client", source, ignore=shutil.ignore_patterns("build", "*.egg-info"))
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    subprocess.run([venv / "bin/pip", "install", "-q", source, *lowest_bounds(source)], check=True)
    url = new_server(database_url=sqlite_url).start().url
    program = example("reference/python-client.md", "api.deal(deal=1").replace(
        "http://127.0.0.1:8000", url
    )
    assert b"['won']" in subprocess.check_output([venv / "bin/python", "-I", "-c", program])
    assert not list(venv.glob("lib/*/site-packages/flask"))
    refusal = subprocess.run([venv / "bin/seahaven-mcp"], capture_output=True, text=True)
    assert "[mcp]" in refusal.stderr


@pytest.mark.slow
def test_it_plays_on_both_databases_and_gives_the_same_spec(new_server, postgresql, tmp_path):
    lowest = lowest_bounds(ROOT, "postgresql")
    source, venv = tmp_path / "source", tmp_path / "venv"
    left_out = shutil.ignore_patterns(".*", "build", "node_modules", "tests", "*.so")
    shutil.copytree(ROOT, source, ignore=left_out)
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    subprocess.run([venv / "bin/pip", "install", "--quiet", source, *lowest], check=True)

    for url in ("sqlite:///seahaven.db", postgresql.new_database()):
        server = new_server(command=venv / "bin/seahaven-towers", database_url=url, rate_limit=None)
        guest = server.start().api.guest()
        game = guest.new_game(deal=1)
        assert guest.post(f"{game}/moves", {"card": "8C"}, key="k")["version"] == 1
        assert guest.win(game)["status"] == "won"
        assert guest.get("/openapi.json") == SPEC
        assert guest.send("GET", "/docs").is_success
        assert metrics_of(guest).is_success
        assert all(
            each.is_success for each in modules_behind(guest.http, "/kit/seahaven.js").values()
        )
        assert "Traceback" not in server.log.read_text()
