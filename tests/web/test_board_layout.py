"""How a table of eight columns looks."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from seahaven_towers.rules import deal
from tests.web.browser import Table, told
from tests.web.layouts import LONGEST_OF_EIGHT
from tests.web.test_playing import PHONE
from tests.web.test_quick_input import Finger

pytestmark = pytest.mark.slow

SCREENS = [(360, 640), (640, 360), (844, 390), (700, 520), (1280, 720)]


def board_with(embed, position):
    table = Table(embed('<seahaven-board id="board"></seahaven-board>'), "#board")
    table.element.evaluate("(it, position) => it.position = position", position)
    return table


@pytest.mark.parametrize(("width", "height"), SCREENS)
def test_a_column_of_19_cards_can_be_read_and_played(new_visitor, width, height):
    visitor = new_visitor(**PHONE | {"viewport": {"width": width, "height": height}})
    table = visitor.open_game(position=LONGEST_OF_EIGHT, rules={"autoplay": False})
    column, frame = LONGEST_OF_EIGHT["columns"][0], table.root.bounding_box()
    assert len(column) == 19
    for card, cover in pairwise(column):
        for mark in (table.card(card).locator(name).bounding_box() for name in (".rank", ".suit")):
            assert mark["y"] + mark["height"] <= table.card(cover).bounding_box()["y"] + 1
        assert table.card(card).locator(".rank").bounding_box()["height"] >= 10.5
    for box in (each.bounding_box() for each in table.root.locator(".card, .slot").all()):
        assert frame["x"] <= box["x"] <= box["x"] + box["width"] <= frame["x"] + frame["width"]
        assert box["y"] + box["height"] <= min(frame["y"] + frame["height"], height) + 1

    head, empty = table.card("JH").bounding_box(), table.pile("column:5").bounding_box()
    points = [{"x": box["x"] + box["width"] / 2, "y": box["y"] + 5} for box in (head, empty)]
    Finger(visitor, touch=True).stroke(*points, points[1])
    assert table.position()["columns"][5] == column[column.index("JH") :]


@pytest.mark.parametrize(("width", "height"), [(360, 640), (640, 360)])
def test_the_caption_shows_the_variant_the_day_and_the_whole_count(
    embed, new_visitor, width, height
):
    visitor = new_visitor(viewport={"width": width, "height": height})
    markup = '<seahaven-game variant="bakers_game" daily="2025-01-31"></seahaven-game>'
    table = Table(embed(markup, visitor=visitor)).settle()
    before = table.root.bounding_box()
    table.element.evaluate("it => it.current.move(it.current.legalMoves[0])")
    parts = table.settle().element.locator(".names > *")
    expect(parts).to_contain_text(["Baker's Game", "Daily, 31 Jan 2025", "card move"])
    assert parts.evaluate_all("all => all.every(it => it.scrollWidth <= it.clientWidth)")
    assert table.root.bounding_box() == before


@pytest.mark.parametrize(("width", "height"), [(360, 640), (1280, 720)])
def test_cards_are_larger_in_eight_columns_than_in_ten(new_visitor, width, height):
    visitor = new_visitor(viewport={"width": width, "height": height})
    ten, eight = (
        visitor.open(f"/?variant={variant}&deal=1").card("KS").bounding_box()
        for variant in ("seahaven", "bakers_game")
    )
    assert eight["width"] > 1.05 * ten["width"]
    assert eight["height"] > ten["height"]


def test_in_freecell_red_and_black_differ_in_shape_as_well_as_in_colour(embed):
    def looks(table):
        read = "it => { const {color, fill} = getComputedStyle(it); return [color, fill]; }"
        return [table.card(f"K{suit}").locator(".suit").evaluate(read) for suit in "CSDH"]

    clubs, spades, diamonds, hearts = looks(board_with(embed, deal(1, "freecell").to_dict()))
    assert clubs == spades == [spades[0]] * 2
    assert diamonds == hearts == [hearts[0], "none"]
    assert hearts[0] != spades[0]
    by_suit = looks(board_with(embed, deal(1, "bakers_game").to_dict()))
    assert len({colour for colour, fill in by_suit if fill == colour}) == 4


def test_only_a_column_that_needs_a_king_is_marked_with_one(embed):
    read = "it => getComputedStyle(it, '::after').content"
    slots = (
        board_with(embed, deal(1, variant).to_dict()).pile("column:0").locator(".slot")
        for variant in ("relaxed_seahaven", "freecell")
    )
    assert ["K" in slot.evaluate(read) for slot in slots] == [True, False]


@pytest.mark.parametrize("variant", [None, "seahaven", "spider"])
def test_eight_columns_need_a_variant_that_has_them(embed, variant):
    table = board_with(embed, deal(1, "freecell").to_dict() | {"variant": variant})
    expect(table.page.get_by_role("alert")).to_contain_text("eight columns if its field variant")
    assert told(table.page, "error", ".code") == ["invalid_attribute"]
