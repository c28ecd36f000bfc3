"""`<seahaven-game>` in each variant, on a plain page of another origin."""

import json

import pytest
from playwright.sync_api import expect

from seahaven_towers.rules import Variant
from tests.support.races import id_of, new_race
from tests.web.browser import Table, shown
from tests.web.layouts import layout

pytestmark = pytest.mark.slow

DAY = "2025-01-31"
RECORD_STEPS = """it => {
    window.steps = [];
    it.current.addEventListener("change", ({detail}) => {
        if (detail.cause !== "confirmed") steps.push(detail.steps);
    });
}"""

# The 10 of hearts lies on one black Jack, and the other would take it too.
TWO_PLACES = layout(
    *("9S KH 9H", "9C QH TS", "9D JH TC", "TD KS QD JS TH", "KD QS JD", "KC QC JC"),
    variant="freecell",
)


@pytest.fixture
def player(server):
    return server.api.guest()


@pytest.fixture
def table_with(embed, player, visitor):
    """An element on a game that is made through the API."""

    def open_table(visitor=visitor, **request):
        game = player.post("/v1/games", request)
        markup = f'<seahaven-game game="{game["id"]}" token="{player.secret}"></seahaven-game>'
        return Table(embed(markup, visitor=visitor)).settle()

    return open_table


def columns(table):
    return table.position()["columns"]


def test_a_freecell_daily_and_a_seahaven_daily_stand_side_by_side(embed, visitor):
    page = embed(
        f'<seahaven-game id="freecell" variant="freecell" daily="{DAY}"></seahaven-game>'
        f'<seahaven-game id="seahaven" daily="{DAY}"></seahaven-game>',
        css="body { display: flex } seahaven-game { height: 40rem }",
    )
    freecell, seahaven = Table(page, "#freecell"), Table(page, "#seahaven")
    games = [shown(table) for table in (freecell, seahaven)]
    for game, variant in zip(games, ("freecell", "seahaven"), strict=True):
        assert game["deal"] == visitor.api.get(f"/v1/daily/{DAY}?variant={variant}")["deal"]
    assert [len(columns(table)) for table in (freecell, seahaven)] == [8, 10]
    expect(freecell.element.locator(".variant")).to_have_text("FreeCell")
    widths = [table.card("KS").bounding_box()["width"] for table in (freecell, seahaven)]
    assert widths[0] > 1.2 * widths[1]

    # A daily that is won stays on show, and the other variant's daily is not taken for it.
    visitor.api.win(f"/v1/games/{games[0]['id']}")
    page.reload()
    again = [shown(table) for table in (freecell, seahaven)]
    assert [game["id"] for game in again] == [game["id"] for game in games]
    assert [game["status"] for game in again] == ["won", "playing"]
    assert not [line for line in page.evaluate("requested") if line.endswith(("/par", "/solve"))]


def test_each_element_resumes_a_game_of_its_own_variant(embed, visitor):
    kinds = [f'variant="{variant}" {deal}' for deal in ("", 'deal="1"') for variant in Variant]
    page = embed(
        "".join(f'<seahaven-game id="g{n}" {kind}></seahaven-game>' for n, kind in enumerate(kinds))
    )
    tables = [Table(page, f"#g{n}") for n in range(len(kinds))]
    games = [shown(table) for table in tables]
    assert [game["variant"] for game in games] == [*Variant] * 2
    assert [game["rules"]["sequence_moves"] for game in games] == [False, True, True, True] * 2

    # With nothing remembered, each element has to find its game in the player's history.
    page.evaluate("for (const it in localStorage) if (/ games /.test(it)) delete localStorage[it]")
    page.reload()
    assert [shown(table)["id"] for table in tables] == [game["id"] for game in games]
    assert len(visitor.api.every("/v1/games")) == len(kinds)


def test_changing_the_variant_changes_the_table_and_its_keys(embed):
    table = Table(embed('<seahaven-game deal="1"></seahaven-game>')).settle()
    keys, first = table.page.keyboard, shown(table)["id"]
    table.root.focus()
    keys.press("ArrowLeft")
    with table.opening_a_game():
        table.element.evaluate("it => it.variant = 'freecell'")
    expect(table.root.get_by_role("group", name="Column")).to_have_count(8)
    table.root.focus()
    expect(table.card("6S")).to_be_focused()
    keys.press("ArrowLeft")
    expect(table.card("TC")).to_be_focused()
    for key in "908":
        keys.press(key)
    assert table.position()["cells"] == ["TC", None, None, None]
    assert shown(table)["version"] == 1

    with table.opening_a_game():
        table.element.evaluate("it => it.variant = null")
    assert shown(table)["id"] == first
    assert columns(table) == shown(table)["position"]["columns"]


@pytest.mark.parametrize(
    ("asked", "said", "unsaid"),
    [
        ({}, "same suit, and only a King", "run"),
        ({"variant": "relaxed_seahaven"}, "A run of any length", "any card"),
        ({"variant": "bakers_game"}, "same suit, and any card", "King may"),
        ({"variant": "freecell"}, "Each empty column doubles", "same suit"),
        ({"variant": "freecell", "rules": {"sequence_moves": False}}, "other colour", "run"),
    ],
)
def test_rules_are_those_of_the_game_on_the_table(table_with, asked, said, unsaid):
    table = table_with(deal=1, **asked)
    table.press("Rules")
    expect(table.page.get_by_role("dialog")).to_contain_text(said)
    expect(table.page.get_by_role("dialog")).not_to_contain_text(unsaid)


def test_a_race_names_its_variant_and_gives_its_rules_before_the_start(embed, player):
    race = id_of(new_race(player, variant="bakers_game"))
    table = Table(embed(f'<seahaven-game race="{race}" token="{player.secret}"></seahaven-game>'))
    expect(table.element).to_contain_text("Baker's Game")
    table.press("Rules")
    expect(table.page.get_by_role("dialog")).to_contain_text("same suit, and any card")


def test_the_new_words_can_be_replaced(table_with):
    table = table_with(position=TWO_PLACES, rules={"autoplay": False})
    words = {"variantName": "Libre", "freeCellRules": "Rouge sur noir.", "takesEither": "Non."}
    table.element.evaluate(f"it => it.messages = {json.dumps(words)}")
    expect(table.element.locator(".variant")).to_have_text("Libre")
    table.drag("TH", "column:4")
    expect(table.notice).to_have_text("Non.")
    table.press("Rules")
    expect(table.page.get_by_role("dialog")).to_contain_text("Rouge sur noir.")


def test_a_drag_to_an_empty_column_takes_what_was_picked_up_or_says_the_limit(table_with):
    piles = ("8S KH QS JH TS 9H", "KS", "QH", "JS", "TH", "9S")
    position = layout(*piles, cells="8H KD KC", variant="freecell")
    table = table_with(position=position, rules={"autoplay": False})
    table.drag("KH", "column:7")
    expect(table.notice).to_have_text(
        "That run has 5 cards, and the empty cells and the other empty columns allow 4 at a time."
    )
    table.drag("JH", "column:7")
    assert columns(table)[7] == ["JH", "TS", "9H"]


def test_a_card_that_is_not_yet_safe_waits_and_goes_home_by_hand(table_with):
    position = layout("TS JS KS QS JH", "TC JC KC QC JD", "KH QH", "KD QD", variant="freecell")
    table = table_with(position=position)
    assert table.position()["foundations"] == {"C": 9, "D": 10, "H": 10, "S": 9}
    table.click("JH")
    table.drag("JD", "foundation")
    assert table.position()["foundations"] == {"C": 9, "D": 11, "H": 11, "S": 9}
    assert shown(table)["position"]["foundations"] == table.position()["foundations"]


def test_taps_do_not_bounce_a_card_between_two_places(table_with):
    table = table_with(position=TWO_PLACES, rules={"autoplay": False})
    table.click("TH")
    assert table.position()["cells"][0] == "TH"
    table.tap_aside()
    table.click("TH")
    assert columns(table)[3][-1] == "TH"


def test_a_tap_on_a_hinted_card_makes_the_hinted_move(table_with, player):
    """Hints are followed by taps alone, so each of their words is checked against the table."""
    table = table_with(deal=617, variant="freecell")
    path, differing = f"/v1/games/{shown(table)['id']}", 0
    while differing < 2:
        with table.page.expect_response("**/hint") as answer:
            table.press("Hint")
        hint = answer.value.json()
        move, position = hint["move"], hint["game"]["position"]
        kind, _, number = move["to"].partition(":")
        under = kind == "column" and position["columns"][int(number)][-1:]
        if under:
            name = table.card(under[0]).get_attribute("aria-label")
            expect(table.notice).to_contain_text(
                f"onto the {name.partition(',')[0]}", ignore_case=True
            )
        else:
            place = {"cell": "cell", "column": "to an empty column"}.get(kind, "can go home")
            expect(table.notice).to_contain_text(place)
        table.click(move["card"])
        tapped, wanted = (
            player.post("/v1/validate", {"position": position, "moves": [request]})["position"]
            for request in ({"card": move["card"]}, move)
        )
        table.settle()
        assert player.get(path)["position"] == wanted
        differing += tapped != wanted


@pytest.mark.parametrize("variant", ["relaxed_seahaven", "bakers_game"])
def test_a_long_run_and_its_undo_have_the_servers_steps(table_with, new_visitor, player, variant):
    position = layout("5H QH JH TH 9H 8H 7H 6H", "KH", cells="KS KD KC", variant=variant)
    visitor = new_visitor(reduced_motion="no-preference")
    table = table_with(visitor, position=position, rules={"autoplay": False})
    table.element.evaluate(RECORD_STEPS)
    ends = table.element.evaluate("""it => {
        it.current.move({card: "QH", to: "KH"});
        const flights = it.shadowRoot.querySelector("seahaven-board").shadowRoot.getAnimations();
        return flights.map(flight => flight.effect.getComputedTiming().endTime);
    }""")
    assert set(ends) == {240}, "the whole run flies together, as one card would"
    table.press("Undo")
    table.press("Redo")
    events = player.every(f"/v1/games/{shown(table)['id']}/events")
    assert table.page.evaluate("steps") == [event["steps"] for event in events[1:]]
    assert columns(table) == events[-1]["position"]["columns"]
