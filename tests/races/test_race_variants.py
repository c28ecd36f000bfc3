"""Races in the other variants."""

import pytest

from tests.support.races import OPEN, deal, id_of, new_race, rows


def finished_race(ann, bob, variant):
    race = new_race(ann, variant=variant, max_entrants=2, **OPEN)
    games = deal(ann, race), deal(bob, race)
    ann.win(games[0])
    bob.post(f"{games[1]}/resign")
    return race, games


@pytest.mark.parametrize("variant", ["relaxed_seahaven", "bakers_game", "freecell"])
def test_a_race_is_dealt_and_ranked_in_its_variant(ann, bob, variant):
    race, games = finished_race(ann, bob, variant)
    shown, game = bob.get(race), bob.get(games[1])
    assert rows(bob, race, "state") == [("Ann", "won"), ("Bob", "resigned")]
    assert shown["variant"] == game["variant"] == bob.every("/v1/races")[0]["variant"] == variant
    assert shown["rules"] == game["rules"] == {"sequence_moves": True, "autoplay": True}
    assert game["deal"] == shown["deal"]
    path = f"/v1/deals/{shown['deal']}/leaderboard"
    board = ann.get(path, variant=variant)
    assert (board["me"]["rank"], board["par"]) == (1, shown["par"])
    assert ann.get(path)["me"] is None


def test_a_race_has_par_where_that_is_quick(ann, bob):
    pars = [ann.get(finished_race(ann, bob, it)[0])["par"] for it in ("seahaven", "freecell")]
    assert [par is None for par in pars] == [False, True]


def test_a_game_of_a_race_cannot_name_a_variant(ann):
    race = new_race(ann, variant="freecell", **OPEN)
    problem = ann.refused("POST", "/v1/games", {"race": id_of(race), "variant": "freecell"})
    assert list(problem["errors"]) == ["variant"]


def test_a_rematch_inherits_the_variant_and_what_it_forbids(ann, bob):
    again = {"rematch_of": id_of(finished_race(ann, bob, "relaxed_seahaven")[0])}
    for field, given in [
        ("variant", {"variant": "relaxed_seahaven"}),
        ("difficulty", {"difficulty": "easy"}),
        ("rules.sequence_moves", {"rules": {"sequence_moves": False}}),
    ]:
        assert list(ann.refused("POST", "/v1/races", again | given)["errors"]) == [field]
    rematch = ann.post("/v1/races", again | {"rules": {"autoplay": False}})
    assert rematch["variant"] == "relaxed_seahaven"
    assert rematch["rules"] == {"sequence_moves": True, "autoplay": False}
    nulls = {"rematch_of": None, "difficulty": None}
    assert ann.post("/v1/races", nulls | {"variant": "freecell"})["variant"] == "freecell"
