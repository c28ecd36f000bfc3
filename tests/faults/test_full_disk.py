import resource
from contextlib import contextmanager

from tests.support.audit import audit
from tests.support.crowd import Crowd
from tests.support.servers import metrics_of


@contextmanager
def files_limited_to(size, server):
    pids = server.wait_for_workers()
    _, unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)
    for pid in pids:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, unlimited))
    yield
    for pid in pids:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    assert server.worker_pids() == pids


def test_a_disk_that_fills_and_then_has_room(new_server, sqlite_url, rounds):
    server = new_server(database_url=sqlite_url, workers=2).start()
    reader = server.api.guest()
    game = reader.new_game(deal=1)
    with Crowd(server.url) as crowd:
        for number in rounds(2, 20):
            crowd.wait_for()
            # SQLite's log grows to 4 MB. An odd size tears a page of it in two.
            with files_limited_to(1_000_001 + 54_321 * number, server):
                crowd.wait_for("unavailable", 12)
                assert reader.get(game)["version"] == 0
                assert server.api.send("GET", "/readyz").status_code == 200
        crowd.wait_for()
    audit(crowd, server.api, sqlite_url)
    print(crowd.tally)


def test_requests_are_answered_with_no_room_for_logs_or_metrics(new_server, sqlite_url):
    server = new_server(database_url=sqlite_url).start()
    guest = server.api.guest()
    game = guest.new_game(deal=1)
    # Each new set of labels takes room in the metrics file, and these outgrow its first 64 KiB.
    routes = ["", "/moves", "/events", "/events/0", "/record", "/review", "/board.txt"]
    with files_limited_to(0, server):
        for route in routes:
            for method in ("GET", "HEAD", "OPTIONS"):
                for headers in (guest.headers, {}, {"Authorization": "none"}):
                    response = guest.http.request(method, game + route, headers=headers)
                    assert response.status_code < 500
        assert guest.refused("POST", f"{game}/moves", {"card": "6D"})["code"] == "unavailable"
    assert guest.post(f"{game}/moves", {"card": "6D"})["version"] == 1
    assert "/healthz" in metrics_of(server.api).text
