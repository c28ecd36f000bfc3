"""The rate limits are charged for work, and ordinary play never notices."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from limits import parse
from marshmallow import Schema

from seahaven_towers import solver
from seahaven_towers.accounts import holdings
from seahaven_towers.api.admission import workload
from seahaven_towers.api.admission.counters import Counters
from seahaven_towers.api.admission.workload import QUICK_STATES
from seahaven_towers.coaching import analysis
from seahaven_towers.rules import read_board
from seahaven_towers.store import games
from tests.support.hogs import HARDEST_BOARD, LARGEST_METADATA, TO_AND_FRO, long_record

compiled = pytest.mark.skipif(not solver.COMPILED, reason="the solver is not compiled")


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


@pytest.fixture
def limited(open_api, database, guest):
    """The guest, on a server with these limits."""

    def open_limited(rate_limit="100/hour", **more):
        client = open_api(database, rate_limit=rate_limit, **more)
        client.headers = guest.headers
        return client

    return open_limited


def requests_left(player):
    count = 0
    while player.send("GET", "/v1/me").is_success:
        count += 1
    return count


@compiled
def test_ordinary_play_counts_a_request_as_one(limited):
    player = limited(search_rate_limit="1/hour")
    game = (
        f"/v1/games/{player.post('/v1/games', {'deal': 1, 'metadata': {'a': 'b'}}, key='k')['id']}"
    )
    for number in range(10):
        move = player.post(f"{game}/hint", key=f"hint {number}")["move"]
        player.post(f"{game}/moves", move, key=f"move {number}")
    player.post(f"{game}/resign")
    player.get(f"{game}/review")
    player.get("/v1/deals/1")
    assert requests_left(player) == 100 - 24


def test_events_are_charged(guest, limited):
    game, record = guest.new_game(deal=1), long_record(guest, events=1000)
    for path, body in [
        (f"{game}/batch", {"actions": TO_AND_FRO * 500}),
        ("/v1/validate", {"deal": 1, "moves": [{"card": "2H", "to": "cell"}] * 1000}),
        ("/v1/games/import", record),
    ]:
        player = limited()
        player.post(path, body)
        assert 35 < requests_left(player) < 50, path
    player = limited()
    player.get(f"{game}/record")
    assert 35 < requests_left(player) < 50


def test_statistics_are_charged_for_the_games_that_they_read(guest, limited, monkeypatch):
    monkeypatch.setattr(workload, "GAMES_A_REQUEST", 2)
    for _ in range(10):
        guest.new_game(deal=1)
    for query, cost in (({}, 6), ({"finished_until": "2020-01-01T00:00:00Z"}, 1)):
        player = limited()
        player.get("/v1/me/stats", **query)
        assert requests_left(player) == 100 - cost


def test_standings_and_pictures_are_charged(guest, limited, monkeypatch):
    monkeypatch.setattr(workload, "ENTRIES_A_REQUEST", 1)
    monkeypatch.setattr(workload, "STATES_A_REQUEST", 10**9)
    monkeypatch.setattr(workload, "BYTES_SENT_A_REQUEST", 10**9)
    guest.win(guest.new_game(daily="today"))
    today = guest.get("/v1/daily")["date"]
    for path, query, cost in [
        ("/v1/standings", {"from": "2020-01-01", "to": "2020-02-09"}, 11),
        ("/v1/standings", {"from": today, "to": today}, 2),
        ("/v1/deals/1/board.png", {}, 6),
    ]:
        player = limited()
        assert player.send("GET", path, **query).is_success
        assert requests_left(player) == 100 - cost


def test_work_is_charged_to_every_rate_of_a_limit(guest, limited):
    player = limited("40/hour;45/day")
    player.post(f"{guest.new_game(deal=1)}/batch", {"actions": TO_AND_FRO * 500})
    assert "40 per 1 hour" in player.refused("GET", "/v1/me")["detail"]
    player = limited("45/day;40/hour")
    player.post(f"{guest.new_game(deal=1)}/batch", {"actions": TO_AND_FRO * 500})
    assert "45 per 1 day" in player.refused("GET", "/v1/me")["detail"]


def test_bytes_kept_are_charged(limited):
    player = limited("200/hour")
    game = player.new_game(deal=1, metadata=LARGEST_METADATA)
    assert requests_left(player) < 100
    player = limited()
    player.post(f"{game}/moves", {"card": "6D"}, key="keeps the metadata again")
    assert requests_left(player) < 90


@compiled
@pytest.mark.parametrize("route", ["solve", "hint", "review", "analysis"])
def test_long_searches_use_up_the_search_limit_and_quick_hints_go_on(guest, limited, route):
    game, player = guest.new_game(board=HARDEST_BOARD), limited(search_rate_limit="30/hour")
    request = {
        "solve": ("POST", "/v1/solve", {"board": HARDEST_BOARD}),
        "hint": ("POST", f"{game}/hint"),
        "review": ("GET", f"{game}/review"),
        "analysis": ("GET", f"{game}/analysis"),
    }[route]
    if route in ("review", "analysis"):
        guest.post(f"{game}/resign")
    assert [player.send(*request).status_code for _ in range(2)] == [200, 429]
    assert player.post(f"{guest.new_game(deal=1)}/hint")["verdict"] == "winnable"


@compiled
def test_the_hardest_board_needs_more_than_a_quick_search(guest):
    assert solver.judge(read_board(HARDEST_BOARD), budget=solver.Budget(QUICK_STATES)) == "unknown"
    assert guest.post("/v1/solve", {"board": HARDEST_BOARD})["verdict"] == "unwinnable"


def test_a_hint_that_is_replayed_or_refused_does_not_search(guest, monkeypatch):
    game = guest.new_game(deal=1)
    first = guest.post(f"{game}/hint", key="k")
    monkeypatch.delattr(analysis, "find_plan")
    assert guest.post(f"{game}/hint", key="k") == first
    assert guest.refused("POST", f"{game}/hint", {"version": 5})["code"] == "stale_version"
    guest.post(f"{game}/resign")
    assert guest.refused("POST", f"{game}/hint")["code"] == "game_over"


def test_a_flood_of_unknown_fields_never_reaches_marshmallow(guest, monkeypatch):
    monkeypatch.setattr(Schema, "load", lambda _, query: pytest.fail("loaded") if query else {})
    problem = guest.refused("POST", "/v1/games/import", dict.fromkeys(map(str, range(10_000))))
    assert problem["errors"]["0"] == ["Unknown field."]


def test_an_erasure_removes_only_so_many_rows_at_a_time(guest, monkeypatch):
    for events in (1, 1, 1, 30, 1):
        guest.post(f"{guest.new_game(deal=1)}/batch", {"actions": (TO_AND_FRO * 15)[:events]})
    remove, removed = games.remove, []
    monkeypatch.setattr(holdings, "ROWS_ERASED_AT_ONCE", 5)
    monkeypatch.setattr(games, "remove", lambda *given: removed.append(given[-1]) or remove(*given))
    guest.delete("/v1/me")
    assert sorted(number for ids in removed for number in ids) == [1, 2, 3, 4, 5]
    assert [4] in removed
    assert max(map(len, removed)) == 2


def test_threads_that_count_at_once_lose_no_count():
    counters, rate, usual = Counters("memory://"), parse("80000/hour"), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            waits = pool.map(
                lambda _: max(counters.count(rate, "k", 1) for _ in range(10_000)), range(8)
            )
            assert set(waits) == {0}
    finally:
        sys.setswitchinterval(usual)
    assert counters.count(rate, "k", 1) > 0


def test_counting_one_caller_does_not_look_at_the_others():
    looked_at = []

    class Key(str):
        def __hash__(self):
            looked_at.append(str(self))
            return super().__hash__()

    counters, rate = Counters("memory://"), parse("10/hour")
    for number in range(2000):
        counters.count(rate, Key(number), 1)
    looked_at.clear()
    waits = [counters.count(rate, Key("busy"), 1) for _ in range(11)]
    assert [bool(seconds) for seconds in waits] == [False] * 10 + [True]
    assert set(looked_at) == {"busy"}


@pytest.mark.parametrize("path", ["/v1/export", "/v1/tables/games"])
def test_a_stream_is_charged_by_its_size(guest, limited, path):
    for _ in range(40):
        guest.new_game(deal=1, metadata=dict.fromkeys(map(str, range(20)), "x" * 500))
    player = limited()
    size = len(player.send("GET", path).content)
    assert requests_left(player) == 99 - size // workload.BYTES_SENT_A_REQUEST < 80
