"""The table's messages: what covers what, where they stand, and the language that they are in."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.manual import example
from tests.web.browser import Table, next_frame, stop_clock
from tests.web.layouts import NEARLY_STUCK
from tests.web.test_board_layout import SCREENS
from tests.web.test_coach import lose

pytestmark = pytest.mark.slow

GAME = '<seahaven-game id="game" deal="1" coach></seahaven-game>'
ARABIC = {
    "lesson": "هذه النقلة خسرت اللعبة.",
    "takeBack": "تراجع",
    "covered": "الورقة مغطاة.",
    "resignTitle": "هل تنسحب؟",
    "cancel": "إلغاء",
}


def has_focus(table):
    return table.root.evaluate("it => it.getRootNode().activeElement === it")


def test_a_refusal_covers_being_stuck_for_a_moment_and_spares_its_buttons(visitor):
    table = visitor.open_game(position=NEARLY_STUCK)
    table.click("JC")
    table.expect_moves(1)
    stop_clock(visitor.context)
    table.card("6D").dblclick(position={"x": 15, "y": 8})
    table.page.clock.run_for(1500)
    expect(table.passing).to_contain_text("is covered by")
    expect(table.standing).to_have_css("opacity", "0")
    expect(table.notice.get_by_role("button")).to_have_text(["Undo", "Hint"])
    table.page.clock.run_for(3000)
    expect(table.passing).to_be_empty()
    expect(table.standing).to_have_css("opacity", "1")
    expect(table.standing).to_contain_text("You are stuck")


def test_a_tap_on_a_card_that_is_home_says_that_it_cannot_leave(visitor):
    table = visitor.open("/?deal=2")
    table.click("AD")
    expect(table.passing).to_have_text(
        "The Ace of diamonds is home, and cannot leave its foundation."
    )


def test_a_pages_line_and_a_lesson_both_survive_each_other(embed):
    table = Table(embed(GAME)).settle()
    table.element.evaluate("it => it.showMessage('An offer.', {}, {standing: true})")
    table.drag("6D", "cell:2")
    expect(table.settle().standing).to_have_text("An offer.")
    table.element.evaluate(
        "it => { it.current.move({card: '4D', to: 'cell'}); it.showMessage('Some news.'); }"
    )
    expect(table.root.locator(".needed")).to_have_count(1)
    expect(table.standing).to_contain_text("Some news.")
    expect(table.standing).to_contain_text("lost the game")
    table.press("Take it back")
    table.press("Play it")
    expect(table.settle().standing).to_have_text("An offer.")
    table.element.evaluate("it => it.showMessage('', {}, {standing: true})")
    expect(table.standing).to_contain_text("The coach will say")


def test_a_line_that_is_given_before_a_game_opens_is_kept(embed):
    script = "customElements.whenDefined('seahaven-game').then(() => game.showMessage('Welcome.'))"
    table = Table(embed(GAME, script)).settle()
    expect(table.standing).to_have_text("Welcome.")
    with table.opening_a_game():
        table.page.evaluate("game.deal = 2; game.showMessage('Another.')")
    expect(table.standing).to_have_text("Another.")
    with table.opening_a_game():
        table.page.evaluate("game.deal = 3")
    expect(table.standing).to_contain_text("The coach will say")


@pytest.mark.parametrize("variant", ["seahaven", "freecell"])
def test_no_message_changes_the_size_or_the_place_of_a_card(new_visitor, variant):
    visitor = new_visitor()
    table = visitor.open(f"/?variant={variant}&deal=617")

    def boxes():
        next_frame(table.page)
        read = "all => all.map(it => it.getBoundingClientRect().toJSON())"
        return table.root.locator(".card, .slot").evaluate_all(read)

    for width, height in [*SCREENS, (900, 300)]:
        table.page.set_viewport_size({"width": width, "height": height})
        before = boxes()
        for text in ("Short.", "A long explanation. " * 30):
            table.element.evaluate("(it, text) => it.showMessage(text, {Yes() {}})", text)
            assert boxes() == before
            box = table.notice.locator(".message").bounding_box()
            board = table.root.bounding_box()
            assert box["y"] >= board["y"] + board["height"] or box["x"] + box["width"] <= board["x"]
            assert box["y"] + box["height"] <= height
            expect(table.notice.get_by_role("button")).to_be_in_viewport(ratio=1)


def test_the_longest_lesson_fits_a_phone_without_scrolling(new_visitor):
    table = new_visitor(viewport={"width": 360, "height": 640}).open()
    text = (
        "Moving the Queen of diamonds with its run to an empty column lost the game, as it left too"
        " few empty columns. Now nothing can lift the Queen of hearts off the Ace of diamonds."
        " Moving the 10 of spades to a cell, to dig for the Ace of diamonds, would have kept it"
        " winnable."
    )
    table.element.evaluate("(it, text) => it.showMessage(text, {Why() {}})", text)
    assert table.notice.locator(".words").evaluate("it => it.scrollHeight <= it.clientHeight + 1")


def test_a_change_of_language_reaches_every_message_on_show(embed, visitor):
    table = Table(embed(GAME)).settle()
    lose(table)
    expect(table.standing).to_contain_text("lost the game")
    stop_clock(visitor.context)
    table.click("AH")
    table.press("Resign")
    table.page.evaluate(f"document.dir = 'rtl'; game.messages = {json.dumps(ARABIC)}")
    expect(table.standing).to_have_text(ARABIC["lesson"])
    expect(table.passing).to_have_text(ARABIC["covered"])
    expect(table.page.get_by_role("dialog", name=ARABIC["resignTitle"])).to_be_visible()
    table.press(ARABIC["cancel"])

    expect(table.standing).to_have_css("direction", "rtl")
    take_back = table.page.get_by_role("button", name=ARABIC["takeBack"])
    assert take_back.bounding_box()["x"] < table.standing.bounding_box()["x"]
    lefts = [table.pile(f"column:{n}").bounding_box()["x"] for n in range(10)]
    assert lefts == sorted(lefts)
    assert table.pile("cell:0").bounding_box()["x"] == lefts[0]


def test_the_manuals_translation_builds_a_lesson_from_its_cards(embed):
    table = Table(embed(GAME, example("guides/embedding.md", "a perdu la partie"))).settle()
    lose(table)
    expect(table.standing).to_have_text(
        "Jouer 4♦ a perdu la partie. 3♠ bloque A♥. Il fallait jouer 9♣."
    )


def test_a_failure_is_translated_while_it_is_on_show(embed):
    page = embed('<seahaven-game id="game" deal="1" daily="today"></seahaven-game>')
    expect(page.get_by_role("alert")).to_contain_text("Give only one")
    page.evaluate("game.messages = {tooManyKinds: 'Un seul.'}")
    expect(page.get_by_role("alert")).to_have_text("Un seul.")


def test_the_letters_on_the_cards_are_in_the_catalogue(embed):
    script = "game.messages = {rankLetter: it => ({J: 'V', K: 'R', A: '<b>'})[it] ?? it}"
    table = Table(embed(GAME, script)).settle()
    for card, letter in (("JD", "V"), ("KD", "R"), ("AH", "<b>")):
        expect(table.card(card).locator(".rank")).to_have_text(letter)
    expect(table.card("6D").locator(".rank path")).to_have_count(1)
    slot = table.pile("column:0").locator(".slot")
    assert "R" in slot.evaluate("it => getComputedStyle(it, '::after').content")


@pytest.mark.parametrize(
    ("attribute", "words"),
    [
        ('deal="abc"', "There is no deal with that number."),
        ('daily="2026-13-45"', "There is no daily deal for that date."),
        ('daily="2999-01-01"', "There is no daily deal for that date."),
        ('puzzle="99999999"', "There is no such puzzle."),
        ('token="expired"', "You have been signed out. Sign in again to go on."),
    ],
)
def test_a_refusal_has_a_players_words_and_no_useless_button(embed, visitor, attribute, words):
    visitor.provokes(401, 404, 422)
    page = embed(f"<seahaven-game {attribute}></seahaven-game>")
    expect(page.get_by_role("alert").filter(has_text=words)).to_have_text(words)


def test_after_a_dialog_or_play_it_the_table_has_the_focus_and_enter_does_nothing(embed):
    table = Table(embed(GAME)).settle()
    keyboard = table.page.keyboard
    table.press("Hint")
    table.page.get_by_role("button", name="Play it").focus()
    keyboard.press("Enter")
    played = table.position()
    assert has_focus(table)
    for control in ("Rules", "Resign"):
        table.press(control)
        keyboard.press("Enter")
        assert has_focus(table)
    keyboard.press("Enter")
    assert table.position() == played
    keyboard.press("ArrowRight")
    expect(table.root.locator(".card:focus")).to_have_count(1)
