"""The elements in small, scaled and unusual places, and in another language."""

import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.support.races import OPEN, id_of, new_race
from tests.web.browser import Table
from tests.web.layouts import LONGEST
from tests.web.test_playing import PHONE
from tests.web.test_quick_input import Finger, corner

pytestmark = pytest.mark.slow

GAME = '<seahaven-game id="game" deal="1"></seahaven-game>'
SIZES = [(360, 640), (640, 360), (740, 290)]


@pytest.mark.parametrize("style", ["transform: scale(0.6); transform-origin: 0 0", "zoom: 1.4"])
def test_a_dragged_card_stays_under_the_pointer_when_scaled(embed, style):
    table = Table(embed(f"<div>{GAME}</div>", css=f"div {{ width: 800px; {style} }}")).settle()
    start, end = (table.card(card).bounding_box() for card in ("8C", "9C"))
    table.page.mouse.move(start["x"] + 9, start["y"] + 9)
    table.page.mouse.down()
    table.page.mouse.move(end["x"] + 9, end["y"] + 9, steps=3)
    held = table.card("8C").bounding_box()
    assert (held["x"], held["y"]) == pytest.approx((end["x"], end["y"]), abs=2)
    table.page.mouse.up()
    assert table.position()["columns"][9][-1] == "8C"


@pytest.mark.parametrize("width", [320, 1280])
@pytest.mark.parametrize(
    "css", ["div { float: left }", "body { display: flex; flex-flow: column; align-items: center }"]
)
def test_it_has_a_width_where_its_container_has_none(embed, new_visitor, css, width):
    visitor = new_visitor(viewport={"width": width, "height": 720})
    page = embed(f"<div>{GAME}<seahaven-board></seahaven-board></div>", css=css, visitor=visitor)
    Table(page).settle()
    for element in page.locator("body > div > *").all():
        assert 280 <= element.bounding_box()["width"] <= width


@pytest.mark.parametrize(
    ("css", "height"),
    [
        ("div { height: 400px; }", 400),
        ("seahaven-game { height: 300px; }", 300),
        ("seahaven-game { display: block; height: 300px; }", 300),
        ("", 520),
    ],
)
def test_it_stays_in_its_box_under_a_css_reset(embed, css, height):
    reset = "*:where(:not(html)) { all: unset; display: revert; }"
    page = embed(f"<h1>Cards</h1><div>{GAME}</div>", css=f"{reset} div {{ width: 500px; }} {css}")
    table = Table(page).settle()
    box = page.locator("body > div").bounding_box()
    assert table.element.locator(".root").first.bounding_box() == box
    assert (box["width"], box["height"], box["y"] > 0) == (500, height, True)
    table.click("6D")
    assert table.position()["cells"][2] == "6D"


def test_it_survives_a_move_into_an_iframe(embed, visitor):
    page = embed(f'{GAME}<iframe width="900" height="600"></iframe>')
    Table(page).settle()
    page.evaluate("frames[0].document.body.append(window.moved = game)")
    card = page.frame_locator("iframe").locator(".pile [data-card='6D']")
    assert card.bounding_box()["width"] > 40
    card.click()
    page.wait_for_function("() => moved.current.confirmed.version === 1")


def test_a_finger_that_drags_a_card_with_no_move_is_told_why(new_visitor):
    visitor = new_visitor(**PHONE)
    table = visitor.open()
    for card, across, down in (("JD", 120, 0), ("9S", 0, 150)):
        start = corner(table.card(card).bounding_box())
        path = [
            {"x": start["x"] + across * n / 5, "y": start["y"] + down * n / 5} for n in range(6)
        ]
        Finger(visitor, touch=True).stroke(*path, rest_ms=20)
        expect(table.notice).to_contain_text(re.compile(f"The ({card[0]}|Jack) .* is covered"))


def overlap(a, b):
    return all(
        a[start] + 1 < b[start] + b[size] and b[start] + 1 < a[start] + a[size]
        for start, size in (("x", "width"), ("y", "height"))
    )


def is_in_sight(locator):
    """Its middle is on the screen, with nothing over it, and it is not cut off."""
    expect(locator).to_be_in_viewport(ratio=0.95)
    return locator.evaluate(
        """it => {
            const {x, y, width, height} = it.getBoundingClientRect();
            return it.contains(it.getRootNode().elementFromPoint(x + width / 2, y + height / 2));
        }"""
    )


@pytest.fixture(params=SIZES, ids=str)
def phone(new_visitor, request):
    width, height = request.param
    return new_visitor(**PHONE | {"viewport": {"width": width, "height": height}})


def test_no_message_covers_a_card_or_another_message(phone):
    phone.provokes("ERR_INTERNET_DISCONNECTED")
    table = phone.open_game(position=LONGEST, rules={"autoplay": False})
    new_race(phone.api, starts_at="2000-01-01T00:00:00Z")
    table.page.reload()
    expect(table.page.get_by_text("Your race is on.")).to_be_visible()
    table.settle()
    phone.context.set_offline(True)
    table.page.keyboard.press("1")
    table.card("JS").dispatch_event("click")
    table.element.evaluate("it => it.showMessage('The Jack of spades is covered by the King.')")
    expect(table.wait).to_contain_text("No connection")
    said = table.page.locator(".message:visible, .notice:visible").all()
    boxes = [each.bounding_box() for each in said]
    cards = [each.bounding_box() for each in table.root.locator(".card").all()]
    assert len(boxes) == 3
    assert all(map(is_in_sight, said))
    for n, box in enumerate(boxes):
        assert not any(overlap(box, other) for other in boxes[:n] + cards)


def test_the_table_holds_still_at_the_first_move(phone):
    table = phone.open("/?daily=2025-01-31")
    expect(table.page.locator("#game-score")).to_contain_text("Par")
    before = [each.bounding_box() for each in table.root.locator(".slot").all()]
    move = phone.game()["legal_moves"][0]
    table.element.evaluate("(it, move) => it.current.move(move)", move)
    table.expect_moves(1)
    assert [each.bounding_box() for each in table.root.locator(".slot").all()] == before


def test_headings_and_buttons_are_in_sight(phone, embed):
    def check(panel):
        parts = [panel.get_by_role("heading", level=2), *panel.locator(".button:visible").all()]
        assert len(parts) > 1
        assert all(map(is_in_sight, parts))

    for table, controls in (
        (Table(embed(GAME, css="body { margin: 0 }", visitor=phone)).settle(), ["Rules"]),
        (phone.open(), ["How to play", "New", "Share", "Resign"]),
    ):
        for control in controls:
            table.press(control)
            check(table.page.get_by_role("dialog"))
            table.page.keyboard.press("Escape")
    phone.api.win(phone.path)
    expect(table.page.get_by_text("Without a hint.").first).to_be_visible()
    check(table.page.get_by_role("region", name="Result"))


def test_names_do_not_break_in_mid_word(new_visitor, server):
    name = "Wolfeschlegelsteinhausenbergerdorff"
    host, visitor = server.api.guest(name=name), new_visitor(**PHONE)
    host.win(host.new_game(daily="2025-02-03"))
    page = visitor.open().page
    screens = {"daily/2025-02-03": "Leaderboard", f"race/{id_of(new_race(host))}": "invites you"}
    for screen, heading in screens.items():
        page.goto(f"{server.url}/#{screen}")
        expect(page.get_by_role("heading", name=heading)).to_be_visible()
        lines = page.get_by_text(name).evaluate(
            """(it, length) => {
                const word = new Range();
                word.setStart(it.firstChild, 0);
                word.setEnd(it.firstChild, length);
                return new Set([...word.getClientRects()].map(box => box.y)).size;
            }""",
            len(name),
        )
        assert lines == 1
        assert page.locator("#view").evaluate("it => it.scrollWidth <= innerWidth")


def test_long_labels_stay_apart_and_a_string_may_replace_a_function(embed, new_visitor):
    script = "game.messages = {undo: 'Rückgängigmachen', redo: 'Wiederherstellen', score: 'Züge'}"
    table = Table(embed(GAME, script, visitor=new_visitor(**PHONE))).settle()
    table.card("6D").tap()
    expect(table.element).to_contain_text("Züge")
    labels = [each.bounding_box() for each in table.element.locator("#tools span:visible").all()]
    assert not any(overlap(*pair) for pair in pairwise(labels))


def test_a_replays_cards_can_be_read(phone):
    page = phone.open().page
    phone.api.win(phone.path)
    page.goto(f"{page.url}#replay/{phone.game()['id']}")
    expect(page.locator(".replay .notice")).to_contain_text("par")
    assert page.locator(".replay .card").first.bounding_box()["width"] > 28
    assert all(map(is_in_sight, page.locator(".replay .tools button:visible").all()))


# Turns each Latin letter of the catalogue's words into a Cyrillic one.
PSEUDO_LANGUAGE = """async kit => {
    const {messages} = await import(kit);
    window.said = new Set();
    const letter = it => String.fromCharCode(it.charCodeAt() + 0x3d0);
    const shift = text => text.replace(/[a-z]/gi, letter);
    const entry = it => typeof it === "string" ? shift(it) : (...all) => {
        // English that is given to an entry would be hidden by it. Shorter ones are codes.
        for (const given of all) if (typeof given === "string" && given[2]) said.add(given);
        return shift(it(...all));
    };
    window.pseudo = Object.fromEntries(Object.entries(messages).map(([k, v]) => [k, entry(v)]));
    const game = document.querySelector("#game");
    game.messages = pseudo;

    const read = root => {
        for (const each of root.querySelectorAll("*")) {
            said.add(each.ariaLabel ?? "");
            for (const node of each.childNodes) if (node.nodeType === 3) said.add(node.data);
        }
    };
    const board = game.shadowRoot.querySelector("seahaven-board");
    for (const root of [game.shadowRoot, board.shadowRoot]) {
        read(root);
        const all = {subtree: true, childList: true, attributes: true, characterData: true};
        new MutationObserver(() => read(root)).observe(root, all);
    }
}"""


def test_a_pseudo_language_leaves_no_english(embed, visitor, server):
    visitor.provokes("ERR_INTERNET_DISCONNECTED", 404)
    page = embed('<seahaven-game id="game" daily="2025-01-31"></seahaven-game>')
    table = Table(page).settle()
    page.evaluate(PSEUDO_LANGUAGE, f"{server.url}/kit/seahaven.js")

    def says(key, where=table.element):
        expect(where).to_contain_text(page.evaluate(f"pseudo.{key}"))

    for control in ("hint", "restart", "resign", "rules"):
        table.element.locator(f"[name={control}]").click()
        says(f"{control}Title")
        page.keyboard.press("Escape")

    page.evaluate("game.daily = null; game.deal = 1")
    says("dealName('1')")
    for card, place in (
        ("6D", "column:1"),
        ("6D", "cell:0"),
        ("6D", "foundation"),
        ("JD", "cell:3"),
    ):
        table.drag(card, place)
        expect(table.notice).not_to_be_empty()
    table.root.focus()
    for key in ("Space", "Escape", "1", "u", "y", "h"):
        page.keyboard.press(key)
    says("playIt")
    visitor.context.set_offline(True)
    for key in "1h":
        page.keyboard.press(key)
    says("unreachable")
    visitor.context.set_offline(False)
    says("takeBack")
    table.element.locator("[name=undo]").click()
    visitor.api.win(f"/v1/games/{table.settle().element.evaluate('it => it.current.id')}")
    says("youWon")

    race = id_of(new_race(server.api.guest(), **OPEN))
    for script, key in (
        (f"game.deal = null; game.race = {race!r}", "rivalReady"),
        ("game.deal = 1", "tooManyKinds(['deal', 'race'])"),
        ("game.deal = game.race = null; game.puzzle = 'nonsense'", "noSuchPuzzle"),
    ):
        page.evaluate(script)
        says(key)
    said = page.evaluate("[...said]")
    assert len(said) > 130
    assert [text for text in said if re.search("[A-Za-z]", text)] == []
