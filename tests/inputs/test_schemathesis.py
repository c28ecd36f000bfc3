"""Requests generated from the spec, against a real server with real games to act on."""

import os
import shutil
import subprocess
import sys
from collections import Counter
from itertools import count
from pathlib import Path

import pytest

from seahaven_towers.players import applications
from tests.support.contract import OPERATIONS
from tests.support.races import id_of, new_race
from tests.support.servers import METRICS_TOKEN

LONG_ROUND = 50_000
"""Requests on each of the two databases."""


def run_schemathesis(server, key, races_key, directory, seed, examples):
    player = server.api.with_token(key, "fuzzed")
    player.delete("/v1/me")  # Otherwise each export would carry the games of all earlier seeds.
    games = [player.new_game(deal=number) for number in range(1, 100)]
    for number, game in enumerate(games):
        # Leaves a move to undo and one to redo, and every third game finished.
        for _ in range(2):
            player.post(f"{game}/moves", player.get(game)["legal_moves"][0])
        player.post(f"{game}/undo" if number % 3 else f"{game}/resign")
    (directory / "games.dict").write_text("".join(f'"{game.split("/")[-1]}"\n' for game in games))
    token, *guests = (server.api.guest().secret for _ in range(20))
    (directory / "guests.dict").write_text("".join(f'"{guest}"\n' for guest in guests))
    members = [server.api.with_token(key, f"member-{seed}-{number}") for number in range(30)]
    solution = player.post("/v1/solve", {"deal": 2})["solution"]
    for member in members:
        member.post(f"{member.new_game(deal=2)}/batch", {"actions": solution})
    host, *rivals = (server.api.with_token(races_key, name) for name in ("host", *"abcde"))
    for name, some in ("members", members[:15]), ("entrants", members[15:]), ("rivals", rivals):
        ids = (member.get("/v1/me")["id"] for member in some)
        (directory / f"{name}.dict").write_text("".join(f'"{each}"\n' for each in ids))
    races = [new_race(host, *rivals) for _ in range(20)]
    (directory / "races.dict").write_text("".join(f'"{id_of(race)}"\n' for race in races))
    shutil.copy(Path(__file__).with_name("schemathesis.toml"), directory)
    command = [
        *(Path(sys.executable).with_name("schemathesis"), "--no-color"),
        *("run", f"{server.url}/openapi.json", "--checks", "all"),
        *("--seed", str(seed), "--max-examples", str(examples)),
    ]
    variables = os.environ | {"KEY": key, "RACES_KEY": races_key, "TOKEN": token}
    variables["METRICS_TOKEN"] = METRICS_TOKEN
    variables["SCHEMATHESIS_HOOKS"] = str(Path(__file__).with_name("schemathesis_hooks.py"))
    result = subprocess.run(command, cwd=directory, env=variables, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def answers(server):
    """How often each route gave each status, by the server's log."""
    lines = server.logged_requests()
    return Counter((line["method"], line["route"], line["status"]) for line in lines)


@pytest.mark.slow
def test_generated_requests(new_server, database_url, database, tmp_path, pytestconfig):
    server = new_server(database_url=database_url).start()
    keys = [applications.create(database, name) for name in ("fuzzer", "races")]
    long = pytestconfig.getoption("--long")
    for seed in count(1):
        run_schemathesis(server, *keys, tmp_path, seed, examples=100 if long else 10)
        if not long or answers(server).total() >= LONG_ROUND:
            break
    seen = answers(server)
    print(f"{seen.total():,} requests")
    assert [answer for answer in seen if answer[2] >= 500] == []
    # Shows that the round got past the door of every route. A 409 comes only from a real game.
    reached = {(method, route) for method, route, status in seen if status < 300 or status == 409}
    assert OPERATIONS.keys() - reached == set()
