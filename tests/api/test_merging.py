"""A guest signs in."""

from datetime import timedelta
from itertools import chain

import pytest

from seahaven_towers import model
from seahaven_towers.accounts import holdings, merging, moderation
from seahaven_towers.model import now
from seahaven_towers.records import imports
from seahaven_towers.store import merges
from seahaven_towers.writes import loop
from tests.support.callers import caller_of, once_before
from tests.support.commands import invoke
from tests.support.databases import all_rows
from tests.support.hogs import long_record
from tests.support.mirror import Mirror


@pytest.fixture(params=["guest", "application's player"])
def target(request, api, bot):
    return api.guest() if request.param == "guest" else bot.acting_as("target")


@pytest.fixture
def interrupt(database, monkeypatch):
    """Runs only the first steps of a merge, as a crash would leave it."""
    monkeypatch.setattr(merges, "MOVED_AT_ONCE", 2)

    def run(target, guest, steps=1):
        job = merging.merge(database, caller_of(database, target), guest.secret)
        for _ in range(steps):
            next(job)

    return run


def merge(target, guest):
    return target.post("/v1/me/merge", {"token": guest.secret})["games"]


def refused_token(target, secret):
    return target.refused("POST", "/v1/me/merge", {"token": secret})["errors"]["token"][0]


def is_guest(player):
    return "Seahaven-Player" not in player.headers


def ownerless(player):
    return [row | {"player": None} for row in player.every("/v1/games")]


def test_the_games_the_streak_and_the_leaderboard_row_come_along(guest, target, database):
    won = guest.win(guest.new_game(daily="today", metadata={"club": "north"}))
    unfinished = guest.new_game(deal=1)
    games, stats, guest_id = ownerless(guest), guest.get("/v1/me/stats"), won["player"]["id"]
    assert merge(target, guest) == 2

    assert (ownerless(target), target.get("/v1/me/stats")) == (games, stats)
    assert [row["id"] for row in target.every("/v1/games", metadata="club:north")] == [won["id"]]
    board = target.get(f"/v1/deals/{won['deal']}/leaderboard", metadata="club:north")
    assert board["items"] == [board["me"]]
    assert target.win(unfinished)["ranked"]
    assert guest.send("GET", "/v1/me").status_code == (200 if is_guest(target) else 401)
    before = all_rows(database)
    assert "already been merged" in refused_token(target, guest.secret)
    assert all_rows(database) == before
    assert guest_id not in repr(all_rows(database))


def test_an_entry_leaves_the_guests_leaderboard_for_the_applications(api, guest, bot):
    guest.win(guest.new_game(deal=1))
    merge(bot.acting_as("target"), guest)
    assert api.guest().every("/v1/deals/1/leaderboard") == []
    assert len(bot.every("/v1/deals/1/leaderboard")) == len(bot.every("/v1/games")) == 1


def test_the_first_try_of_an_applications_player_stands(guest, bot):
    target = bot.acting_as("target")
    guest.win(guest.new_game(deal=1))
    guest.post(f"{guest.new_game(deal=2)}/moves", {"card": "3H"})
    for deal in (1, 2):
        tried = target.new_game(deal=deal)
        target.post(f"{tried}/hint")
    target.delete(tried)
    merge(target, guest)
    assert [row["ranked"] for row in target.every("/v1/games")] == [False] * 3
    assert target.every("/v1/deals/1/leaderboard") == []
    assert target.get("/v1/me/stats")["won"] == 1


def entered(player, **query):
    """The ids of the player's games on the leaderboard of deal 1."""
    by_time = {row["finished_at"]: row["id"] for row in player.every("/v1/games")}
    return [by_time[row["finished_at"]] for row in player.every("/v1/deals/1/leaderboard", **query)]


def try_deal(player, how):
    """Gives the id of a first try at deal 1."""
    game = player.new_game(deal=1, metadata={"how": how})
    if how == "at par":
        shortest = player.post("/v1/solve", {"deal": 1, "shortest": True})["solution"]
        player.post(f"{game}/batch", {"actions": shortest})
    elif how == "over par":
        player.post(f"{game}/moves", {"card": "2H", "to": "cell"})
        player.win(game)
    else:
        player.post(f"{game}/moves", {"card": "8C"})
    if how == "resigned":
        player.post(f"{game}/resign")
    return player.get(game)["id"]


@pytest.mark.parametrize(
    ("guests_try", "targets_try", "stands"),
    [
        ("at par", "begun", "guest"),
        ("at par", "resigned", "guest"),
        ("at par", "over par", "guest"),
        ("at par", "at par", "guest"),  # The earlier of equal wins ranks first.
        ("over par", "at par", "target"),
        ("begun", "over par", "target"),
        ("begun", "resigned", None),
    ],
)
def test_of_two_guests_the_better_entry_stands(api, guest, guests_try, targets_try, stands):
    target = api.guest()
    tries = {"guest": try_deal(guest, guests_try), "target": try_deal(target, targets_try)}
    mirror = Mirror(target)
    mirror.check()
    assert merge(target, guest) == 1
    mirror.check()
    for row in target.every("/v1/games", status="playing"):
        target.win(f"/v1/games/{row['id']}")
    target.win(target.new_game(deal=1))

    standing = [tries[stands]] if stands else []
    assert [row["id"] for row in target.every("/v1/games") if row["ranked"]] == standing
    narrowed = [entered(target, metadata=f"how:{how}") for how in {guests_try, targets_try}]
    assert entered(target) == list(chain(*narrowed)) == standing


def test_a_win_that_a_merge_overtakes_does_not_rank(api, guest, monkeypatch):
    target = api.guest()
    won, game = try_deal(guest, "at par"), f"/v1/games/{try_deal(target, 'begun')}"
    actions = target.solution(game)
    once_before(monkeypatch, loop, "commit_as_either", lambda: merge(target, guest))
    assert not target.post(f"{game}/batch", {"actions": actions})["ranked"]
    assert entered(target) == [won]


@pytest.mark.parametrize(
    ("own_name", "moderated", "name"),
    [
        (None, None, "Ada"),
        ("Bo", None, "Bo"),
        (None, ("guest", {"hidden": True}), None),
        (None, ("target", {"name_locked": True}), None),
    ],
)
def test_a_name_passes_to_a_guest_who_has_none(api, database, own_name, moderated, name):
    both = {"guest": api.guest(name="Ada"), "target": api.guest(name=own_name)}
    if moderated:
        moderation.update(database, caller_of(database, both[moderated[0]]).player, moderated[1])
    merge(both["target"], both["guest"])
    assert both["target"].get("/v1/me")["name"] == name


def test_an_applications_player_takes_no_name(api, bot):
    merge(target := bot.acting_as("target"), api.guest(name="Ada"))
    assert target.get("/v1/me")["name"] is None


def test_a_hidden_guests_better_entry_does_not_replace_the_others(api, guest, database):
    target = api.guest()
    try_deal(guest, "at par")
    own = try_deal(target, "over par")
    moderation.update(database, caller_of(database, guest).player, {"hidden": True})
    merge(target, guest)
    assert entered(target) == [own]


def test_a_guests_tokens_go_on_with_their_scope_and_expiry(api, guest, monkeypatch):
    playing, brief = (
        api.with_token(guest.post("/v1/me/tokens", body)["token"])
        for body in ({"scope": "play"}, {"expires_in": 60})
    )
    second, third = api.guest(), api.guest()
    merge(second, guest)
    merge(third, second)
    assert all(it.get("/v1/me") == third.get("/v1/me") for it in (guest, second, playing, brief))
    assert playing.refused("POST", "/v1/me/tokens")["code"] == "forbidden"
    monkeypatch.setattr(model, "now", lambda: now() + timedelta(seconds=61))
    assert brief.refused("GET", "/v1/me")["code"] == "unauthenticated"
    third.delete("/v1/me/tokens")
    assert guest.refused("GET", "/v1/me")["code"] == "unauthenticated"


def test_a_retry_from_a_linked_device_acts_once(api, guest):
    target, game = api.guest(), guest.new_game(deal=1)
    first = guest.post(f"{game}/moves", {"card": "6D"}, key="move")
    own = [each.post("/v1/games", key="both") for each in (guest, target)][1]
    merge(target, guest)
    assert guest.post(f"{game}/moves", {"card": "6D"}, key="move") == first
    assert (guest.get(game)["version"], target.post("/v1/games", key="both")) == (1, own)


def test_a_write_that_its_guests_merge_overtakes_is_to_be_sent_again(api, guest, monkeypatch):
    target, game = api.guest(), guest.new_game(deal=1)
    once_before(monkeypatch, loop, "commit_as_either", lambda: merge(target, guest))
    assert guest.refused("POST", f"{game}/moves", {"card": "6D"})["code"] == "unavailable"
    assert guest.post(f"{game}/moves", {"card": "6D"})["version"] == 1


def test_a_try_that_the_guest_deleted_stays_spent(guest, target):
    tried = guest.new_game(deal=1)
    guest.post(f"{tried}/hint")
    guest.delete(tried)
    waiting, mirror = target.new_game(deal=1), Mirror(target)
    mirror.check()
    assert merge(target, guest) == 0
    assert len(mirror.check()) == 1
    assert not target.win(waiting)["ranked"]


@pytest.mark.parametrize("deleted_by", [(), ("guest",), ("target",), ("guest", "target")])
def test_a_record_that_both_imported_counts_once(api, guest, target, deleted_by):
    donor = api.guest()
    record = donor.get(f"/v1/games/{donor.win(donor.new_game(deal=1))['id']}/record")
    for name, player in {"guest": guest, "target": target}.items():
        game = player.post("/v1/games/import", record, counted=True)
        if name in deleted_by:
            player.delete(f"/v1/games/{game['id']}")
    merge(target, guest)
    rows = target.every("/v1/games")
    counted = [row["id"] for row in rows if row["counted"]]
    assert len(rows) == 2 - len(deleted_by)
    assert target.get("/v1/me/stats")["won"] == len(counted) == min(len(rows), 1)
    again = target.send("POST", "/v1/games/import", record, counted=True)
    assert (again.status_code, again.json().get("id")) == ((200, *counted) if rows else (404, None))


def test_tokens_that_will_not_do(api, guest, bot, database, monkeypatch):
    target = api.guest()
    members = bot.acting_as("member").post("/v1/me/tokens")["token"]
    playing = guest.post("/v1/me/tokens", {"scope": "play"})["token"]
    expired = guest.post("/v1/me/tokens", {"expires_in": 60})["token"]
    monkeypatch.setattr(model, "now", lambda: now() + timedelta(seconds=61))
    before = all_rows(database)
    for secret, cause in {
        "": "unknown",
        bot.secret: "unknown",
        expired: "expired",
        target.secret: "another guest's",
        members: "another guest's",
        playing: "scope",
    }.items():
        assert cause in refused_token(target, secret)
    assert refused_token(bot.acting_as("never-made"), members)
    assert all_rows(database) == before


@pytest.mark.parametrize("steps", [1, 3, 5])
def test_an_interrupted_merge_is_finished_by_its_caller_alone(
    api, guest, target, interrupt, monkeypatch, steps
):
    for deal in (1, 1, 2, 3, 4, 5, 6):
        guest.post(f"{guest.new_game(deal=deal)}/hint")
    games, mirror = ownerless(guest), Mirror(target)
    guest = api.with_token(guest.post("/v1/me/tokens", {"expires_in": 60})["token"])
    interrupt(target, guest, steps)
    mirror.check()
    if is_guest(target):
        assert guest.get("/v1/me") == target.get("/v1/me")
    else:
        assert guest.refused("POST", "/v1/games")["code"] == "unauthenticated"
        assert refused_token(api.guest(), guest.secret)
    monkeypatch.setattr(model, "now", lambda: now() + timedelta(seconds=61))
    assert merge(target, guest) == 7
    assert ownerless(target) == games
    mirror.check()


def test_erasing_the_target_erases_a_guest_who_is_half_merged(api, database, interrupt):
    before = all_rows(database)
    guest, target = api.guest(), api.guest()
    for _ in range(5):
        guest.new_game()
    interrupt(target, guest)
    target.delete("/v1/me")
    assert all_rows(database) | {"numberers": []} == before


def test_the_operator_can_erase_a_guest_who_is_half_merged(
    api, guest, target, database, database_url, interrupt
):
    guest_id, between = guest.get("/v1/me")["id"], api.guest()
    for deal in range(1, 6):
        guest.post(f"{guest.new_game(deal=deal)}/hint")
    interrupt(between, guest)
    interrupt(target, between, steps=2)
    for command in ("hide", "erase"):
        assert invoke("players", command, guest_id, database_url=database_url).returncode == 0
    assert guest_id not in repr(all_rows(database))
    assert (
        merge(target, between)
        == len(target.every("/v1/games"))
        == len(all_rows(database)["games"])
        == 2
    )


def test_merging_the_target_brings_a_half_merged_guest_along(api, guest, target, interrupt):
    between = api.guest()
    for deal in range(1, 6):
        guest.post(f"{guest.new_game(deal=deal)}/hint")
    interrupt(between, guest)
    assert merge(target, between) == len(target.every("/v1/games")) == 5
    assert not any(target.post("/v1/games", {"deal": deal})["ranked"] for deal in range(1, 6))


def test_an_import_that_never_ended_is_not_moved(guest, target, database, monkeypatch):
    record = long_record(guest, events=400)
    monkeypatch.setattr(holdings, "ROWS_ERASED_AT_ONCE", 1)
    monkeypatch.setattr(imports.Import, "close", lambda _: None)
    monkeypatch.setattr(loop, "commit_as_either", lambda *_: 1 / 0)
    assert guest.http.post("/v1/games/import", json=record, headers=guest.headers).is_error
    assert all_rows(database)["games"]
    assert merge(target, guest) == 0
    assert all_rows(database)["games"] == all_rows(database)["changes"] == []
