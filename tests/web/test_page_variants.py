"""Choosing a variant on the page, and the screens that follow the choice."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.support.races import new_race
from tests.web.browser import next_frame, shown, wait_for_answers
from tests.web.test_games import lose
from tests.web.test_races import fits, join, play, race_table, solution

pytestmark = pytest.mark.slow

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
LANDSCAPE = PHONE | {"viewport": {"width": 640, "height": 360}}
TITLES = ["Seahaven Towers", "Relaxed Seahaven", "Baker's Game", "FreeCell"]
RANK_NAMES = {"A": "Ace", "T": "10", "J": "Jack", "Q": "Queen", "K": "King"}
SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}


def radio(page, name):
    return page.get_by_role("radio", name=name)


def picker(page):
    return page.get_by_role("combobox", name="Game")


def deal(table):
    with table.opening_a_game():
        table.answer("Deal")
    table.tap_aside()
    return shown(table)


def new_game(table, *choices):
    table.press("New")
    for choice in choices:
        radio(table.page, choice).check()
    return deal(table)


def watch_for_proofs(visitor):
    """A list that grows with each request that could start a proof of par."""
    asked = []

    def note(request):
        if "/par?" in request.url or "shortest" in (request.post_data or ""):
            asked.append(request.url)

    visitor.context.on("request", note)
    return asked


def card_name(card):
    return f"{RANK_NAMES.get(card[0], card[0])} of {SUIT_NAMES[card[1]]}"


def target_in_words(move, before):
    """The end of a move's name, such as "onto the 9 of clubs"."""
    kind, _, number = move["to"].partition(":")
    if kind != "column":
        return {"cell": "to a cell", "foundation": "to the foundation"}[kind]
    column = before["columns"][int(number)]
    return f"onto the {card_name(column[-1])}" if column else "to an empty column"


def win_by_touch(table, visitor):
    """Taps a card where that makes the solution's move, and otherwise drags it."""
    game, gestures = visitor.game(), set()
    position, rules = game["position"], game["rules"]
    for number, move in enumerate(visitor.api.solution(visitor.path), 1):
        wanted, tapped = (
            visitor.api.post("/v1/validate", {"position": position, "rules": rules, "moves": [it]})
            for it in (move, {"card": move["card"]})
        )
        position = wanted["position"]
        if tapped["position"] == position:
            table.tap_aside()
            table.card(move["card"]).tap(position={"x": 15, "y": 8})
            gestures.add("tap")
        else:
            table.swipe(move["card"], move["to"])
            gestures.add("drag")
        table.expect_moves(number)
        assert table.position()["columns"] == position["columns"]
    return gestures


def test_a_newcomer_wins_freecell_617_on_a_phone_and_replays_it(new_visitor):
    visitor = new_visitor(**PHONE)
    proofs = watch_for_proofs(visitor)
    table = visitor.open("/")
    page, api = table.page, visitor.api
    move = visitor.game()["legal_moves"][0]
    table.swipe(move["card"], move["to"])
    table.expect_moves(1)
    seahaven = visitor.path
    before = api.get(seahaven), api.get("/v1/me/stats")

    page.get_by_role("button", name="New", exact=True).tap()
    radio(page, "FreeCell").tap()
    page.get_by_label("Deal number").fill("617")
    assert deal(table)["variant"] == "freecell"
    assert table.position()["columns"][0] == ["7D", "TD", "TH", "KD", "4C", "4S", "JD"]
    expect(page.locator("#table > [slot=caption]")).to_have_text(
        ["FreeCell", "Deal 617", "0 card moves"]
    )

    assert win_by_touch(table, visitor) == {"tap", "drag"}
    score = f"{visitor.game()['counts']['card_moves']} card moves"
    result = page.get_by_role("region", name="Result")
    expect(result).to_contain_text("FreeCell · Deal 617")
    expect(result.locator(".score")).to_have_text(score)
    expect(result).to_contain_text("You are number")

    table.visit("History")
    row = page.get_by_role("list", name="Finished games").get_by_role("listitem")
    expect(row).to_contain_text("FreeCell · Deal 617")
    assert fits(page)
    row.get_by_role("link", name="Replay").tap()
    expect(page.locator(".replay .caption")).to_contain_text("FreeCell · Deal 617")
    expect(page.locator(".replay .notice p")).to_have_text(score)
    expect(page.locator(".best")).to_be_hidden()
    events = api.every(f"{visitor.path}/events")
    for earlier, event in pairwise(events):
        page.get_by_role("slider").fill(str(event["version"]))
        words = target_in_words(event["move"], earlier["position"])
        expect(page.locator("[data-part=caption]")).to_contain_text(words)

    table.visit("Stats")
    expect(page.locator("#view .figures")).to_contain_text("Won1")
    picker(page).select_option(label="Seahaven Towers")
    expect(page.locator("#view .figures")).to_contain_text("Won0")
    assert (api.get(seahaven), api.get("/v1/me/stats")) == before
    assert {url.rpartition("?")[2] for url in proofs} == {"variant=seahaven"}


def test_two_browsers_race_bakers_game_from_one_link(new_visitor):
    ann, bob = new_visitor(), new_visitor(**PHONE)
    table = ann.open()
    table.visit("Race a friend")
    picker(ann.page).select_option(label="Baker's Game")
    table.press("Play now")
    link = ann.page.get_by_label("Link to the race").input_value()
    expect(ann.page.locator("#view")).to_contain_text("the same deal of Baker's Game")

    invited = bob.open(f"/#{link.partition('#')[2]}")
    expect(bob.page.locator("#view")).to_contain_text("invites you")
    expect(bob.page.locator("#view")).to_contain_text("the same deal of Baker's Game")
    invited.press("How to play")
    expect(bob.page.get_by_role("dialog")).to_contain_text("How to play Baker's Game")
    bob.page.close()
    join(bob, link, "Bob")
    expect(ann.page.get_by_role("list", name="Players")).to_contain_text("Bob")
    table.press("Start")
    anns, bobs = race_table(ann), race_table(bob)
    assert anns.position() == bobs.position()
    assert (shown(bobs)["variant"], len(bobs.position()["columns"])) == ("bakers_game", 8)

    moves = solution(anns, ann.api)
    play(bobs, moves)
    expect(anns.element.get_by_role("list", name="Rivals")).to_contain_text("won in")
    play(anns, moves)
    expect(ann.page.get_by_text("Bob won.")).to_be_visible()
    expect(bob.page.get_by_role("heading", name="The race in Baker's Game")).to_be_visible()
    assert fits(bob.page)
    table.visit("History")
    expect(ann.page.get_by_role("list", name="Races")).to_contain_text("Baker's Game · Race")


def test_each_variant_keeps_its_own_choices_and_seahaven_those_of_release_2(visitor):
    stored = {"sequence_moves": False, "autoplay": True}
    visitor.store({"seahaven.rules": stored, "seahaven.kind": "hard"})
    table = visitor.open()
    page = table.page
    runs, autoplay = (page.get_by_role("checkbox", name=it) for it in ("Move a run", "Fill the"))

    table.press("New")
    expect(radio(page, "Hard")).to_be_checked()
    radio(page, "Relaxed Seahaven").check()
    expect(runs).to_be_hidden()
    expect(radio(page, "Hard")).to_be_hidden()
    assert deal(table)["rules"] == {"sequence_moves": True, "autoplay": True}

    table.press("New")
    radio(page, "FreeCell").check()
    autoplay.uncheck()
    deal(table)
    visitor.api.post(f"{visitor.path}/resign")
    page.reload()
    with table.settle().opening_a_game():
        table.press("Next deal")
    game = shown(table)
    assert (game["variant"], game["rules"]["autoplay"]) == ("freecell", False)

    table.press("New")
    expect(radio(page, "FreeCell")).to_be_checked()
    expect(autoplay).not_to_be_checked()
    radio(page, "Seahaven Towers").check()
    game = deal(table)
    assert (game["variant"], game["difficulty"], game["rules"]) == ("seahaven", "hard", stored)


def test_cancelling_the_dialog_chooses_nothing_and_a_microsoft_number_may_say_so(visitor):
    table = visitor.open()
    table.press("New")
    radio(table.page, "Baker's Game").check()
    table.answer("Cancel")
    table.press("New")
    expect(radio(table.page, "Seahaven Towers")).to_be_checked()
    table.page.get_by_label("Deal number").fill("ms617")
    radio(table.page, "FreeCell").check()
    game = deal(table)
    assert (game["variant"], game["deal"]) == ("freecell", "617")


@pytest.mark.parametrize("screen", [PHONE, LANDSCAPE], ids=["portrait", "landscape"])
def test_the_dialog_fits_a_phone_and_its_games_hold_still(new_visitor, screen):
    table = new_visitor(**screen).open()
    page, places = table.page, []
    table.press("New")
    for title in TITLES:
        radio(page, title).tap()
        next_frame(page)
        places.append(radio(page, "FreeCell").bounding_box())
        assert page.get_by_role("dialog").evaluate(
            "it => it.scrollWidth <= it.clientWidth && it.scrollHeight <= it.clientHeight"
        )
    assert places == places[:1] * len(TITLES)


@pytest.mark.parametrize("screen", [PHONE, LANDSCAPE], ids=["portrait", "landscape"])
def test_a_refused_number_is_explained_above_the_buttons(new_visitor, screen):
    visitor = new_visitor(**screen)
    visitor.provokes(422)
    table = visitor.open()
    table.click("6D")
    table.expect_moves(1)
    table.press("New")
    table.page.get_by_label("Deal number").fill("ms32000")
    table.answer("Deal")
    error = table.page.locator("#new-game-error")
    expect(error).not_to_be_empty()
    line, buttons = error.bounding_box(), table.page.locator("#new-game .buttons").bounding_box()
    assert line["y"] + line["height"] <= buttons["y"] + 1


def test_the_dailys_screen_switches_variant_and_ranks_without_par(
    new_visitor, new_server, sqlite_url, server_clock
):
    server_clock.hold()  # A win counts in the standings only on its own day.
    visitor = new_visitor(new_server(database_url=sqlite_url).start())
    table = visitor.open()
    page, view = table.page, table.page.locator("#view")
    won = visitor.api.win(visitor.api.new_game(variant="freecell", daily="today"))
    day, made = won["daily"], str(won["counts"]["card_moves"])
    page.goto(f"{page.url}#daily/{day}")
    expect(view).to_contain_text("Nobody has won this deal yet.")

    picker(page).focus()
    picker(page).select_option(label="FreeCell")
    expect(view).to_contain_text(f"deal of FreeCell. It can be won. You won it in {made} card")
    expect(picker(page)).to_be_focused()
    assert page.url.endswith(f"#daily/{day}/freecell")
    week = page.get_by_role("region", name="The week")
    expect(week.locator("th")).to_have_text(["#", "Player", "Wins", "Card moves"])
    expect(week.locator("td").last).to_have_text(made)
    expect(page.get_by_role("region", name="Leaderboard").locator("td").nth(2)).to_have_text(made)

    page.get_by_role("link", name="Earlier").click()
    with table.opening_a_game():
        table.press("Play this deal")
    assert (visitor.game()["variant"], visitor.game()["daily"] < day) == ("freecell", True)
    for screen in ("Stats", "Race a friend", "Daily"):
        table.visit(screen)
        expect(picker(page)).to_have_value("freecell")
    assert page.url.endswith("#daily/today/freecell")


def test_a_late_answer_does_not_show_under_another_variant(visitor):
    table = visitor.open()
    page, held = table.page, []
    table.visit("Stats")
    page.route("**/stats?variant=freecell*", lambda route: held.append(route))
    with page.expect_request("**/stats?variant=freecell*"):
        picker(page).select_option("freecell")
    picker(page).select_option("seahaven")
    expect(page.locator("#view")).to_contain_text("By difficulty")
    held[0].continue_()
    wait_for_answers(page)
    next_frame(page)
    expect(page.locator("#view .figures")).to_contain_text("Puzzle rating")


def test_difficulties_and_puzzles_stay_with_seahaven(visitor):
    visitor.store({"seahaven.variant": "bakers_game"})
    table = visitor.open("/")
    page = table.page
    assert visitor.game()["variant"] == "bakers_game"
    table.visit("Stats")
    expect(page.locator("#view .figures")).to_contain_text("Played")
    for word in ("difficulty", "Puzzle", "null"):
        expect(page.locator("#view")).not_to_contain_text(word)
    table.visit("Puzzles")
    expect(page.locator("#view .pile.column")).to_have_count(10)
    page.get_by_role("link", name="Daily deal streak").click()
    expect(picker(page)).to_have_value("seahaven")


def test_the_praise_is_for_the_finished_games_own_variant(visitor):
    table = visitor.open("/?variant=bakers_game&deal=2")
    api = visitor.api
    api.win(api.new_game(variant="bakers_game", winnable=True))
    api.win(visitor.path)
    rank = api.get("/v1/deals/2/leaderboard", variant="bakers_game")["me"]["rank"]
    expect(table.page.get_by_role("region", name="Result")).to_contain_text(
        f"You are number {rank} on this deal. That is 2 wins in a row."
    )
    with table.opening_a_game():
        table.press("Next deal")
    assert visitor.game()["variant"] == "bakers_game"


def test_history_filters_games_and_races_and_keeps_that_through_a_replay(visitor):
    table = visitor.open()
    page, api = table.page, visitor.api
    for variant in ("seahaven", "freecell"):
        api.win(api.new_game(variant=variant, deal="1"))
        new_race(api, variant=variant)
    names = page.locator("#view li strong")
    table.visit("History")
    expect(names).to_have_count(4)
    picker(page).select_option(label="Relaxed Seahaven")
    expect(page.locator("#view")).to_contain_text(" appear here once")
    picker(page).select_option(label="FreeCell")
    expect(names).to_have_text(["FreeCell · Race", "FreeCell · Deal 1"])

    page.get_by_role("link", name="Replay").click()
    expect(page.get_by_role("slider")).to_be_visible()
    page.go_back()
    expect(names).to_have_text(["FreeCell · Race", "FreeCell · Deal 1"])
    picker(page).select_option(label="All games")
    expect(names).to_have_count(4)
    table.visit("Stats")
    expect(picker(page)).to_have_value("seahaven")


def test_help_is_for_the_variant_in_sight(visitor):
    table = visitor.open("/?variant=freecell&deal=1")
    page = table.page

    def help_text():
        table.press("How to play")
        text = page.get_by_role("dialog").inner_text()
        page.keyboard.press("Escape")
        return text

    freecell = help_text()
    assert all(it in freecell for it in ("FreeCell", "other colour", "Any card may", "1 to 8"))
    assert "Par" not in freecell
    table.visit("Stats")
    picker(page).select_option(label="Relaxed Seahaven")
    relaxed = help_text()
    assert all(it in relaxed for it in ("same suit", "Only a King", "any length", "1 to 0", "Par"))
    page.goto(f"{visitor.server.url}/#replay/{visitor.game()['id']}")
    expect(page.get_by_role("slider")).to_be_visible()
    assert help_text() == freecell


def test_a_lost_freecell_game_is_reviewed_and_played_on_without_par(visitor):
    proofs = watch_for_proofs(visitor)
    table = visitor.open("/?variant=freecell&deal=1941")
    page, path = table.page, visitor.path
    lose(visitor)
    visitor.api.post(f"{path}/resign")
    before = visitor.api.every(f"{path}/events")[-3]["position"]
    review = visitor.api.get(f"{path}/review")
    expect(page.get_by_role("region", name="Result")).to_contain_text(review["lesson"])
    with table.opening_a_game():
        table.press("Try again")
    assert (visitor.game()["variant"], visitor.game()["deal"]) == ("freecell", "1941")

    page.goto(f"{page.url}#replay/{path.rpartition('/')[2]}")
    expect(page.get_by_title("The losing move")).to_be_visible()
    table.press("End")
    expect(page.locator(".best")).to_be_empty()
    table.press("Show me")
    expect(page.locator(".best")).to_contain_text(target_in_words(review["better_move"], before))
    with table.opening_a_game():
        table.press("Play on with the coach")
    assert (visitor.game()["position"], proofs) == (before, [])
