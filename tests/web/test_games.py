"""Starting, helping and ending games, and looking back at them."""

import time

import pytest
from playwright.sync_api import expect

from tests.web.browser import eventually, next_frame
from tests.web.layouts import NEARLY_STUCK

MARKUP = '<img src=x onerror="alert(1)"><b>Zoë</b>'

pytestmark = pytest.mark.slow


def new_game(table, kind):
    table.press("New")
    table.page.get_by_role("radio", name=kind).check()
    with table.opening_a_game():
        table.answer("Deal")
    expect(table.page.get_by_role("dialog")).to_have_count(0)


def lose(visitor):
    """Play through the API up to a losing move, which is given back."""
    api, path = visitor.api, visitor.path
    while True:
        hint = api.post(f"{path}/hint")
        losing = [each["move"] for each in hint["moves"] if each["verdict"] == "unwinnable"]
        api.post(f"{path}/moves", losing[0] if losing else hint["move"])
        if losing:
            return losing[0]


def test_undo_redo_restart_and_resign(visitor):
    table = visitor.open()
    start = table.position()
    table.click("6D")
    table.expect_moves(1)
    table.press("Undo")
    assert table.position() == start
    table.press("Redo")
    table.expect_moves(1)

    table.press("Restart")
    table.answer("Restart")
    table.expect_moves(0)
    assert table.position() == start

    table.press("Resign")
    table.answer("Cancel")
    table.press("Resign")
    table.answer("Resign")
    expect(table.page.get_by_role("region", name="Result")).to_contain_text("could still be won")
    assert visitor.game()["version"] == 5
    with table.opening_a_game():
        table.press("Next deal")
    assert table.position() == visitor.game()["position"]
    assert visitor.game()["status"] == "playing"


def test_starting_a_game_resigns_no_other(visitor, server):
    table = visitor.open("/?daily=today")
    page, begun = table.page, []

    def begin():
        begun.append(visitor.path)
        move = visitor.game()["legal_moves"][0]
        table.drag(move["card"], move["to"])
        table.expect_moves(1)

    begin()
    new_game(table, "Hard")
    assert visitor.game()["difficulty"] == "hard"
    expect(table.notice).to_contain_text("Your other game is still open")
    begin()
    page.goto(f"{server.url}/?daily=2025-01-31")
    table.expect_moves(0)
    begin()
    table.visit("Daily")
    expect(page.get_by_role("list", name="Other days")).to_contain_text("Daily, 31 Jan 2025")
    page.locator(".invitation").get_by_role("button", name="Continue").click()
    expect(page.locator("#game-name")).not_to_contain_text("2025")
    assert (visitor.path, visitor.game()["ranked"]) == (begun[0], True)
    assert [visitor.api.get(game)["status"] for game in begun] == ["playing"] * 3

    table.visit("Stats")
    expect(page.locator("#view")).to_contain_text("3 games left unfinished")
    table.visit("History")
    offered = page.get_by_role("list", name="Open games").get_by_role("button", name="Continue")
    expect(offered).to_have_count(3)
    offered.nth(1).click()
    expect(page.locator("#game-name")).to_contain_text("Deal")
    assert visitor.path == begun[1]


def test_an_open_ranked_try_is_reopened_under_any_rules(visitor, server):
    table = visitor.open()
    table.click("6D")
    table.expect_moves(1)
    ranked = visitor.path
    new_game(table, "Easy")
    table.page.goto(f"{server.url}/?deal=1&autoplay=false")
    expect(table.notice).to_contain_text("keeps the rules")
    assert (visitor.path, len(visitor.api.every("/v1/games", deal=1))) == (ranked, 1)


def test_trying_again_keeps_the_rules_and_the_daily(visitor):
    table = visitor.open("/?daily=2025-01-31&sequence_moves=false&autoplay=false")
    first = visitor.api.post(f"{visitor.path}/resign")
    with table.opening_a_game():
        table.press("Try again")
    expect(table.page.get_by_role("region", name="Result", include_hidden=True)).to_have_count(0)
    again = visitor.game()
    assert (again["status"], again["daily"]) == ("playing", "2025-01-31")
    assert again["rules"] == first["rules"] == {"sequence_moves": False, "autoplay": False}


def test_a_daily_that_was_won_says_so_after_a_reload(visitor, server):
    table = visitor.open("/?daily=today")
    visitor.api.win(visitor.path)
    for path in ("/", "/?daily=today"):
        table.page.goto(server.url + path)
        table.settle()
        expect(table.page.get_by_role("heading", name="You won!")).to_be_visible()
    assert len(visitor.api.every("/v1/games")) == 1


def test_a_numbered_game_takes_both_options_and_a_bad_number_costs_nothing(visitor):
    visitor.provokes(422)
    table = visitor.open()
    table.click("6D")
    table.expect_moves(1)
    table.press("New")
    table.page.get_by_role("radio", name="Number").check()
    table.answer("Deal")
    expect(table.page.locator("#new-game-error")).to_contain_text("Type the number of a deal")
    table.page.get_by_label("Deal number").fill("twelve")
    table.tap_aside()
    table.answer("Deal")
    expect(table.page.locator("#new-game-error")).to_contain_text("twelve")
    assert visitor.game()["status"] == "playing"

    table.page.get_by_label("Deal number").fill("9" * 20)
    for option in table.page.get_by_role("checkbox").all():
        option.uncheck()
    table.answer("Deal")
    expect(table.page.locator("#game-name")).to_have_text(f"Deal {'9' * 20}")
    assert visitor.game()["rules"] == {"sequence_moves": False, "autoplay": False}


def test_an_open_daily_is_resumed_and_a_hint_in_it_asks_first(visitor):
    table = visitor.open()
    new_game(table, "Daily")
    daily = visitor.path
    new_game(table, "Easy")
    new_game(table, "Daily")
    assert visitor.path == daily

    table.press("Hint")
    table.answer("Cancel")
    table.settle()
    assert visitor.game()["ranked"]


def test_a_shared_link_opens_its_deal(visitor, server):
    visitor.provokes(422)
    table = visitor.open("/?deal=2")
    table.press("Share")
    link = table.page.get_by_label("Link").input_value()
    assert link == f"{server.url}/?deal=2&sequence_moves=true&autoplay=true"

    table.page.goto(f"{server.url}/?deal=1")
    expect(table.page.locator("#game-name")).to_have_text("Deal 1")
    table.settle().click("6D")
    table.expect_moves(1)
    mine = visitor.path
    table.page.goto(f"{server.url}/?deal=nonsense")
    expect(table.notice).to_contain_text("does not hold a deal number")
    assert (visitor.path, visitor.game()["status"]) == (mine, "playing")

    table.page.goto(link)
    expect(table.page.locator("#game-name")).to_have_text("Deal 2")
    assert visitor.api.get(mine)["status"] == "playing"


@pytest.mark.parametrize("query", ["daily=2999-01-01", "daily=2026-13-01", "daily=", "deal=0"])
def test_a_bad_link_says_so_over_a_game(visitor, server, query):
    visitor.provokes(404, 422)
    table = visitor.open(f"/?{query}")
    expect(table.notice).to_contain_text("That link does not hold")
    expect(table.page).to_have_url(f"{server.url}/")
    assert table.position() == visitor.game()["position"]


def test_a_link_takes_a_number_as_it_is_typed_and_the_rule_options(visitor):
    visitor.open("/?deal=32,000&sequence_moves=false&autoplay=false")
    game = visitor.game()
    assert (game["deal"], game["rules"]) == ("32000", {"sequence_moves": False, "autoplay": False})


def test_a_first_visit_offers_the_rules(visitor):
    table = visitor.open()
    table.notice.get_by_role("button", name="How to play").click()
    expect(table.page.get_by_role("dialog")).to_contain_text("Par is the fewest")


def test_the_dailys_screen_and_name_say_how_it_stands(visitor):
    table = visitor.open("/?daily=2025-01-31")
    page = table.page
    expect(page.locator("#game-name")).to_have_text("Daily, 31 Jan 2025")
    new_game(table, "Daily")
    move = visitor.game()["legal_moves"][0]
    table.drag(move["card"], move["to"])
    table.expect_moves(1)

    table.visit("Daily")
    expect(page.locator(".invitation")).to_contain_text("Your game is under way.")
    table.press("Continue")
    table.press("Undo")
    table.expect_moves(0)
    made = visitor.api.win(visitor.path)["counts"]["card_moves"]
    table.visit("Daily")
    expect(page.locator(".invitation")).to_contain_text(f"You won it in {made} card moves.")


def test_a_replay_is_private_until_it_is_shared(visitor, new_visitor, server):
    table, friend = visitor.open(), new_visitor()
    visitor.api.win(visitor.path)
    address = f"/#replay/{visitor.game()['id']}"
    friend.provokes(404)
    theirs = friend.open(f"/?deal=2{address[1:]}").page
    expect(theirs.locator("#view")).to_contain_text("This replay is private")

    table.page.goto(server.url + address)
    table.page.locator(".replay").get_by_role("button", name="Share").click()
    expect(table.page.get_by_role("dialog")).to_contain_text("This replay is private")
    assert not visitor.game()["public"]
    table.answer("Make it public")
    expect(table.page.get_by_role("dialog")).to_contain_text("This replay is public")
    assert table.page.get_by_label("Link").input_value() == server.url + address
    theirs.reload()
    expect(theirs.locator(".replay")).to_contain_text("Deal 1, played by a guest")
    theirs.get_by_role("button", name="Play this deal").click()
    expect(theirs.locator("#game-name")).to_have_text("Deal 1")
    table.tap_aside()
    table.answer("Stop sharing")
    expect(table.page.get_by_role("dialog")).to_contain_text("This replay is private")
    assert not visitor.game()["public"]


@pytest.mark.parametrize("is_public", [True, False])
def test_a_double_tap_changes_a_replays_sharing_once(new_visitor, is_public):
    visitor = new_visitor(has_touch=True)
    table = visitor.open()
    page = table.page
    visitor.api.patch(visitor.path, {"public": is_public})
    page.goto(f"{page.url}#replay/{visitor.game()['id']}")
    page.locator(".replay").get_by_role("button", name="Share").click()
    # With the buttons at a fixed place, the second tap is sure to meet the other one.
    page.evaluate("share.style.marginBottom = '0'")
    before, after = ["Stop sharing", "Make it public"][:: 1 if is_public else -1]
    box = page.get_by_role("button", name=before).bounding_box()
    spot = {"x": box["x"] + box["width"] - 20, "y": box["y"] + box["height"] / 2}
    page.evaluate(
        """window.tapped = [];
        addEventListener("click", ({target}) => tapped.push(target.textContent.trim()), true);"""
    )
    devtools, began = visitor.context.new_cdp_session(page), time.time()
    for at in (began, began + 0.2):  # The taps carry these times, however slow the machine is.
        for kind, touches in (("touchStart", [spot]), ("touchEnd", [])):
            touch = {"type": kind, "touchPoints": touches, "timestamp": at}
            devtools.send("Input.dispatchTouchEvent", touch)
        page.wait_for_function("name => share.innerText.includes(name)", arg=after)
    eventually(page, lambda: page.evaluate("tapped"), [before, after])
    table.settle()
    assert visitor.game()["public"] is not is_public


def test_a_replays_keys_work_wherever_the_focus_is(visitor):
    page = visitor.open().page
    last = visitor.api.win(visitor.path)["version"]
    page.goto(f"{page.url}#replay/{visitor.game()['id']}")
    expect(page.get_by_role("slider")).to_be_visible()
    page.get_by_role("heading", name="Seahaven Towers").click()
    for key, step in (("ArrowRight", 1), ("End", last), ("ArrowLeft", last - 1), ("Home", 0)):
        page.keyboard.press(key)
        expect(page.get_by_role("slider")).to_have_value(str(step))
    for label in ("Pause", "Play"):
        page.keyboard.press("Space")
        expect(page.get_by_role("button", name=label, exact=True)).to_be_visible()


def test_hints_show_the_way_and_the_way_back(visitor):
    table = visitor.open()
    table.press("Hint")
    expect(table.root.locator(".hinted")).to_have_count(2)
    expect(table.notice).to_contain_text("Move the 9 of clubs onto the 10 of clubs")
    table.press("Hint")
    table.settle()
    assert visitor.game()["counts"]["hints"] == 1
    table.press("Play it")
    table.expect_moves(1)

    lose(visitor)
    moves = visitor.game()["counts"]["moves"]
    table.page.reload()
    table.settle().press("Hint")
    expect(table.notice).to_contain_text("lost the game")
    table.press("Take it back")
    table.expect_moves(moves - 1)


def test_being_stuck_is_noticed(visitor):
    table = visitor.open_game(position=NEARLY_STUCK)
    table.click("JC")
    expect(table.notice).to_contain_text("You are stuck")
    table.press("Hint")
    expect(table.notice).to_contain_text("lost the game")


def test_a_hint_says_when_the_deal_was_never_winnable(visitor):
    table = visitor.open("/?deal=21")
    table.press("Hint")
    expect(table.notice).to_contain_text("This deal cannot be won")


def test_a_replay_steps_through_the_log_and_marks_the_losing_move(visitor):
    table = visitor.open()
    page = table.page
    lose(visitor)
    visitor.api.post(f"{visitor.path}/resign")
    events = visitor.api.every(f"{visitor.path}/events")
    table.visit("History")
    expect(page.get_by_role("listitem")).to_contain_text("Resigned")
    page.get_by_role("link", name="Replay").click()

    table.press("Next")
    first = events[1]["move"]
    replay = page.get_by_label("Replayed table")
    moved = replay.locator(f"[data-place='{first['to']}'] [data-card='{first['card']}']")
    expect(moved).to_be_visible()
    page.keyboard.press("ArrowLeft")
    expect(moved).to_have_count(0)

    expect(page.get_by_title("The losing move")).to_be_visible()
    table.press("Show me")
    expect(page.locator(".timeline .losing")).to_contain_text("the losing move")
    expect(page.get_by_role("slider")).to_have_value(str(len(events) - 2))


def win_with_a_needless_move(visitor):
    """The second move is needless. It follows one that was undone."""
    api, path = visitor.api, visitor.path
    game = api.get(path)
    start = {"position": game["position"], "rules": game["rules"], "shortest": True}
    first, *rest = api.post("/v1/solve", start)["solution"]
    rest = [{"card": move["card"], "to": move["to"].partition(":")[0]} for move in rest]
    aside = {"card": game["position"]["cells"][0], "to": "cell"}
    api.post(f"{path}/batch", {"actions": [aside, {"type": "undo"}, first, aside, *rest]})


def test_every_screen_gives_card_moves_against_par(visitor):
    table = visitor.open()
    page = table.page
    expect(page.locator("#game-score")).to_have_text("Par 75: the fewest card moves that win")
    table.click("6D")
    expect(page.locator("#game-score")).to_have_text("1 card move, par 75")
    table.press("Undo")
    table.expect_moves(0)
    win_with_a_needless_move(visitor)
    page.reload()
    score = "76 card moves, 1 over par"
    expect(page.get_by_role("region", name="Result")).to_contain_text(score)
    expect(page.locator("#game-score")).to_have_text(score)
    table.visit("History")
    expect(page.get_by_role("listitem")).to_contain_text(score)
    page.get_by_role("link", name="Replay").click()
    expect(page.locator(".replay .notice")).to_contain_text(score)


def test_a_replay_charts_wasted_moves_and_has_the_best_move_at_any_step(visitor):
    page = visitor.open().page
    win_with_a_needless_move(visitor)
    page.goto(f"{page.url}#replay/{visitor.game()['id']}")
    bars = page.get_by_label("Costly moves").get_by_role("button")
    expect(bars).to_have_attribute("title", "Step 4 wasted 1 card move")
    bars.click()
    expect(page.locator(".timeline")).to_contain_text("2 of hearts to a cell: wasted 1 card move")
    expect(page.locator(".best")).to_contain_text("Better: the 6 of diamonds")
    expect(page.locator(".replay .hinted")).to_have_attribute("data-card", "6D")

    # Step 1 was undone, so it is not in the analysis.
    replay = page.get_by_label("Replayed table")
    for step, card in ((3, "6D"), (1, "9C")):
        page.get_by_role("slider").fill(str(step))
        expect(replay.locator(".card.hinted")).to_have_attribute("data-card", card)
    expect(page.locator(".best")).to_contain_text(
        "Best from here: the 9 of clubs onto the 10 of clubs"
    )


def test_play_goes_on_in_silence_when_par_cannot_be_had(visitor):
    visitor.provokes(429)
    visitor.context.route("**/par?*", lambda route: route.fulfill(status=429), times=1)
    table = visitor.open()
    next_frame(table.page)
    expect(table.page.locator("#game-score")).to_be_empty()
    expect(table.page.locator("#connection")).to_be_empty()
    table.click("6D")
    expect(table.page.locator("#game-score")).to_have_text("1 card move, par 75")


def test_a_win_reaches_the_statistics_and_the_leaderboard_with_names_as_text(visitor, server):
    rival = server.api.guest(name=MARKUP)
    rival.win(rival.new_game(daily="today"))
    table = visitor.open()
    page = table.page
    table.visit("Daily")
    table.press("Play this deal")
    expect(page.locator("#game-name")).to_contain_text("Daily")
    visitor.api.win(visitor.path)

    table.visit("Daily")
    page.get_by_label("Your name").fill(f"{MARKUP}!")
    day, week = (page.get_by_role("region", name=name) for name in ("Leaderboard", "The week"))
    for ranking in (day, week):
        expect(ranking.locator(".mine")).to_contain_text(f"{MARKUP}! (you)")
        expect(ranking.get_by_role("cell", name=MARKUP, exact=True)).to_be_visible()
    board = visitor.api.get(f"/v1/deals/{visitor.game()['deal']}/leaderboard")
    made = board["me"]["card_moves"]
    over = f"{made - board['par']} over" if made > board["par"] else "on"
    expect(day.locator(".mine td").nth(2)).to_have_text(f"{made}{over} par")
    expect(page.locator("#view img, #view b")).to_have_count(0)

    table.visit("Stats")
    expect(page.get_by_role("img", name="1 won, 0 resigned")).to_be_visible()
    expect(page.locator("#view .figures")).to_contain_text("Win rate100%")


def test_the_weeks_standings_open_around_the_player(new_visitor, new_server, sqlite_url):
    server = new_server(database_url=sqlite_url).start()
    visitor = new_visitor(server)
    table = visitor.open()
    for player in [*(server.api.guest() for _ in range(12)), visitor.api, server.api.guest()]:
        player.win(player.new_game(daily="today"))
    table.visit("Daily")
    ranks = table.page.get_by_role("region", name="The week").locator("tbody td:first-child")
    expect(ranks).to_have_text(list(map(str, range(8, 15))))

    visitor.provokes(503)
    table.page.route("**/standings?*", lambda route: route.fulfill(status=503))
    table.page.reload()
    expect(table.page.get_by_role("region", name="The week")).to_contain_text("cannot be had")
    expect(table.page.locator(".mine")).to_contain_text("13")
