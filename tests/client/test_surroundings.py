"""The client among other processes and tasks, and behind whatever answers in the server's place."""

import asyncio
import gc
import subprocess
import sys
import time
import weakref
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from importlib.metadata import version

import httpx2
import pytest

from seahaven import AsyncSeahaven, Problem, Seahaven
from tests.client.proxy import spoiling
from tests.support.services import free_port

JSON, PROBLEM = {"Content-Type": "application/json"}, {"Content-Type": "application/problem+json"}

IN_PROCESSES = """
import multiprocessing, sys
from seahaven import Seahaven

def wrong_answers(api, game_id):
    return sum(api.game(game_id).id != game_id for _ in range(100))

def with_the_parents_client(game_id):
    return wrong_answers(api, game_id)

if __name__ == "__main__":
    api = Seahaven(sys.argv[1], retries=0)
    own, *ids = [api.deal().id for _ in range(4)]
    with multiprocessing.get_context("fork").Pool(3) as pool:
        forked = pool.map_async(with_the_parents_client, ids)
        print(wrong_answers(api, own), sum(forked.get(60)))
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(pool.apply(wrong_answers, (api, own)))
"""


@pytest.mark.slow
def test_processes_that_share_a_client_each_get_their_own_answers(server, tmp_path):
    (tmp_path / "pool.py").write_text(IN_PROCESSES)
    said = subprocess.check_output([sys.executable, tmp_path / "pool.py", server.url], timeout=120)
    assert said.split() == [b"0"] * 3


def test_a_closed_async_client_is_freed(server, monkeypatch):
    alive, make = weakref.WeakSet(), httpx2.AsyncClient

    def watched(**options):
        alive.add(http := make(**options))
        return http

    async def use_and_close():
        async with AsyncSeahaven(server.url) as api:
            await api.request("GET", "/healthz")
            assert len(alive) == 1
        gc.collect()
        return len(alive)

    monkeypatch.setattr(httpx2, "AsyncClient", watched)
    assert asyncio.run(use_and_close()) == 0


@pytest.mark.slow
def test_a_move_does_not_wait_for_long_polls(server):
    async def play():
        async with AsyncSeahaven(server.url) as api:
            quiet, game = await api.deal(deal=2), await api.deal(deal=1)
            path, query = f"/v1/games/{quiet.id}/events", {"after": 0, "wait": 30}
            polls = [asyncio.create_task(api.request("GET", path, query=query)) for _ in range(120)]
            await asyncio.sleep(0)
            await game.move("8C")
            assert not any(poll.done() for poll in polls)
            await quiet.resign()
            return await asyncio.gather(*polls)

    assert all(page["items"] for page in asyncio.run(play()))


@pytest.mark.parametrize(
    "answer", [(401, {}), (401, PROBLEM, b'{"code": "unauthenticated", "detail": "Who?"}')]
)
def test_a_401_for_the_guests_own_creation_is_raised(server, answer):
    async def deal(url):
        async with AsyncSeahaven(url) as api:
            await api.deal()

    with spoiling(server, lambda _: answer) as (url, _):
        with Seahaven(url) as api, pytest.raises(Problem) as blocking:
            api.deal()
        with pytest.raises(Problem) as awaiting:
            asyncio.run(deal(url))
    assert blocking.value.status == awaiting.value.status == 401


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((200, {"Content-Type": "text/html"}), "200, text/html"),
        ((200, {"Content-Type": "text/plain"}), "200, text/plain"),
        ((200, {}, b""), "200, no content type"),
        ((200, JSON), "200, application/json"),
        ((200, JSON, b'{"sign_in": "/portal"}'), "200, application/json"),
        ((301, {"Location": "https://127.0.0.1/v1?a=b"}), r"redirects to https://127.0.0.1/v1\."),
        ((403, PROBLEM, b'{"title": "Blocked by policy"}'), "403.*It says: Blocked by policy"),
        ((403, PROBLEM), "403, application/problem"),
    ],
)
def test_an_answer_that_is_not_the_apis_is_named_and_not_used(server, tmp_path, answer, cause):
    (file := tmp_path / "games.csv").write_text("before")
    with spoiling(server, lambda _: answer) as (url, _), Seahaven(url, retries=0) as api:
        for call in (
            api.deal,
            lambda: api.game("any"),
            lambda: list(api.list("/v1/games")),
            lambda: list(api.changes()),
            lambda: api.table("games", file),
        ):
            with pytest.raises(Problem, match=cause) as refusal:
                call()
            assert refusal.value.code == "unreachable"
    assert (file.read_text(), list(tmp_path.iterdir())) == ("before", [file])


def test_a_sign_in_page_is_waited_out(server):
    portal = {1: (200, {"Content-Type": "text/html"})}
    with spoiling(server, portal.get) as (url, _), Seahaven(url) as api:
        assert api.deal(deal=1).status == "playing"


def test_a_content_type_may_have_a_charset(server):
    fates = {
        1: (200, {"Content-Type": "Application/JSON; charset=utf-8"}, b'{"status": "ok"}'),
        2: (
            404,
            {"Content-Type": "application/problem+json;charset=UTF-8"},
            b'{"code": "not_found", "detail": "Gone."}',
        ),
    }
    with spoiling(server, fates.get) as (url, _), Seahaven(url) as api:
        assert api.request("GET", "/healthz") == {"status": "ok"}
        with pytest.raises(Problem, match=r"Gone\. \(not_found\)"):
            api.game("any")


@pytest.mark.parametrize(("ahead", "seconds"), [(1000, 1000), (-1000, 0)])
def test_retry_after_may_be_a_date(server, ahead, seconds):
    asked = format_datetime(datetime.now(UTC) + timedelta(seconds=ahead), usegmt=True)
    with (
        spoiling(server, lambda _: (503, {"Retry-After": asked})) as (url, _),
        Seahaven(url, retries=0) as api,
        pytest.raises(Problem) as refusal,
    ):
        api.deal()
    assert refusal.value.retry_after == pytest.approx(seconds, abs=60)


@pytest.mark.parametrize("port", ["99999", "eighty"])
def test_a_bad_port_is_named_at_once(port, monkeypatch):
    monkeypatch.delattr(time, "sleep")
    with pytest.raises(Problem, match=r"(?i)port.*\(misconfigured\)"):
        Seahaven(f"http://127.0.0.1:{port}").deal()


@pytest.mark.parametrize(
    "proxy",
    [
        *(f"{scheme}://ann:hunter2@127.0.0.1:{{port}}" for scheme in ("http", "ftp", "socks5")),
        *("http://127.0.0.1:eighty", "http://127.0.0.1:99999"),
    ],
)
def test_a_proxy_that_cannot_be_used_is_named_without_its_password(server, monkeypatch, proxy):
    async def deal():
        async with AsyncSeahaven(server.url, retries=0) as api:
            await api.deal()

    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", proxy.format(port=free_port()))
    for call in (Seahaven(server.url, retries=0).deal, lambda: asyncio.run(deal())):
        with pytest.raises(Problem, match="environment's proxy") as refusal:
            call()
        assert "hunter2" not in str(refusal.value)


def test_a_request_names_the_client(server, monkeypatch):
    sent, send = [], httpx2.Client.send

    def watched(http, request, **options):
        sent.append(request.headers["User-Agent"])
        return send(http, request, **options)

    monkeypatch.setattr(httpx2.Client, "send", watched)
    Seahaven(server.url).request("GET", "/healthz")
    assert sent == [f"seahaven-towers-client/{version('seahaven-towers-client')}"]
