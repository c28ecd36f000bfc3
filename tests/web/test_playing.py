"""Moving cards, by every means."""

import pytest
from playwright.sync_api import expect

from tests.web.browser import eventually, next_frame, win_by_clicks
from tests.web.layouts import LONGEST, RUN, layout

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}

pytestmark = pytest.mark.slow


def test_a_first_visit_deals_and_a_reload_resumes(visitor):
    table = visitor.open("/")
    game = visitor.game()
    assert table.position() == game["position"]

    move = game["legal_moves"][0]
    table.drag(move["card"], move["to"])
    table.expect_moves(1)
    table.page.reload()
    table.expect_moves(1)
    assert table.position() == visitor.game()["position"]
    assert len(visitor.api.every("/v1/games")) == 1


def test_a_game_is_won_by_clicks(visitor, server):
    win_by_clicks(visitor.context.new_page(), server.url)


def test_a_run_is_dragged_to_its_marked_destination(new_visitor):
    visitor = new_visitor(reduced_motion="no-preference")
    table = visitor.open_game(position=RUN, rules={"sequence_moves": True})
    table.pick_up("JH")
    expect(table.root.locator(".legal")).to_have_attribute("data-place", "column:1")
    table.drop_on("column:1")
    table.expect_moves(1)
    assert table.position()["columns"][:2] == [["9H", "KS"], ["QS", "KH", "QH", "JH", "TH"]]
    assert table.position() == visitor.game()["position"]
    expect(table.root.locator(".dragged, .legal, .lifted")).to_have_count(0)


def test_a_refused_drop_is_explained_and_taken_back(visitor):
    table = visitor.open()
    before = table.position()
    table.drag("6D", "column:1")
    expect(table.notice).to_contain_text("can go on the")
    expect(table.root.locator(".dragged")).to_have_count(0)
    assert table.position() == before

    table.pick_up("6D")
    table.page.mouse.move(610, 50, steps=3)  # Between the cells and the foundations.
    table.page.mouse.up()
    expect(table.notice).not_to_contain_text("can go on the")


def test_the_keyboard_plays(visitor):
    table = visitor.open_game(position=RUN)
    keys = table.page.keyboard
    focused = table.page.locator(":focus").last
    table.page.get_by_role("button", name="How to play").focus()
    keys.press("Tab")
    expect(focused).to_have_accessible_name("10 of hearts")
    keys.press("ArrowUp")
    expect(focused).to_have_accessible_name("jack of hearts")
    keys.press("ArrowDown")

    keys.press("Space")
    expect(table.root.locator(".legal")).to_have_count(4)
    keys.press("Escape")
    expect(table.root.locator(".legal")).to_have_count(0)
    for key in ("Space", "ArrowLeft"):
        keys.press(key)
    expect(focused).to_have_accessible_name("Empty cell 3")
    keys.press("Space")
    table.expect_moves(1)
    expect(table.page.locator("#steps")).to_have_text("10 of hearts to cell 3.")

    expect(focused).to_have_accessible_name("jack of hearts")
    for key in ("Enter", "e", "u", "u", "y"):
        keys.press(key)
    table.settle()
    types = [event["type"] for event in visitor.api.every(f"{visitor.path}/events")]
    assert types == ["deal", "move", "move", "move", "undo", "undo", "redo"]

    keys.press("Shift+Tab")
    expect(focused).to_have_accessible_name("How to play")
    keys.press("e")
    keys.press("1")
    expect(table.page.get_by_role("heading", name="You won!")).to_be_visible()


def test_a_click_without_a_pointer_plays(visitor):
    table = visitor.open()
    table.page.get_by_role("button", name="6 of diamonds").dispatch_event("click")
    table.expect_moves(1)


def test_input_during_a_request_is_neither_dropped_nor_doubled(new_visitor):
    visitor = new_visitor(reduced_motion="no-preference")
    table = visitor.open()
    held = []
    table.page.route("**/moves", lambda route: route.continue_() if held else held.append(route))
    for card in ("6D", "8S", "6D"):
        table.click(card)
    table.page.keyboard.press("u")
    table.drag("3D", "cell:3")
    eventually(table.page, lambda: len(held), 1)
    held[0].continue_()

    assert table.position() == visitor.game()["position"]
    events = visitor.api.every(f"{visitor.path}/events")[1:]
    assert [e["move"]["card"] if e["move"] else e["type"] for e in events] == [
        *("6D", "8S", "undo", "3D")
    ]


def click_at(visitor, x, y, second):
    """With a stated time, so that the machine's speed does not matter."""
    devtools = visitor.context.new_cdp_session(visitor.page)
    for kind in ("mousePressed", "mouseReleased"):
        event = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}
        devtools.send("Input.dispatchMouseEvent", event | {"timestamp": 2e9 + second})


@pytest.mark.parametrize(
    ("seconds", "pixels", "moves"), [(0.15, 0, 1), (0.4, 0, 1), (0.2, 7, 1), (0.7, 0, 2)]
)
def test_a_double_click_is_one_move(visitor, seconds, pixels, moves):
    table = visitor.open()
    box = table.card("6D").bounding_box()
    click_at(visitor, box["x"] + 20, box["y"] + 20, 0)
    table.expect_moves(1)
    click_at(visitor, box["x"] + 20 + pixels, box["y"] + 20, seconds)
    table.settle()
    assert visitor.game()["version"] == moves


def test_a_double_click_on_a_dialog_does_not_reach_the_card_behind_it(visitor):
    table = visitor.open()
    table.press("Resign")
    box = table.page.get_by_role("button", name="Cancel").filter(visible=True).bounding_box()
    point = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
    for second in (0, 0.2):
        click_at(visitor, *point, second)
        expect(table.page.get_by_role("dialog")).to_have_count(0)
    assert table.root.evaluate(
        "(it, at) => it.getRootNode().elementFromPoint(...at).matches('.card')", point
    )
    table.settle()
    expect(table.notice).to_contain_text("New here?")
    assert visitor.game()["version"] == 0


def test_tab_puts_a_held_card_down(visitor):
    table = visitor.open()
    table.root.focus()
    table.page.keyboard.press("Space")
    expect(table.root.locator(".lifted")).to_have_count(1)
    table.page.keyboard.press("Tab")
    expect(table.root.locator(".lifted, .legal")).to_have_count(0)


def test_a_piles_key_puts_a_held_card_there(visitor):
    table = visitor.open()
    table.root.focus()
    for key in ("Space", "2", "Space", "r"):
        table.page.keyboard.press(key)
    table.expect_moves(1)
    held = visitor.api.get("/v1/deals/1")["position"]["columns"][0][-1]
    assert table.position()["cells"][2:] == [None, held]


def test_animation_does_not_fall_behind_play(new_visitor):
    table = new_visitor(reduced_motion="no-preference").open()
    table.click("6D")
    table.expect_moves(1)
    left_ms = table.root.evaluate(
        """it => {
            for (const key of "uy".repeat(75) + "u") {
                document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
            }
            if (!it.querySelector(".column [data-card='6D']")) return Infinity;
            const end = each => each.effect.getComputedTiming().endTime - each.currentTime;
            return Math.max(0, ...it.getAnimations({subtree: true}).map(end));
        }"""
    )
    assert left_ms <= 240
    table.expect_moves(0)


def test_large_text_on_a_phone_overlaps_nothing(new_visitor):
    visitor = new_visitor(**PHONE)
    visitor.provokes("ERR_INTERNET_DISCONNECTED")
    table = visitor.open()
    table.page.evaluate("document.documentElement.style.fontSize = '150%'")
    visitor.context.set_offline(True)
    table.card("6D").tap()
    expect(table.wait).to_contain_text("No connection")
    banner = table.wait.bounding_box()
    for control in table.page.locator(
        "nav a, nav button, [part=control]:visible, [slot=controls]"
    ).all():
        box = control.bounding_box()
        assert control.evaluate("it => it.scrollWidth <= it.clientWidth + 1")
        assert 0 <= box["x"] <= 361 - box["width"]
        assert box["y"] + box["height"] <= banner["y"] or banner["y"] + banner["height"] <= box["y"]


@pytest.mark.parametrize(("motion", "animated"), [("no-preference", True), ("reduce", False)])
def test_steps_and_the_win_are_animated_unless_motion_is_reduced(new_visitor, motion, animated):
    visitor = new_visitor(reduced_motion=motion)
    visitor.context.add_init_script(
        """const animate = Element.prototype.animate;
        window.animated = new Set();
        window.celebrations = new Set();
        Element.prototype.animate = function (...all) {
            const celebration = this.closest(".celebration");
            if (celebration) celebrations.add(celebration);
            window.animated.add(celebration ? "win" : this.dataset.card);
            return animate.apply(this, all);
        };"""
    )
    table = visitor.open_game(position=layout("QS KS"))
    table.click("KS")
    expect(table.page.get_by_role("heading", name="You won!")).to_be_visible()
    if animated:  # A celebration soon removes itself, so the table may no longer have it.
        eventually(table.page, lambda: table.page.evaluate("celebrations.size"), 1)
    else:
        assert table.settle().root.locator(".celebration").count() == 0
    seen = set(table.page.evaluate("[...animated]"))
    assert seen >= {"KS", "QS", "win"} if animated else not seen


def test_a_finger_taps_and_drags(new_visitor):
    visitor = new_visitor(**PHONE)
    table = visitor.open()
    table.card("6D").tap()
    table.expect_moves(1)

    devtools = visitor.context.new_cdp_session(table.page)
    start, end = (
        {"x": box["x"] + 15, "y": box["y"] + 15}
        for box in (table.card("3D").bounding_box(), table.pile("cell:3").bounding_box())
    )
    for kind, points in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    table.expect_moves(2)
    assert table.position()["cells"][3] == "3D"


def test_the_longest_column_fits_and_can_be_read(visitor):
    table = visitor.open_game(position=LONGEST, rules={"autoplay": False})
    for width, height in ((360, 640), (1280, 720), (1920, 1080)):
        table.page.set_viewport_size({"width": width, "height": height})
        next_frame(table.page)
        tools = table.page.locator("#tools").bounding_box()
        last, rank, cover = (
            part.bounding_box()
            for part in (table.card("AH"), table.card("3H").locator(".rank"), table.card("2H"))
        )
        assert last["y"] + last["height"] <= tools["y"]
        assert tools["y"] + tools["height"] <= height + 1
        assert cover["y"] >= rank["y"] + 0.85 * rank["height"]
        assert table.page.evaluate("document.body.scrollWidth") <= width
