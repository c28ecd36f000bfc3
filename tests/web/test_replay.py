"""What a replay and a result teach about a game that was lost."""

import pytest
from playwright.sync_api import expect

from tests.web.browser import shown

pytestmark = pytest.mark.slow

LOSING_LINE = [
    {"card": "6D", "to": "cell"},
    {"card": "4D", "to": "cell"},
    {"card": "8C", "to": "column"},
]


def lost_game(visitor, **request):
    """The second move loses, and one more follows it."""
    table = visitor.open_game(deal=1, **request)
    visitor.api.post(f"{visitor.path}/batch", {"actions": LOSING_LINE})
    table.expect_moves(len(LOSING_LINE))
    return table


def open_replay(table):
    table.visit("History")
    table.page.get_by_role("link", name="Replay").click()
    return table.page.get_by_label("Replayed table")


def marks(board):
    return board.evaluate("it => [it.needed, it.blocker]")


def test_a_coached_game_teaches_in_its_replay_while_it_is_in_play(visitor):
    table = lost_game(visitor, coach=True)
    page, game = table.page, shown(table)
    review = visitor.api.get(f"{visitor.path}/review")
    proof = review["explanation"]
    board, text = open_replay(table), page.locator(".replay .notice p")
    expect(text).to_have_text("Step 2 lost the game: the 4 of diamonds to a cell.")

    table.press("Show me")
    expect(text).to_have_text(review["lesson"])
    assert marks(board) == [proof["needed"], proof["blocker"]] != [None, None]
    expect(board.locator(".frozen")).to_have_count(0)
    table.press("Why?")
    expect(text).to_contain_text(proof["text"])
    expect(board.locator(".frozen").first).to_be_visible()
    table.press("Lesson")
    expect(text).to_have_text(review["lesson"])

    table.press("Next")
    assert marks(board) == [None, None]
    table.press("Back")
    table.press("Back to the game")
    expect(table.root).to_be_visible()
    assert shown(table) == game


@pytest.mark.parametrize(("coach", "moves"), [(False, 3), (True, 1)])
def test_the_replay_of_any_other_game_in_play_gives_nothing_away(visitor, coach, moves):
    table = visitor.open_game(deal=1, coach=coach)
    visitor.api.post(f"{visitor.path}/batch", {"actions": LOSING_LINE[:moves]})
    expect(open_replay(table)).to_be_visible()
    expect(table.page.locator(".replay .notice")).to_be_hidden()
    expect(table.page.locator(".best")).to_be_hidden()


def test_a_step_advises_one_move_and_marks_its_card(visitor):
    table = lost_game(visitor)
    page = table.page
    visitor.api.post(f"{visitor.path}/resign")
    better = visitor.api.get(f"{visitor.path}/review")["better_move"]

    def with_another_best(route):
        analysis = route.fetch().json()
        analysis["line"][1]["best"] = {"card": "2H", "from": "cell:0", "to": "cell:3", "count": 1}
        route.fulfill(json=analysis)

    page.route("**/games/*/analysis", with_another_best)
    board = open_replay(table)
    expect(page.get_by_title("The losing move")).to_be_visible()
    advice = set()
    for label in ("Show me", "Better plan"):
        table.press(label)
        expect(board.locator(".card.hinted")).to_have_attribute("data-card", better["card"])
        advice.add(page.locator(".best").inner_text().partition(": ")[2])
    assert len(advice) == 1
    assert "" not in advice


def test_a_resigned_games_result_gives_the_lesson_without_the_log(visitor):
    table = lost_game(visitor)
    logs = []
    table.page.on("request", lambda it: "limit=1000" in it.url and logs.append(it.url))
    visitor.api.post(f"{visitor.path}/resign")
    lesson = visitor.api.get(f"{visitor.path}/review")["lesson"]
    expect(table.page.get_by_role("region", name="Result")).to_contain_text(lesson)
    assert logs == []


@pytest.mark.parametrize("size", [(360, 640), (640, 360), (1280, 720)])
def test_no_text_moves_a_replays_cards(new_visitor, size):
    visitor = new_visitor(viewport={"width": size[0], "height": size[1]})
    table = lost_game(visitor)
    page = table.page
    visitor.api.post(f"{visitor.path}/resign")

    def with_a_long_proof(route):
        review = route.fetch().json()
        review["explanation"]["text"] *= 9
        route.fulfill(json=review)

    page.route("**/review", with_a_long_proof)
    board = open_replay(table)
    box = board.bounding_box()
    for label in ("Show me", "Better plan", "End", "Show me", "Why?"):
        table.press(label)
        assert board.bounding_box() == box
    expect(page.get_by_role("button", name="Lesson")).to_be_in_viewport(ratio=1)
    assert page.locator(".replay .notice p").evaluate("it => (it.scrollTop = 9, it.scrollTop)")
