"""Races on the page and in the element."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.balancer import Balancer
from tests.support.races import OPEN, deal, id_of, new_race
from tests.web.browser import Table, eventually, requests_within, stop_clock, wait_for_answers

pytestmark = pytest.mark.slow

PHONE = {"viewport": {"width": 360, "height": 640}}
TIME_LIMIT, COUNTDOWN = 300, 3
TOKEN_GRACE_MS, POLL_INTERVAL_MS = 1000, 3000
LISTS = ("Races", "Open games")
WRONG_DATE = "{ const real = Date.now; Date.now = () => real() + 86_400_000; }"


def make_race(visitor, kind):
    """Two taps, which give the link."""
    table = visitor.open()
    table.visit("Race a friend")
    table.press(kind)
    table.tap_aside()
    return visitor.page.get_by_label("Link to the race").input_value()


def follow(visitor, link):
    visitor.page = visitor.context.new_page()
    visitor.page.goto(link)
    return visitor.page


def join(visitor, link, name):
    page = follow(visitor, link)
    page.get_by_label("Your name").fill(name)
    page.get_by_role("button", name="Join").click()
    expect(page.get_by_role("heading", name="The lobby")).to_be_visible()


def race_table(visitor):
    table = Table(visitor.page, "#race-table")
    expect(table.element.get_by_role("timer")).to_have_text(re.compile(r"\d:\d\d left"))
    return table.settle()


def play(table, moves):
    table.element.evaluate("(it, moves) => moves.forEach(move => it.current.move(move))", moves)


def solution(table, api):
    return api.solution(f"/v1/games/{table.element.evaluate('it => it.current.id')}")


def expect_countdown(page):
    """The page's clock is stopped, and moves only enough for the timers that have no delay."""

    def shown():
        page.clock.run_for(1)
        return page.get_by_role("timer").all_inner_texts()

    eventually(page, shown, [f"Starts in 0:0{COUNTDOWN}"])


def run_out_the_time(page, server_clock):
    """The page asks again a second before the limit, and so is waiting when that comes."""
    server_clock.hold(seconds_later=TIME_LIMIT - 1)
    with page.expect_request("**/v1/races/*wait=*"):
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    server_clock.hold(seconds_later=2)


def fits(page):
    return page.evaluate(
        """() => [document.body, document.querySelector("#view")]
            .every(it => it.scrollWidth <= innerWidth)"""
    )


@pytest.fixture
def balancer():
    with Balancer() as running:
        yield running


def test_two_profiles_on_two_nodes_race_from_one_link(
    new_visitor, new_server, database_url, balancer, server_clock
):
    first, second = (new_server(database_url=database_url).start() for _ in range(2))
    ann, bob = new_visitor(first), new_visitor(balancer, **PHONE)
    balancer.node = second
    bob.context.clock.install()
    bob.context.add_init_script(WRONG_DATE)
    bob.provokes("net::ERR_")

    link = make_race(ann, "Play now")
    own_game = ann.path
    ann.api.post(f"{own_game}/moves", {"card": "8C"})
    join(bob, link.replace(first.url, balancer.url), "<b>Bob</b>")
    expect(ann.page.get_by_role("list", name="Players")).to_contain_text("<b>Bob</b>")
    stop_clock(bob.context)
    server_clock.hold()
    ann.page.get_by_role("button", name="Start").click()
    expect_countdown(bob.page)
    server_clock.release()
    bob.context.clock.resume()
    anns, bobs = race_table(ann), race_table(bob)
    assert anns.position() == bobs.position()
    race = f"/v1/races/{id_of(link)}"
    assert len({row["deadline"] for row in ann.api.get(race)["leaders"]}) == 1

    moves = solution(anns, ann.api)
    for mover, watcher, visitor in ((anns, bobs, ann), (bobs, anns, bob)):
        play(mover, moves[:-3])
        mover.settle()
        home = visitor.api.get(race)["me"]["cards_home"]
        expect(watcher.element.get_by_role("list", name="Rivals")).to_contain_text(f"{home} home")
    eventually(
        bob.page,
        lambda: any(it["route"].endswith("/batch") for it in second.logged_requests()),
        True,
    )

    second.kill()
    play(bobs, moves[-3:])
    expect(bob.page.get_by_text("No connection")).to_be_visible()
    balancer.node = first
    expect(anns.element.get_by_role("list", name="Rivals")).to_contain_text("won in")
    play(anns, moves[-3:])
    expect(ann.page.get_by_text("<b>Bob</b> won. Par is")).to_be_visible()
    expect(bob.page.get_by_text("You won. Par is")).to_be_visible()
    for visitor in (ann, bob):
        expect(visitor.page.get_by_text(re.compile("(over|on) par$"))).to_have_count(2)
    assert fits(bob.page)

    ann.page.get_by_role("link", name="Replay the winner's game").click()
    expect(ann.page.get_by_role("slider")).to_have_attribute("max", str(len(moves)))
    ann.page.go_back()
    bob.page.get_by_role("button", name="Rematch").click()
    ann.page.get_by_role("button", name="Join the rematch").click()
    expect(bob.page.get_by_role("list", name="Players").get_by_role("listitem")).to_have_count(2)
    bob.page.get_by_role("button", name="Start").click()
    assert race_table(ann).position() == race_table(bob).position()

    assert (ann.path, ann.game()["status"]) == (own_game, "playing")
    anns.visit("History")
    expect(ann.page.get_by_role("list", name="Races").get_by_role("listitem")).to_have_count(2)


def test_a_race_within_a_day_through_a_reload_and_a_second_tab(new_visitor):
    ann, bob, cat = new_visitor(**PHONE), new_visitor(), new_visitor()
    link = make_race(ann, "Play within a day")
    assert fits(ann.page)
    ann.page.get_by_role("button", name="Play now").click()
    table = race_table(ann)
    moves = solution(table, ann.api)
    play(table, moves[:5])
    position = table.position()
    ann.page.reload()
    assert race_table(ann).position() == position
    first_tab = ann.page
    follow(ann, link)
    play(race_table(ann), moves[5:])
    expect(first_tab.get_by_text("Send the link to a friend")).to_be_visible()
    expect(first_tab.get_by_label("Link to the race")).to_have_value(link)

    join(bob, link, "Bob")
    expect(follow(cat, link).get_by_text("This race is full.")).to_be_visible()
    expect(first_tab.get_by_label("Link to the race")).to_be_hidden()
    bob.page.get_by_role("button", name="Play now").click()
    race_table(bob).press("Resign")
    Table(bob.page).answer("Resign")
    for page in (first_tab, bob.page, cat.page):
        expect(page.get_by_text("This race is over.")).to_be_visible()
    expect(cat.page.locator("#view").get_by_role("link", name="Race a friend")).to_be_visible()


def test_a_race_that_is_cancelled_leads_to_a_new_one(visitor, server):
    host = server.api.guest()
    race = new_race(host)
    visitor.provokes(404)
    join(visitor, f"{server.url}/#race/{id_of(race)}", "Bob")
    host.delete(race)
    for _ in range(2):
        expect(visitor.page.get_by_text("That race has been cancelled")).to_be_visible()
        expect(visitor.page.get_by_role("button", name="Play now")).to_be_visible()
        visitor.page.reload()


HIDEABLE = """Object.defineProperty(document, "hidden", {get: () => Boolean(window.isHidden)});
window.hide = hidden => {
    window.isHidden = hidden;
    document.dispatchEvent(new Event("visibilitychange"));
};
window.held = 0;
{
    const send = fetch;
    window.fetch = (url, options) => {
        if (!/wait=[1-9]/.test(url)) return send(url, options);
        window.held++;
        return send(url, options).finally(() => window.held--);
    };
}"""


def test_a_race_is_announced_and_in_reach_from_any_screen(visitor, server):
    host = server.api.guest(name="Ann")
    race = new_race(host)
    join(visitor, f"{server.url}/#race/{id_of(race)}", "Bob")
    page, table = visitor.page, Table(visitor.page, "#table")
    expect(page.get_by_role("list", name="Players")).to_contain_text("Ann (host)")
    table.visit("Stats")
    expect(page.get_by_role("heading", name="Statistics")).to_be_visible()
    host.post(f"{race}/start")
    expect(page.get_by_text("Your race is on.")).to_be_visible()
    page.get_by_role("link", name="Go to it").click()
    racing = race_table(visitor)
    expect(page.get_by_text("Your race is on.")).to_have_count(0)
    expect(racing.element.get_by_role("button", name="Hint")).to_be_disabled()
    page.keyboard.press("h")
    play(racing, solution(racing, visitor.api)[:1])
    position = racing.position()
    expect(racing.notice).to_be_empty()

    for screen, rows in (("Race a friend", "Your races"), *(("History", it) for it in LISTS)):
        table.visit(screen)
        if rows != "Open games":
            expect(page.get_by_role("list", name=rows)).to_contain_text(re.compile(r"9:\d\d left"))
        page.get_by_role("list", name=rows).get_by_role("link", name="Continue").click()
        assert race_table(visitor).position() == position

    racing.press("Resign")
    racing.answer("Resign")
    page.get_by_role("button", name="Rematch").click()  # Ann never dealt.
    expect(page.get_by_role("heading", name="The lobby")).to_be_visible()


def test_a_typed_name_is_kept_and_starting_alone_asks_first(visitor):
    race = f"/v1/races/{id_of(make_race(visitor, 'Play now'))}"
    page, table = visitor.page, Table(visitor.page)
    page.get_by_label("Your name").press_sequentially("Ann Lee")
    expect(page.get_by_role("list", name="Players")).to_have_text("Ann Lee (you, host)")
    table.press("Start")
    table.answer("Wait")
    wait_for_answers(page)
    assert visitor.api.get(race)["starts_at"] is None
    table.press("Start")
    table.answer("Start alone")
    race_table(visitor)


def test_a_challenge_can_be_cancelled(visitor):
    visitor.provokes(404)
    race = f"/v1/races/{id_of(make_race(visitor, 'Play within a day'))}"
    table = Table(visitor.page)
    table.press("Cancel the race")
    table.answer("Cancel the race")
    expect(visitor.page.get_by_role("heading", name="Race a friend")).to_be_visible()
    assert visitor.api.refused("GET", race)["code"] == "not_found"


def test_at_the_time_limit_the_game_can_be_played_out(
    new_visitor, new_server, sqlite_url, server_clock
):
    server = new_server(database_url=sqlite_url).start()
    visitor = new_visitor(server)
    server_clock.hold()
    race = new_race(server.api.guest(), **OPEN, time_limit=TIME_LIMIT, duration=600)
    first = visitor.open()
    first.click("8C")
    first.expect_moves(1)
    first.page.close()
    join(visitor, f"{server.url}/#race/{id_of(race)}", "Bob")
    Table(visitor.page).press("Play now")
    table = race_table(visitor)
    moves = solution(table, visitor.api)
    run_out_the_time(table.page, server_clock)
    expect(table.notice).to_contain_text("you can play the game out")
    expect(table.element.get_by_role("button", name="Hint")).to_be_enabled()
    table.drag(moves[0]["card"], moves[0]["to"])
    table.settle().press("See the result")
    table.press("Play it out")
    own = Table(visitor.page, "#table")
    expect(own.element).to_contain_text("Your own game is still open, under History.")
    own.expect_moves(1)
    own.press("Share")
    expect(visitor.page.get_by_role("dialog")).to_contain_text("when the race is over")
    expect(visitor.page.get_by_role("dialog").get_by_label("Link")).to_have_count(0)
    visitor.page.keyboard.press("Escape")
    play(own, moves[1:])
    expect(visitor.page.get_by_role("heading", name="You won!")).to_be_visible()


def test_hidden_tabs_and_finished_races_hold_no_connection(visitor, server):
    visitor.context.clock.install()
    visitor.context.add_init_script(HIDEABLE)
    host = server.api.guest()
    race = new_race(host)
    join(visitor, f"{server.url}/#race/{id_of(race)}", "Bob")
    page = visitor.page
    page.wait_for_function("() => held === 2")  # The race, and the game on the page's own table.
    page.evaluate("hide(true)")
    host.post(f"{race}/start")
    page.clock.fast_forward(POLL_INTERVAL_MS)
    expect(page).to_have_title(re.compile("Your race is on"))
    eventually(page, lambda: host.get(race)["status"], "running")
    for _ in range(2):  # One round hears of the start, and the next could act on it.
        assert "POST /v1/games" not in requests_within(page, POLL_INTERVAL_MS)
        wait_for_answers(page)
    assert (page.evaluate("held"), visitor.api.get(race)["me"]["state"]) == (0, "ready")

    page.evaluate("hide(false)")
    race_table(visitor)
    for player in (host, visitor.api):
        player.post(f"{deal(player, race)}/resign")
    expect(page.get_by_text("This race is over.")).to_be_visible()
    page.wait_for_function("() => held === 1")
    host.post("/v1/races", {"rematch_of": id_of(race)})
    page.clock.fast_forward(POLL_INTERVAL_MS)
    expect(page.get_by_role("button", name="Join the rematch")).to_be_visible()


def test_sharing_a_races_replay_says_when_it_opens(visitor, server):
    table = visitor.open()
    game = deal(visitor.api, new_race(visitor.api, **OPEN))
    table.page.goto(f"{server.url}/#replay/{id_of(game)}")
    table.page.locator(".replay").get_by_role("button", name="Share").click()
    expect(table.page.get_by_role("dialog")).to_contain_text("opens only when the race is over")


@pytest.fixture
def embed_race(visitor, server, site, tmp_path):
    visitor.context.clock.install()

    def open_race(race, server=server):
        (tmp_path / "index.html").write_text(
            f'<script type="module" src="{server.url}/kit/seahaven.js"></script>'
            f'<seahaven-game race="{id_of(race)}"></seahaven-game>'
        )
        page = follow(visitor, site)
        page.clock.run_for(TOKEN_GRACE_MS)
        return Table(page)

    return open_race


def test_the_element_enters_counts_down_deals_and_runs_out_of_time(
    embed_race, visitor, new_server, sqlite_url, server_clock
):
    server = visitor.server = new_server(database_url=sqlite_url).start()
    visitor.context.add_init_script(WRONG_DATE)
    host = server.api.guest(name="Ann")
    race = new_race(host, time_limit=TIME_LIMIT, duration=600)
    table = embed_race(race, server)
    timer = table.element.get_by_role("timer")
    expect(timer).to_have_text("2 players waiting for the start")
    stop_clock(visitor.context)
    server_clock.hold()
    host.post(f"{race}/start")
    expect_countdown(table.page)
    server_clock.hold(seconds_later=COUNTDOWN)
    table.page.clock.fast_forward(COUNTDOWN * 1000)
    table.page.clock.resume()
    expect(timer).to_have_text(re.compile(r"^(5:00|4:\d\d) left"))
    game = deal(host, race)
    assert table.position() == host.get(game)["position"]
    host.post(f"{game}/resign")
    expect(table.element.get_by_role("list", name="Rivals")).to_have_text("Annresigned")
    run_out_the_time(table.page, server_clock)
    expect(timer).to_have_text(re.compile("Your time is up. You are number . of 2"))
    assert visitor.api.get(race)["me"]["state"] == "timed_out"


def give_token(page, player):
    """On a page whose clock is stopped, once all that it has asked without one is answered."""
    wait_for_answers(page)
    page.evaluate("token => game.token = token", player.secret)
    page.clock.run_for(1)


@pytest.mark.parametrize("gap_ms", [0, 300])
def test_a_token_that_is_set_just_after_the_race_enters_no_guest(embed, visitor, server, gap_ms):
    host, ann = server.api.guest(), server.api.guest(name="Ann")
    race = new_race(host)
    visitor.context.clock.install()
    table = Table(embed('<seahaven-game id="game"></seahaven-game>')).settle()
    stop_clock(visitor.context)
    table.page.evaluate("id => game.race = id", id_of(race))
    if gap_ms:
        table.page.clock.run_for(gap_ms)
    give_token(table.page, ann)
    expect(table.element.get_by_role("timer")).to_contain_text("waiting for the start")
    assert set(requests_within(table.page, 2 * TOKEN_GRACE_MS)) <= {f"GET {race}"}
    wait_for_answers(table.page)
    assert [it["player"]["name"] for it in host.every(f"{race}/entrants")] == [None, "Ann"]


def test_an_element_that_waits_for_its_token_makes_no_guest_and_tells_of_no_error(
    embed, visitor, server
):
    ann = server.api.guest()
    race = new_race(server.api.guest())
    stop_clock(visitor.context)
    table = Table(embed(f'<seahaven-game id="game" race="{id_of(race)}"></seahaven-game>'))
    table.page.clock.run_for(200)
    give_token(table.page, ann)
    expect(table.element.get_by_role("timer")).to_have_text("2 players waiting for the start")
    assert table.page.evaluate("[localStorage.length, told]") == [0, []]


def test_the_element_says_why_it_cannot_race(embed_race, visitor, server):
    visitor.provokes(404, 409)
    host = server.api.guest()
    expect(embed_race(new_race(host, **OPEN, max_entrants=1)).element).to_contain_text("is full")
    race = new_race(host)
    element = embed_race(race).element
    expect(element.get_by_role("timer")).to_be_visible()
    host.delete(race)
    expect(element).to_contain_text("It may have been cancelled")
