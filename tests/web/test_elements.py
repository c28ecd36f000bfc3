"""The kit's elements on someone else's page, from another origin and under a strict policy."""

import json

import pytest
from playwright.sync_api import expect

from seahaven_towers.rules import deal, legal_moves
from tests.support.services import free_port
from tests.web.browser import Table, stop_clock, told
from tests.web.layouts import RUN, layout
from tests.web.test_playing import PHONE

pytestmark = pytest.mark.slow

HOSTILE = """html { font-size: 4px; }
body { color: red; font: italic 60px/4 serif; letter-spacing: 1em; text-transform: uppercase; }
div, p, button, svg, dialog, .card, .table { display: none; }
seahaven-game { --width: 1px; --row: 9; --longest: 99; --tint: 9; }
seahaven-game { white-space: pre; text-indent: 9em; }
"""


def test_several_share_a_guest_and_each_resumes_its_own_kind(embed, visitor):
    kinds = ['deal="1"', "", 'daily="today"', 'daily="today"', 'difficulty="easy" rules="{}"']
    kinds += [""] + [f'deal="{number}"' for number in (2, 3, 4)]
    page = embed(
        "".join(f'<seahaven-game id="g{n}" {kind}></seahaven-game>' for n, kind in enumerate(kinds))
    )
    tables = [Table(page, f"#g{n}") for n in range(len(kinds))]

    def ids():
        return [table.settle().element.evaluate("it => it.current.id") for table in tables]

    before = ids()
    assert before[2] == before[3]
    assert {game["id"] for game in visitor.api.every("/v1/games")} == set(before)
    tables[0].click("6D")
    page.keyboard.press("7")
    assert [
        table.settle().element.evaluate("it => it.current.confirmed.version") for table in tables
    ] == [2] + [0] * 8
    page.reload()
    assert ids() == before
    assert len(set(before)) == len(kinds) - 1
    assert tables[0].position()["cells"][2] == "6D"


def test_it_takes_properties_that_were_set_before_it_was_defined(embed, server):
    player = server.api.guest()
    settings = {"deal": 7, "rules": {"autoplay": False}, "controls": "none"}
    script = (
        f"Object.assign(game, {json.dumps(settings)}, {{token: async () => '{player.secret}'}})"
    )
    table = Table(embed('<seahaven-game id="game"></seahaven-game>', script)).settle()
    [game] = player.every("/v1/games")
    assert (game["deal"], game["rules"]["autoplay"]) == ("7", False)
    expect(table.element.locator("#tools")).to_be_hidden()
    assert "seahaven_token" not in table.page.evaluate("JSON.stringify(localStorage)")

    table.element.evaluate("it => it.setAttribute('deal', '8')")
    expect(table.element).to_contain_text("Deal 8")


def test_it_stops_when_it_is_removed_and_goes_on_when_it_is_put_back(embed, visitor):
    visitor.context.clock.install()
    page = embed('<seahaven-game deal="1"></seahaven-game>')
    table = Table(page).settle()
    with page.expect_request("**/events?after=1*"):
        table.click("6D")
    [game] = visitor.api.every("/v1/games")
    with page.expect_event("requestfailed"):
        table.element.evaluate("it => { (window.removed = it).remove(); requested = []; }")
    moved = visitor.api.post(f"/v1/games/{game['id']}/moves", {"card": "8C"})
    page.clock.run_for(60_000)
    assert page.evaluate("requested") == []

    page.evaluate("document.body.append(removed)")
    expect(table.pile("column:9").locator("[data-card='8C']")).to_be_visible()
    assert table.position() == moved["position"]
    table.click("8S")
    assert table.position() == visitor.api.get(f"/v1/games/{game['id']}")["position"]
    assert table.position()["cells"][3] == "8S"


def test_it_and_the_page_leave_each_other_alone(embed, site):
    markup = '<input><seahaven-game deal="1"></seahaven-game><hr>'
    plain = Table(embed(markup, css="input { display: none }")).settle().element.screenshot()
    hostile = Table(embed(markup, css=HOSTILE + "input { display: none }")).settle()
    assert hostile.element.screenshot() == plain

    page = embed(markup, css="hr { margin-top: 2000px }")
    table = Table(page).settle()
    assert page.evaluate("[scrollY, document.activeElement.tagName]") == [0, "BODY"]
    for key in ("1", "ArrowDown"):
        page.keyboard.press(key)
    page.wait_for_function("() => scrollY > 0")
    page.get_by_role("textbox").press_sequentially("1uh")
    table.press("Resign")
    page.get_by_role("textbox").press("End")
    page.keyboard.press("q")
    table.answer("Cancel")
    expect(page.get_by_role("textbox")).to_have_value("1uhq")
    assert table.settle().element.evaluate("it => it.current.confirmed.version") == 0
    assert page.evaluate("document.styleSheets.length + document.adoptedStyleSheets.length") == 1
    assert page.url == f"{site}/"


def test_it_fits_its_container_and_takes_a_theme(embed, new_visitor):
    css = """div { width: 300px; height: 420px; --seahaven-clubs: rgb(1, 2, 3) }
        seahaven-game::part(card) { border-radius: 9px }"""
    page = embed(
        '<div><seahaven-game deal="1"></seahaven-game></div>', css=css, visitor=new_visitor(**PHONE)
    )
    table = Table(page).settle()
    frame = table.element.bounding_box()
    assert (frame["width"], frame["height"]) == (300, 420)
    for box in (each.bounding_box() for each in page.locator(".card, button:visible").all()):
        assert box["x"] + box["width"] <= frame["x"] + 301
        assert box["y"] + box["height"] <= frame["y"] + 421
    expect(table.card("8C")).to_have_css("color", "rgb(1, 2, 3)")
    expect(table.card("8C")).to_have_css("border-radius", "9px")
    table.card("6D").tap()
    assert table.position()["cells"][2] == "6D"


def test_a_win_is_told_once_and_leads_to_a_new_game(embed, visitor):
    table = Table(embed('<seahaven-game difficulty="easy"></seahaven-game>')).settle()
    [game] = visitor.api.every("/v1/games")
    visitor.api.win(f"/v1/games/{game['id']}")
    assert told(table.page, "finish", ".id") == [game["id"]]
    table.press("New game")
    expect(table.page.get_by_role("region", name="Result")).to_have_count(0)
    assert table.settle().element.evaluate("it => it.current.id") != game["id"]
    assert told(table.page, "finish", ".status") == ["won"]


def test_someone_elses_public_game_is_shown_live_and_takes_no_input(embed, server):
    player = server.api.guest()
    game = player.post("/v1/games", {"deal": 1, "public": True})
    table = Table(embed(f'<seahaven-game game="{game["id"]}"></seahaven-game>')).settle()
    table.click("6D")
    expect(table.element.get_by_role("button")).to_have_count(0)
    moved = player.post(f"/v1/games/{game['id']}/moves", {"card": "8C"})
    expect(table.pile("column:9").locator("[data-card='8C']")).to_be_visible()
    assert table.position() == moved["position"]
    assert table.page.evaluate("localStorage.length") == 0


def test_a_bad_attribute_gets_a_message_and_an_event(embed, visitor):
    visitor.provokes(401, 404, 422)
    cases = {
        'deal="<b>x"': "no deal with that number",
        'deal=""': "deal is empty",
        'deal="1" daily="today"': "only one of the attributes deal and daily",
        'daily="2999-01-01"': "no daily deal for that date",
        'difficulty="brutal"': "one of easy, medium, hard",
        'game="nonsense"': "no such",
        'rules="fast"': "rules must be JSON",
        """rules='{"fast": true}'""": "rules.fast",
        'server="cards.example"': "must be an address",
        'token="wrong"': "signed out",
        'token="ü"': "does not hold a token",
        'controls="few"': 'takes only "none"',
        'variant="FreeCell"': "one of seahaven, relaxed_seahaven, bakers_game, freecell",
        'variant=""': "variant must be one of",
        'variant="freecell" difficulty="easy"': "difficulty is only for the variant seahaven",
        'variant="freecell" puzzle="next"': "puzzle is only for the variant seahaven",
        """variant="relaxed_seahaven" rules='{"sequence_moves": false}'""": "sequence_moves",
    }
    page = embed("".join(f"<seahaven-game {attributes}></seahaven-game>" for attributes in cases))
    for element, words in zip(page.locator("seahaven-game").all(), cases.values(), strict=True):
        expect(element.get_by_role("alert").filter(has_text=words)).to_be_visible()
    assert len(told(page, "error", ".code")) == len(cases)


@pytest.mark.parametrize("code", ["unreachable", "origin_refused"])
def test_a_server_that_cannot_be_used_gets_a_message_and_an_event(embed, visitor, new_server, code):
    address, words = f"http://127.0.0.1:{free_port()}", "No connection"
    if code == "origin_refused":
        address, words = new_server(cors_origins="https://a.example").start().url, "does not allow"
    # With time running, a slow answer would be told as an outage first.
    stop_clock(visitor.context)
    page = embed(f'<seahaven-game server="{address}"></seahaven-game>')
    page.clock.run_for(1)
    expect(page.get_by_role("alert").filter(has_text=words)).to_be_visible()
    assert told(page, "error", ".code") == [code]
    page.close()
    visitor.faults = [line for line in visitor.faults if "ERR_" not in line and "CORS" not in line]


def test_the_board_alone_gives_the_chosen_move_and_asks_for_nothing(embed):
    moves = [move.to_dict() for move in legal_moves(deal(1))]
    given = json.dumps({"position": deal(1).to_dict(), "legalMoves": moves, "highlight": moves[0]})
    page = embed('<seahaven-board id="board"></seahaven-board>', f"Object.assign(board, {given})")
    table = Table(page, "#board")
    expect(table.root.locator(".hinted")).to_have_count(2)
    table.drag("6D", "cell:3")
    table.drag("6D", "column:1")
    assert told(page, "move", "") == [
        {"card": "6D", "from": "column:0", "to": "cell:3", "count": 1}
    ]
    assert told(page, "illegal", "") == [{"card": "6D", "to": "column:1"}]
    expect(table.pile("column:0").get_by_role("button", name="6 of diamonds")).to_be_visible()

    table.element.evaluate("(it, position) => it.play([], position)", RUN)
    expect(table.pile("column:0").locator(".card")).to_have_count(4)
    table.element.evaluate("(it, bad) => it.position = bad", layout("KS") | {"cells": []})
    expect(page.get_by_role("alert")).to_contain_text("with each card once")
    assert told(page, "error", ".code") == ["invalid_attribute"]
    assert "/v1/" not in page.evaluate("JSON.stringify(performance.getEntriesByType('resource'))")
