"""What the page tells a player of their races: starts, results, rematches and the time left."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.races import OPEN, deal, id_of, new_race, rows
from tests.web.browser import Table, eventually, requests_within, stop_clock, wait_for_answers
from tests.web.test_races import HIDEABLE, WRONG_DATE, follow, join, play, race_table, solution
from tests.web.test_surroundings import is_in_sight, overlap

pytestmark = pytest.mark.slow

CHALLENGE = OPEN | {"duration": 86_400, "max_entrants": 2}
# The promise is two seconds, of which the network may have one.
TICK_MS = 1000
CALM_MS = 5000


@pytest.fixture
def ann(server):
    return server.api.guest(name="Ann")


@pytest.fixture
def table(visitor):
    visitor.context.clock.install()
    visitor.context.add_init_script(HIDEABLE)
    return visitor.open()


def banner(page):
    return page.locator("#race-banner")


def reload(table):
    table.page.reload()
    table.settle()


def let_pass(page, milliseconds):
    """With no answer outstanding before or after, so that what the page has not said is final."""
    wait_for_answers(page)
    page.clock.run_for(milliseconds)
    for _ in range(2):  # The list's answer may lead to one more request.
        page.evaluate("fetch('/v1/daily/today').then(() => {})")
        wait_for_answers(page)


def finished_challenge(ann, player):
    race = new_race(ann, player, **CHALLENGE)
    for each in (ann, player):
        each.post(f"{deal(each, race)}/resign")
    return race


def rematch_of(race, host, **body):
    return new_race(host, rematch_of=id_of(race), **body)


def test_the_start_of_any_lobby_is_announced_with_no_connection_held(visitor, table, ann):
    page = table.page
    races = [new_race(ann, visitor.api) for _ in range(3)]
    reload(table)
    stop_clock(visitor.context)
    for race in (races[1], races[2], races[0]):
        wait_for_answers(page)
        ann.post(f"{race}/start")
        page.clock.run_for(TICK_MS)
        expect(banner(page).get_by_role("link")).to_have_attribute("href", f"#race/{id_of(race)}")
        assert page.evaluate("held") <= 1  # The game on the page's own table.


@pytest.mark.parametrize("drop", ["refused", "silent"])
@pytest.mark.parametrize("screen", ["stats", "lobby"])
def test_a_start_is_told_as_soon_as_the_connection_is_back(visitor, table, ann, drop, screen):
    visitor.provokes("net::ERR_", 409)  # The page's clock runs ahead, so it may deal too early.
    page, race = table.page, new_race(ann, visitor.api)
    lost = []
    page.route("**/v1/races/*wait=*", lambda route: lost.append(route))
    page.evaluate(
        "to => location.hash = to", "stats" if screen == "stats" else f"race/{id_of(race)}"
    )
    expect(page.get_by_role("heading", name=re.compile("Statistics|The lobby"))).to_be_visible()
    wait_for_answers(page)
    stop_clock(visitor.context)
    is_down = True

    def network(route):
        if not is_down:
            route.continue_()
        elif drop == "refused":
            route.abort()
        else:
            lost.append(route)

    page.route("**/v1/races?*", network)
    for _ in range(4):
        with page.expect_request("**/v1/races?*"):
            page.clock.run_for(TICK_MS)
    ann.post(f"{race}/start")
    is_down = False
    page.clock.run_for(TICK_MS)

    def is_told():
        page.clock.run_for(1)
        return page.get_by_role("timer").count()

    eventually(page, is_told, 1)


def test_a_start_is_announced_over_a_dialog(visitor, table, ann):
    race = new_race(ann, visitor.api)
    reload(table)
    table.press("How to play")
    ann.post(f"{race}/start")
    banner(table.page).get_by_role("link", name="Go to it").click()
    expect(table.page.get_by_role("dialog")).to_have_count(0)
    race_table(visitor)


def test_the_start_of_a_race_with_late_entry_is_announced_once(visitor, table, ann):
    race = new_race(ann, visitor.api, late_entry=True)
    reload(table)
    ann.post(f"{race}/start")
    expect(banner(table.page)).to_contain_text("Your race has started.")
    banner(table.page).get_by_role("link").click()
    expect(table.page.get_by_role("heading", name="The lobby")).to_be_visible()
    table.visit("Stats")
    let_pass(table.page, CALM_MS)
    expect(banner(table.page)).to_be_empty()


@pytest.mark.parametrize("size", [(360, 640), (640, 360), (1280, 720)], ids=str)
def test_an_announcement_leaves_the_table_as_it_is(new_visitor, ann, size):
    visitor = new_visitor(viewport=dict(zip(("width", "height"), size, strict=True)))
    table = visitor.open()
    race = new_race(ann, visitor.api)
    reload(table)
    before = table.element.bounding_box(), table.card("8C").bounding_box()
    ann.post(f"{race}/start")
    assert is_in_sight(banner(table.page).get_by_role("link", name="Go to it"))
    assert (table.element.bounding_box(), table.card("8C").bounding_box()) == before
    assert not overlap(banner(table.page).bounding_box(), before[0])


def test_a_player_with_no_race_under_way_is_not_asked_about(visitor, table):
    stop_clock(visitor.context)
    wait_for_answers(table.page)
    assert "GET /v1/races" not in requests_within(table.page, 2 * CALM_MS)


def test_a_cancelled_race_is_announced(visitor, table, ann):
    visitor.provokes(404)
    race = new_race(ann, visitor.api)
    reload(table)
    ann.delete(race)
    expect(banner(table.page)).to_contain_text("Your race was cancelled.")
    table.press("Hide")
    expect(banner(table.page)).to_be_empty()


def test_a_finished_challenge_and_a_rematch_are_announced_until_they_are_seen(visitor, table, ann):
    page = table.page
    race = new_race(visitor.api, ann, **CHALLENGE)
    visitor.api.post(f"{deal(visitor.api, race)}/resign")
    reload(table)
    ann.win(deal(ann, race))
    page.clock.run_for(CALM_MS)

    def read_after_a_reload(news, on_its_screen):
        expect(banner(page)).to_contain_text(news)
        reload(table)
        expect(banner(page)).to_contain_text(news)
        banner(page).get_by_role("link").click()
        expect(page.get_by_text(on_its_screen)).to_be_visible()
        table.visit("Play")
        reload(table)
        let_pass(page, CALM_MS)
        expect(banner(page)).to_be_empty()

    read_after_a_reload("Your challenge is over.", "Ann won.")
    rematch_of(race, ann, **OPEN)
    page.clock.run_for(CALM_MS)
    read_after_a_reload("Ann offers a rematch.", "Join the rematch")


def test_an_offer_comes_before_a_result_and_another_races_news_says_so(visitor, table, ann):
    page = table.page
    rematch_of(finished_challenge(ann, visitor.api), ann, **OPEN)
    reload(table)
    expect(banner(page)).to_contain_text("Ann offers a rematch.")
    banner(page).get_by_role("link").click()
    finished_challenge(ann, visitor.api)
    page.clock.run_for(CALM_MS)
    expect(banner(page)).to_contain_text("Your other challenge is over.")


def test_a_result_in_a_hidden_tab_has_not_been_seen(visitor, table, ann):
    race = finished_challenge(ann, visitor.api)
    visitor.context.add_init_script("window.isHidden = location.hash !== ''")
    hidden = follow(visitor, f"{visitor.server.url}/#race/{id_of(race)}")
    expect(hidden.get_by_text("This race is over.")).to_be_visible()
    reload(table)
    expect(banner(table.page)).to_contain_text("Your challenge is over.")
    hidden.evaluate("hide(false)")
    expect(banner(table.page)).to_be_empty()


def test_a_rematch_is_offered_only_until_it_starts(visitor, table, ann):
    page, race = table.page, finished_challenge(ann, visitor.api)
    rematch = rematch_of(race, ann, late_entry=False)
    reload(table)
    expect(banner(page)).to_contain_text("Ann offers a rematch.")
    ann.post(f"{rematch}/start")
    expect(banner(page)).to_contain_text("Your challenge is over.")

    race = finished_challenge(ann, visitor.api)
    rematch = rematch_of(race, ann, late_entry=False)
    page.goto(f"{visitor.server.url}/#race/{id_of(race)}")
    expect(page.get_by_role("button", name="Join the rematch")).to_be_visible()
    ann.post(f"{rematch}/start")
    expect(page.get_by_text("The rematch has gone ahead without you.")).to_be_visible()
    expect(page.get_by_role("button", name=re.compile("ematch"))).to_have_count(0)
    expect(page.locator("#view").get_by_role("link", name="Race a friend")).to_be_visible()


def test_a_new_browser_is_not_told_of_old_races(new_visitor, new_server, sqlite_url, server_clock):
    server = new_server(database_url=sqlite_url).start()
    ann, bob = server.api.guest(), server.api.guest()
    finished_challenge(ann, bob)
    server_clock.hold(seconds_later=9 * 86_400)
    finished_challenge(ann, bob)
    visitor = new_visitor(server)
    visitor.store({f"seahaven {server.url} token": bob.secret})
    table = visitor.open()
    table.press("Hide")
    expect(banner(table.page)).to_be_empty()


def test_history_names_the_opponents(visitor, table, server, ann):
    others = [server.api.guest(name=name) for name in ("<b>Bob</b>", None, "Dan")]
    new_race(ann, visitor.api)
    new_race(ann, *others, visitor.api)
    table.visit("History")
    expect(table.page.get_by_role("list", name="Races").locator("strong")).to_have_text(
        [
            "Seahaven Towers · Race with Ann, <b>Bob</b>, Anonymous and 1 other",
            "Seahaven Towers · Race with Ann",
        ]
    )


def test_history_shows_when_a_game_finished(new_visitor, new_server, sqlite_url, server_clock):
    visitor = new_visitor(new_server(database_url=sqlite_url).start())
    table = visitor.open()
    games = [visitor.api.new_game(deal=number) for number in ("2", "3")]
    times = []
    for game in reversed(games):
        server_clock.hold(seconds_later=3600)
        times.insert(0, visitor.api.win(game)["finished_at"])
    table.visit("History")
    name = "it => new Date(it).toLocaleString(undefined, {dateStyle: 'medium', timeStyle: 'short'})"
    shown = table.page.get_by_role("list", name="Finished games").locator("li > small")
    expect(shown).to_contain_text([table.page.evaluate(name, time) for time in times])


def test_a_friend_leaves_a_challenge_and_enters_it_again(visitor, server, ann):
    race = new_race(ann, **CHALLENGE)
    link = f"{server.url}/#race/{id_of(race)}"
    join(visitor, link, "Bob")
    Table(visitor.page).press("Leave")
    expect(visitor.page.locator("#table")).to_be_visible()
    assert rows(ann, race) == [("Ann",)]
    join(visitor, link, "Bob")
    assert rows(ann, race) == [("Ann",), ("Bob",)]


def test_a_late_friend_is_told_the_time_that_they_will_have(
    new_visitor, new_server, sqlite_url, server_clock
):
    server = new_server(database_url=sqlite_url).start()
    visitor = new_visitor(server)
    visitor.context.add_init_script(WRONG_DATE)
    server_clock.hold()
    race = new_race(server.api.guest(), **CHALLENGE)
    server_clock.hold(seconds_later=86_400 - 170)
    page = follow(visitor, f"{server.url}/#race/{id_of(race)}")
    told = re.compile(r"you have only 2:\d\d for the same deal .* not the full 10:00")
    expect(page.locator("#view")).to_contain_text(told)
    page.get_by_role("button", name="Join").click()
    expect(page.get_by_role("heading", name="The lobby")).to_be_visible()
    expect(page.locator("#view")).to_contain_text(told)


def test_the_first_to_win_is_told_so(visitor, server, ann):
    join(visitor, f"{server.url}/#race/{id_of(new_race(ann, **CHALLENGE))}", "Bob")
    Table(visitor.page).press("Play now")
    table = race_table(visitor)
    play(table, solution(table, visitor.api))
    expect(visitor.page.get_by_text(re.compile(r"You won the deal in \d:\d\d\."))).to_be_visible()


def test_a_refusal_on_a_races_screen_is_in_a_players_words(visitor, server, ann):
    visitor.provokes(409)
    race = new_race(ann, **CHALLENGE)
    visitor.context.route("**/v1/races/*wait=*", lambda route: route.fulfill(status=503))
    join(visitor, f"{server.url}/#race/{id_of(race)}", "Bob")
    deal(visitor.api, race)  # As on another device.
    Table(visitor.page).press("Leave")
    expect(visitor.page.get_by_text("it is too late to leave")).to_be_visible()
