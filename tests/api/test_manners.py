"""Errors of form, and CORS."""

import gzip
import io

import pytest
from flask import url_for

from seahaven_towers.api.app import build_app
from seahaven_towers.games import history
from seahaven_towers.settings import Settings
from tests.support.contract import OPERATIONS

ORIGIN = {"Origin": "https://front.example"}


@pytest.fixture
def database_url(sqlite_url):
    """None of this reaches the database."""
    return sqlite_url


def test_the_frameworks_own_errors_are_problems_too(api):
    for path in ("/v2/games", "/v1/games/", "/v1//games", "/docs/none.js"):
        assert api.refused("GET", path)["code"] == "not_found"
    for method, path, allowed in [
        ("PUT", "/v1/games", "GET, HEAD, OPTIONS, POST"),
        ("GET", "/v1/games/import", "OPTIONS, POST"),
    ]:
        response = api.send(method, path)
        assert (response.json()["code"], response.headers["Allow"]) == (
            "method_not_allowed",
            allowed,
        )


def test_a_fault_in_the_server_is_logged_and_not_shown(guest, monkeypatch, caplog):
    monkeypatch.setattr(history, "games_page", lambda *_: 1 / 0)
    response = guest.http.get("/v1/games", headers=guest.headers)
    assert (response.status_code, response.json()["code"]) == (500, "internal_error")
    assert response.headers["X-Request-Id"] in response.json()["detail"]
    assert "ZeroDivisionError" in caplog.text
    assert "ZeroDivisionError" not in response.text


@pytest.mark.parametrize(
    "content", [b"{", b"{'deal': 1}", b'{"deal": NaN}', b'{"deal": -Infinity}', b"\xff{}", b"{} {}"]
)
def test_what_is_not_json(api, content):
    assert api.refused("POST", "/v1/solve", content=content)["code"] == "malformed_json"


@pytest.mark.parametrize("content", [b"[]", b"false", b"1", b'"deal"'])
def test_a_body_is_an_object(api, content):
    assert api.refused("POST", "/v1/players", content=content)["errors"].keys() == {"body"}


@pytest.mark.parametrize("kind", ["text/plain", "application/x-www-form-urlencoded", ""])
def test_a_body_must_say_that_it_is_json(api, kind):
    problem = api.refused("POST", "/v1/solve", {"deal": 1}, headers={"Content-Type": kind})
    assert problem["code"] == "unsupported_media_type"


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"deal": 1.9}, "deal"),
        ({"deal": True}, "deal"),
        ({"deal": "1\n"}, "deal"),
        ({"deal": None}, "deal"),
        ({"public": "yes"}, "public"),
        ({"public": 1}, "public"),
        ({"rules": {"autoplay": 0}}, "rules.autoplay"),
        ({"rules": {"auto_play": True}}, "rules.auto_play"),
        ({"rules": []}, "rules"),
        ({"difficulty": "EASY"}, "difficulty"),
        ({"daily": "2026-02-30"}, "daily"),
        ({"daily": "20260131"}, "daily"),
        ({"metadata": {"a": 1}}, "metadata.a"),
        ({"metadata": {"a": None}}, "metadata.a"),
        ({"metadata": {"a:b": "c"}}, "metadata.a:b"),
        ({"position": "AS"}, "position"),
        ({"seed": 1}, "seed"),
    ],
)
def test_a_field_is_never_guessed_at(guest, body, field):
    assert guest.refused("POST", "/v1/games", body)["errors"].keys() == {field}


@pytest.mark.parametrize(
    ("request_", "advice"),
    [
        ({"body": {"position": "JD 9S"}}, "position: Must be a JSON object. Text goes in `board`."),
        ({"body": {"board": {"columns": []}}}, "A JSON object goes in `position`."),
        ({"content": '{"board": "JD\n9S"}'}, r"write those as \n"),
        ({"body": {}, "deal": 1}, "deal: This route has no such query parameter."),
        ({"body": {"deal": 1, "moves": ["8C"]}}, "moves.0: Must be a JSON object."),
    ],
)
def test_a_common_mistake_is_told_how_to_mend(api, request_, advice):
    assert advice in api.refused("POST", "/v1/validate", **request_)["detail"]


def test_every_fault_is_named_at_once(guest):
    move = {"card": "ZZ", "to": "cell:4", "from": "cell", "count": 1.5, "version": "0"}
    assert guest.refused("POST", f"{guest.new_game()}/moves", move)["errors"].keys() == move.keys()


def test_no_route_ignores_an_unknown_query_parameter(guest, bot):
    game_id = guest.post("/v1/games")["id"]
    for method, path in OPERATIONS:
        filled = path.format(id=game_id, player_id=game_id, version=0, deal=1, date="2026-01-31")
        for_keys = path == "/v1/stats" or OPERATIONS[method, path]["tags"] == ["moderation"]
        caller = bot if for_keys else guest
        assert "colour" in caller.refused(method, filled, colour="red")["errors"]


def test_a_parameter_given_twice_is_refused(guest):
    assert "status" in guest.refused("GET", "/v1/games", status=["won", "resigned"])["errors"]


def test_pictures_and_exports_are_offered_as_plain_text_too(guest):
    for path in (f"{guest.new_game()}/board.svg", "/v1/export"):
        own, plain = (guest.send("GET", path, headers={"Accept": a}) for a in ("*/*", "text/plain"))
        assert plain.headers["Content-Type"] == "text/plain; charset=utf-8"
        assert plain.headers["Content-Type"] != own.headers["Content-Type"]
        assert plain.content == own.content


def test_a_page_on_another_origin_can_send_and_read_our_headers(api):
    sent = "authorization, content-type, idempotency-key, if-match, if-none-match, seahaven-player"
    asking = {"Access-Control-Request-Method": "PATCH", "Access-Control-Request-Headers": sent}
    preflight = api.send("OPTIONS", "/v1/me", headers=ORIGIN | asking).headers
    assert preflight["Access-Control-Allow-Headers"] == sent
    assert "PATCH" in preflight["Access-Control-Allow-Methods"]
    assert api.send("OPTIONS", "/nowhere", headers=ORIGIN | asking).is_success
    for path in ("/v1/daily", "/v1/me", "/nowhere"):
        headers = api.send("GET", path, headers=ORIGIN).headers
        assert headers["Access-Control-Allow-Origin"] == "*"
        readable = set(headers["Access-Control-Expose-Headers"].split(", "))
        assert readable >= {
            "ETag",
            "Location",
            "Retry-After",
            "Idempotent-Replayed",
            "X-Request-Id",
        }


def test_only_the_listed_origins_are_let_in(open_api, database):
    api = open_api(database, cors_origins=(ORIGIN["Origin"], "http://[::1]:3000"))
    for origin, allowed in [
        ("https://front.example", True),
        ("https://front.example.evil.example", False),
        ("https://frontxexample", False),
        ("http://[::1]:3000", True),
        ("http://1:3000", False),
        ("http://[::1]:30001", False),
    ]:
        headers = api.send("GET", "/healthz", headers={"Origin": origin}).headers
        assert headers.get("Access-Control-Allow-Origin") == (origin if allowed else None)


def test_a_compressed_body_is_told_so(api):
    body, labelled = b'{"deal": 1}', {"Content-Encoding": "gzip"}
    problem = api.refused("POST", "/v1/solve", content=gzip.compress(body), headers=labelled)
    assert problem["code"] == "unsupported_media_type"
    assert api.post("/v1/solve", content=body, headers={"Content-Encoding": "utf-8"})["solution"]


@pytest.mark.parametrize("terminated", [{}, {"wsgi.input_terminated": True}])
@pytest.mark.parametrize("arrived", [b"", b"{}"])
def test_under_any_server_a_body_short_of_its_length_changes_nothing(
    guest, database, arrived, terminated
):
    game, client = guest.new_game(deal=1), build_app(Settings(), database).test_client()
    for method, path in [("POST", f"{game}/resign"), ("POST", "/v1/games"), ("DELETE", game)]:
        cut_off = {"CONTENT_LENGTH": "14", "wsgi.input": io.BytesIO(arrived), **terminated}
        headers = guest.headers | {"Content-Type": "application/json"}
        response = client.open(path, method=method, headers=headers, environ_overrides=cut_off)
        assert response.json["code"] == "malformed_json"
    assert [row["status"] for row in guest.every("/v1/games")] == ["playing"]


def test_flask_builds_whole_addresses(database):
    with build_app(Settings(), database).test_request_context(base_url="https://site.example/sea"):
        assert url_for("getMe", _external=True) == "https://site.example/sea/v1/me"


@pytest.mark.parametrize("path", ["/v1/deals/1/board.png", "/v1/deals/1/board.svg", "/web/main.js"])
def test_a_cache_keeps_what_it_got_without_cors_from_a_later_fetch(api, path):
    answer = api.send("GET", path)
    unchanged = api.send("GET", path, headers={"If-None-Match": answer.headers["ETag"]})
    assert "Access-Control-Allow-Origin" not in answer.headers
    assert all("Origin" in each.headers["Vary"] for each in (answer, unchanged))


def test_a_body_of_null_is_no_body(api, guest):
    def with_null(client, path, **options):
        return client.send("POST", path, content="null", **options)

    assert with_null(api, "/v1/players").status_code == 201
    game = with_null(guest, "/v1/games", key="once").json()
    assert guest.post("/v1/games", key="once") == game
    assert with_null(guest, f"/v1/games/{game['id']}/resign").json()["status"] == "resigned"
    assert with_null(guest, "/v1/me/merge").json()["errors"].keys() == {"token"}
