"""Each stated limit at its edge, just over and at ten times, against a real server.

The server runs under a cap on memory, and the client gives up on an answer that is not quick.
"""

import http.client
import json
import resource
import sys
from contextlib import closing

import pytest

from seahaven_towers.players import applications

pytestmark = pytest.mark.slow

KIB = 1024
MEMORY_CAP = 512 * KIB * KIB


def cap_memory():
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))


@pytest.fixture
def server(new_server, database_url):
    server = new_server(database_url=database_url).start(preexec_fn=cap_memory)
    server.api.http.timeout = 10
    yield server
    log = server.log.read_text()
    assert "Traceback" not in log
    assert "Unexpected exit" not in log


@pytest.fixture
def api(server):
    return server.api


def padded(body, size):
    return json.dumps(body).encode().ljust(size)


def in_chunks(data):
    for start in range(0, len(data), 10_000):
        yield data[start : start + 10_000]


def send_raw(server, target, headers):
    """A GET whose bytes no client library has tidied. Gives the status and the body."""
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=10)
    connection.connect()
    lines = [b"GET " + target + b" HTTP/1.1", b"Host: localhost", *headers, b"", b""]
    connection.sock.sendall(b"\r\n".join(lines))
    with connection.response_class(connection.sock) as response:
        response.begin()
        answer = response.status, response.read()
    connection.close()
    return answer


def test_limits_on_lengths_and_counts(guest, bot):
    game, to_and_fro = guest.new_game(deal=1), [{"card": "6D"}, {"type": "undo"}]
    shuttle = [{"card": "2H", "to": "cell"}]
    limits = {
        "name": (64, lambda n: guest.send("PATCH", "/v1/me", {"name": "👩" * n})),
        "metadata": (
            20,
            lambda n: guest.send(
                "POST", "/v1/games", {"metadata": dict.fromkeys(map(str, range(n)), "")}
            ),
        ),
        "metadata.kkk": (40, lambda n: guest.send("PATCH", game, {"metadata": {"k" * n: ""}})),
        "metadata.a": (
            500,
            lambda n: guest.send(
                "PATCH", game, {"metadata": {"a": "".join(chr(0x20000 + i * 7) for i in range(n))}}
            ),
        ),
        "actions": (
            1000,
            lambda n: guest.send("POST", f"{game}/batch", {"actions": (to_and_fro * n)[:n]}),
        ),
        "moves": (
            1000,
            lambda n: guest.send(
                "POST", "/v1/validate", {"deal": 1, "moves": (shuttle * n)[:8000]}
            ),
        ),
        "limit": (1000, lambda n: guest.send("GET", f"{game}/events", limit=n)),
        "after": (2**31 - 1, lambda n: guest.send("GET", f"{game}/events", after=n)),
        "deal": (10**20 - 1, lambda n: guest.send("GET", f"/v1/deals/{n}/leaderboard")),
        "Idempotency-Key": (255, lambda n: guest.send("POST", "/v1/games", key="k" * n)),
        "Seahaven-Player": (255, lambda n: bot.acting_as("p" * n).send("GET", "/v1/me")),
    }
    for field, (limit, send) in limits.items():
        assert send(limit).is_success, field
        for amount in (limit + 1, limit * 10):
            [named] = send(amount).json()["errors"]
            assert named.startswith(field)


def test_the_limit_on_versions(guest):
    game = guest.new_game(deal=1)
    for version, codes in [
        (2**31 - 1, ("stale_version", "not_found")),
        (2**31, ("invalid_request",) * 2),
        (10**400, ("invalid_request",) * 2),
    ]:
        in_body = guest.refused("POST", f"{game}/undo", {"version": version})
        assert (in_body["code"], guest.refused("GET", f"{game}/events/{version}")["code"]) == codes


@pytest.mark.parametrize("frame", [bytes, in_chunks], ids=["with a length", "chunked"])
def test_the_limits_on_bodies(guest, frame):
    record = guest.get(f"{guest.new_game(deal=1)}/record")
    for path, body, limit in [
        ("/v1/games", {}, 256 * KIB),
        ("/v1/games/import", record, 4096 * KIB),
    ]:
        assert guest.post(path, content=frame(padded(body, limit)))["version"] == 0
        for size in (limit + 1, limit * 10):
            problem = guest.refused("POST", path, content=frame(padded(body, size)))
            assert problem["code"] == "body_too_large"


def test_bodies_that_are_costly_to_read(guest):
    record = guest.get(f"{guest.new_game(deal=1)}/record")
    for path, size in [("/v1/validate", 250 * KIB), ("/v1/games/import", 4000 * KIB)]:
        for content in [
            "[" * 17 + "]" * 17,
            "[" * 3000 + "]" * 3000,
            "[" * size,
            '{"a":' * (size // 5),
            '{"deal": ' + "9" * size + "}",
            "[]" * 17 + '"\\' * (size // 2),
        ]:
            assert guest.refused("POST", path, content=content)["code"] == "malformed_json"
        base = record if "import" in path else {"deal": 1}
        for body in [
            base | dict.fromkeys(map(str, range(size // 14)), 0),
            base | {"moves" if base is not record else "events": [{}] * (size // 5)},
            base | {"position": {"columns": [[""] * (size // 5)]}},
            base | {"k" * (size - 2000): 0},
        ]:
            response = guest.send("POST", path, body)
            assert response.json()["code"] == "invalid_request"
            assert len(response.content) < 4 * KIB
    assert "deal" in guest.refused("POST", "/v1/solve", content='{"deal": 1e999}')["errors"]
    assert (
        guest.refused("POST", "/v1/solve", {"board": "AS " * 80_000})["code"] == "invalid_position"
    )


@pytest.mark.parametrize("text", ["a\0b", "\ud800", "a\udfffb"], ids=["NUL", "high", "low"])
def test_unstorable_text_anywhere_in_a_body(guest, text):
    game = guest.new_game(deal=1)
    record = guest.get(f"{game}/record")
    for method, path, body in [
        ("PATCH", "/v1/me", {"name": text}),
        ("PATCH", "/v1/me", {text: 1}),
        ("PATCH", game, {"metadata": {text: "a"}}),
        ("PATCH", game, {"metadata": {"a": text}}),
        ("POST", f"{game}/moves", {"card": text, "to": text, "from": text}),
        ("POST", "/v1/games", {"deal": text, "daily": text, "difficulty": text, "board": text}),
        ("POST", "/v1/solve", {"position": record["start"] | {"cells": [text] * 4}}),
        ("POST", "/v1/games/import", record | {"id": text, "external_id": text}),
    ]:
        assert guest.refused(method, path, body)["code"] == "invalid_request"


@pytest.mark.parametrize("text", [b"a%00b", b"%ED%A0%80", b"%FF", b"\xed\xa0\x80", b"\xff"])
def test_unstorable_text_in_paths_and_queries(server, guest, text):
    token = [f"Authorization: {guest.headers['Authorization']}".encode()]
    for target in [
        *(b"/v1/games/@", b"/v1/deals/@", b"/v1/daily/@", b"/@", b"/docs/@", b"/web/@"),
        *(
            b"/v1/games?@=1",
            b"/v1/games?player=@",
            b"/v1/games?metadata=a:@",
            b"/v1/games?cursor=@",
        ),
        *(b"/v1/me/stats?tz=@", b"/v1/deals/1/leaderboard?metadata=@:a"),
    ]:
        status, body = send_raw(server, target.replace(b"@", text), token)
        if status == 400 and not text.isascii():
            continue  # The HTTP server refused it before the application saw it.
        assert json.loads(body)["code"] in ("invalid_request", "not_found"), target


@pytest.mark.parametrize("text", [b"\xc3\xa9", b"\xed\xa0\x80", b"a\xffb"])
def test_bytes_in_headers(server, guest, bot, database, text):
    game = guest.new_game()
    assert api_code(bot.acting_as(text), "GET", "/v1/me") == "invalid_request"
    assert api_code(guest, "POST", "/v1/games", {"Idempotency-Key": text}) == "invalid_request"
    assert api_code(guest, "GET", game, {"Authorization": b"Bearer " + text}) == "unauthenticated"
    for header in ("If-None-Match", "X-Request-Id", "Origin", "X-Forwarded-For", "Accept", "Host"):
        assert guest.send("GET", game, headers={header: text}).status_code == 200, header
    assert [each.players for each in applications.every(database)] == [0]


def test_headers_that_the_router_cannot_follow(guest):
    assert guest.refused("GET", "/v1/me", headers={"Host": "a..b"})["errors"].keys() == {"Host"}
    assert guest.get("/v1/me", headers={"Connection": "upgrade", "Upgrade": "websocket"})["id"]


def test_a_client_that_sends_all_before_it_reads_is_told_that_it_sent_too_much(server):
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=10)) as connection:
        connection.request("POST", "/v1/solve", b" " * 20_000 * KIB)
        assert json.load(connection.getresponse())["code"] == "body_too_large"


def api_code(client, method, path, headers=None):
    return client.refused(method, path, headers=headers)["code"]


def test_what_the_http_server_refuses_by_itself(server):
    assert send_raw(server, b"/healthz", [b"Seahaven-Player: a\0b"])[0] == 400
    assert send_raw(server, b"/" + b"a" * 70_000, [])[0] == 414
