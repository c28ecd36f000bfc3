import json
import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from prometheus_client.parser import text_string_to_metric_families

from seahaven_towers.players import applications
from seahaven_towers.store.sqlite_locks import write_lock
from tests.support.servers import METRICS_TOKEN, metrics_of
from tests.support.services import wait_until


def counts(api):
    """Requests by method, route and status, less those that the test itself makes to look."""
    families = text_string_to_metric_families(metrics_of(api).text)
    return {
        (sample.labels["method"], sample.labels["route"], sample.labels["status"]): sample.value
        for family in families
        for sample in family.samples
        if sample.name == "seahaven_request_duration_seconds_count"
        and sample.labels["route"] not in ("/metrics", "/healthz")
    }


@pytest.mark.slow
def test_metrics_add_up_across_workers_and_outlive_them(new_server):
    server = new_server(workers=2).start()
    with server.client_of_each_worker() as workers:
        for number, worker in enumerate(workers):
            guest = worker.guest()
            game = guest.new_game(deal=1)
            for _ in range(3 + number):
                guest.get(game)
            worker.send("GET", game)
            worker.send(f"BREW{number}", f"/nowhere/{number}")
        expected = {
            ("POST", "/v1/players", "201"): 2,
            ("POST", "/v1/games", "201"): 2,
            ("GET", "/v1/games/{id}", "200"): 7,
            ("GET", "/v1/games/{id}", "404"): 2,
            ("OTHER", "unmatched", "404"): 2,
        }
        assert [counts(worker) for worker in workers] == [expected, expected]

    victims = server.worker_pids()
    for pid in victims:
        os.kill(pid, signal.SIGKILL)
    wait_until(lambda: not set(victims) & set(server.worker_pids()), "the workers to end")
    server.wait_until_up()
    assert counts(server.api) == expected


@pytest.mark.slow
def test_metrics_go_on_once_their_directory_is_cleared_away(new_server, tmp_path):
    api = new_server().start().api
    api.guest()
    (directory,) = tmp_path.glob("seahaven-metrics-*")
    shutil.rmtree(directory)
    assert metrics_of(api).status_code == 200

    def counts_again():
        api.get("/v1/deals/1")
        return ("GET", "/v1/deals/{deal}", "200") in counts(api)

    wait_until(counts_again, "new metrics")


def test_the_log_has_a_line_a_request_and_never_a_secret(new_server, open_database, sqlite_url):
    key = applications.create(open_database(sqlite_url), "bot")
    settings = {"rate_limit": "100/hour", "search_rate_limit": "1/hour", "trusted_proxies": 1}
    server = new_server(database_url=sqlite_url, **settings).start()
    token = server.api.post("/v1/players", {})["token"]
    guest = server.api.with_token(token)
    game = guest.new_game(deal=1)
    earlier = len(server.logged_requests())

    moved = guest.send("POST", f"{game}/moves", {"card": "6D"}, headers={"X-Request-Id": "mine-1"})
    responses = [moved]
    for secret in (token, key):
        headers = dict.fromkeys(["X-Request-Id", "X-Forwarded-For", "Idempotency-Key"], secret)
        responses += [
            guest.send("GET", f"/{secret}"),
            guest.send("GET", f"/v1/games/{secret}"),
            guest.send("GET", "/v1/me", token=secret),
            guest.send(secret, "/v1/me"),
            guest.send("PATCH", "/v1/me", {"name": secret}, headers=headers),
            *(guest.with_token(key, secret).send("GET", "/v1/deals/1") for _ in range(2)),
        ]

    lines = server.logged_requests()[earlier:]
    assert [(line["request_id"], line["status"]) for line in lines] == [
        (response.headers["X-Request-Id"], response.status_code) for response in responses
    ]
    assert len({line["request_id"] for line in lines}) == len(lines)
    assert lines[0].pop("ms") > 0
    assert lines[0].pop("time")[:19] >= moved.json()["updated_at"][:19]
    assert lines[0] == {
        "request_id": "mine-1",
        "address": "127.0.0.1",
        "method": "POST",
        "route": "/v1/games/{id}/moves",
        "game": game.rpartition("/")[2],
        "status": 200,
    }
    assert lines[-1]["status"] == 429
    written = (server.log.read_text() + metrics_of(guest).text).lower()
    for secret in (token, key):
        assert secret.rpartition("_")[2][:16] not in written


def test_metrics_need_their_own_token(open_api, open_database, sqlite_url):
    database = open_database(sqlite_url)
    assert metrics_of(open_api(database)).status_code == 404
    api = open_api(database, metrics_token=METRICS_TOKEN)
    for caller in (api, api.guest(), api.with_token(METRICS_TOKEN[:-1])):
        assert caller.refused("GET", "/metrics")["code"] == "unauthenticated"
    assert metrics_of(api).status_code == 200


def test_only_a_games_id_is_logged(open_api, open_database, sqlite_url, capsys):
    database = open_database(sqlite_url)
    bot = open_api(database).with_token(applications.create(database, "bot"))
    race, player = bot.post("/v1/races")["id"], bot.acting_as("ann").get("/v1/me")["id"]
    bot.get(f"/v1/races/{race}")
    bot.get(f"/v1/players/{player}")
    assert [json.loads(line)["game"] for line in capsys.readouterr().err.splitlines()] == [None] * 4


@pytest.mark.slow
def test_gauges_show_breakers_and_long_polls_and_end_with_their_worker(new_server, tmp_path):
    server = new_server().start()
    guest = server.api.guest()
    game = guest.new_game(deal=1)

    def gauges():
        return server.gauge("open_circuit_breakers", access="write"), server.gauge("long_polls")

    assert gauges() == (0, 0)
    with ThreadPoolExecutor() as pool:
        pool.submit(guest.send, "GET", f"{game}/events", after=0, wait=30)
        wait_until(lambda: gauges() == (0, 1), "the long poll")
        with write_lock(tmp_path / "seahaven.db"):
            assert guest.refused("POST", f"{game}/undo")["code"] == "unavailable"
            wait_until(lambda: gauges() == (1, 1), "the breaker")
        [victim] = server.worker_pids()
        os.kill(victim, signal.SIGKILL)
    wait_until(lambda: victim not in server.worker_pids(), "the worker to end")
    server.wait_until_up()
    assert gauges() == (0, 0)
