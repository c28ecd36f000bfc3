"""The product, installed with the oldest version of each dependency that it claims to work with."""

import re
import shutil
import subprocess
import sys
import tomllib

import pytest

from tests.support.contract import SPEC
from tests.support.kit import modules_behind
from tests.support.reference import ROOT


@pytest.mark.slow
def test_it_plays_on_both_databases_and_gives_the_same_spec(new_server, postgresql, tmp_path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = [*project["dependencies"], *project["optional-dependencies"]["postgresql"]]
    lowest = [re.sub(r">=([\d.]+).*", r"==\1", each) for each in wanted]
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
        assert guest.send("GET", "/metrics").is_success
        assert all(
            each.is_success for each in modules_behind(guest.http, "/kit/seahaven.js").values()
        )
        assert "Traceback" not in server.log.read_text()
