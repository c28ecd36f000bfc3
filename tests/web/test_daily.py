"""The page's daily deal and daily puzzle: streaks, results and the change of day."""

from datetime import UTC, date, datetime, timedelta
from email.utils import format_datetime

import pytest
from playwright.sync_api import expect

from tests.web.browser import Table, requests_within, shown, wait_for_answers

pytestmark = pytest.mark.slow

# This zone keeps one offset all year, and its clocks show 05:30 at midnight UTC.
IN_INDIA = {"timezone_id": "Asia/Kolkata", "locale": "en-GB"}


def next_daily(api):
    tomorrow = date.fromisoformat(api.get("/v1/daily/today")["date"]) + timedelta(days=1)
    return f"The next daily comes on {tomorrow:%A} at 05:30, your time."


TODAY = "GET /v1/daily/today"


def hold_at(server_clock, time):
    server_clock.hold()
    server_clock.hold((datetime.fromisoformat(time) - server_clock.now()) / timedelta(seconds=1))


@pytest.fixture
def late_visitor(new_server, new_visitor, server_clock):
    """It is a minute to midnight on the server, and years earlier on the device."""
    hold_at(server_clock, "2090-03-09T23:59:00Z")
    visitor = new_visitor(new_server().start(), **IN_INDIA)
    visitor.context.clock.install()

    def with_held_date(route):
        response = route.fetch()
        date = format_datetime(server_clock.now().astimezone(UTC), usegmt=True)
        route.fulfill(response=response, headers=response.headers | {"date": date})

    visitor.context.route("**/v1/daily/today?*", with_held_date)
    return visitor


def test_a_dailys_result_and_screen_give_the_streak_and_the_next_time(late_visitor, server_clock):
    table = late_visitor.open()
    page, api = table.page, late_visitor.api
    table.visit("Daily")
    expect(page.locator("#view")).to_contain_text(f"to start a streak. {next_daily(api)}")
    api.win(api.new_game(daily="today"))
    server_clock.hold(24 * 60 * 60)
    page.reload()
    with table.opening_a_game():
        table.settle().press("Play this deal")
    api.win(late_visitor.path)
    result = page.get_by_role("region", name="Result")
    expect(result).to_contain_text(f"Your streak is 2 days. {next_daily(api)}")
    table.visit("Daily")
    expect(page.locator("#view")).to_contain_text(f"Your streak is 2 days. {next_daily(api)}")

    table.visit("Play")
    server_clock.hold(61)
    page.clock.fast_forward(61_000)
    result.get_by_role("link", name="A newer daily is out.").click()
    expect(page.get_by_role("heading", name="Daily, 11 Mar 2090")).to_be_visible()


def test_the_daily_screen_changes_at_the_servers_midnight(late_visitor, server_clock):
    table = late_visitor.open()
    page = table.page
    table.visit("Daily")
    page.get_by_role("combobox", name="Game").select_option(label="FreeCell")
    expect(page.locator(".invitation")).to_contain_text("FreeCell")
    # The page's own clock reaches midnight first, and the server has the last word.
    assert TODAY in requests_within(page, 65_000)
    wait_for_answers(page)
    expect(page.get_by_role("heading", name="Daily, 9 Mar 2090")).to_be_visible()

    server_clock.hold(61)
    page.clock.fast_forward(65_000)
    expect(page.get_by_role("heading", name="Daily, 10 Mar 2090")).to_be_visible()
    assert TODAY not in requests_within(page, 600_000)
    with table.opening_a_game():
        table.press("Play this deal")
    game = shown(table)
    assert (game["variant"], game["daily"]) == ("freecell", "2090-03-10")


def test_the_screen_of_a_date_keeps_its_day_at_midnight(late_visitor, server_clock):
    page = late_visitor.open("/#daily/2090-03-09").page
    expect(page.get_by_role("heading", name="Leaderboard")).to_be_visible()
    server_clock.hold(61)
    page.clock.fast_forward(65_000)
    expect(page.get_by_role("link", name="Later")).to_have_attribute("href", "#daily/today")
    expect(page.get_by_role("heading", name="Daily, 9 Mar 2090")).to_be_visible()


def test_a_daily_is_under_way_before_its_first_move_and_is_fetched_once(visitor):
    table = visitor.open()
    page = table.page
    opened = visitor.api.post("/v1/games", {"daily": "today"})
    table.visit("Daily")
    expect(page.locator(".invitation")).to_contain_text("Your game is under way.")
    assert [it for it in page.evaluate("requested") if "/daily" in it] == [TODAY]
    with table.opening_a_game():
        table.press("Continue")
    assert shown(table)["id"] == opened["id"]


@pytest.mark.parametrize(
    ("tries", "words"),
    [("solve", "solved"), ("resign", "failed"), ("resign solve", "solved on a retry")],
)
def test_the_puzzles_screen_remembers_todays_result(visitor, tries, words):
    page, api = visitor.open("/#puzzles").page, visitor.api
    other = int(api.get("/v1/daily/today/puzzle")["id"]) % 2 + 1
    api.post(f"{api.new_game(puzzle=str(other))}/resign")
    page.reload()
    badge = page.locator(".puzzles .badge")
    expect(badge).to_have_text("Today's puzzle: still to solve")
    for how in tries.split():
        game = api.new_game(puzzle="daily")
        plan = api.post("/v1/explain", {"position": api.get(game)["position"]})["plan"]
        api.post(f"{game}/batch", {"actions": plan if how == "solve" else [{"type": "resign"}]})
    page.reload()
    expect(badge).to_have_text(f"Today's puzzle: {words}")


def test_todays_result_shows_as_it_comes_and_ends_at_midnight(late_visitor, server_clock):
    page = late_visitor.open("/#puzzles/daily").page
    table = Table(page, ".puzzles seahaven-game")
    position = shown(table)["position"]
    for move in late_visitor.api.post("/v1/explain", {"position": position})["plan"]:
        table.drag(move["card"], move["to"])
    expect(page.locator(".puzzles .badge")).to_have_text("Today's puzzle: solved")
    server_clock.hold(61)
    page.clock.fast_forward(65_000)
    expect(page.locator(".puzzles .badge")).to_have_text("Today's puzzle: still to solve")
