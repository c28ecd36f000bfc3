"""Tokens that end, and tokens that can only play."""

from datetime import datetime, timedelta

import pytest

from seahaven_towers import model
from seahaven_towers.model import now
from seahaven_towers.store import tokens
from tests.support.databases import all_rows


def mint(api, player, **body):
    return api.with_token(player.post("/v1/me/tokens", body)["token"])


def test_a_token_ends_when_it_says(api, guest, database, monkeypatch):
    before, minted = now(), guest.post("/v1/me/tokens", {"expires_in": 60})
    ends = datetime.fromisoformat(minted["expires_at"])
    assert before <= ends - timedelta(seconds=60) <= now()
    assert guest.post("/v1/me/tokens")["expires_at"] is None

    short = api.with_token(minted["token"])
    monkeypatch.setattr(model, "now", lambda: ends - timedelta(microseconds=1))
    assert short.get("/v1/me") == guest.get("/v1/me")
    for module in (model, tokens):
        monkeypatch.setattr(module, "now", lambda: ends)
    assert "expired" in short.refused("GET", "/v1/me")["detail"]
    guest.post("/v1/me/tokens")
    assert len(all_rows(database)["tokens"]) == 3, "minting clears out the expired one"


def test_a_token_minted_by_another_ends_no_later(api, guest):
    parent = guest.post("/v1/me/tokens", {"expires_in": 600})
    child_ends = [
        api.with_token(parent["token"]).post("/v1/me/tokens", body)["expires_at"]
        for body in ({}, {"expires_in": 6000}, {"expires_in": 60})
    ]
    assert child_ends[0] == child_ends[1] == parent["expires_at"] > child_ends[2]


@pytest.mark.parametrize(
    "body",
    [{"expires_in": each} for each in (0, 3654 * 86_400, 10**30, 1.5, "60", True)]
    + [{"scope": "admin"}],
)
def test_a_token_that_cannot_be_minted(guest, body):
    assert guest.refused("POST", "/v1/me/tokens", body)["errors"].keys() == body.keys()


def test_signing_out_ends_only_the_token_that_asks(api, guest, bot):
    for player in (guest, bot.acting_as("user")):
        for scope in ("full", "play"):
            leaving, staying = mint(api, player, scope=scope), mint(api, player)
            leaving.delete("/v1/me/tokens/current")
            assert leaving.refused("GET", "/v1/me")["code"] == "unauthenticated"
            assert staying.get("/v1/me") == player.get("/v1/me")
    for key in (bot, bot.acting_as("user")):
        assert key.refused("DELETE", "/v1/me/tokens/current")["code"] == "forbidden"


def test_a_play_token_leaves_metadata_alone(api, guest):
    browser, game = mint(api, guest, scope="play"), guest.new_game(metadata={"cup": "a"})
    for method, path, metadata in [
        ("POST", "/v1/games", {"cup": "a"}),
        ("PATCH", game, {"cup": "b"}),
        ("PATCH", game, {"cup": None}),
    ]:
        assert browser.refused(method, path, {"metadata": metadata})["code"] == "forbidden"
    assert browser.patch(game, {"public": True, "metadata": {}})["metadata"] == {"cup": "a"}
    assert browser.win(browser.new_game(deal=1))["ranked"]


def test_a_key_mints_a_days_play_token_unless_it_asks_otherwise(api, bot, guest, clock):
    def minted(player, **body):
        answer = player.post("/v1/me/tokens", body)
        may_tag = api.with_token(answer["token"]).send(
            "POST", "/v1/games", {"metadata": {"a": "b"}}
        )
        return may_tag.is_success, answer["expires_at"] and datetime.fromisoformat(
            answer["expires_at"]
        )

    ann, tomorrow = bot.acting_as("ann"), clock.time + timedelta(days=1)
    assert minted(ann) == (False, tomorrow)
    assert minted(ann, expires_in=None) == (False, None)
    assert minted(ann, scope="full") == (True, tomorrow)
    assert minted(guest) == minted(guest, expires_in=None) == (True, None)


def test_a_token_that_expires_cannot_revoke_the_others(api, guest):
    brief = api.with_token(guest.post("/v1/me/tokens", {"expires_in": 60})["token"])
    assert brief.refused("DELETE", "/v1/me/tokens")["code"] == "forbidden"
    assert guest.get("/v1/me")
