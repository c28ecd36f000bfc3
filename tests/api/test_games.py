"""Reading, changing, deleting and listing games."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from seahaven_towers.records import exports
from seahaven_towers.rules import deal
from tests.support.clock import set_time_of_play
from tests.support.reference import VERDICTS

MOMENT = datetime(2026, 1, 31, 9, 30, tzinfo=UTC)


def ids(games):
    return [f"/v1/games/{game['id']}" for game in games]


def test_the_etag_changes_whenever_the_body_does(guest):
    game, other = guest.new_game(deal=1), guest.new_game(deal=1)
    changes = [
        lambda: guest.post(f"{other}/moves", {"card": "6D"}),  # Takes `ranked` from this game.
        lambda: guest.patch(game, {"metadata": {"a": "b"}}),
        lambda: guest.patch("/v1/me", {"name": "Ada"}),
        lambda: guest.post(f"{game}/hint"),
        lambda: guest.post(f"{game}/moves", {"card": "6D"}),
    ]
    for change in changes:
        tag = guest.send("GET", game).headers["ETag"]
        for known in (tag, f"W/{tag}", f'"other", {tag}'):
            assert guest.send("GET", game, headers={"If-None-Match": known}).status_code == 304
        change()
        assert guest.send("GET", game, headers={"If-None-Match": tag}).status_code == 200


def test_metadata_is_merged_and_null_removes_a_key(guest):
    game = guest.new_game(deal=1, metadata={"a": "1", "b": "2"})
    patched = guest.patch(game, {"metadata": {"a": None, "c": "3", "absent": None}})
    assert (patched["metadata"], patched["version"]) == ({"b": "2", "c": "3"}, 0)
    assert guest.patch(game, {}) == guest.get(game) == patched
    assert guest.every("/v1/games", metadata="a:1") == []
    assert ids(guest.every("/v1/games", metadata="c:3")) == [game]


def test_a_merge_cannot_pass_the_limit_on_metadata(guest):
    game = guest.new_game(deal=1, metadata={f"old{n}": "" for n in range(20)})
    assert "metadata" in guest.refused("PATCH", game, {"metadata": {"new": ""}})["errors"]
    swap = {f"old{n}": None for n in range(20)} | {f"new{n}": "" for n in range(20)}
    assert len(guest.patch(game, {"metadata": swap})["metadata"]) == 20


def test_a_public_game_is_shown_without_its_private_parts(api, bot):
    owner = bot.acting_as("u1")
    game = owner.new_game(deal=1, public=True, metadata={"channel": "secret"})
    whole = owner.get(game)
    assert bot.get(game) == whole
    assert (whole.pop("metadata"), whole["player"].pop("external_id")) == (
        {"channel": "secret"},
        "u1",
    )
    for stranger in (api, api.guest(), bot.acting_as("u2")):
        assert stranger.get(game) == whole
    owner.patch(game, {"public": False})
    assert api.refused("GET", game)["code"] == "not_found"


def test_a_deleted_game_is_gone(guest):
    game, kept = guest.new_game(deal=1), guest.new_game(deal=2)
    guest.delete(game)
    assert (
        guest.refused("GET", game)["code"] == guest.refused("DELETE", game)["code"] == "not_found"
    )
    assert ids(guest.every("/v1/games")) == [kept]


def test_each_history_filter(guest, monkeypatch):
    def made_on(day, **body):
        set_time_of_play(monkeypatch, lambda: MOMENT + timedelta(days=day))
        return guest.new_game(**body)

    first = made_on(0, deal=1, metadata={"room": "a:b", "mode": "x"})
    second = made_on(1, deal=2, metadata={"room": "a:b"})
    third = made_on(2, daily="2026-01-31", metadata={"mode": "x"})
    guest.post(f"{first}/resign")
    guest.post(f"{second}/hint")
    for query, expected in [
        ({}, [third, second, first]),
        ({"order": "asc"}, [first, second, third]),
        ({"status": "resigned"}, [first]),
        ({"deal": "2"}, [second]),
        ({"daily": "2026-01-31"}, [third]),
        ({"hinted": "true"}, [second]),
        ({"hinted": "false"}, [third, first]),
        ({"since": "2026-02-01T09:30:00Z"}, [third, second]),
        ({"since": "2026-02-01T09:30:00.000001Z"}, [third]),
        ({"until": "2026-02-01T10:30:00+01:00"}, [first]),
        ({"until": "2026-02-02T00:00:00Z", "order": "asc"}, [first, second]),
        ({"metadata": "room:a:b"}, [second, first]),
        ({"metadata": ["room:a:b", "mode:x"]}, [first]),
        ({"metadata": "mode:x", "status": "playing"}, [third]),
        ({"player": guest.get("/v1/me")["id"], "deal": "1"}, [first]),
        ({"player": "no one"}, []),
    ]:
        assert ids(guest.every("/v1/games", limit=1, **query)) == expected, query


def test_filters_on_play_difficulty_and_finishing(bot, monkeypatch):
    def on(day, path, body=None):
        set_time_of_play(monkeypatch, lambda: MOMENT + timedelta(days=day))
        return f"/v1/games/{player.post(path, body)['id']}"

    player, rated = bot.acting_as("player"), VERDICTS["difficulty_in_1_to_1000"]
    easy = on(0, "/v1/games", {"deal": rated["easy"][0], "metadata": {"a": "b"}})
    hard = on(1, "/v1/games", {"deal": rated["hard"][0]})
    lost = on(2, "/v1/games", {"deal": 21})
    made_up = on(3, "/v1/games", {"position": deal(1).to_dict()})
    on(3, f"{hard}/batch", {"actions": [player.get(hard)["legal_moves"][0], {"type": "undo"}]})
    for day, game in enumerate((lost, hard, easy), 4):
        on(day, f"{game}/resign")
    assert [(row["winnable"], row["difficulty"]) for row in bot.every("/v1/games")] == [
        (None, None),
        (False, None),
        (True, "hard"),
        (True, "easy"),
    ]
    fifth, ever = "2026-02-05T09:30:00Z", {"finished_since": "2000-01-01T00:00:00Z"}
    for query, expected in [
        ({"difficulty": "easy"}, [easy]),
        ({"difficulty": "medium"}, []),
        ({"played": "true"}, [hard]),
        ({"played": "false"}, [made_up, lost, easy]),
        ({"played": "false", "difficulty": "hard"}, []),
        (ever, [easy, hard, lost]),
        ({**ever, "order": "asc"}, [lost, hard, easy]),
        ({"finished_since": fifth}, [easy, hard]),
        ({"finished_until": fifth}, [lost]),
        ({"finished_until": fifth, "order": "asc"}, [lost]),
        ({**ever, "since": "2026-02-01T09:30:00Z"}, [hard, lost]),
        ({**ever, "until": "2026-02-01T09:30:00Z"}, [easy]),
        ({**ever, "metadata": "a:b", "played": "false"}, [easy]),
        ({**ever, "status": "playing"}, []),
    ]:
        for client in (player, bot):
            assert ids(client.every("/v1/games", limit=1, **query)) == expected, query
        with monkeypatch.context() as patch:
            patch.setattr(exports, "_EXPORT_PAGE", 1)
            lines = bot.send("GET", "/v1/export", **query).content.splitlines()
        assert ids(map(json.loads, lines)) == expected, query


def test_a_history_row_is_the_game_without_its_position(guest):
    game = guest.get(guest.new_game(deal=1))
    del game["position"], game["legal_moves"], game["verdict"]
    assert guest.get("/v1/games") == {"items": [game], "next_cursor": None}


@pytest.mark.parametrize("order", ["asc", "desc"])
@pytest.mark.parametrize("query", [{}, {"metadata": "a:b"}], ids=["all", "by metadata"])
def test_paging_through_one_instant_while_more_games_are_made(guest, monkeypatch, order, query):
    set_time_of_play(monkeypatch, lambda: MOMENT)
    made = [guest.new_game(deal=1, metadata={"a": "b"}) for _ in range(10)]
    seen, cursor = [], {}
    while True:
        page = guest.get("/v1/games", order=order, limit=3, **query, **cursor)
        seen += ids(page["items"])
        if not page["next_cursor"]:
            break
        cursor = {"cursor": page["next_cursor"]}
        made.append(guest.new_game(deal=1, metadata={"a": "b"}))
    assert seen == (made if order == "asc" else made[9::-1])


@pytest.mark.parametrize(
    "since", ["1700000000", "2026-01-31", "2026-01-31T09:30:00", "31/01/2026", "yesterday", ""]
)
def test_a_time_in_another_format_is_refused_with_the_one_that_is_wanted(guest, since):
    [message] = guest.refused("GET", "/v1/games", since=since)["errors"]["since"]
    assert "RFC 3339" in message
    assert "2026-01-31T09:30:00Z" in message


def test_a_cursor_belongs_to_its_own_kind_of_list(guest):
    game = guest.new_game(deal=1)
    guest.post(f"{game}/moves", {"card": "6D"})
    cursor = guest.get(f"{game}/events", limit=1)["next_cursor"]
    for path in ("/v1/games", f"{game}/moves", "/v1/deals/1/leaderboard"):
        assert "cursor" in guest.refused("GET", path, cursor=cursor)["errors"]


def test_times_never_run_backwards_when_a_clock_does(guest, monkeypatch):
    game = guest.new_game(deal=1)
    set_time_of_play(monkeypatch, lambda: MOMENT - timedelta(days=9999))
    resigned = guest.post(f"{game}/resign")
    began, ended = (datetime.fromisoformat(resigned[at]) for at in ("created_at", "finished_at"))
    assert ended - began == timedelta(microseconds=1)
