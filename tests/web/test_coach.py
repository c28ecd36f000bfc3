"""The coach, on the page and in an element."""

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


def lesson_of(visitor):
    return visitor.api.get(f"{visitor.path}/review")["lesson"]


def hold(page, pattern):
    """Gives the list of the requests that are kept from the server."""
    held = []
    page.route(pattern, lambda route: held.append(route))
    return held


def release(page, pattern, held):
    eventually(page, lambda: bool(held), True)
    for route in held:
        route.continue_()
    page.unroute(pattern)


@pytest.mark.parametrize("variant", ["seahaven", "freecell"])
def test_a_newcomer_takes_the_coach_loses_reads_why_takes_it_back_and_wins(new_visitor, variant):
    visitor = new_visitor(**PHONE)
    table = visitor.open(f"/?variant={variant}&deal=1")
    table.press("Coach me")
    eventually(table.page, lambda: shown(table)["coach"], True)
    while (game := shown(table))["verdict"] == "winnable":
        moves = visitor.game()["legal_moves"]
        move = next((it for it in moves if it["to"].startswith("cell")), moves[0])
        table.drag(move["card"], move["to"])
        table.expect_moves(game["counts"]["moves"] + 1)
    review = visitor.api.get(f"{visitor.path}/review")
    needed, blocker, proof = map(review["explanation"].get, ("needed", "blocker", "text"))
    expect(table.standing).to_have_text(review["lesson"])
    assert table.notice.locator(".words").evaluate("it => it.scrollHeight <= it.clientHeight + 1")
    assert (table.marked("needed"), table.marked("blocker")) == ([needed], [blocker])
    assert sorted(table.marked("frozen")) == sorted(review["explanation"]["frozen"])
    expect(table.card(blocker)).to_have_attribute("aria-label", re.compile("frozen, in the way$"))

    for card in (needed, blocker):
        table.tap_aside()
        table.card(card).tap(position={"x": 15, "y": 8})
        expect(table.passing).not_to_be_empty()
    expect(table.passing).to_be_empty()
    expect(table.standing).to_have_text(review["lesson"])
    table.card(needed).tap(position={"x": 15, "y": 8})
    table.press("Why?")
    assert table.passing.text_content() == ""
    expect(table.standing).to_have_text(f"{proof} The hatched cards can never move.")
    table.press("Lesson")
    expect(table.standing).to_have_text(review["lesson"])

    table.page.reload()
    expect(table.standing).to_have_text(review["lesson"])
    table.press("Take it back")
    table.expect_moves(review["losing_move"]["number"] - 1)
    assert table.marked("frozen") == table.marked("needed") == table.marked("blocker") == []
    assert table.marked("hinted") == [review["better_move"]["card"]]
    table.press("Play it")
    expect(table.standing).to_have_text("The coach will say when a move loses.")
    assert shown(table)["verdict"] == "winnable"
    won = table.win(visitor.api)
    assert (won["coach"], won["counts"]["hints"]) == (True, 1)


def test_a_late_verdict_blames_the_move_that_lost_and_not_a_later_one(visitor):
    table = visitor.open_game(deal=124, coach=True)
    moves, reviews = hold(table.page, "**/moves"), hold(table.page, "**/review")
    for card in ("TC", "QD"):
        table.click(card)
    release(table.page, "**/moves", moves)
    expect(table.standing).to_have_text("This game can no longer be won.")
    take_back = table.page.get_by_role("button", name="Take it back").element_handle()
    release(table.page, "**/review", reviews)
    expect(table.standing).to_have_text(lesson_of(visitor))
    assert "10 of clubs" in lesson_of(visitor).partition(". ")[0]
    take_back.click()
    table.expect_moves(0)


def test_a_late_lesson_is_not_shown_for_a_move_that_was_taken_back(visitor):
    table, answers = visitor.open_game(deal=1, coach=True), []
    table.page.route("**/review", lambda route: answers.append((route, route.fetch())), times=1)
    lose(table)
    eventually(table.page, lambda: len(answers), 1)
    table.press("Take it back")
    expect(table.page.locator("#game-score")).to_have_attribute("title", "1 move by hand")
    table.drag("8S", "cell:3")
    eventually(table.page, lambda: visitor.game()["verdict"], "unwinnable")
    expect(table.standing).to_have_text(lesson_of(visitor))
    [(route, answer)] = answers
    assert answer.json()["lesson"] != lesson_of(visitor)
    route.fulfill(response=answer)
    expect(table.settle().standing).to_have_text(lesson_of(visitor))


def test_a_lesson_outlasts_later_moves_and_follows_another_device(visitor):
    table = visitor.open_game(deal=1, coach=True)
    lose(table)
    table.expect_moves(2)
    first = lesson_of(visitor)
    table.drag("8C", "column:9")
    table.press("Undo")
    expect(table.settle().standing).to_have_text(first)
    actions = [{"type": "undo"}, {"card": "8S", "to": "cell"}]
    visitor.api.post(f"{visitor.path}/batch", {"actions": actions})
    assert lesson_of(visitor) != first
    expect(table.standing).to_have_text(lesson_of(visitor))


def test_a_lesson_stays_until_the_cards_have_gone_back(visitor):
    table = visitor.open_game(deal=1, coach=True)
    visitor.api.post(f"{visitor.path}/batch", {"actions": [{"card": "6D"}, {"card": "4D"}]})
    table.page.reload()
    expect(table.standing).to_have_text(lesson_of(visitor))
    undos = hold(table.page, "**/undo")
    table.press("Take it back")
    eventually(table.page, lambda: len(undos), 1)
    expect(table.standing).to_have_text(lesson_of(visitor))
    release(table.page, "**/undo", undos)
    expect(table.standing).to_contain_text("The game can be won from here.")


def test_a_deal_that_was_lost_from_the_start_has_nothing_to_take_back(visitor):
    table = visitor.open_game(variant="bakers_game", deal=10, coach=True)
    table.page.keyboard.press("1")
    table.expect_moves(1)
    expect(table.standing).to_have_text("This deal cannot be won, however it is played.")
    expect(table.notice.get_by_role("button")).to_have_text(["Why?"])


def test_a_hint_says_its_first_move_once_and_marks_the_card_that_it_digs_for(visitor):
    table = visitor.open("/?deal=2")
    table.press("Hint")
    expect(table.standing).to_contain_text("Ace of hearts")
    assert table.standing.inner_text().count("8 of hearts onto the 9 of hearts") == 1
    assert (table.marked("hinted"), table.marked("needed")) == (["8H"], ["AH"])
    table.element.evaluate("it => it.messages = {explanation: ({needed}) => `But: ${needed}.`}")
    expect(table.standing).to_have_text("Move the 8 of hearts onto the 9 of hearts. But: AH.")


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
    expect(table.standing).to_contain_text(re.compile("4 of diamonds.* lost the game"))
    assert (table.marked("needed"), table.marked("blocker")) == (["AH"], ["3S"])
    expect(table.root.locator(".frozen").first).to_be_visible()
    visitor.api.post(f"{visitor.path}/resign")
    table.page.get_by_role("link", name="Review").click()
    table.press("Show me")
    table.press("Why?")
    expect(table.page.locator(".replay .frozen")).to_have_count(24)
    table.press("Better plan")
    expect(table.page.locator(".replay .notice")).to_contain_text("Dig for the Ace of hearts")
    table.press("Play on with the coach")
    expect(table.page.locator("#game-name")).to_have_text("Custom layout")
    assert (visitor.game()["verdict"], table.position()["cells"][2:]) == ("winnable", ["6D", None])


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
    expect(table.notice).to_contain_text("lost the game")
    undos = []
    table.page.on("request", lambda it: it.url.endswith("/undo") and undos.append(it))
    table.press("Take it back")
    expect(table.notice).to_contain_text("has reached its limit")
    expect(table.settle().notice).to_contain_text("lost the game")
    assert len(undos) == 1


def test_a_budget_that_ran_out_is_not_told_as_a_verdict(visitor):
    def with_fields(**fields):
        return lambda route: route.fulfill(json=route.fetch().json() | fields)

    table = visitor.open()
    table.page.route("**/hint", with_fields(lesson=None, losing_move=None))
    table.page.route("**/review", with_fields(verdict="unknown", losing_move=None, lesson=None))
    lose(table)
    table.press("Hint")
    expect(table.notice).to_contain_text("This game can no longer be won.")
    visitor.api.post(f"{visitor.path}/resign")
    expect(table.page.get_by_role("region", name="Result")).to_contain_text("could not tell")
