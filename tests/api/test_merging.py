"""A guest signs in."""

from datetime import timedelta

import pytest

from seahaven_towers.games import imports, merging, writes
from seahaven_towers.model import now
from seahaven_towers.players import accounts
from seahaven_towers.players.callers import identify
from seahaven_towers.players.credentials import hash_of
from seahaven_towers.store import tokens
from tests.support.databases import all_rows
from tests.support.hogs import long_record
from tests.support.mirror import Mirror


@pytest.fixture(params=["guest", "application's player"])
def heir(request, api, bot):
    return api.guest() if request.param == "guest" else bot.acting_as("heir")


@pytest.fixture
def interrupt(database, monkeypatch):
    """Runs only the first steps of a merge, as a crash would leave it."""
    monkeypatch.setattr(merging, "MOVED_AT_ONCE", 2)

    def run(heir, guest, steps=1):
        caller = identify(database, heir.secret, heir.headers.get("Seahaven-Player"))
        player = identify(database, guest.secret, None).player
        step = merging.MergeSome(hash_of(guest.secret))
        assert not any(writes.run(database, caller, step, guest=player) for _ in range(steps))

    return run


def merge(heir, guest):
    return heir.post("/v1/me/merge", {"token": guest.secret})["games"]


def refused_token(heir, secret):
    return heir.refused("POST", "/v1/me/merge", {"token": secret})["errors"]["token"][0]


def ownerless(player):
    return [row | {"player": None} for row in player.every("/v1/games")]


def test_the_games_the_streak_and_the_leaderboard_row_come_along(guest, heir, database):
    won = guest.win(guest.new_game(daily="today", metadata={"club": "north"}))
    unfinished = guest.new_game(deal=1)
    games, stats, guest_id = ownerless(guest), guest.get("/v1/me/stats"), won["player"]["id"]
    assert merge(heir, guest) == 2

    assert (ownerless(heir), heir.get("/v1/me/stats")) == (games, stats)
    assert [row["id"] for row in heir.every("/v1/games", metadata="club:north")] == [won["id"]]
    board = heir.get(f"/v1/deals/{won['deal']}/leaderboard", metadata="club:north")
    assert board["items"] == [board["me"]]
    assert heir.win(unfinished)["ranked"]
    assert guest.refused("GET", "/v1/me")["code"] == "unauthenticated"
    assert "merged already" in refused_token(heir, guest.secret)
    assert guest_id not in repr(all_rows(database))


def test_an_entry_leaves_the_guests_leaderboard_for_the_applications(api, guest, bot):
    guest.win(guest.new_game(deal=1))
    merge(bot.acting_as("heir"), guest)
    assert api.guest().every("/v1/deals/1/leaderboard") == []
    assert len(bot.every("/v1/deals/1/leaderboard")) == len(bot.every("/v1/games")) == 1


def test_the_heirs_own_first_try_stands(guest, heir):
    guest.win(guest.new_game(deal=1))
    guest.post(f"{guest.new_game(deal=2)}/moves", {"card": "3H"})
    for deal in (1, 2):
        tried = heir.new_game(deal=deal)
        heir.post(f"{tried}/hint")
    heir.delete(tried)
    merge(heir, guest)
    assert [row["ranked"] for row in heir.every("/v1/games")] == [False] * 3
    assert heir.every("/v1/deals/1/leaderboard") == []
    assert heir.get("/v1/me/stats")["won"] == 1


def test_a_try_that_the_guest_deleted_stays_spent(guest, heir):
    tried = guest.new_game(deal=1)
    guest.post(f"{tried}/hint")
    guest.delete(tried)
    waiting, mirror = heir.new_game(deal=1), Mirror(heir)
    mirror.check()
    assert merge(heir, guest) == 0
    assert len(mirror.check()) == 1
    assert not heir.win(waiting)["ranked"]


@pytest.mark.parametrize("deleted_by", [(), ("guest",), ("heir",), ("guest", "heir")])
def test_a_record_that_both_imported_counts_once(api, guest, heir, deleted_by):
    donor = api.guest()
    record = donor.get(f"/v1/games/{donor.win(donor.new_game(deal=1))['id']}/record")
    for name, player in {"guest": guest, "heir": heir}.items():
        game = player.post("/v1/games/import", record, counted=True)
        if name in deleted_by:
            player.delete(f"/v1/games/{game['id']}")
    merge(heir, guest)
    rows = heir.every("/v1/games")
    counted = [row["id"] for row in rows if row["counted"]]
    assert len(rows) == 2 - len(deleted_by)
    assert heir.get("/v1/me/stats")["won"] == len(counted) == min(len(rows), 1)
    again = heir.send("POST", "/v1/games/import", record, counted=True)
    assert (again.status_code, again.json().get("id")) == ((200, *counted) if rows else (404, None))


def test_tokens_that_will_not_do(api, guest, bot, database, monkeypatch):
    heir = api.guest()
    members = bot.acting_as("member").post("/v1/me/tokens")["token"]
    playing = guest.post("/v1/me/tokens", {"scope": "play"})["token"]
    expired = guest.post("/v1/me/tokens", {"expires_in": 60})["token"]
    monkeypatch.setattr(tokens, "now", lambda: now() + timedelta(seconds=61))
    before = all_rows(database)
    for secret, cause in {
        "": "unknown",
        bot.secret: "unknown",
        expired: "expired",
        heir.secret: "another guest's",
        members: "another guest's",
        playing: "scope",
    }.items():
        assert cause in refused_token(heir, secret)
    assert refused_token(bot.acting_as("never-made"), members)
    assert all_rows(database) == before


@pytest.mark.parametrize("steps", [1, 3, 5])
def test_an_interrupted_merge_is_finished_by_its_caller_alone(
    api, guest, heir, interrupt, monkeypatch, steps
):
    for deal in (1, 1, 2, 3, 4, 5, 6):
        guest.post(f"{guest.new_game(deal=deal)}/hint")
    games, mirror = ownerless(guest), Mirror(heir)
    guest = api.with_token(guest.post("/v1/me/tokens", {"expires_in": 60})["token"])
    interrupt(heir, guest, steps)
    mirror.check()
    assert guest.refused("POST", "/v1/games")["code"] == "unauthenticated"
    assert refused_token(api.guest(), guest.secret)
    monkeypatch.setattr(tokens, "now", lambda: now() + timedelta(seconds=61))
    assert merge(heir, guest) == 7
    assert ownerless(heir) == games
    mirror.check()


def test_erasing_the_heir_erases_a_guest_who_is_half_merged(api, database, interrupt):
    before = all_rows(database)
    guest, heir = api.guest(), api.guest()
    for _ in range(5):
        guest.new_game()
    interrupt(heir, guest)
    heir.delete("/v1/me")
    assert all_rows(database) | {"numberers": []} == before


def test_merging_the_heir_brings_a_half_merged_guest_along(api, guest, heir, interrupt):
    between = api.guest()
    for deal in range(1, 6):
        guest.post(f"{guest.new_game(deal=deal)}/hint")
    interrupt(between, guest)
    assert merge(heir, between) == len(heir.every("/v1/games")) == 5
    assert not any(heir.post("/v1/games", {"deal": deal})["ranked"] for deal in range(1, 6))


def test_an_import_that_never_ended_is_not_moved(guest, heir, database, monkeypatch):
    record = long_record(guest, events=400)
    monkeypatch.setattr(accounts, "ROWS_ERASED_AT_ONCE", 1)
    monkeypatch.setattr(imports._DropIfUnfinished, "apply", lambda *_: None)
    monkeypatch.setattr("seahaven_towers.api.resources.records.write", lambda *_: 1 / 0)
    assert guest.http.post("/v1/games/import", json=record, headers=guest.headers).is_error
    assert all_rows(database)["games"]
    assert merge(heir, guest) == 0
    assert all_rows(database)["games"] == all_rows(database)["changes"] == []
