"""Puzzles, on the page and in an element."""

import re

import pytest
from playwright.sync_api import expect

from seahaven_towers.rules import Card
from tests.web.browser import Table, shown
from tests.web.test_playing import PHONE

pytestmark = pytest.mark.slow

GOAL = "Get one more card home without losing the game."
SEVEN = '<seahaven-game puzzle="7"></seahaven-game>'


def plan_for(table, api):
    return api.post("/v1/explain", {"position": shown(table)["position"]})["plan"]


def solve_puzzle(table, api):
    for move in plan_for(table, api):
        table.drag(move["card"], move["to"])


def fail_puzzle(table, api):
    following = api.post("/v1/analysis", {"position": shown(table)["position"]})["next"]
    move = next(each["move"] for each in following if each["verdict"] == "unwinnable")
    table.drag(move["card"], move["to"])


def test_the_page_keeps_a_rating_and_keeps_puzzles_out_of_history(new_visitor):
    visitor = new_visitor(**PHONE)
    visitor.open().visit("Puzzles")
    page, table = visitor.page, Table(visitor.page, ".puzzles seahaven-game")
    expect(table.standing).to_have_text(GOAL)
    solve_puzzle(table, visitor.api)
    expect(table.standing).to_contain_text(re.compile(r"Solved! Rating \+\d+"))
    table.press("Next")
    expect(table.standing).to_have_text(GOAL)
    failed = shown(table)["puzzle"]["id"]
    fail_puzzle(table, visitor.api)
    expect(table.standing).to_contain_text(re.compile(r"Not solved\. Rating .\d+\..* lost the"))
    table.press("Try again")
    expect(table.standing).to_have_text(GOAL)
    page.reload()
    expect(table.standing).to_have_text(GOAL)
    assert shown(table)["puzzle"]["id"] == failed
    solve_puzzle(table, visitor.api)
    expect(table.standing).to_contain_text("Solved! Only your first try is rated.")
    page.reload()
    rating = visitor.api.get("/v1/me/stats")["puzzles"]["rating"]
    expect(page.locator(".puzzles header")).to_contain_text(f"Rating {rating} · 1 solved")
    page.get_by_role("link", name="Today's puzzle").click()
    daily = visitor.api.get("/v1/daily/today/puzzle")["id"]
    expect(table.element).to_contain_text(f"Puzzle {daily},")
    table.visit("History")
    expect(page.get_by_text("Games appear here")).to_be_visible()


def test_an_element_fires_a_puzzles_result_once_and_words_its_lesson(embed, server):
    script = """window.results = [];
        const note = ({detail}) => results.push(detail.confirmed.puzzle.result);
        addEventListener("seahaven-puzzle", note);
        document.querySelector("seahaven-game").messages = {
            lesson: ({losing_move}) => `Coup fatal: ${losing_move.number}`,
            explanation: ({frozen}) => `Gelées: ${frozen.length}`,
        };"""
    table = Table(embed(SEVEN, script))
    fail_puzzle(table, server.api)
    expect(table.standing).to_contain_text("Coup fatal: 1")
    table.press("Why?")
    expect(table.standing).to_have_text(re.compile(r"^Gelées: \d+"))
    table.press("Undo")
    expect(table.standing).to_have_text(re.compile("^The game can be won from here"))
    assert table.page.evaluate("results") == ["failed"]


def test_a_result_outlasts_a_refusal_but_is_not_put_before_later_messages(embed, server):
    table = Table(embed(SEVEN))
    solve_puzzle(table, server.api)
    expect(table.standing).to_contain_text("Solved!")
    table.click(next(column[0] for column in table.position()["columns"] if column[1:]))
    expect(table.passing).to_contain_text("is covered by")
    expect(table.standing).to_contain_text("Solved!")
    table.press("Hint")
    expect(table.notice.get_by_role("button")).to_have_text(["Play it", "Try again", "Next"])
    expect(table.standing).not_to_contain_text("Solved!")
    table.press("Play it")
    expect(table.standing).to_have_text("You solved this puzzle, and are playing on.")


@pytest.mark.parametrize("label", ["Restart", "Try again"])
def test_restart_and_try_again_both_begin_a_new_try(embed, server, label):
    table = Table(embed(SEVEN))
    start = table.position()
    fail_puzzle(table, server.api)
    expect(table.standing).to_contain_text("Not solved.")
    with table.opening_a_game():
        table.press(label)
    expect(table.standing).to_have_text(GOAL)
    assert (table.position(), shown(table)["puzzle"]["result"]) == (start, None)


def test_resigning_warns_of_the_rating_and_then_shows_the_solution(embed, server):
    table = Table(embed(SEVEN))
    plan = plan_for(table, server.api)
    table.press("Resign")
    expect(table.page.get_by_role("dialog")).to_contain_text("costs rating")
    table.answer("Resign")
    moves = ".*, then ".join(f"the {Card(move['card']).name}" for move in plan)
    solution = rf"^Not solved\. Rating .\d+\. The solution is to move {moves}"
    expect(table.standing).to_have_text(re.compile(solution))
    assert table.marked("hinted") == [plan[0]["card"]]
    expect(table.page.get_by_role("region", name="Result")).to_have_count(0)


def test_a_puzzle_that_is_resigned_after_a_loss_plays_its_solution_step_by_step(embed, server):
    table = Table(embed(SEVEN))
    start, plan = table.position(), plan_for(table, server.api)
    fail_puzzle(table, server.api)
    expect(table.standing).to_contain_text("lost the game")
    table.press("Resign")
    table.answer("Resign")
    for move in plan:
        expect(table.card(move["card"])).to_have_class(re.compile("hinted"))
        table.press("Play it")
    expect(table.standing).to_have_text("A card went home, and the game could still be won.")
    solved = server.api.post("/v1/validate", {"position": start, "moves": plan})
    assert table.position() == solved["position"]


@pytest.mark.parametrize(
    ("play", "words"), [(solve_puzzle, "Solved!"), (fail_puzzle, "Not solved")]
)
def test_todays_puzzle_remembers_its_result_on_any_device(embed, new_visitor, server, play, words):
    markup = f'<seahaven-game puzzle="daily" token="{server.api.guest().secret}"></seahaven-game>'
    table = Table(embed(markup))
    play(table, server.api)
    expect(table.standing).to_contain_text(words)
    again = Table(embed(markup, visitor=new_visitor()))
    expect(again.standing).to_contain_text(words)
    assert shown(again)["id"] == shown(table)["id"]
    again.press("Try again")
    expect(again.standing).to_have_text(GOAL)
