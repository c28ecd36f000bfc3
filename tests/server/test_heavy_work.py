"""Heavy work on a real server."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest

from seahaven_towers.api.admission.heavy_work import MOST_HEAVY
from seahaven_towers.solver import COMPILED
from tests.support import filling
from tests.support.hogs import HARDEST_BOARD, long_record

pytestmark = pytest.mark.slow


def all_at_once(send, times):
    with ThreadPoolExecutor(times) as pool:
        return list(pool.map(lambda _: send(), range(times)))


def test_the_excess_is_refused_and_another_caller_still_gets_in(new_server):
    server = new_server(rate_limit=None).start()
    hog, other = server.api.guest(), server.api.guest()
    record = json.dumps(long_record(other, events=4000))
    with ThreadPoolExecutor(1) as pool:
        send = partial(hog.send, "POST", "/v1/games/import", content=record)
        flood = pool.submit(all_at_once, send, 12)
        assert other.post("/v1/games/import", content=record)["version"] == 4000
    answers = Counter(
        (each.status_code, each.headers.get("Retry-After")) for each in flood.result()
    )
    assert answers.keys() == {(201, None), (429, "1")}
    assert len(hog.every("/v1/games")) == answers[201, None] >= MOST_HEAVY["caller"]
    imports = [line for line in server.logged_requests() if line["route"] == "/v1/games/import"]
    assert len(imports) == 13


def test_long_statistics_are_heavy_and_go_on_where_they_left_off(new_server, open_api, tmp_path):
    path = tmp_path / "filled.db"
    key = filling.fill(path, filling.play_templates(tmp_path / "played.db", 16), 20_000, 2000)
    period = {"finished_since": "2024-01-01T00:00:00Z", "finished_until": "2025-01-01T00:00:00Z"}
    with closing(filling.open_migrated(path)) as database:
        in_one_go = open_api(database).with_token(key).get("/v1/stats", **period)
    bot = new_server(database_url=f"sqlite:///{path}", rate_limit=None).start().api.with_token(key)
    answers = all_at_once(partial(bot.send, "GET", "/v1/stats", **period), 12)
    assert {answer.status_code for answer in answers} == {200, 429}
    assert all(answer.json() == in_one_go for answer in answers if answer.is_success)


def test_without_limits_it_queues(new_server):
    guest = new_server().start().api.guest()
    record = json.dumps(long_record(guest, events=1000))
    games = all_at_once(partial(guest.post, "/v1/games/import", content=record), 12)
    assert len({game["id"] for game in games}) == 12


@pytest.mark.skipif(not COMPILED, reason="the solver is not compiled")
@pytest.mark.parametrize("what", ["solve", "shortest", "hint", "import"])
def test_one_heavy_request_gets_through_the_smallest_limits(new_server, what):
    unlimited = new_server().start().api.guest()
    path, body, field, value = {
        "solve": ("/v1/solve", {"board": HARDEST_BOARD}, "verdict", "unwinnable"),
        # Its proof takes 521,139 states.
        "shortest": ("/v1/solve", {"deal": 81123, "shortest": True}, "shortest", True),
        "hint": (f"{unlimited.new_game(board=HARDEST_BOARD)}/hint", {}, "verdict", "unwinnable"),
        "import": ("/v1/games/import", long_record(unlimited, events=1000), "version", 1000),
    }[what]
    server = new_server(rate_limit="1/hour", search_rate_limit="1/hour").start()
    guest = server.api.with_token(unlimited.secret)
    assert guest.post(path, body)[field] == value
    assert guest.refused("POST", path, body)["code"] == "rate_limited"
