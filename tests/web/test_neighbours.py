"""Elements on one page keep out of each other's games."""

import pytest

from tests.web.browser import Table, shown

pytestmark = pytest.mark.slow


def two(first, second):
    return "".join(map('<seahaven-game id="{}" {}></seahaven-game>'.format, "ab", (first, second)))


def games(page):
    return [shown(Table(page, name))["id"] for name in ("#a", "#b")]


def after(page, script, name):
    """Runs a script that has an element open a game, and gives both games."""
    with Table(page, f"#{name}").opening_a_game():
        page.evaluate(script)
    return games(page)


@pytest.mark.parametrize("changed", ["a", "b"])
def test_one_that_takes_the_others_difficulty_gets_a_game_of_its_own(embed, changed):
    page = embed(two('difficulty="easy"', 'difficulty="hard"'))
    kept = games(page)[changed == "a"]
    other = "b" if changed == "a" else "a"
    now = after(page, f"{changed}.difficulty = {other}.difficulty", changed)
    assert now[changed == "a"] == kept != now[changed == "b"]


def test_a_replacement_takes_up_the_game_of_the_one_that_it_replaces(embed):
    page = embed(two("", ""))
    before = games(page)
    assert after(page, "a.replaceWith(a.cloneNode())", "a") == before
    assert before[0] != before[1]


def test_two_trainers_have_a_game_each(embed):
    page = embed(two('puzzle="next"', 'puzzle="next"'))
    before = games(page)
    page.reload()
    assert games(page) == before
    assert before[0] != before[1]


def test_one_that_names_a_deal_leaves_the_others_game_of_that_deal_alone(embed):
    page = embed(two("", 'deal="1"'))
    kept = games(page)[0]
    now = after(page, "b.deal = a.current.confirmed.deal", "b")
    assert now[0] == kept != now[1]


@pytest.mark.parametrize("kind", ['deal="1"', 'daily="today"', 'puzzle="1"'])
def test_two_that_name_the_same_game_share_it(embed, kind):
    assert len(set(games(embed(two(kind, kind))))) == 1
