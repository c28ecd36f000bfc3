"""What an application's key can do to its players."""

import pytest

from seahaven_towers.players import applications
from tests.support.databases import all_rows
from tests.support.mirror import Mirror

BOARD = "/v1/deals/2/leaderboard"


def path_of(player):
    return f"/v1/players/{player.get('/v1/me')['id']}"


def winner(player, **start):
    game = player.new_game(deal=2, **start)
    player.win(game)
    return game


def test_players_are_listed_newest_first_and_looking_makes_none(api, bot, database):
    api.guest()
    api.with_token(applications.create(database, "rival"), "theirs").get("/v1/me")
    made = [bot.acting_as(f"u{number}").patch("/v1/me", {"name": "Ada"}) for number in range(5)]
    listed = bot.every("/v1/players", limit=2)
    assert [{key: row[key] for key in made[0]} for row in listed] == made[::-1]
    assert {(row["hidden"], row["name_locked"]) for row in listed} == {(False, False)}
    assert bot.get(f"/v1/players/{made[1]['id']}") == listed[-2]

    before = all_rows(database)
    assert bot.every("/v1/players", external_id="u1") == [listed[-2]]
    assert bot.every("/v1/players", external_id="theirs") == []
    assert "external_id" in bot.refused("GET", "/v1/players", external_id="a b")["errors"]
    assert all_rows(database) == before


def test_no_key_reaches_a_guest_or_anothers_player(api, bot, guest, database):
    theirs = api.with_token(applications.create(database, "rival"), "u1")
    for player in (guest, theirs):
        winner(player)
    ids = [player.get("/v1/me")["id"] for player in (guest, theirs)]
    before = all_rows(database)
    for player_id in (*ids, "0" * 14, "u1", "%00"):
        path = f"/v1/players/{player_id}"
        requests = [("GET", path), ("PATCH", path, {"hidden": True}), ("DELETE", path)]
        for request in (*requests, ("DELETE", f"{BOARD}/{player_id}")):
            assert bot.refused(*request)["detail"] == "There is no such player."
    assert all_rows(database) == before


def test_a_locked_name_is_the_keys_to_change(api, bot):
    user = bot.acting_as("u1")
    token, path = api.with_token(user.post("/v1/me/tokens")["token"]), path_of(user)
    token.patch("/v1/me", {"name": "rude"})
    changed = bot.patch(path, {"name": None, "name_locked": True})
    assert (changed["name"], changed["name_locked"], changed["hidden"]) == (None, True, False)
    assert token.refused("PATCH", "/v1/me", {"name": "rude"})["code"] == "forbidden"
    assert bot.patch(path, {}) == changed
    assert user.patch("/v1/me", {"name": "Ada"})["name"] == "Ada"
    bot.patch(path, {"name_locked": False})
    assert token.patch("/v1/me", {"name": "Bo"})["name"] == "Bo"
    assert "hidden" in bot.refused("PATCH", path, {"hidden": None})["errors"]


def test_hiding_alters_no_game_and_can_be_undone(bot):
    first, second = bot.acting_as("first"), bot.acting_as("second")
    bot.patch(path_of(first), {"hidden": True})
    game, _ = winner(first), winner(second)
    mirror = Mirror(bot)
    mirror.check()
    assert first.get(game)["ranked"]
    assert (first.get(BOARD)["me"], second.get(BOARD)["me"]["rank"]) == (None, 1)
    bot.patch(path_of(first), {"hidden": False})
    assert (first.get(BOARD)["me"]["rank"], second.get(BOARD)["me"]["rank"]) == (1, 2)
    assert mirror.check() == []


@pytest.mark.parametrize("hidden", [False, True])
def test_a_struck_game_stays_unranked_for_good(api, bot, hidden):
    cheat = bot.acting_as("cheat")
    game = winner(cheat, metadata={"room": "a"})
    [row] = bot.get(BOARD)["items"]
    assert f"/v1/games/{row['game']}" == game
    assert "game" not in api.with_token(cheat.post("/v1/me/tokens")["token"]).get(BOARD)["me"]

    entry, statistics = f"{BOARD}/{row['player']['id']}", cheat.get("/v1/me/stats")
    bot.patch(path_of(cheat), {"hidden": hidden})
    bot.delete(entry)
    assert bot.refused("DELETE", entry)["code"] == "not_found"
    assert (bot.get(game)["status"], bot.get(game)["ranked"]) == ("won", False)
    assert cheat.get("/v1/me/stats") == statistics

    bot.patch(path_of(cheat), {"hidden": False})
    cheat.patch(game, {"metadata": {"room": "b"}})
    winner(cheat)
    for query in ({}, {"metadata": "room:a"}, {"metadata": "room:b"}):
        assert bot.every(BOARD, **query) == []


def test_the_key_erases_a_player_and_can_check_that(api, bot):
    user = bot.acting_as("leaver")
    token, game, path = (
        api.with_token(user.post("/v1/me/tokens")["token"]),
        winner(user),
        path_of(user),
    )
    mirror = Mirror(bot)
    mirror.check()
    bot.delete(path)
    assert mirror.check() == [("player_erased", path.rpartition("/")[2])]
    assert bot.every("/v1/players", external_id="leaver") == bot.every(BOARD) == []
    assert {bot.refused(*request)["code"] for request in [("DELETE", path), ("GET", game)]} == {
        "not_found"
    }
    assert token.refused("GET", "/v1/me")["code"] == "unauthenticated"


def test_players_are_found_by_name_and_by_being_hidden(bot):
    for user, name, hidden in [("a", "Ann", True), ("b", "Anna", True), ("c", "Ann", False)]:
        path = f"/v1/players/{bot.acting_as(user).get('/v1/me')['id']}"
        bot.patch(path, {"name": name, "hidden": hidden})
    for query, found in [
        ({"name": "Ann"}, "ca"),
        ({"name": "An%"}, ""),
        ({"hidden": True}, "ba"),
        ({"hidden": False}, "c"),
        ({"hidden": True, "name": "Ann"}, "a"),
    ]:
        listed = bot.every("/v1/players", limit=1, **query)
        assert "".join(player["external_id"] for player in listed) == found


def test_others_see_no_name_on_a_hidden_players_public_game(api, bot):
    ann = bot.acting_as("ann")
    player = ann.patch("/v1/me", {"name": "Rude"})["id"]
    game = ann.new_game(public=True)
    for hidden, shown in ((True, None), (False, "Rude")):
        bot.patch(f"/v1/players/{player}", {"hidden": hidden})
        names = [each.get(game)["player"]["name"] for each in (api, bot.acting_as("bob"), ann, bot)]
        assert names == [shown, shown, "Rude", "Rude"]
