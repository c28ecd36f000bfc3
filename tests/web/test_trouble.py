"""The page when the network, the server, the browser or another tab gets in the way."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_moves_made_offline_go_through_on_return(visitor):
    visitor.provokes("ERR_INTERNET_DISCONNECTED")
    table = visitor.open()
    visitor.context.set_offline(True)
    table.click("6D")
    table.click("3D")
    expect(table.wait).to_contain_text("No connection")
    visitor.context.set_offline(False)
    table.expect_moves(2)
    expect(table.wait).to_be_empty()
    assert table.position() == visitor.game()["position"]


def test_a_move_whose_answer_was_lost_is_made_once(visitor):
    visitor.provokes("ERR_CONNECTION_RESET")
    table = visitor.open()

    def lose_the_answer(route):
        route.fetch()
        route.abort("connectionreset")

    table.page.route("**/moves", lose_the_answer, times=1)
    with table.page.expect_response("**/moves") as retry:
        table.click("6D")
    assert retry.value.headers["idempotent-replayed"] == "true"
    table.expect_moves(1)
    assert visitor.game()["version"] == 1


def test_a_busy_server_is_waited_for(visitor):
    visitor.provokes(429, 503, 502)
    table = visitor.open()
    problem = {"content_type": "application/problem+json"}
    answers = [
        {"status": 429, "json": {"status": 429, "detail": "Slow down."}, **problem},
        {"status": 503, "json": {"status": 503, "detail": "Back soon."}, **problem},
        {"status": 502, "body": "<h1>Bad Gateway</h1>"},
    ]
    table.page.route(
        "**/moves",
        lambda route: route.fulfill(**answers.pop(0), headers={"Retry-After": "600"}),
        times=3,
    )
    table.click("6D")
    for words in ("Slow down.", "Back soon.", "No connection"):
        expect(table.wait).to_contain_text(words)
        table.press("Try now")
    table.expect_moves(1)


def test_a_second_tab_catches_up_and_loses_nothing(visitor):
    visitor.provokes(409)
    visitor.stop_following()
    first, second = visitor.open(), visitor.open("/")
    first.click("6D")
    first.expect_moves(1)
    second.click("8S")
    second.expect_moves(2)
    assert second.position()["cells"][2:] == ["6D", "8S"]

    # This undo was meant for the 6 of diamonds, so it must not take back the other tab's move.
    first.press("Undo")
    expect(first.notice).to_contain_text("moved on elsewhere")
    assert first.position() == second.position() == visitor.game()["position"]
    assert visitor.game()["version"] == 2


def test_a_deleted_game_and_an_erased_player_give_way_to_new_ones(visitor):
    visitor.provokes(401, 404)
    visitor.stop_following()
    table = visitor.open()
    visitor.api.delete(visitor.path)
    with table.opening_a_game():
        table.click("6D")
    expect(table.notice).to_contain_text("has been deleted")
    assert table.position() == visitor.game()["position"]

    visitor.api.delete("/v1/me")
    with table.opening_a_game():
        table.press("Hint")
    expect(table.page.locator("#signed-out")).to_contain_text("new guest")
    assert table.position() == visitor.game()["position"]
    assert len(visitor.api.every("/v1/games")) == 1


def test_a_revoked_token_is_replaced_on_the_next_visit(visitor, server):
    visitor.provokes(401, 404)
    visitor.stop_following()
    table = visitor.open()
    server.api.with_token(visitor.api.post("/v1/me/tokens")["token"]).delete("/v1/me/tokens")
    table.page.reload()
    expect(table.page.locator("#signed-out")).to_contain_text("new guest")
    table.settle()
    assert table.position() == visitor.game()["position"]


def test_blocked_storage_still_allows_play(visitor):
    visitor.context.add_init_script(
        "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException(); }})"
    )
    table = visitor.open()
    expect(table.notice).to_contain_text("blocks storage")
    table.click("6D")
    table.expect_moves(1)


def test_with_guests_off_the_page_says_so(new_visitor, new_server, sqlite_url):
    visitor = new_visitor(new_server(database_url=sqlite_url, guests="off").start())
    visitor.provokes(403)
    table = visitor.open("/")
    expect(table.page.get_by_role("heading", name="Guests cannot play here")).to_be_visible()
    expect(table.root).to_be_hidden()


def test_the_reference_renders_from_this_server_alone(visitor, server):
    page = visitor.context.new_page()
    page.goto(f"{server.url}/docs")
    expect(page.locator("[data-path='/v1/games/{id}/moves']").first).to_be_visible()

    page.get_by_role("button", name="Authorize").first.click()
    page.get_by_role("dialog").or_(page.locator(".modal-ux")).get_by_role("textbox").first.fill(
        "mine"
    )
    page.get_by_role("button", name="Apply credentials").first.click()
    expect(page.get_by_role("button", name="Remove authorization")).to_be_visible()
    page.reload()
    expect(page.locator(".btn.authorize.locked")).to_be_visible()


def test_a_page_on_another_origin_can_call_the_api(visitor, server, site):
    visitor.provokes(409)
    page = visitor.context.new_page()
    page.goto(site)

    seen = page.evaluate(
        """async base => {
            const headers = {"Content-Type": "application/json"};
            const post = (path, body, more) => fetch(base + path, {
                method: "POST", body: JSON.stringify(body), headers: {...headers, ...more},
            });
            const {token} = await (await post("/v1/players", {})).json();
            headers.Authorization = `Bearer ${token}`;
            const game = (await post("/v1/games", {deal: "1"})).headers.get("Location");
            const move = key => post(
                `${game}/moves`, {card: "6D", version: 0}, {"Idempotency-Key": key},
            );
            const [first, repeat, stale] = [await move("a"), await move("a"), await move("b")];
            return [
                (await first.json()).version,
                repeat.headers.get("Idempotent-Replayed"),
                (await stale.json()).code,
            ];
        }""",
        server.url,
    )
    assert seen == [1, "true", "stale_version"]
