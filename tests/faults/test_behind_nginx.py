"""The configuration in the manual, with two nodes on one PostgreSQL and one Redis."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial

import httpx
import pytest

from tests.support.api import Api
from tests.support.audit import audit
from tests.support.crowd import Crowd
from tests.support.manual import example
from tests.support.services import free_port, is_listening, wait_until

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
GUESTS = 8

# What a distribution's nginx.conf puts around a site, kept within one directory.
MAIN = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
    include site.conf;
}
"""

pytestmark = pytest.mark.skipif(not NGINX, reason="nginx is not installed")


@pytest.fixture
def nodes(new_server, postgresql, redis):
    settings = {
        "database_url": postgresql.new_database(),
        "rate_limit": "1000000/minute",
        "guest_rate_limit": f"{GUESTS}/hour",
        "rate_limit_storage": redis.url,
        "trusted_proxies": 1,
    }
    started = [new_server(**settings).start(wait=False) for _ in range(2)]
    for node in started:
        node.wait_until_up()
    return started


@pytest.fixture
def site(nodes, tmp_path):
    port, text = free_port(), example("guides/deployment.md", "upstream")
    for written, used in {
        "listen 80;": f"listen 127.0.0.1:{port};",
        "server 127.0.0.1:8001 ": f"server 127.0.0.1:{nodes[0].port} ",
        "server 127.0.0.1:8002 ": f"server 127.0.0.1:{nodes[1].port} ",
    }.items():
        assert written in text
        text = text.replace(written, used)
    (tmp_path / "site.conf").write_text(text)
    (tmp_path / "nginx.conf").write_text(MAIN)
    nginx = subprocess.Popen([NGINX, "-p", tmp_path, "-c", "nginx.conf", "-e", "nginx.log"])
    try:
        wait_until(lambda: is_listening(port), "nginx")
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=30, trust_env=False) as http:
            yield Api(http)
    finally:
        nginx.kill()
        nginx.wait()


def test_whole_games_while_a_node_is_killed_and_the_database_restarted(
    site, nodes, postgresql, rounds
):
    with Crowd(str(site.http.base_url)) as crowd:
        for number in rounds(1, 10):
            node = nodes[number % 2]
            served = len(node.logged_requests())
            wait_until(lambda n=node, s=served: len(n.logged_requests()) > s + 10, "its share")
            crowd.wait_for()
            node.kill()
            crowd.wait_for()
            with postgresql.stopped("immediate"):
                crowd.wait_for("unavailable", 8)
            crowd.wait_for()
            node.start()
        wait_until(lambda: crowd.tally["won"] >= len(crowd.clients), "whole games", seconds=120)
    audit(crowd, site, nodes[0].settings["database_url"])
    assert not crowd.tally["unreachable"]
    print(crowd.tally)


def test_the_longest_wait_is_carried_and_so_is_a_move_from_either_node(site, nodes):
    site.http.timeout = 60
    guest = site.guest()
    game, idle = guest.new_game(deal=1), guest.new_game(deal=2)
    with ThreadPoolExecutor(5) as pool:
        longest = pool.submit(guest.send, "GET", f"{idle}/events", after=0, wait=30)
        for after, node in enumerate(nodes):
            watch = partial(guest.get, f"{game}/events", after=after, wait=30)
            watchers = [pool.submit(watch) for _ in range(4)]
            assert not wait(watchers, timeout=0.5).done
            node.api.with_token(guest.secret).post(f"{game}/restart")
            assert [len(watcher.result(10)["items"]) for watcher in watchers] == [1] * 4
    assert longest.result().json()["items"] == []
    assert longest.result().elapsed.total_seconds() >= 30


def test_what_the_proxy_passes_on_and_what_it_answers_itself(site, nodes):
    forged = [{"X-Forwarded-For": f"192.0.2.{number}"} for number in range(GUESTS + 1)]
    made = [site.send("POST", "/v1/players", {}, headers=headers) for headers in forged]
    assert [response.status_code for response in made] == [201] * GUESTS + [429]
    logged = [{line["request_id"] for line in node.logged_requests()} for node in nodes]
    ids = {response.headers["X-Request-Id"] for response in made}
    assert all(ids & each for each in logged)

    for path in ("/metrics", "/seahaven/metrics", "/seahaven/%6detrics?a"):
        hidden = site.http.get(path)
        assert (hidden.status_code, "X-Request-Id" in hidden.headers) == (404, False)
    guest = site.with_token(made[0].json()["token"])
    for size, code in ((4 * 2**20, "invalid_request"), (6 * 2**20, "body_too_large")):
        assert guest.refused("POST", "/v1/games/import", content="{}".ljust(size))["code"] == code

    for node in nodes:
        node.kill()
    response = guest.send("GET", "/v1/me")
    assert (response.json()["code"], response.headers["Retry-After"]) == ("unavailable", "1")
    assert response.headers["Access-Control-Allow-Origin"] == "*"
    asked = {"Access-Control-Request-Headers": "authorization,idempotency-key"}
    preflight = site.http.options("/v1/me", headers=asked)
    assert (preflight.status_code, preflight.headers["Access-Control-Allow-Origin"]) == (204, "*")
    assert preflight.headers["Access-Control-Allow-Headers"] == "authorization,idempotency-key"
    assert "DELETE" in preflight.headers["Access-Control-Allow-Methods"]
