"""A write is loaded and decided again if another comes before its commit."""

import pytest
from sqlalchemy import event

from seahaven_towers.api.admission.usage import Usage
from seahaven_towers.coaching import advice
from seahaven_towers.games import commands
from seahaven_towers.players import applications, identity
from seahaven_towers.store import idempotency_keys, outbox
from seahaven_towers.writes import loop
from tests.support.api import Api
from tests.support.callers import once_before
from tests.support.databases import all_rows
from tests.support.mirror import Mirror

MOVE = {"card": "6D"}


@pytest.fixture
def before_the_commit(monkeypatch):
    return lambda act: once_before(monkeypatch, loop, "commit_as_either", act)


def without_steps(game):
    return {name: value for name, value in game.items() if name not in ("steps", "start")}


@pytest.mark.parametrize("who", ["guest", "application's player"])
def test_a_read_is_one_statement_and_a_keyed_move_six(guest, bot, database, monkeypatch, who):
    monkeypatch.setattr(idempotency_keys, "SWEEP_EVERY", 10**9)
    monkeypatch.setattr(outbox, "SEQUENCE_EVERY", 10**9)
    player = guest if who == "guest" else bot.acting_as("ann")
    game, statements = player.new_game(deal=1), []
    player.post(f"{game}/moves", {"card": "8C"})

    @event.listens_for(database.engine, "before_cursor_execute")
    def note(_connection, _cursor, statement, *_):
        if not statement.startswith(("BEGIN", "SAVEPOINT")):
            statements.append(statement.split()[0])

    player.get(game)
    assert statements == ["SELECT"]
    player.post(f"{game}/moves", MOVE, key="k")
    assert statements[1:] == ["SELECT", "SELECT", "UPDATE", "INSERT", "INSERT", "INSERT"]


@pytest.mark.parametrize("clock", ["right", "behind"])
@pytest.mark.parametrize("other", ["move", "patch", "hint", "rename", "try in another game"])
def test_no_change_that_comes_between_is_lost(guest, before_the_commit, monkeypatch, other, clock):
    game, twin, mirror = guest.new_game(deal=1), guest.new_game(deal=1), Mirror(guest)
    if clock == "behind":
        monkeypatch.setattr(
            commands, "now", lambda: commands.datetime.fromisoformat("2001-01-01T00Z")
        )
    act, holds = {
        "move": (lambda: guest.post(f"{game}/moves", {"card": "8C"}), lambda g: g["version"] == 2),
        "patch": (lambda: guest.patch(game, {"metadata": {"a": "b"}}), lambda g: g["metadata"]),
        "hint": (lambda: guest.post(f"{game}/hint"), lambda g: g["counts"]["hints"] == 1),
        "rename": (lambda: guest.patch("/v1/me", {"name": "Ada"}), lambda g: g["player"]["name"]),
        "try in another game": (lambda: guest.post(f"{twin}/hint"), lambda g: not g["ranked"]),
    }[other]
    before_the_commit(act)
    played = guest.post(f"{game}/moves", MOVE)
    assert holds(played)
    assert without_steps(played) == guest.get(game)
    mirror.check()


def test_a_deal_sees_a_first_try_that_comes_between(guest, before_the_commit):
    twin = guest.new_game(deal=1)
    before_the_commit(lambda: guest.post(f"{twin}/moves", MOVE))
    assert not guest.post("/v1/games", {"deal": 1})["ranked"]


def test_a_deal_goes_to_the_player_that_another_request_has_just_made(bot, before_the_commit):
    user = bot.acting_as("new")
    before_the_commit(lambda: user.patch("/v1/me", {"name": "Ada"}))
    assert user.post("/v1/games")["player"] == user.get("/v1/me")


def test_a_player_who_is_erased_meanwhile_does_not_come_back(bot, before_the_commit):
    user = bot.acting_as("user")
    erased = user.patch("/v1/me", {"name": "Ada"})
    before_the_commit(lambda: user.delete("/v1/me"))
    player = user.post("/v1/games")["player"]
    assert (player["id"] == erased["id"], player["name"]) == (False, None)


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("/v1/games", {"deal": 1}),
        ("{game}/moves", MOVE | {"version": 0}),
        ("{game}/batch", {"actions": []}),
        ("{game}/hint", {}),
    ],
)
def test_a_write_that_its_own_retry_overtakes_is_replayed(guest, before_the_commit, route, body):
    path, first = route.format(game=guest.new_game(deal=1)), []
    before_the_commit(lambda: first.append(guest.post(path, body, key="k")))
    second = guest.send("POST", path, body, key="k")
    assert ([second.json()], second.headers["Idempotent-Replayed"]) == (first, "true")


def test_the_conditions_are_checked_again(guest, before_the_commit):
    game = guest.new_game(deal=1)
    tag = {"If-Match": guest.send("GET", game).headers["ETag"]}
    before_the_commit(lambda: guest.patch(game, {"public": True}))
    assert guest.refused("DELETE", game, headers=tag)["code"] == "precondition_failed"
    before_the_commit(lambda: guest.post(f"{game}/restart"))
    assert guest.refused("POST", f"{game}/moves", MOVE | {"version": 0})["code"] == "stale_version"
    before_the_commit(lambda: guest.delete(game))
    assert guest.refused("POST", f"{game}/moves", MOVE)["code"] == "not_found"


def test_a_refusal_that_the_write_ahead_makes_untrue_is_not_given(guest, before_the_commit):
    game = guest.new_game(deal=1)
    before_the_commit(lambda: guest.post(f"{game}/moves", MOVE))
    assert guest.post(f"{game}/undo", {"version": 1})["version"] == 2


def test_an_undo_in_a_game_that_is_deleted_meanwhile(guest, monkeypatch):
    game = guest.new_game(deal=1)
    guest.post(f"{game}/moves", MOVE)
    once_before(monkeypatch, commands, "play", lambda: guest.delete(game))
    assert guest.refused("POST", f"{game}/undo")["code"] == "not_found"


def test_a_hint_follows_a_move_and_is_not_searched_again_for_a_patch(guest, monkeypatch):
    game, search, searched = guest.new_game(deal=1), advice.find_plan, []
    meanwhile = [
        lambda: guest.patch(game, {"public": True}),
        lambda: guest.post(f"{game}/moves", MOVE),  # It would wait in vain for a lock.
    ]

    def search_while_the_game_changes(position, *arguments, **options):
        searched.append(position.to_dict())
        meanwhile.pop()()
        return search(position, *arguments, **options)

    monkeypatch.setattr(advice, "find_plan", search_while_the_game_changes)
    hint = guest.post(f"{game}/hint")
    assert (hint["version"], hint["game"]["counts"]["hints"], hint["game"]["public"]) == (
        1,
        1,
        True,
    )
    assert searched[1:] == [hint["game"]["position"]]


@pytest.mark.parametrize("end", ["revoked", "signed out", "key rotated", "application revoked"])
@pytest.mark.parametrize("write", ["move", "refused move", "mint", "revoke"])
def test_a_token_that_ends_before_the_commit_does_nothing(
    api, guest, bot, database, monkeypatch, end, write
):
    owner = guest if end in ("revoked", "signed out") else bot.acting_as("ann")
    game = owner.new_game(deal=1)
    device = owner
    if owner is guest or (end == "application revoked" and "move" in write):
        device = api.with_token(owner.post("/v1/me/tokens")["token"])
    after_the_end = []

    def end_it():
        {
            "revoked": lambda: owner.delete("/v1/me/tokens"),
            "signed out": lambda: device.delete("/v1/me/tokens/current"),
            "key rotated": lambda: applications.rotate(database, "bot"),
            "application revoked": lambda: applications.revoke(database, "bot"),
        }[end]()
        after_the_end.append(all_rows(database))

    committer = (loop, "commit_as_either") if "move" in write else (identity, "commit")
    once_before(monkeypatch, *committer, end_it)
    request = {
        "move": ("POST", f"{game}/moves", MOVE),
        "refused move": ("POST", f"{game}/moves", MOVE | {"version": 7}),
        "mint": ("POST", "/v1/me/tokens"),
        "revoke": ("DELETE", "/v1/me/tokens"),
    }[write]
    assert device.refused(*request)["code"] == "unauthenticated"
    assert [all_rows(database)] == after_the_end


def test_an_erasure_that_waited_its_turn_finds_the_player_gone(open_api, database, monkeypatch):
    bot = open_api(database, front=True).with_token(applications.create(database, "bot"))
    ann = bot.acting_as("ann")
    ann.new_game()
    elsewhere = Api(open_api(database).http, ann.headers)
    once_before(monkeypatch, Usage, "queue", lambda: elsewhere.delete("/v1/me"))
    ann.delete("/v1/me")
    assert bot.every("/v1/players") == []
