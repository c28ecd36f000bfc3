"""The coach and puzzles, on the page and in an element."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.hogs import TO_AND_FRO
from tests.web.browser import Table, eventually, next_frame, shown

pytestmark = pytest.mark.slow
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True}


def lose(table):
    table.drag("6D", "cell:2")
    table.drag("4D", "cell:3")


def solve_puzzle(table, api):
    for move in api.post("/v1/explain", {"position": shown(table)["position"]})["plan"]:
        table.drag(move["card"], move["to"])


def fail_puzzle(table, api):
    following = api.post("/v1/analysis", {"position": shown(table)["position"]})["next"]
    move = next(each["move"] for each in following if each["verdict"] == "unwinnable")
    table.drag(move["card"], move["to"])


def test_a_newcomer_takes_the_coach_loses_reads_why_takes_it_back_and_wins(new_visitor):
    visitor = new_visitor(**PHONE)
    table = visitor.open()
    table.press("Coach me")
    eventually(table.page, lambda: shown(table)["coach"], True)
    lose(table)
    expect(table.notice).to_contain_text("That move lost the game. The Ace of hearts must go home")
    expect(table.root.locator(".frozen")).to_have_count(24)
    expect(table.card("3S")).to_have_attribute("aria-label", "3 of spades, frozen")
    table.drag("8C", "column:9")
    table.page.reload()
    expect(table.notice).to_contain_text("This game can no longer be won. The Ace of hearts")
    table.press("Take it back")
    table.expect_moves(1)
    expect(table.root.locator(".frozen")).to_have_count(0)
    won = table.win(visitor.api)
    assert (won["coach"], won["counts"]["hints"]) == (True, 1)


def test_a_daily_is_coached_only_after_a_warning(visitor):
    table = visitor.open()
    table.press("New")
    table.page.get_by_label("Coach me").check()
    table.page.get_by_label("Daily").check()
    table.press("Deal")
    table.page.locator("#question-no").click()
    next_frame(table.page)
    table.settle()
    assert visitor.api.every("/v1/games", daily="today") == []
    table.press("Deal")
    table.press("Use the coach")
    expect(table.page.locator("#game-name")).to_contain_text("(practice)")
    table.page.goto(f"{visitor.server.url}/?daily=2025-01-31")
    assert shown(table)["ranked"]


def test_without_the_coach_a_hint_explains_and_a_replay_plays_on(visitor):
    table = visitor.open()
    table.press("Hint")
    expect(table.notice).to_contain_text("Dig for the Ace of hearts")
    lose(table)
    table.drag("8C", "column:9")
    table.press("Hint")
    expect(table.notice).to_contain_text("lost by moving the 4 of diamonds to a cell. The Ace")
    expect(table.root.locator(".frozen").first).to_be_visible()
    visitor.api.post(f"{visitor.path}/resign")
    table.page.get_by_role("link", name="Review").click()
    table.press("Show me")
    expect(table.page.locator(".replay .frozen")).to_have_count(24)
    table.press("Better plan")
    expect(table.page.locator(".replay .notice")).to_contain_text("Dig for the Ace of hearts")
    table.press("Play on with the coach")
    expect(table.page.locator("#game-name")).to_have_text("Custom layout")
    assert (visitor.game()["verdict"], table.position()["cells"][2:]) == ("winnable", ["6D", None])


def test_the_page_keeps_a_rating_and_keeps_puzzles_out_of_history(new_visitor):
    visitor = new_visitor(**PHONE)
    visitor.open().visit("Puzzles")
    page, table = visitor.page, Table(visitor.page, ".puzzles seahaven-game")
    expect(table.notice).to_contain_text("Get one more card home")
    solve_puzzle(table, visitor.api)
    expect(table.notice).to_contain_text(re.compile(r"Solved! Rating \+\d+"))
    table.press("Next")
    expect(table.notice).to_contain_text("Get one more card home")
    failed = shown(table)["puzzle"]["id"]
    fail_puzzle(table, visitor.api)
    # The reason comes later, and replaces the buttons.
    with_reason = re.compile(r"Not solved\. Rating .\d+\. That move lost the game\. \w")
    expect(table.notice).to_contain_text(with_reason)
    table.press("Try again")
    expect(table.notice).to_contain_text("Get one more card home")
    page.reload()
    expect(table.notice).to_contain_text("Get one more card home")
    assert shown(table)["puzzle"]["id"] == failed
    solve_puzzle(table, visitor.api)
    expect(table.notice).to_contain_text("Solved! Only your first try is rated.")
    page.reload()
    rating = visitor.api.get("/v1/me/stats")["puzzles"]["rating"]
    expect(page.locator(".puzzles header")).to_contain_text(f"Rating {rating} · 1 solved")
    page.get_by_role("link", name="Today's puzzle").click()
    daily = visitor.api.get("/v1/daily/today/puzzle")["id"]
    expect(table.element).to_contain_text(f"Puzzle {daily},")
    table.visit("History")
    expect(page.get_by_text("Games appear here")).to_be_visible()


def test_an_element_fires_a_puzzles_result_once_and_words_its_explanations(embed, server):
    script = """window.results = [];
        const note = ({detail}) => results.push(detail.confirmed.puzzle.result);
        addEventListener("seahaven-puzzle", note);
        const explanation = ({frozen}) => `Gelées: ${frozen.length}`;
        document.querySelector("seahaven-game").messages = {explanation};"""
    page = embed('<seahaven-game puzzle="7"></seahaven-game>', script)
    table = Table(page)
    fail_puzzle(table, server.api)
    expect(table.notice).to_contain_text(re.compile(r"Gelées: \d+"))
    table.press("Undo")
    expect(table.notice).to_contain_text("An earlier move lost the game.")
    assert page.evaluate("results") == ["failed"]


def test_the_attribute_never_coaches_a_resumed_game(embed, server):
    guest = server.api.guest()
    daily = guest.new_game(daily="today")
    guest.post(f"{daily}/moves", guest.solution(daily)[0])
    markup = '<seahaven-game id="{}" {} coach token="{}"></seahaven-game>'
    kinds = {"daily": 'daily="today"', "numbered": 'deal="1"'}
    page = embed("".join(markup.format(*kind, guest.secret) for kind in kinds.items()))
    assert [shown(Table(page, f"#{name}"))["coach"] for name in kinds] == [False, True]


def test_take_it_back_stops_and_says_why_when_the_undo_is_refused(embed, visitor, server):
    visitor.provokes(409)
    ann = server.api.guest()
    game = ann.new_game(deal=1, coach=True)
    actions = [*TO_AND_FRO * 4999, {"card": "6D"}, {"card": "4D"}]
    for done in range(0, len(actions), 1000):
        ann.post(f"{game}/batch", {"actions": actions[done : done + 1000]})
    table = Table(embed(f'<seahaven-game deal="1" coach token="{ann.secret}"></seahaven-game>'))
    expect(table.notice).to_contain_text("The Ace of hearts must go home")
    undos = []
    table.page.on("request", lambda it: it.url.endswith("/undo") and undos.append(it))
    table.press("Take it back")
    expect(table.notice).to_contain_text("has reached its limit")
    # By the time of this answer the coach has had its own, which must not replace the notice.
    table.settle().element.evaluate("it => it.current.explain()")
    expect(table.notice).to_contain_text("has reached its limit")
    assert len(undos) == 1


def test_a_budget_that_ran_out_is_not_told_as_a_verdict(visitor):
    def with_fields(**fields):
        return lambda route: route.fulfill(json=route.fetch().json() | fields)

    table = visitor.open()
    table.page.route("**/hint", with_fields(undos_to_winnable=None))
    table.page.route("**/review", with_fields(verdict="unknown", losing_move=None))
    lose(table)
    table.press("Hint")
    expect(table.notice).to_contain_text("This game can no longer be won.")
    visitor.api.post(f"{visitor.path}/resign")
    expect(table.page.get_by_role("region", name="Result")).to_contain_text("could not tell")
