"""`version` and `Idempotency-Key`, one request at a time."""

from datetime import timedelta

import pytest

from seahaven_towers.model import now
from seahaven_towers.store import idempotency_keys
from tests.support.contract import routes_that_take
from tests.support.databases import all_rows

MOVE = {"card": "6D", "version": 0}
KEYED_ROUTES = routes_that_take("Idempotency-Key")


def test_a_stale_version_comes_with_the_current_game(guest):
    game = guest.new_game(deal=1)
    guest.post(f"{game}/moves", MOVE)
    for route, body in [("moves", MOVE), ("batch", {"actions": []}), ("undo", {}), ("hint", {})]:
        problem = guest.refused("POST", f"{game}/{route}", body | {"version": 0})
        assert (problem["code"], problem["game"]) == ("stale_version", guest.get(game))


@pytest.mark.parametrize("route", [path for _, path in KEYED_ROUTES])
def test_a_repeat_gives_the_first_reply_and_has_no_effect(guest, database, route):
    game = guest.new_game(deal=1)
    guest.post(f"{game}/batch", {"actions": [{"card": "8C"}, {"card": "6D"}, {"type": "undo"}]})
    body = {
        "games": {"winnable": True},
        "races": {"time_limit": 60},
        "import": guest.get(f"{game}/record"),
        "moves": {"card": "6D", "version": 3},
        "batch": {"actions": [{"card": "6D"}], "version": 3},
    }.get(route.rpartition("/")[2], {"version": 3})
    path = route.replace("/v1/games/{id}", game)
    first = guest.send("POST", path, body, key="k")
    guest.send("POST", f"{game}/resign")
    stored = all_rows(database)

    again = guest.send("POST", path, dict(reversed(body.items())), key="k")
    assert first.is_success
    assert (again.status_code, again.content) == (first.status_code, first.content)
    assert again.headers.get("Location") == first.headers.get("Location")
    assert again.headers["Idempotent-Replayed"] == "true"
    assert "Idempotent-Replayed" not in first.headers
    assert all_rows(database) == stored


def test_no_body_and_an_empty_one_are_the_same_request(guest):
    assert guest.post("/v1/games", key="k") == guest.post("/v1/games", {}, key="k")


def test_a_key_fits_only_its_own_request(guest):
    game, other = guest.new_game(deal=1), guest.new_game(deal=1)
    guest.post(f"{game}/moves", MOVE, key="k")
    for path, body in [(f"{game}/moves", {"card": "8S"}), (f"{other}/moves", MOVE)]:
        assert guest.refused("POST", path, body, key="k")["code"] == "idempotency_key_reused"


def test_keys_are_per_player(api):
    assert (
        api.guest().post("/v1/games", key="k")["id"] != api.guest().post("/v1/games", key="k")["id"]
    )


def test_a_refused_action_with_no_guard_is_refused_again_when_it_comes_late(guest):
    game = guest.new_game(deal=1)
    requests = [("moves", {"card": "4D"}), ("undo", {}), ("batch", {"actions": [{"card": "4D"}]})]
    first = [
        guest.refused("POST", f"{game}/{path}", body, key=path, headers={"If-Match": "*"})
        for path, body in requests
    ]
    guest.post(f"{game}/moves", {"card": "6D"}, key="b")
    for (path, body), refusal in zip(requests, first, strict=True):
        again = guest.send("POST", f"{game}/{path}", body, key=path)
        assert (again.json(), again.headers["Idempotent-Replayed"]) == (refusal, "true")
    corrected = guest.refused("POST", f"{game}/moves", {"card": "8C"}, key="moves")
    assert (corrected["code"], guest.get(game)["version"]) == ("idempotency_key_reused", 1)


def test_no_other_refusal_uses_up_its_key(guest):
    game = guest.new_game(deal=1)
    unchanged = {"If-Match": guest.send("GET", game).headers["ETag"]}
    for body, headers, code in (
        ({"card": "JD", "version": 0}, {}, "illegal_move"),
        ({"card": "JD"}, unchanged, "illegal_move"),
        ({"card": "6D", "version": 1}, {}, "stale_version"),
        ({"card": "1X"}, {}, "invalid_request"),
    ):
        refusal = guest.refused("POST", f"{game}/moves", body, key="k", headers=headers)
        assert refusal["code"] == code
    assert guest.post(f"{game}/moves", MOVE, key="k")["version"] == 1


def test_a_repeat_for_a_deleted_game_is_not_found_and_makes_no_new_one(guest, database):
    game = f"/v1/games/{guest.post('/v1/games', {'deal': 1}, key='deal')['id']}"
    guest.post(f"{game}/moves", MOVE, key="move")
    guest.delete(game)
    assert guest.refused("POST", "/v1/games", {"deal": 1}, key="deal")["code"] == "not_found"
    assert guest.refused("POST", f"{game}/moves", MOVE, key="move")["code"] == "not_found"
    assert [row[4:6] for row in all_rows(database)["idempotency_keys"]] == [(None, None)] * 2


def test_the_order_of_refusals(api, guest):
    game = guest.new_game(deal=1)
    guest.post(f"{game}/resign", key="used")
    attempts = [
        (api, {"card": "JD", "version": 0, "x": 1}, "used", "unauthenticated"),
        (guest, {"card": "JD", "version": 0, "x": 1}, "used", "invalid_request"),
        (guest, {"card": "JD", "version": 0}, "used", "idempotency_key_reused"),
        (guest, {"card": "JD", "version": 0}, "new", "stale_version"),
        (guest, {"card": "JD", "version": 1}, "new", "game_over"),
    ]
    for client, body, key, code in attempts:
        assert client.refused("POST", f"{game}/moves", body, key=key)["code"] == code


def test_keys_are_kept_for_a_day_and_then_cleared(guest, database, monkeypatch):
    game, began = guest.new_game(deal=1), now()

    def use_keys(hours):
        monkeypatch.setattr(idempotency_keys, "now", lambda: began + timedelta(hours=hours))
        for number in range(idempotency_keys.SWEEP_EVERY):
            guest.post(f"{game}/restart", key=f"{hours}/{number}")
        return {row[2].partition("/")[0] for row in all_rows(database)["idempotency_keys"]}

    assert use_keys(0) == {"0"}
    assert use_keys(24) == {"0", "24"}
    assert use_keys(25) == {"24", "25"}


def test_keys_from_a_clock_that_was_ahead_keep_no_others_from_expiring(
    guest, database, monkeypatch
):
    game, began = guest.new_game(deal=1), now()

    def keep_keys(days, count):
        monkeypatch.setattr(idempotency_keys, "now", lambda: began + timedelta(days=days))
        for number in range(count):
            guest.post(f"{game}/batch", {"actions": []}, key=f"{days}/{number}")
        return {row[2].partition("/")[0] for row in all_rows(database)["idempotency_keys"]}

    keep_keys(365, 4 * idempotency_keys.SWEEP_EVERY)
    keep_keys(0, 1)
    assert keep_keys(2, idempotency_keys.SWEEP_EVERY) == {"365", "2"}
