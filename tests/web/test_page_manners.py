"""Where the page leaves a player after a bad link, a refusal or a dialog."""

import pytest
from playwright.sync_api import expect

from tests.web.browser import Table

pytestmark = pytest.mark.slow

NO_DAY = "That link does not hold the date of a daily deal."
NO_REPLAY = "This replay is private, or has been deleted."


def test_a_bad_address_says_so_and_offers_only_a_way_out(visitor, server):
    visitor.provokes(404, 422)
    page = visitor.open().page
    for address, (words, way_out) in {
        "daily/nonsense": (NO_DAY, "Today's daily"),
        "replay/x": (NO_REPLAY, "Back to the game"),
        "daily/2999-01-01": (NO_DAY, "Today's daily"),
        "replay": (NO_REPLAY, "Back to the game"),
        "daily/2026-13-45/freecell": (NO_DAY, "Today's daily"),
        "replay/%00": (NO_REPLAY, "Back to the game"),
        "daily/today/klondike": ("That link names an unknown game.", "Today's daily"),
    }.items():
        page.goto(f"{server.url}/#{address}")
        expect(page.locator("#view").get_by_role("alert")).to_contain_text(words)
        expect(page.locator("#view :is(a, button)")).to_have_text([way_out])
    page.get_by_role("link", name="Today's daily").click()
    expect(page.get_by_role("heading", name="Leaderboard")).to_be_visible()


def test_a_variant_in_a_dates_place_means_its_daily_of_today(visitor, server):
    page = visitor.open("/#daily/freecell").page
    expect(page.locator(".invitation")).to_contain_text("this deal of FreeCell")
    expect(page).to_have_url(f"{server.url}/#daily/today/freecell")


def test_a_refused_token_is_told_in_the_kits_words_with_no_retry(visitor):
    visitor.provokes(401)
    table = visitor.open()
    page = table.page
    refusal = visitor.server.api.with_token("expired").send("GET", "/v1/me").json()
    answer = {"status": 401, "content_type": "application/problem+json", "json": refusal}
    page.route("**/me/stats?*", lambda route: route.fulfill(**answer))
    table.visit("Stats")
    alert = page.locator("#view").get_by_role("alert")
    expect(alert).not_to_be_empty()
    assert "token" not in alert.inner_text()
    expect(page.locator("#view :is(a, button)")).to_have_text(["Back to the game"])


def has_the_keyboard(table):
    expect(table.root.locator(":scope:focus, :focus")).to_have_count(1)


def test_the_table_has_the_keyboard_after_each_dialog(visitor):
    table = visitor.open()
    page = table.page
    for opener, closer in (("New", "Cancel"), ("Share", "Close"), ("How to play", "Close")):
        table.press(opener)
        table.answer(closer)
        has_the_keyboard(table)
    table.press("New")
    with table.opening_a_game():
        table.answer("Deal")
    has_the_keyboard(table)

    table.visit("Puzzles")
    puzzle = Table(page, ".puzzles seahaven-game").settle()
    puzzle.press("How to play")
    page.keyboard.press("Escape")
    has_the_keyboard(puzzle)

    page.goto(f"{page.url.partition('#')[0]}#replay/{visitor.game()['id']}")
    page.locator(".replay").get_by_role("button", name="Share").click()
    table.answer("Close")
    expect(page.get_by_label("Replayed table")).to_be_focused()
