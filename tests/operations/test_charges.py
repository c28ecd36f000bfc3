"""The rate limits are charged for working time and storage, and ordinary play never notices."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from limits import parse
from marshmallow import Schema

from seahaven_towers import solver
from seahaven_towers.accounts import holdings
from seahaven_towers.api import present
from seahaven_towers.api.admission.counters import Counters
from seahaven_towers.api.admission.usage import QUICK_STATES
from seahaven_towers.coaching import advice
from seahaven_towers.feed import following
from seahaven_towers.games import timeline
from seahaven_towers.puzzles import catalogue
from seahaven_towers.rules import read_board
from seahaven_towers.store import games
from seahaven_towers.store.working_time import working_time
from tests.support.callers import limit_quick_searches, make_slow
from tests.support.hogs import HARDEST_BOARD, LARGEST_METADATA, TO_AND_FRO, long_record

compiled = pytest.mark.skipif(not solver.COMPILED, reason="the solver is not compiled")


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


@pytest.fixture
def limited(open_api, database, guest, only_added_time):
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


def test_working_time_is_charged_but_not_a_routes_first_run(limited, monkeypatch):
    player = limited()
    make_slow(monkeypatch, catalogue, "page", 0.205)
    for _ in range(2):
        player.get("/v1/puzzles")
    assert requests_left(player) == 100 - 2 - 20


def test_a_refused_request_is_charged_for_its_time(limited, monkeypatch):
    player = limited()
    make_slow(monkeypatch, timeline, "try_out", 0.205)
    for _ in range(2):
        player.refused("POST", "/v1/validate", {"deal": 1, "moves": [{"card": "AS"}]})
    assert requests_left(player) == 100 - 2 - 20


def test_a_search_counts_against_its_own_limit_at_a_lower_rate(limited, monkeypatch):
    player = limited("1000/hour", search_rate_limit="10/hour")
    player.post("/v1/solve", {"deal": 1})
    make_slow(monkeypatch, solver, "solve", 0.35)
    found = [player.send("POST", "/v1/solve", {"deal": 1}).status_code for _ in range(4)]
    assert found == [200, 200, 200, 429]


def test_a_neighbour_cannot_use_up_a_players_hints(api, limited, monkeypatch):
    player = limited(search_rate_limit="1/hour")
    game = player.new_game(deal=1)
    limit_quick_searches(monkeypatch, 1)
    neighbour = player.with_token(api.guest().secret)
    assert [neighbour.send("GET", "/v1/daily").status_code for _ in range(2)] == [200, 429]
    assert [player.send("POST", f"{game}/hint").status_code for _ in range(2)] == [200, 429]


def test_the_repeats_of_a_long_poll_are_free(limited, monkeypatch):
    player = limited(front=True)
    cursor = player.get("/v1/changes", cursor="now")["cursor"]
    runs = make_slow(monkeypatch, following, "page", 0.105)
    player.get("/v1/changes", cursor=cursor, wait=1)
    assert (len(runs), requests_left(player)) == (2, 100 - 2 - 10)


def test_the_writers_time_is_the_callers_but_waiting_is_not(database):
    def work_and_wait(_connection):
        until = time.thread_time() + 0.05
        while time.thread_time() < until:
            pass
        time.sleep(0.3)

    began = working_time()
    database.write(work_and_wait)
    assert 0.05 <= working_time() - began < 0.3


def test_postgresqls_time_in_a_snapshot_is_the_callers(open_database, postgresql):
    database = open_database(postgresql.new_database())
    began = working_time()
    with database.read() as connection:  # As when a move meets an outage.
        connection.exec_driver_sql("SELECT pg_sleep(0.5)")
    assert working_time() - began < 0.25
    with database.snapshot() as connection:
        connection.exec_driver_sql("SELECT pg_sleep(0.5)")
    assert working_time() - began > 0.25


def test_stored_events_are_charged(guest, limited):
    game, record = guest.new_game(deal=1), long_record(guest, events=1000)
    for path, body in [
        (f"{game}/batch", {"actions": TO_AND_FRO * 500}),
        ("/v1/games/import", record),
    ]:
        player = limited()
        player.post(path, body)
        assert requests_left(player) == 100 - 1 - 48, path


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
    game, player = guest.new_game(board=HARDEST_BOARD), limited(search_rate_limit="1/hour")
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
    monkeypatch.delattr(advice, "find_plan")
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


def test_a_stream_is_charged_for_all_its_pieces(guest, limited, monkeypatch):
    for _ in range(41):
        guest.new_game(deal=1)
    player = limited()
    make_slow(monkeypatch, present, "record", 1 / 256)  # Each is too short to count alone.
    player.send("GET", "/v1/export")
    assert requests_left(player) == 100 - 1 - 15
