"""The change feed, without waiting."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from seahaven_towers.accounts import erasure, holdings
from seahaven_towers.feed import following
from seahaven_towers.players import applications
from seahaven_towers.store import backups, database_at, outbox, transferring
from seahaven_towers.writes.transactions import commit
from tests.support.callers import caller_of
from tests.support.contract import OPERATIONS
from tests.support.databases import all_rows
from tests.support.hogs import long_record
from tests.support.mirror import Mirror


def id_of(path):
    return path.rpartition("/")[2]


def test_games_come_in_the_order_in_which_they_last_changed(guest):
    first, second, third = (guest.new_game(deal=deal) for deal in (1, 2, 3))
    guest.post(f"{first}/moves", {"card": "6D"})
    guest.delete(second)
    mirror = Mirror(guest)
    assert mirror.catch_up(limit=1) == [
        ("game", id_of(third)),
        ("game", id_of(first)),
        ("game_deleted", id_of(second)),
    ]
    cursor = mirror.cursor
    assert mirror.read_page() == {"items": [], "cursor": cursor, "has_more": False}
    guest.patch(third, {"public": True})
    assert mirror.check() == [("game", id_of(third))]


def test_every_route_that_writes_keeps_each_follower_exact(api, bot):
    user, visitor = bot.acting_as("user"), api.guest()
    mirrors, walked = [Mirror(bot), Mirror(user)], set()
    game, twin, doomed = (user.new_game(deal=1) for _ in range(3))
    visitor.post(f"{visitor.new_game(deal=2)}/hint")
    user.new_game(deal=2)
    for method, path, target, body in [
        ("POST", "/v1/games", None, {"deal": 3}),
        ("POST", "/v1/games/{id}/moves", game, {"card": "6D"}),
        ("POST", "/v1/games/{id}/undo", game, {}),
        ("POST", "/v1/games/{id}/redo", game, {}),
        ("POST", "/v1/games/{id}/restart", game, {}),
        ("POST", "/v1/games/{id}/batch", game, {"actions": [{"card": "6D"}]}),
        ("POST", "/v1/games/{id}/hint", game, {}),
        ("POST", "/v1/games/{id}/resign", twin, {}),
        ("PATCH", "/v1/games/{id}", game, {"metadata": {"a": "b"}}),
        ("DELETE", "/v1/games/{id}", doomed, None),
        ("POST", "/v1/games/import", None, long_record(api.guest(), events=700)),
        ("POST", "/v1/me/merge", None, {"token": visitor.secret}),
    ]:
        for mirror in mirrors:
            mirror.check()
        assert user.send(method, path.format(id=id_of(target or "")), body).is_success
        assert all(mirror.check() for mirror in mirrors), path
        walked.add((method, path))
    user.win(user.new_game(deal=3))
    player_id = user.get("/v1/me")["id"]
    for path, kind in [
        ("/v1/deals/{deal}/leaderboard/{player_id}", "game"),
        ("/v1/players/{id}", "player_erased"),
    ]:
        mirrors[0].check()
        bot.delete(path.format(deal=3, player_id=player_id, id=player_id))
        assert [kind for kind, _ in mirrors[0].check()] == [kind]
        walked.add(("DELETE", path))
    user.new_game()
    user.delete("/v1/me")
    assert [kind for kind, _ in mirrors[0].check()] == ["player_erased"]
    walked.add(("PATCH", "/v1/players/{id}"))  # It alters no game.

    changes_no_game = ("/v1/players", "/v1/me", "/v1/me/tokens", "/v1/me/tokens/current")
    changes_no_game += ("/v1/solve", "/v1/validate", "/v1/analysis", "/v1/explain")
    changes_no_game += tuple(path for _, path in OPERATIONS if path.startswith("/v1/races"))
    assert walked == {(m, p) for m, p in OPERATIONS if m != "GET" and p not in changes_no_game}


def test_what_alters_no_row_is_no_change(guest):
    game, other_deal = guest.new_game(deal=1), guest.new_game(deal=2)
    guest.post(f"{guest.new_game(deal=1)}/resign")
    mirror = Mirror(guest)
    mirror.check()
    guest.post(f"{game}/moves", {"card": "6D"}, key="once")
    assert mirror.check() == [("game", id_of(game))]
    guest.post(f"{game}/moves", {"card": "6D"}, key="once")
    guest.refused("POST", f"{game}/redo")
    guest.patch(other_deal, {"public": False})
    guest.patch("/v1/me", {"name": "Ada"})
    assert mirror.check() == []


def test_now_starts_from_the_present(guest):
    guest.new_game()
    mirror = Mirror(guest, "now")
    assert mirror.catch_up() == []
    game = guest.new_game()
    assert mirror.catch_up() == [("game", id_of(game))]


def test_a_cursor_outlives_tokens_and_keys_and_may_come_before_its_player(api, bot, database):
    before = all_rows(database)
    of_user, of_all = Mirror(bot.acting_as("user")), Mirror(bot)
    assert of_user.catch_up() == of_all.catch_up() == []
    assert all_rows(database) == before
    of_all.api = rotated = api.with_token(applications.rotate(database, "bot"))
    game = rotated.acting_as("user").new_game()
    of_user.api = api.with_token(rotated.acting_as("user").post("/v1/me/tokens")["token"])
    assert of_user.check() == of_all.check() == [("game", id_of(game))]


def test_a_player_who_is_made_while_the_request_runs_is_not_missed(bot, database):
    caller = caller_of(database, bot.acting_as("user"))
    game = bot.acting_as("user").new_game()
    page, subscription = following.page(database, caller, None, 10)
    assert ([item.id for item in page.items], subscription) == ([id_of(game)], None)


def test_a_cursor_is_good_for_no_one_else(api, bot, database):
    rival = api.with_token(applications.create(database, "rival"))
    callers = [api.guest(), api.guest(), bot, rival]
    callers += [bot.acting_as("a"), bot.acting_as("b"), rival.acting_as("a")]
    for owner in callers:
        cursor = owner.get("/v1/changes")["cursor"]
        for other in set(callers) - {owner}:
            assert "cursor" in other.refused("GET", "/v1/changes", cursor=cursor)["errors"]


@pytest.mark.parametrize("cursor", ["", "NOW", "Y" * 44, "ZwAAAAAAAAAAAAAAAAAAAAA"])
def test_a_cursor_that_was_never_given_out(guest, cursor):
    assert "cursor" in guest.refused("GET", "/v1/changes", cursor=cursor)["errors"]


def test_a_cursor_from_before_an_erasure_is_refused(bot):
    user = bot.acting_as("user")
    user.new_game()
    cursor = user.get("/v1/changes")["cursor"]
    user.delete("/v1/me")
    assert "erased" in user.refused("GET", "/v1/changes", cursor=cursor)["detail"]
    game = user.new_game()
    assert "erased" in user.refused("GET", "/v1/changes", cursor=cursor)["detail"]
    assert Mirror(user).check() == [("game", id_of(game))]


def test_an_erasure_in_parts_leaves_one_item(bot, database, monkeypatch):
    monkeypatch.setattr(holdings, "GAMES_ERASED_AT_ONCE", 2)
    monkeypatch.setattr(holdings, "ROWS_ERASED_AT_ONCE", 2)
    user, mirror = bot.acting_as("user"), Mirror(bot)
    for _ in range(7):
        user.new_game()
    player = user.get("/v1/me")["id"]
    mirror.check()
    assert not commit(database, caller_of(database, user), erasure.erase_some)
    assert [kind for kind, _ in mirror.check()] == ["game_deleted"] * 2
    user.delete("/v1/me")
    assert mirror.check() == Mirror(bot).check() == [("player_erased", player)]


def test_pending_changes_are_numbered_though_no_one_asks(guest, database, monkeypatch):
    monkeypatch.setattr(outbox, "SEQUENCE_EVERY", 3)
    for _ in range(10):
        guest.new_game(deal=1)
    assert sum(number is None for *_, number in all_rows(database)["changes"]) < 3


def test_a_backlog_is_numbered_in_parts(guest, monkeypatch):
    games = [guest.new_game(deal=1) for _ in range(5)]
    monkeypatch.setattr(outbox, "SEQUENCED_AT_ONCE", 2)
    assert Mirror(guest).check() == [("game", id_of(game)) for game in games]


@pytest.mark.parametrize("pending_before", [False, True])
def test_a_transaction_that_is_held_open_while_later_ones_commit(
    postgresql, open_database, open_api, monkeypatch, pending_before
):
    monkeypatch.setattr(outbox, "SEQUENCE_EVERY", 10**9)
    database = open_database(postgresql.new_database())
    bot = open_api(database).with_token(applications.create(database, "bot"))
    slow, mirror = id_of(bot.acting_as("slow").new_game(deal=1)), Mirror(bot)
    if not pending_before:
        mirror.check()
    added, release, add = threading.Event(), threading.Event(), outbox.add

    def add_and_wait(*arguments):
        monkeypatch.setattr(outbox, "add", add)
        add(*arguments)
        added.set()
        release.wait(20)

    monkeypatch.setattr(outbox, "add", add_and_wait)
    with ThreadPoolExecutor(1) as pool:
        held = pool.submit(bot.acting_as("slow").patch, f"/v1/games/{slow}", {"public": True})
        assert added.wait(20)
        later = id_of(bot.acting_as("quick").new_game())
        assert mirror.catch_up() == [("game", later)]
        release.set()
        held.result()
    assert mirror.check() == [("game", slow)]
    assert mirror.games[slow]["public"]


def test_a_cursor_from_a_time_that_a_restore_undid(open_database, open_api, sqlite_url, tmp_path):
    database = open_database(sqlite_url)
    guest = open_api(database).guest()
    early, late = Mirror(guest), Mirror(guest)
    guest.new_game()
    early.check()
    backups.back_up(database, tmp_path / "backup.db")
    guest.new_game()
    late.check()

    early.api = open_api(open_database(f"sqlite:///{tmp_path}/backup.db")).with_token(guest.secret)
    for _ in range(4):  # However far the restored database gets.
        assert early.api.refused("GET", "/v1/changes", cursor=late.cursor)["code"] == "cursor_ahead"
        early.api.new_game()
        assert len(early.check()) == 1


def test_a_cursor_holds_through_a_transfer(open_database, open_api, sqlite_url, postgresql):
    guest = open_api(open_database(sqlite_url)).guest()
    mirror, doomed = Mirror(guest), guest.new_game()
    mirror.check()
    guest.delete(doomed)
    target = open_database(postgresql.new_database())
    with closing(database_at(sqlite_url)) as source:
        transferring.transfer(source, target)
    mirror.api = open_api(target).with_token(guest.secret)
    game = mirror.api.new_game()
    assert mirror.check() == [("game_deleted", id_of(doomed)), ("game", id_of(game))]


def test_without_the_front_wait_answers_at_once(open_api, database):
    guest = open_api(database).guest()
    assert guest.get("/v1/changes", wait=30)["items"] == []
    assert guest.get(f"{guest.new_game()}/events", after=0, wait=30)["items"] == []


def test_a_wait_that_will_not_do(guest):
    events = f"{guest.new_game()}/events"
    assert "after" in guest.refused("GET", events, wait=1)["errors"]["wait"][0]
    assert guest.get(events, wait=0)["items"]
    for wait in ("31", "-1", "1.5", ""):
        assert "wait" in guest.refused("GET", "/v1/changes", wait=wait)["errors"]
