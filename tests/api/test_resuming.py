"""Dealing with `resume`."""

import pytest

from tests.support.races import OPEN, deal, id_of, new_race

DAILY = {"daily": "2025-01-31"}
RUNS = {"rules": {"sequence_moves": True}}


def resume(player, key=None, **body):
    """The status, and the game's path."""
    answer = player.send("POST", "/v1/games", body | {"resume": True}, key=key)
    return answer.status_code, answer.headers["Location"]


def move_in(player, game):
    return player.post(f"{game}/moves", player.get(game)["legal_moves"][0])


@pytest.mark.parametrize("start", [{"deal": 1}, DAILY], ids=str)
def test_an_unfinished_game_comes_back_unchanged(guest, api, start):
    status, game = resume(guest, **start)
    assert (status, resume(guest, **start)) == (201, (200, game))
    move_in(guest, game)
    before = guest.get(game)
    again = guest.post("/v1/games", start | {"resume": True, "public": True})
    assert (again | before, again["steps"], guest.get(game)) == (again, [], before)
    assert resume(api.guest(), **start)[0] == 201
    guest.post(f"{game}/resign")
    assert resume(guest, **start)[0] == 201


def test_it_must_have_the_rules_and_the_given_metadata(guest):
    game = guest.new_game(deal=1, metadata={"room": "a", "table": "2"})
    move_in(guest, game)
    assert resume(guest, deal=1, metadata={"room": "a"}) == (200, game)
    for other in ({"deal": 2}, {"deal": 1, **RUNS}, {"deal": 1, "metadata": {"room": "b"}}):
        assert resume(guest, **other)[0] == 201


def test_the_first_try_comes_before_the_newest(guest):
    first, _, newest = (guest.new_game(deal=1) for _ in range(3))
    assert resume(guest, deal=1) == (200, newest)
    for game in (first, newest):
        move_in(guest, game)
    assert resume(guest, deal=1) == (200, first)


def test_a_dailys_first_try_is_resumed_on_any_terms(guest):
    by_number = guest.new_game(deal=guest.get("/v1/daily/2025-01-31")["deal"])
    assert resume(guest, **DAILY)[0] == 201
    move_in(guest, by_number)
    assert resume(guest, **DAILY, **RUNS, metadata={"a": "b"}) == (200, by_number)


def test_imports_and_races_games_are_never_resumed(guest, api):
    other = api.guest()
    guest.post("/v1/games/import", other.get(f"{other.new_game(deal=1)}/record"))
    assert resume(guest, deal=1)[0] == 201
    raced = move_in(guest, deal(guest, new_race(guest, **OPEN)))
    assert resume(guest, deal=raced["deal"])[0] == 201


def test_a_repeat_gets_the_first_answer(bot):
    player = bot.acting_as("new")
    _, game = resume(player, key="a", deal=1)
    assert resume(player, key="b", deal=1) == (200, game)
    player.post(f"{game}/resign")
    assert [resume(player, key, deal=1) for key in "ab"] == [(201, game), (200, game)]


def test_it_needs_a_deal_or_a_daily(guest):
    position, race = guest.get("/v1/deals/1")["position"], id_of(new_race(guest, **OPEN))
    starts = [{"winnable": True}, {"difficulty": "easy"}, {"position": position}, {"race": race}]
    for start in [{}, *starts]:
        assert "resume" in guest.refused("POST", "/v1/games", start | {"resume": True})["errors"]
        guest.post("/v1/games", start | {"resume": False})
