"""Nothing is lost or ended against the player's will, and a failure always leaves a way on."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.browser import shown
from tests.web.test_games import lose, new_game

pytestmark = pytest.mark.slow

FAILURE = {
    "status": 500,
    "json": {"status": 500, "code": "internal_error", "detail": "The server failed."},
    "content_type": "application/problem+json",
}


def fail_once(page, address, answer=FAILURE):
    page.route(address, lambda route: route.fulfill(**answer), times=1)


def play_a_move(visitor, table):
    move = visitor.game()["legal_moves"][0]
    table.drag(move["card"], move["to"])
    table.expect_moves(1)


def test_cancelling_a_deal_that_waits_for_the_network_keeps_the_game(visitor):
    visitor.provokes("ERR_INTERNET_DISCONNECTED")
    table = visitor.open()
    play_a_move(visitor, table)
    visitor.context.set_offline(True)
    table.press("New")
    table.answer("Deal")
    expect(table.page.get_by_role("dialog")).to_contain_text("No connection")
    table.answer("Cancel")
    table.settle()
    expect(table.page.locator("#connection")).to_be_empty()
    visitor.context.set_offline(False)
    table.page.keyboard.press("u")
    table.expect_moves(0)
    assert [game["status"] for game in visitor.api.every("/v1/games")] == ["playing"]


def test_the_guest_whom_release_1_1_0_stored_carries_over(visitor, server):
    guest = server.api.guest()
    game = guest.post("/v1/games", {"deal": 1})["id"]
    guest.post(f"/v1/games/{game}/moves", {"card": "6D"})
    visitor.store({"seahaven.token": guest.secret, "seahaven.game": game})
    table = visitor.open("/")
    table.page.reload()
    table.expect_moves(1)
    assert (visitor.api.secret, visitor.game()["id"]) == (guest.secret, game)


def test_a_second_tab_follows_and_its_open_question_ends_no_other_game(visitor):
    first, second = visitor.open(), visitor.open("/")
    first.click("6D")
    second.expect_moves(1)
    assert second.position() == first.position()

    second.press("Resign")
    new_game(first, "Easy")
    expect(second.page.locator("#game-name")).to_have_text(f"Deal {shown(first)['deal']}")
    expect(second.page.get_by_role("dialog")).to_have_count(0)
    assert visitor.game()["status"] == "playing"


def test_a_link_is_kept_until_its_deal_is_on_the_table(visitor, server):
    visitor.provokes(503)
    page = visitor.page = visitor.context.new_page()
    page.route(
        "**/games", lambda route: route.fulfill(status=503, headers={"Retry-After": "600"}), times=1
    )
    page.goto(f"{server.url}/?deal=31")
    expect(page.locator("#connection")).not_to_be_empty()
    while_waiting = page.locator("#table").bounding_box()
    page.reload()
    expect(page.locator("#game-name")).to_have_text("Deal 31")
    assert page.locator("#table").bounding_box() == while_waiting
    expect(page).to_have_url(f"{server.url}/")


def test_the_dailys_ranked_try_is_not_spent_without_a_word(visitor, new_visitor):
    table = visitor.open()
    page = table.page
    new_game(table, "Daily")
    play_a_move(visitor, table)
    for tool in ("Hint", "Resign"):
        table.press(tool)
        expect(page.get_by_role("dialog")).to_contain_text("one ranked try")
        page.keyboard.press("Escape")

    table.press("New")
    page.get_by_role("checkbox", name="Move a run").uncheck()
    page.get_by_role("radio", name="Daily").check()
    table.answer("Deal")
    expect(table.notice).to_contain_text("keeps the rules")

    table.press("Share")
    friend = new_visitor()
    friend.open(re.sub(r"http://[^/]+", "", page.get_by_label("Link").input_value()))
    assert friend.game()["daily"] == visitor.game()["daily"]
    page.keyboard.press("Escape")

    visitor.api.post(f"{visitor.path}/resign")
    table.visit("Daily")
    table.press("Practise")
    expect(page.locator("#game-name")).to_contain_text("(practice)")
    visitor.api.win(visitor.path)
    expect(page.get_by_role("region", name="Result")).to_contain_text(
        "Only your first try at a daily ranks."
    )


def test_history_statistics_and_replay_agree(visitor):
    table = visitor.open()
    api, page = visitor.api, table.page
    api.post(f"{visitor.path}/batch", {"actions": [{"card": "6D"}, {"type": "undo"}]})
    lose(visitor)
    api.post(f"{visitor.path}/resign")
    step = visitor.game()["version"] - 1
    api.post(f"{api.new_game(deal=2)}/resign")
    hopeless = api.new_game(deal=21)
    others = [{"type": "restart"}, {"type": "resign"}]
    api.post(f"{hopeless}/batch", {"actions": [api.get(hopeless)["legal_moves"][0], *others]})

    table.visit("Stats")
    expect(page.locator("#view .figures")).to_contain_text("Played2")
    expect(page.locator("tbody td:nth-child(2)")).to_have_text(["0", "0", "1", "1"])
    table.visit("History")
    expect(page.get_by_role("listitem")).to_contain_text(["1 move, all taken back", "card move"])
    expect(page.get_by_role("listitem")).to_have_count(2)
    page.get_by_role("link", name="Replay").last.click()
    expect(page.locator(".replay .notice")).to_contain_text(f"Step {step} lost the game")
    table.press("Show me")
    expect(page.get_by_role("slider")).to_have_value(str(step))


def test_history_says_when_more_cannot_be_had_and_keeps_its_place(visitor):
    visitor.provokes(500)
    table = visitor.open()
    page, api = table.page, visitor.api
    for _ in range(32):
        api.post(f"{api.new_game(deal=1)}/batch", {"actions": [{"card": "6D"}, {"type": "resign"}]})
    table.visit("History")
    expect(page.get_by_role("listitem")).to_have_count(30)
    fail_once(page, "**/games?*")
    table.press("Show more")
    expect(page.locator("#view .error")).to_contain_text("The server failed")
    table.tap_aside()
    table.press("Show more")
    expect(page.get_by_role("listitem")).to_have_count(32)
    page.get_by_role("link", name="Replay").last.click()
    expect(page.get_by_label("Replayed table")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("listitem").nth(31)).to_be_in_viewport()


def test_a_failure_is_told_and_leaves_a_way_on(visitor):
    visitor.provokes(500)
    table = visitor.open()
    page = table.page
    fail_once(page, "**/moves")
    table.click("6D")
    table.expect_moves(1)

    fail_once(page, "**/review")
    table.press("Resign")
    table.answer("Resign")
    expect(page.get_by_role("region", name="Result")).to_contain_text("The review cannot be had")
    fail_once(page, "**/games")
    table.press("Next deal")
    expect(table.notice).to_contain_text("The server failed")
    table.tap_aside()
    table.press("Next deal")
    table.expect_moves(0)

    fail_once(page, "**/me")
    table.visit("Daily")
    table.press("Try again")
    expect(page.get_by_role("heading", name="Leaderboard")).to_be_visible()


@pytest.mark.parametrize("status", [200, 500])
def test_a_networks_own_page_counts_as_no_connection(visitor, status):
    visitor.provokes(500)
    table = visitor.open()
    fail_once(
        table.page,
        "**/moves",
        {"status": status, "body": "<h1>Oops</h1>", "content_type": "text/html"},
    )
    table.click("6D")
    table.expect_moves(1)
