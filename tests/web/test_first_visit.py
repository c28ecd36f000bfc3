"""What the page gives a newcomer: an easy deal, the offer of the coach, and the help."""

import pytest
from playwright.sync_api import expect

from tests.web.browser import eventually, shown

pytestmark = pytest.mark.slow

OFFER = "New here?"


def deal_another(table):
    table.press("New")
    with table.opening_a_game():
        table.answer("Deal")


@pytest.mark.parametrize(
    ("link", "asked"),
    [
        ("/", {"difficulty": "easy"}),
        ("/?variant=seahaven", {"difficulty": "easy"}),
        ("/?variant=bakers_game", {"winnable": True}),
        ("/?deal=2", {"deal": "2"}),
    ],
)
def test_a_first_visit_gets_the_easiest_deal_that_its_link_allows(visitor, link, asked):
    with visitor.context.expect_event("request", lambda it: it.url.endswith("/games")) as dealing:
        table = visitor.open(link)
    body = dealing.value.post_data_json
    assert {name: body[name] for name in body.keys() & {"difficulty", "winnable", "deal"}} == asked
    expect(table.notice).to_contain_text(OFFER)


def test_the_offer_stays_until_it_is_declined(visitor):
    table = visitor.open()
    table.click("6D")
    table.expect_moves(1)
    expect(table.notice).to_contain_text(OFFER)
    table.page.reload()
    table.settle().press("Undo")
    table.expect_moves(0)
    expect(table.notice).to_contain_text(OFFER)

    other_tab = visitor.open("/")
    other_tab.press("No thanks")
    expect(other_tab.notice).to_be_empty()
    expect(table.notice).to_be_empty()
    table.page.reload()
    expect(table.settle().notice).to_be_empty()
    assert not shown(table)["coach"]


def test_the_offer_outlasts_a_new_game_and_ends_when_it_is_taken(visitor):
    table = visitor.open()
    deal_another(table)
    table.press("Coach me")
    eventually(table.page, lambda: shown(table)["coach"], True)
    table.press("New")
    table.page.get_by_label("Coach me").uncheck()
    with table.opening_a_game():
        table.answer("Deal")
    expect(table.notice).not_to_contain_text(OFFER)


def test_a_player_of_the_last_release_gets_no_offer(visitor):
    table = visitor.open_game(deal=1)
    deal_another(table)
    expect(table.notice).to_be_empty()


def test_a_player_from_another_device_is_no_newcomer(visitor, server):
    veteran = server.api.guest()
    veteran.win(veteran.new_game(deal=1))
    table = visitor.open()
    expect(table.notice).to_contain_text(OFFER)
    table.page.goto(f"{server.url}/#link/{veteran.secret}")
    with table.opening_a_game():
        table.press("Go on here")
    expect(table.notice).to_be_empty()


def test_the_help_explains_home_and_the_coach_and_has_each_variants_strategy(visitor):
    table = visitor.open("/#stats")
    page, strategies = table.page, set()
    for variant in ("seahaven", "relaxed_seahaven", "bakers_game", "freecell"):
        page.get_by_role("combobox", name="Game").select_option(variant)
        page.keyboard.press("?")
        text = page.get_by_role("dialog").inner_text()
        for words in ("there is home", "home by themselves", "never comes back", "tick Coach me"):
            assert words in text
        lines = page.locator("#help-strategy li")
        expect(lines).to_have_count(3)
        strategies.add(tuple(lines.all_inner_texts()))
        table.answer("Close")
    assert len(strategies) == 4
