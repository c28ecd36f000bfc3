import json
import re

import pytest

from seahaven_towers.accounts import holdings
from seahaven_towers.players import applications
from tests.support.databases import all_rows

ODD_TEXT = [
    "<script>alert(1)</script>",
    "'; DROP TABLE games; -- \" %s %(x)s :x ? \\",
    "👩🏽‍🚀 \u202e שלם مرحبا",
    "line\r\nSet-Cookie: a=b\t\x1b[31m",
]


def test_a_guest_needs_no_sign_up(api):
    made = api.post("/v1/players", {"name": "Ada"})
    guest = api.with_token(made["token"])
    assert guest.get("/v1/me") == {"id": made["id"], "name": "Ada", "external_id": None}
    assert guest.patch("/v1/me", {})["name"] == "Ada"
    assert guest.patch("/v1/me", {"name": None})["name"] is None


def test_secrets_are_stored_only_as_hashes(api, bot, database):
    secrets = [api.post("/v1/players")["token"], bot.headers["Authorization"]]
    stored = repr(all_rows(database))
    assert not any(secret[-40:] in stored for secret in secrets)


@pytest.mark.parametrize("header", ["Bearer invented", "Bearer", "Basic YTpi", "", None])
def test_a_bad_authorization_header(api, header):
    response = api.send(
        "GET", "/v1/me", headers={} if header is None else {"Authorization": header}
    )
    error = ', error="invalid_token"' if header in ("Bearer invented", "Bearer") else ""
    assert response.status_code == 401
    assert response.headers["WWW-Authenticate"] == f'Bearer realm="seahaven-towers"{error}'


def test_minting_and_revoking_a_guests_tokens(api, guest):
    second = api.with_token(guest.post("/v1/me/tokens")["token"])
    bystander = api.guest()
    assert second.get("/v1/me") == guest.get("/v1/me")
    second.delete("/v1/me/tokens")
    assert guest.refused("GET", "/v1/me")["code"] == "unauthenticated"
    assert second.get("/v1/me") != bystander.get("/v1/me")


def test_a_key_acts_as_players_whose_ids_are_compared_exactly(bot):
    players = [bot.acting_as(name).get("/v1/me") for name in ("U1", "u1", "U1", "~" * 255)]
    assert [player["external_id"] for player in players] == ["U1", "u1", "U1", "~" * 255]
    assert players[0] == players[2] != players[1]


@pytest.mark.parametrize("name", ["", "a b", "a\tb", "x" * 256])
def test_a_player_id_that_will_not_do(bot, name):
    assert "Seahaven-Player" in bot.acting_as(name).refused("GET", "/v1/games")["errors"]


def test_a_key_on_its_own_reads_all_its_players_games(api, bot):
    api.guest().new_game()
    games = [bot.acting_as(name).get(bot.acting_as(name).new_game()) for name in ("a", "b")]
    assert [row["id"] for row in bot.every("/v1/games", order="asc")] == [g["id"] for g in games]
    [row] = bot.every("/v1/games", player=games[0]["player"]["id"])
    assert row["player"]["external_id"] == "a"
    assert bot.acting_as("b").every("/v1/games", player=games[0]["player"]["id"]) == []
    assert "Seahaven-Player" in bot.refused("POST", "/v1/games")["detail"]


def test_a_minted_token_can_play_but_not_manage_the_account(api, bot):
    user = bot.acting_as("u1")
    browser = api.with_token(user.post("/v1/me/tokens")["token"])
    assert user.get(browser.new_game())["player"]["external_id"] == "u1"
    for method, path in [
        ("POST", "/v1/me/tokens"),
        ("DELETE", "/v1/me/tokens"),
        ("DELETE", "/v1/me"),
    ]:
        assert browser.refused(method, path)["code"] == "forbidden"
    assert browser.acting_as("u2").refused("GET", "/v1/me")["code"] == "forbidden"
    user.delete("/v1/me/tokens")
    assert browser.refused("GET", "/v1/me")["code"] == "unauthenticated"


def test_rotating_keeps_tokens_and_revoking_ends_them(api, bot, database):
    browser = api.with_token(bot.acting_as("u1").post("/v1/me/tokens")["token"])
    rotated = api.with_token(applications.rotate(database, "bot"), "u1")
    assert bot.refused("GET", "/v1/games")["code"] == "unauthenticated"
    assert rotated.get("/v1/me") == browser.get("/v1/me")
    applications.revoke(database, "bot")
    for client in (rotated, browser):
        assert client.refused("GET", "/v1/me")["code"] == "unauthenticated"


def test_with_guests_off_only_keys_and_their_tokens_work(open_api, database, guest, bot):
    closed = open_api(database, guests=False)
    assert closed.refused("POST", "/v1/players")["code"] == "forbidden"
    assert closed.refused("GET", "/v1/me", headers=guest.headers)["code"] == "forbidden"
    token = closed.post("/v1/me/tokens", headers=bot.acting_as("u1").headers)["token"]
    assert closed.with_token(token).get("/v1/me")["external_id"] == "u1"


@pytest.mark.parametrize("kind", ["guest", "application's player"])
def test_erasing_a_player_leaves_no_row_of_theirs(api, bot, database, monkeypatch, kind):
    def leave_traces(player):
        player.win(player.new_game(deal=1, metadata={"a": "b"}))
        player.post(f"{player.new_game(deal=2, variant='freecell')}/hint", key="hint")
        player.delete(f"/v1/games/{player.post('/v1/games', key='gone')['id']}")
        record = player.get(f"{player.new_game()}/record") | {"id": "offline"}
        player.post("/v1/games/import", record, counted=True)
        player.post("/v1/me/tokens")
        player.post("/v1/races")
        player.post(f"{player.new_game(puzzle=1)}/resign")
        player.get("/v1/changes")

    monkeypatch.setattr(holdings, "GAMES_ERASED_AT_ONCE", 2)
    leave_traces(bot.acting_as("stays"))
    before = all_rows(database)
    player = api.guest() if kind == "guest" else bot.acting_as("goes")
    leave_traces(player)
    untouched = {name for name, rows in all_rows(database).items() if rows == before[name]}
    not_a_players = {"alembic_version", "applications", "application_idempotency_keys"}
    assert untouched == {*not_a_players, "partial_imports"}
    player_id = player.get("/v1/me")["id"]
    player.delete("/v1/me")
    after = all_rows(database)
    new = [row for row in after["changes"] if row not in before["changes"]]
    new = [row for row in new if row[1] != "race"]  # It wakes watchers, and names no player.
    assert [row[:2] for row in new] == ([] if kind == "guest" else [(player_id, "player_erased")])
    for name in before.keys() - {"changes", "numberers"}:
        assert after[name] == before[name]


@pytest.mark.parametrize("text", ODD_TEXT)
def test_users_text_comes_back_unchanged(api, text):
    key, name = text.replace(":", "")[:40], re.sub("[\0-\x1f\u202e]", "", text)
    guest = api.guest(name=text)
    game = guest.new_game(deal=1, metadata={key: text})
    guest.win(game)
    [row] = guest.every("/v1/games", metadata=f"{key}:{text}")
    assert (row["player"]["name"], row["metadata"]) == (name, {key: text})
    assert guest.get("/v1/deals/1/leaderboard")["me"]["player"]["name"] == name
    [line] = guest.send("GET", "/v1/export").content.splitlines()
    assert json.loads(line)["metadata"] == {key: text}


@pytest.mark.parametrize(
    ("sent", "stored"),
    [("A\x1b\n\u202eda", "Ada"), (" \t", None), ("\u200b\u3164", None), ("👩\u200d🚀 Zoë",) * 2],
    ids=ascii,
)
def test_a_new_name_loses_its_control_characters_and_a_blank_one_is_null(api, bot, sent, stored):
    body, member = {"name": sent}, bot.acting_as("ann")
    answers = [api.guest(**body).get("/v1/me"), member.patch("/v1/me", body)]
    answers += [bot.patch(f"/v1/players/{answers[1]['id']}", body), bot.post("/v1/races", body)]
    assert [answer["name"] for answer in answers] == [stored] * 4
