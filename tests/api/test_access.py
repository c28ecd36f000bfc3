"""Every route in the spec, with each kind of caller who has no business with a game."""

import pytest

from seahaven_towers.players import applications
from tests.support.contract import OPERATIONS
from tests.support.databases import all_rows

OPEN_TO_VIEWERS = {"", "/moves", "/events", "/events/{version}"}
OPEN_TO_VIEWERS |= {"/board.txt", "/board.svg", "/board.png"}
SECRET = "for-the-owner-only"


@pytest.fixture
def strangers(api, bot, database):
    revoked = api.with_token(applications.create(database, "revoked"), SECRET)
    applications.revoke(database, "revoked")
    rival = api.with_token(applications.create(database, "rival"))
    return {
        "no token": api,
        "revoked key": revoked,
        "another guest": api.guest(),
        "same application": bot.acting_as("another"),
        "same application, by token": api.with_token(
            bot.acting_as("third").post("/v1/me/tokens", {"scope": "full"})["token"]
        ),
        "same application, by play token": api.with_token(
            bot.acting_as("fourth").post("/v1/me/tokens", {"scope": "play"})["token"]
        ),
        "another application": rival,
        "another application's namesake": rival.acting_as(SECRET),
    }


def request_for(method, path, its_id):
    """A well-formed request for any operation, from its example in the spec."""
    content = OPERATIONS[method, path].get("requestBody", {}).get("content", {})
    body = content.get("application/json", {}).get("example")
    if path == "/v1/standings":
        path += "?from=2026-01-31&to=2026-01-31"
    return (
        method,
        path.format(id=its_id, player_id=its_id, version=0, deal=1, date="2026-01-31"),
        body,
    )


def in_an_order_that_keeps_the_token():
    last = [("DELETE", "/v1/me"), ("DELETE", "/v1/me/tokens/current")]
    return [each for each in OPERATIONS if each not in last] + last


def expected_status(kind, method, path, public):
    viewable = method == "GET" and path.removeprefix("/v1/games/{id}") in OPEN_TO_VIEWERS
    if kind == "revoked key" or (kind == "no token" and not viewable):
        return 401
    if kind == "another application" and method != "GET":
        return 422  # It names no player.
    if "play token" in kind and method == "DELETE":
        return 403
    return 200 if public and viewable else 404


@pytest.mark.parametrize("public", [False, True], ids=["private", "public"])
def test_no_route_shows_or_changes_someone_elses_game(bot, database, strangers, public):
    owner = bot.acting_as(SECRET)
    game = owner.post("/v1/games", {"deal": 1, "public": public, "metadata": {"note": SECRET}})
    before = all_rows(database)
    for kind, stranger in strangers.items():
        for method, path in OPERATIONS:
            if "games/{id}" in path:
                response = stranger.send(*request_for(method, path, game["id"]))
                assert response.status_code == expected_status(kind, method, path, public), (
                    kind,
                    method,
                    path,
                )
                assert SECRET not in response.text
    assert all_rows(database) == before


def test_no_other_route_shows_or_changes_what_is_someone_elses(api, bot, strangers):
    owners = [bot.acting_as(SECRET), api.guest()]
    for owner in owners:
        owner.win(owner.new_game(deal=1, metadata={"note": "a private note"}))
    owners.append(api.with_token(owners[0].post("/v1/me/tokens")["token"]))

    def belongings():
        paths = ("/v1/me", "/v1/games", "/v1/export", "/v1/me/stats", "/v1/changes")
        return [owner.send("GET", path).text for owner in owners for path in paths]

    before = belongings()
    game_ids = [row["id"] for owner in owners for row in owner.every("/v1/games")]
    player_ids = [owner.get("/v1/me")["id"] for owner in owners]
    for kind, stranger in strangers.items():
        shares_a_leaderboard = {
            "same application": 0,
            "same application, by token": 0,
            "same application, by play token": 0,
            "another guest": 1,
        }
        for method, path in in_an_order_that_keeps_the_token():
            if "games/{id}" in path:
                continue
            response = stranger.send(*request_for(method, path, player_ids[0]))
            needs_token = {"bearer": []} in OPERATIONS[method, path]["security"]
            if needs_token and kind in ("no token", "revoked key"):
                assert response.status_code == 401, (kind, method, path)
            hidden = {"a private note", *game_ids, *player_ids}
            if path.endswith("/leaderboard") and kind in shares_a_leaderboard:
                hidden.remove(player_ids[shares_a_leaderboard[kind]])
            if path.endswith("/leaderboard") and kind == "same application":
                hidden.remove(game_ids[0])  # It holds the key.
            if kind not in ("same application", "another application's namesake"):
                hidden.add(SECRET)
            assert not [text for text in hidden if text in response.text], (kind, method, path)
    assert belongings() == before


def test_the_player_filter_finds_no_one_elses_games(bot, strangers):
    player = bot.acting_as("owner").post("/v1/games")["player"]["id"]
    for stranger in list(strangers.values())[2:]:
        assert stranger.every("/v1/games", player=player) == []
        assert stranger.send("GET", "/v1/export", player=player).text == ""


ACCOUNT = {"DELETE /v1/me", "POST /v1/me/merge", "POST /v1/me/tokens", "DELETE /v1/me/tokens"}
KEEPING = {"DELETE /v1/games/{id}", "POST /v1/games/import"}
TAGGING = {"POST /v1/games"}  # Its example sets metadata.
APPLICATION = {
    "GET /v1/stats",
    "GET /v1/players",
    "DELETE /v1/deals/{deal}/leaderboard/{player_id}",
}
APPLICATION |= {f"{method} /v1/players/{{id}}" for method in ("GET", "PATCH", "DELETE")}
FORBIDDEN = {
    "guest": APPLICATION,
    "guest's play token": {*APPLICATION, *ACCOUNT, *KEEPING, *TAGGING},
    "minted token": {*APPLICATION, *ACCOUNT},
    "minted play token": {*APPLICATION, *ACCOUNT, *KEEPING, *TAGGING},
    "key with a player": {*APPLICATION, "DELETE /v1/me/tokens/current"},
    "key alone": {"DELETE /v1/me/tokens/current"},
}


@pytest.mark.parametrize("kind", FORBIDDEN)
def test_what_each_kind_of_caller_may_not_do_with_what_is_their_own(api, guest, bot, kind):
    owner = guest if "guest" in kind else bot.acting_as("owner")
    caller = bot if kind == "key alone" else owner
    if "token" in kind:
        scope = "play" if "play" in kind else "full"
        caller = api.with_token(owner.post("/v1/me/tokens", {"scope": scope})["token"])
    forbidden = set()
    for method, path in in_an_order_that_keeps_the_token():
        its_id = None
        if "id}" in path:
            game = owner.post("/v1/games", {"deal": 1})
            its_id = game["id"] if "/games/" in path else game["player"]["id"]
        if caller.send(*request_for(method, path, its_id)).status_code == 403:
            forbidden.add(f"{method} {path}")
    assert forbidden == FORBIDDEN[kind]
