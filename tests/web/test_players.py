"""Whose game an element shows, and what becomes of moves that the server has yet to hear of."""

import pytest
from playwright.sync_api import Error, expect

from tests.web.browser import Table, eventually, shown, skip_backoff, stop_clock, told

pytestmark = pytest.mark.slow

SIGN_IN = "window.signedIn = {!r}; game.token = window.token = async () => signedIn;"
GAME = '<seahaven-game id="game" deal="1"></seahaven-game>'


def cards_played(player, game):
    return [event["move"]["card"] for event in player.every(f"/v1/games/{game}/events", after=0)]


def block_actions(page):
    page.route("**/v1/games/*/{moves,batch,undo}", lambda route: route.abort())


@pytest.mark.parametrize(
    "step",
    [
        "game.token = token",
        "document.body.append(game)",
        "document.dispatchEvent(new Event('visibilitychange'))",
        "game.replaceWith(Object.assign(game.cloneNode(), {token}))",
    ],
)
def test_the_next_user_gets_their_own_game(embed, visitor, server, step):
    visitor.provokes(404)
    ann, bob = server.api.guest(), server.api.guest()
    table = Table(embed(GAME, SIGN_IN.format(ann.secret))).settle()
    table.click("6D")
    anns = shown(table)
    table.page.evaluate(f"signedIn = {bob.secret!r}; {step}")
    table.page.wait_for_function("id => game.current && game.current.id !== id", arg=anns["id"])
    assert shown(table)["player"]["id"] == bob.get("/v1/me")["id"]
    assert (table.position()["cells"][2], cards_played(ann, anns["id"])) == (None, ["6D"])


@pytest.mark.parametrize("changes", [False, True])
def test_while_a_token_is_checked_the_game_takes_no_moves_and_is_soon_hidden(
    embed, visitor, server, changes
):
    visitor.provokes(404)
    visitor.context.clock.install()
    ann = server.api.guest()
    token = (server.api.guest() if changes else ann).post("/v1/me/tokens")["token"]
    table = Table(embed(GAME, SIGN_IN.format(ann.secret)))
    page, anns, checks = table.page, shown(table)["id"], []
    table.press("Hint")
    expect(table.notice).to_contain_text("Move the")
    stop_clock(visitor.context)
    page.route("**/v1/me", lambda route: checks.append(route), times=1)
    page.evaluate(f"signedIn = {token!r}; game.token = token")
    eventually(page, lambda: len(checks), 1)

    table.click("8C")
    table.press("Play it")
    with pytest.raises(Error, match="sign you in"):
        page.evaluate("game.current.move({card: '6D'})")
    assert page.evaluate("game.current.counts.moves") == 0
    visitor.context.clock.run_for(600)
    expect(table.root).to_be_hidden()
    expect(table.notice).to_be_hidden()
    expect(table.element).to_contain_text("Checking who is playing")

    visitor.context.clock.resume()
    checks[0].continue_()
    page.wait_for_function("() => game.current && !game.current.isPaused")
    table.click("6D")
    assert (shown(table)["id"] != anns, shown(table)["version"]) == (changes, 1)
    assert cards_played(ann, anns) == ([] if changes else ["6D"])


def test_a_tab_that_is_shown_again_offline_plays_on_and_asks_once_it_is_online(
    embed, visitor, server
):
    visitor.provokes("ERR_INTERNET_DISCONNECTED", 404)
    ann, bob = server.api.guest(), server.api.guest()
    asking = "game.token = async () => navigator.onLine ? signedIn : Promise.reject(new Error())"
    table = Table(embed(GAME, SIGN_IN.format(ann.secret) + asking))
    anns = shown(table)["id"]
    visitor.context.set_offline(True)
    table.page.wait_for_function("() => !navigator.onLine")
    table.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    table.click("6D")
    expect(table.wait).to_contain_text("Your moves are kept")
    expect(table.root).to_be_visible()
    table.page.evaluate(f"signedIn = {bob.secret!r}")
    visitor.context.set_offline(False)
    table.page.wait_for_function("id => game.current && game.current.id !== id", arg=anns)
    shown(Table(embed(GAME, SIGN_IN.format(ann.secret))))
    assert cards_played(ann, anns) == ["6D"]


@pytest.mark.parametrize("changes", [False, True])
def test_offline_a_game_is_shown_only_under_a_token_that_is_known(embed, visitor, server, changes):
    visitor.provokes("ERR_INTERNET_DISCONNECTED")
    visitor.context.clock.install()
    ann, bob = server.api.guest(), server.api.guest()
    table = Table(embed(GAME, SIGN_IN.format(ann.secret)))
    anns = shown(table)["id"]
    visitor.context.set_offline(True)
    table.click("8C")
    table.page.evaluate(
        f"signedIn = {(bob if changes else ann).secret!r}; game.token = () => token()"
    )
    table.page.clock.run_for(600)  # A game that is in doubt stays on show for half a second.
    expect(table.root).to_be_visible(visible=not changes)
    table.page.evaluate("game.current.isPaused || game.current.move({card: '6D'})")
    table.page.goto("about:blank")
    visitor.context.set_offline(False)
    shown(Table(embed(GAME, SIGN_IN.format(ann.secret))))
    assert cards_played(ann, anns) == (["8C"] if changes else ["8C", "6D"])


def test_every_screen_names_a_hung_server(visitor):
    visitor.context.clock.install()
    table = visitor.open()
    table.page.route("**/v1/**", lambda route: None)
    stop_clock(visitor.context)
    with table.page.expect_request("**/v1/**"):
        table.visit("History")
    table.page.clock.run_for(2900)
    expect(table.page.locator("#connection")).to_contain_text("not answering")
    table.page.unroute_all(behavior="ignoreErrors")


def test_a_game_is_not_left_on_show_when_its_user_has_signed_out(embed, visitor, server):
    visitor.context.clock.install()
    ann = server.api.guest()
    table = Table(embed(GAME, SIGN_IN.format(ann.secret)))
    anns = shown(table)["id"]
    table.page.evaluate("signedIn = null; game.token = token")
    expect(table.wait).to_contain_text("not signed in")
    expect(table.root.locator(".card")).to_have_count(0)
    table.page.evaluate(f"signedIn = {ann.secret!r}")
    skip_backoff(table.page)
    assert shown(table)["id"] == anns


def test_a_new_function_for_the_same_player_does_not_reopen_the_game(embed, server):
    ann = server.api.guest()
    table = Table(embed(GAME, SIGN_IN.format(ann.secret))).settle()
    fresh = ann.post("/v1/me/tokens")["token"]
    table.page.evaluate(f"window.before = game.current; game.token = async () => {fresh!r}")
    table.page.wait_for_function("() => !game.current.isPaused")
    table.click("6D")
    assert shown(table)["version"] == 1
    assert table.page.evaluate("before === game.current")


@pytest.mark.parametrize("as_function", [True, False])
def test_moves_made_offline_outlast_their_token(embed, visitor, server, as_function):
    visitor.provokes(401, "ERR_INTERNET_DISCONNECTED")
    visitor.context.clock.install()
    ann = server.api.guest()
    first = ann.post("/v1/me/tokens")["token"]
    script = SIGN_IN.format(first) if as_function else f"game.token = {first!r}"
    table = Table(embed(GAME, script)).settle()
    visitor.context.set_offline(True)
    for card in ("8C", "6D"):
        table.click(card)
    ann.delete("/v1/me/tokens")
    visitor.context.set_offline(False)
    expect(table.wait).to_contain_text("Sign in again to go on. Your moves are kept.")
    table.page.evaluate(f"{'signedIn' if as_function else 'game.token'} = {ann.secret!r}")
    if as_function:
        skip_backoff(table.page)
    assert cards_played(ann, shown(table)["id"]) == ["8C", "6D"]


def test_two_tabs_that_moved_in_an_outage_are_both_taken_up(embed, visitor):
    visitor.provokes("ERR_FAILED", 409)
    tabs = [Table(embed(GAME)).settle() for _ in range(2)]
    for table, cards in zip(tabs, (["6D"], ["6D", "8C"]), strict=True):
        block_actions(table.page)
        for card in cards:
            table.click(card)
        expect(table.wait).to_contain_text("No connection")
        table.page.close()
    table = Table(embed(GAME))
    expect(table.notice).to_contain_text("not all your moves could be made")
    assert cards_played(visitor.api, shown(table)["id"]) == ["6D", "8C"]
    expect(table.notice).to_contain_text("not all your moves could be made")


def test_what_the_kit_of_1_2_0_left_in_storage_is_taken_up(visitor, server):
    guest = server.api.guest()
    game = guest.post("/v1/games", {"deal": 1})
    move = {"card": "8C", "from": "column:6", "to": "column:9", "count": 1}
    guest.post(f"/v1/games/{game['id']}/moves", move | {"version": 0}, key="a")
    queue = [
        {"type": "move", "request": move, "key": "a", "move": move, "of": "a"},
        {"type": "move", "request": {"card": "6D"}, "key": "b", "of": "b"},
    ]
    left = {"confirmed": game, "queue": queue, "sending": 1}
    prefix = f"seahaven {server.url}"
    visitor.store(
        {
            f"{prefix} token": guest.secret,
            f"{prefix} {game['player']['id']} {game['id']}": left,
            "seahaven.game": game["id"],
        }
    )
    visitor.open("/").expect_moves(2)
    assert cards_played(guest, game["id"]) == ["8C", "6D"]


def test_a_guest_outlasts_a_server_on_the_wrong_database(new_visitor, new_server, tmp_path):
    server = new_server(database_url=f"sqlite:///{tmp_path}/right.db").start()
    visitor = new_visitor(server)
    visitor.provokes(401, 404, 422, "ERR_")
    table = visitor.open()
    table.click("6D")
    table.expect_moves(1)
    game, token = visitor.path, visitor.api.secret
    for name, moves in (("wrong", 0), ("right", 1)):
        table.page.goto("about:blank")
        server.kill()
        server.settings["database_url"] = f"sqlite:///{tmp_path}/{name}.db"
        table.page.goto(server.start().url)
        table.expect_moves(moves)
    assert (visitor.path, visitor.api.secret) == (game, token)


def test_a_daily_that_two_new_tabs_open_at_once_is_one_game(embed, new_visitor, site, server):
    embed('<seahaven-game daily="today"></seahaven-game>')
    for _ in range(5):
        visitor = new_visitor()
        opener = visitor.page = visitor.context.new_page()
        opener.goto(f"{site}/site.css")
        opener.evaluate("url => [1, 2].map(() => open(url, '_blank', 'noopener'))", site)
        eventually(opener, lambda context=visitor.context: len(context.pages), 3)
        ids = {shown(Table(page))["id"] for page in visitor.context.pages[1:]}
        assert ids == {game["id"] for game in visitor.api.every("/v1/games")}
        assert len(ids) == 1
        visitor.context.close()


def test_an_element_shows_a_daily_that_was_won_until_another_is_asked_for(embed, visitor):
    table = Table(embed('<seahaven-game daily="today"></seahaven-game>'))
    game = shown(table)["id"]
    visitor.api.win(f"/v1/games/{game}")
    table.page.reload()
    expect(table.element.get_by_role("heading", name="You won!")).to_be_visible()
    table.press("New game")
    expect(table.element).to_contain_text("(practice)")


def test_an_undo_that_needs_the_server_stops_the_board_and_says_so(embed, visitor):
    visitor.provokes("ERR_FAILED")
    visitor.context.clock.install()
    table = Table(embed(GAME)).settle()
    table.click("6D")
    table.settle().page.reload()
    table.settle()
    block_actions(table.page)
    table.press("Undo")
    expect(table.wait).to_contain_text("The board is waiting, and takes no moves.")
    table.click("8C")
    table.page.unroute_all()
    skip_backoff(table.page)
    assert [shown(table)[name] for name in ("version", "can_undo")] == [2, False]
    table.click("6D")
    assert shown(table)["version"] == 3


HANG = "new Promise(() => {})"


@pytest.mark.parametrize(
    ("token", "words", "code"),
    [
        (HANG, "Waiting for this site to sign you in", "no_token"),
        ("Promise.reject(new TypeError())", "could not sign you in", "no_token"),
        ("undefined", "not signed in", "signed_out"),
    ],
)
def test_a_token_functions_trouble_is_named(embed, visitor, server, token, words, code):
    stop_clock(visitor.context)
    page = embed(GAME, f"game.token = () => window.good ?? {token}")
    table = Table(page)
    page.clock.run_for(2900)
    expect(table.wait).to_contain_text(words)
    assert told(page, "error", ".code") == [code]
    page.evaluate("token => window.good = token", server.api.guest().secret)
    table.press("Try now")
    expect(table.settle().wait).to_be_empty()


def test_a_hung_server_is_named_within_three_seconds_of_the_pages_time(embed, visitor):
    visitor.context.clock.install()
    table, hung = Table(embed(GAME)).settle(), []
    table.page.route("**/moves", lambda route: hung.append(route), times=1)
    stop_clock(visitor.context)
    table.click("6D")
    visitor.context.clock.run_for(2900)
    expect(table.wait).to_contain_text("The game's server is not answering. Your moves are kept.")
    eventually(table.page, lambda: len(hung), 1)
    table.press("Try now")
    visitor.context.clock.resume()
    assert shown(table)["version"] == 1


def test_a_hint_and_a_win_say_that_they_wait(visitor):
    visitor.provokes("ERR_INTERNET_DISCONNECTED")
    table = visitor.open()
    moves = visitor.api.solution(visitor.path)
    visitor.context.set_offline(True)
    table.press("Hint")
    expect(table.wait).to_contain_text("No connection to the game's server. Your hint has to wait.")
    visitor.context.set_offline(False)
    expect(table.notice).to_contain_text("Move the")
    visitor.context.set_offline(True)
    table.element.evaluate("(it, moves) => moves.forEach(move => it.current.move(move))", moves)
    expect(table.wait).to_contain_text("Your win is kept")
    table.visit("Stats")
    expect(table.page.locator("#connection")).to_contain_text("No connection")
    visitor.context.set_offline(False)
    assert shown(table)["status"] == "won"


def test_a_hint_that_the_player_has_moved_on_from_is_not_sent(visitor):
    visitor.provokes("ERR_INTERNET_DISCONNECTED")
    table = visitor.open()
    visitor.context.set_offline(True)
    table.press("Hint")
    expect(table.wait).to_contain_text("Your hint has to wait.")
    table.click("8C")
    expect(table.wait).to_contain_text("Your moves are kept.")
    visitor.context.set_offline(False)
    assert shown(table)["version"] == 1
    won = table.win(visitor.api)
    assert (won["counts"]["hints"], won["ranked"]) == (0, True)


def test_a_hint_is_not_sent_once_the_player_has_gone_to_another_screen(visitor):
    visitor.provokes("ERR_INTERNET_DISCONNECTED")
    table = visitor.open()
    visitor.context.set_offline(True)
    table.press("Hint")
    expect(table.wait).to_contain_text("Your hint has to wait.")
    table.visit("Stats")
    expect(table.wait).to_be_empty()
    visitor.context.set_offline(False)
    expect(table.page.get_by_role("heading", name="Statistics")).to_be_visible()
    table.visit("Play")
    table.click("8C")
    assert (shown(table)["version"], shown(table)["counts"]["hints"]) == (1, 0)


def test_a_hint_that_waits_behind_an_undo_is_shown(visitor):
    visitor.provokes("ERR_INTERNET_DISCONNECTED")
    table = visitor.open()
    table.click("8C")
    table.settle().page.reload()
    table.settle()
    visitor.context.set_offline(True)
    for control in ("Undo", "Hint"):
        table.press(control)
    visitor.context.set_offline(False)
    expect(table.notice).to_contain_text("Move the")


def test_fallback_text_shows_only_while_a_module_is_missing(embed, visitor, server):
    visitor.provokes("ERR_FAILED")
    markup = '<seahaven-game deal="1">Not loaded.</seahaven-game>'
    assert "Not loaded." not in Table(embed(markup)).settle().page.inner_text("body")
    visitor.context.route("**/chunk-*.js", lambda route: route.abort())
    assert embed(markup).inner_text("body") == "Not loaded."
    visitor.page.goto(server.url)
    expect(visitor.page.get_by_text("its script did not arrive")).to_be_visible()
