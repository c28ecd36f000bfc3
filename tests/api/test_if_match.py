"""`If-Match` on writes to a game."""

import pytest

from tests.support.contract import OPERATIONS, routes_that_take
from tests.support.databases import all_rows

WRITES = [route for route in OPERATIONS if route[0] != "GET" and "games/{id}" in route[1]]
BODIES = {"moves": {"card": "6D"}, "batch": {"actions": []}}


def tag_of(player, game):
    return player.send("GET", game).headers["ETag"]


@pytest.mark.parametrize(("method", "route"), WRITES)
def test_every_write_to_a_game_heeds_it(guest, database, method, route):
    assert (method, route) in routes_that_take("If-Match")
    game = guest.new_game(deal=1)
    guest.post(f"{game}/batch", {"actions": [{"card": "8C"}, {"card": "6D"}, {"type": "undo"}]})
    stale = tag_of(guest, game)
    guest.patch(game, {"metadata": {"changes": "no version"}})
    current, stored = tag_of(guest, game), all_rows(database)
    request = method, route.replace("/v1/games/{id}", game), BODIES.get(route.rpartition("/")[2])

    for false in (stale, f"W/{stale}", "", "nonsense"):
        problem = guest.refused(*request, headers={"If-Match": false})
        assert (problem["code"], problem["game"]) == ("precondition_failed", guest.get(game))
    assert all_rows(database) == stored
    assert guest.send(*request, headers={"If-Match": f"{stale}, {current}"}).is_success


def test_a_star_matches_any_game_that_is_there(api, guest):
    game, anything = guest.new_game(deal=1), {"If-Match": "*"}
    for headers in (anything, {"If-Match": tag_of(guest, game)}, {"If-Match": '"other"'}):
        assert api.guest().refused("DELETE", game, headers=headers)["code"] == "not_found"
    assert [guest.send("DELETE", game, headers=anything).status_code for _ in "12"] == [204, 404]


@pytest.mark.parametrize("route", ["moves", "batch", "hint"])
def test_it_comes_after_a_replay_and_before_the_version(guest, route):
    game = guest.new_game(deal=1)
    request = f"{game}/{route}", BODIES.get(route, {}) | {"version": 0}
    matching = {"If-Match": tag_of(guest, game)}
    first = guest.post(*request, headers=matching, key="k")
    guest.post(f"{game}/restart")
    assert guest.post(*request, headers=matching, key="k") == first
    assert guest.refused("POST", *request, headers=matching)["code"] == "precondition_failed"


def test_a_tag_that_a_compressing_proxy_made_weak_holds(guest):
    game = guest.new_game(deal=1)
    assert guest.send("DELETE", game, headers={"If-Match": f"W/{tag_of(guest, game)}"}).is_success


def test_each_write_gives_the_tag_for_the_next(guest):
    dealt = guest.send("POST", "/v1/games", {"deal": 1, "metadata": {"b": "é", "a": "2"}}, key="k")
    game, tag = dealt.headers["Location"], dealt.headers["ETag"]
    for method, path, body in [
        ("POST", "/moves", {"card": "6D"}),
        ("POST", "/hint", {}),
        ("PATCH", "", {"metadata": {"c": "3"}}),
        ("POST", "/batch", {"actions": [{"type": "undo"}]}),
        ("POST", "/resign", {}),
    ]:
        tag = guest.send(method, game + path, body, headers={"If-Match": tag}).headers["ETag"]
        assert tag == tag_of(guest, game)
    imported = guest.send("POST", "/v1/games/import", guest.get(f"{game}/record")).headers
    assert imported["ETag"] == tag_of(guest, imported["Location"])
    again = guest.send("POST", "/v1/games", content=dealt.request.content, key="k")
    assert again.headers["ETag"] == dealt.headers["ETag"]
