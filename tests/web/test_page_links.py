"""Links to the page carry their variant, and one that names none is for Seahaven Towers."""

import pytest
from playwright.sync_api import expect

from tests.support.races import id_of, new_race
from tests.web.browser import shown

pytestmark = pytest.mark.slow

DAY = "2025-01-31"


def follow(table, server, link):
    table.page.goto(server.url + link)
    return shown(table)


def test_the_links_of_release_2_open_seahaven_whatever_is_chosen(visitor, server):
    own_rules = {"sequence_moves": True, "autoplay": False}
    visitor.store({"seahaven.variant": "freecell", "seahaven.rules": own_rules})
    table = visitor.open("/")
    page = table.page
    for link, expected in {
        "/?deal=1": {"deal": "1", "rules": own_rules},
        f"/?daily={DAY}": {"deal": server.api.get(f"/v1/daily/{DAY}")["deal"], "daily": DAY},
        "/?deal=2&sequence_moves=false&autoplay=true": {
            "deal": "2",
            "rules": {"sequence_moves": False, "autoplay": True},
        },
    }.items():
        game = follow(table, server, link)
        assert game == game | expected | {"variant": "seahaven"}

    for screen, words in {
        f"daily/{DAY}": "this deal of Seahaven Towers",
        f"race/{id_of(new_race(server.api.guest()))}": "the same deal of Seahaven Towers",
        f"replay/{game['id']}": "Seahaven Towers · Deal 2",
    }.items():
        page.goto(f"{server.url}/#{screen}")
        expect(page.locator("#view")).to_contain_text(words)
    table.visit("Stats")
    expect(page.get_by_role("combobox", name="Game")).to_have_value("freecell")


@pytest.mark.parametrize("start", ["deal=617", f"daily={DAY}"])
def test_a_shared_link_carries_the_variant(visitor, new_visitor, server, start):
    table = visitor.open(f"/?variant=freecell&{start}&autoplay=false")
    table.press("Share")
    link = table.page.get_by_label("Link").input_value()
    assert link == f"{server.url}/?variant=freecell&{start}&sequence_moves=true&autoplay=false"
    theirs = new_visitor().open(link.removeprefix(server.url))
    assert shown(theirs)["position"] == shown(table)["position"]
    expect(theirs.page.locator("#game-variant")).to_have_text("FreeCell")


def test_a_link_chooses_the_game_of_a_newcomer_only(visitor, server):
    table = visitor.open("/?variant=FreeCell&deal=617")
    assert follow(table, server, "/?variant=bakers_game&deal=617")["variant"] == "bakers_game"
    table.visit("Stats")
    expect(table.page.get_by_role("combobox", name="Game")).to_have_value("freecell")

    table.press("How to play")
    expect(table.page.get_by_role("dialog")).to_contain_text("How to play FreeCell")
    table.page.go_back()
    expect(table.page.get_by_role("dialog")).to_have_count(0)


def test_one_number_is_another_deal_in_each_variant(visitor, server):
    table = visitor.open()
    games = {}
    for variant in ("seahaven", "relaxed_seahaven", "bakers_game"):
        game = games[variant] = follow(table, server, f"/?variant={variant}&deal=2")
        assert (game["variant"], game["counts"]["moves"]) == (variant, 0)
        visitor.api.post(f"{visitor.path}/moves", game["legal_moves"][0])
    for variant, game in games.items():
        assert follow(table, server, f"/?variant={variant}&deal=2")["id"] == game["id"]

    table.visit("History")
    pars = [server.api.get("/v1/deals/2/par", variant=it)["par"] for it in reversed(games)]
    assert len(set(pars)) > 1
    expect(table.page.get_by_role("listitem")).to_contain_text([f"par {par}" for par in pars])


def test_a_daily_that_was_won_is_still_to_play_in_another_variant(visitor, server):
    table = visitor.open(f"/?variant=freecell&daily={DAY}")
    won = visitor.api.win(visitor.path)
    other = follow(table, server, f"/?daily={DAY}")
    assert (other["variant"], other["status"]) == ("seahaven", "playing")
    assert follow(table, server, f"/?variant=freecell&daily={DAY}")["id"] == won["id"]


def test_a_shared_replay_deals_its_own_variant(visitor, server):
    game = server.api.guest().post("/v1/games", {"variant": "freecell", "deal": 7, "public": True})
    table = visitor.open(f"/?deal=7#replay/{game['id']}")
    expect(table.page.locator(".replay")).to_contain_text("FreeCell · Deal 7, played by a guest")
    with table.opening_a_game():
        table.press("Play this deal")
    assert shown(table)["position"] == game["position"]


def test_a_link_may_name_only_a_variant_and_cannot_turn_lifted_runs_off(visitor):
    game = shown(visitor.open("/?variant=relaxed_seahaven&sequence_moves=false"))
    assert (game["variant"], game["rules"]["sequence_moves"]) == ("relaxed_seahaven", True)


@pytest.mark.parametrize("variant", ["klondike", "constructor", ""])
def test_an_unknown_variant_in_a_link_says_which_there_are(visitor, server, variant):
    words = "unknown game. A link can name seahaven, relaxed_seahaven, bakers_game or freecell."
    visitor.store({"seahaven.variant": variant})
    table = visitor.open(f"/?variant={variant}&deal=617")
    expect(table.notice).to_contain_text(words)
    assert shown(table)["variant"] == "seahaven"
    table.page.goto(f"{server.url}/#daily/{DAY}/{variant}")
    expect(table.page.locator("#view")).to_contain_text(words)
