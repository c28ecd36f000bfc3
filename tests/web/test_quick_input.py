"""Hurried input on a slow network never leaves a card drawn in the wrong place."""

import random

import pytest

from tests.web.browser import eventually
from tests.web.test_playing import PHONE

pytestmark = pytest.mark.slow

GAMES, LONG_ROUND, GESTURES = 2, 50, 14
"""Games for each of two devices and two parts of the game."""

SLOW_NETWORK = """{
    const send = fetch;
    const lag = () => new Promise(done => setTimeout(done, window.lags?.shift() ?? 0));
    window.fetch = async (url, options) => {
        if (options.method !== "POST") return send(url, options);
        await lag();
        const answer = await send(url, options);
        await lag();
        return answer;
    };
}"""
_BOXES = """() => {
    const box = it => it.getBoundingClientRect().toJSON();
    const board = document.querySelector("#table").shadowRoot.querySelector("seahaven-board");
    const each = (selector) => [...board.shadowRoot.querySelectorAll(selector)];
    return {
        slots: each(".slot").map(box),
        cards: Object.fromEntries(each(".pile .card").map(it => [it.dataset.card, box(it)])),
    };
}"""


class Finger:
    """A mouse or a touch, with no waiting for the page."""

    def __init__(self, visitor, touch):
        self.page, self.touch = visitor.page, touch
        self.devtools = visitor.context.new_cdp_session(visitor.page)

    def stroke(self, *points, rest_ms=0):
        """Down at the first point, through the others, and up at the last."""
        self.down(points[0])
        for point in points[1:]:
            self.move(point)
            self.page.wait_for_timeout(rest_ms)
        self.up(points[-1])

    def down(self, point):
        self._send("touchStart", "mousePressed", point)

    def move(self, point):
        self._send("touchMove", "mouseMoved", point)

    def up(self, point):
        self._send("touchEnd", "mouseReleased", point)

    def _send(self, touch_type, mouse_type, point):
        if self.touch:
            touches = [] if touch_type == "touchEnd" else [point]
            event = {"type": touch_type, "touchPoints": touches}
        else:
            event = {"type": mouse_type, "button": "left", "clickCount": 1, **point}
        self.devtools.send(f"Input.dispatch{'Touch' if self.touch else 'Mouse'}Event", event)


def corner(box):
    return {"x": box["x"] + 12, "y": box["y"] + 8}


def slot_of(place, card):
    """The table has its cells, then its foundations, then its columns."""
    kind, _, number = place.partition(":")
    return (
        4 + "CDHS".index(card[1]) if kind == "foundation" else int(number) + 8 * (kind == "column")
    )


def check_screen(visitor, table):
    """Each card's box is over the slot of the pile that the server has it in, in order."""
    table.settle()
    position, seen = visitor.game()["position"], visitor.page.evaluate(_BOXES)
    piles = [[card] if card else [] for card in position["cells"]]
    piles += [[rank + s for rank in "A23456789TJQK"[: position["foundations"][s]]] for s in "CDHS"]
    for number, (slot, cards) in enumerate(
        zip(seen["slots"], piles + position["columns"], strict=True)
    ):
        boxes = [seen["cards"][card] for card in cards]
        fan = boxes[1]["y"] - slot["y"] if number >= 8 and len(boxes) > 1 else 0
        assert fan > 5 or number < 8 or len(boxes) < 2, cards
        for row, (card, box) in enumerate(zip(cards, boxes, strict=True)):
            assert (box["x"], box["y"]) == pytest.approx(
                (slot["x"], slot["y"] + row * fan), abs=1
            ), card
    assert visitor.page.locator("#table :is(.dragged, .lifted, .aimed)").count() == 0


def hurry(visitor, finger, chance, plan):
    """Follows a solution by taps and drags, among fumbles, without waiting for any answer."""
    for _ in range(GESTURES):
        seen = visitor.page.evaluate(_BOXES)
        card, to = chance.choice(list(seen["cards"])), chance.choice(seen["slots"])
        if plan and chance.random() < 0.6:
            move = plan.pop(0)
            card, to = move["card"], seen["slots"][slot_of(move["to"], move["card"])]
        start, kind = corner(seen["cards"][card]), chance.random()
        if kind < 0.3:
            finger.stroke(start)
        elif kind < 0.92:
            aside = {"x": start["x"] + 9, "y": start["y"] + 30}
            finger.stroke(start, aside, corner(to), rest_ms=chance.choice([0, 0, 30, 200]))
        else:
            visitor.page.keyboard.press(chance.choice("uy1q"))
        if chance.random() < 0.25:
            finger.stroke(start)
        visitor.page.wait_for_timeout(chance.choice([0, 0, 40, 150]))


@pytest.mark.parametrize("late", [False, True], ids=["opening", "endgame"])
@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
def test_seeded_games(new_visitor, pytestconfig, device, late):
    visitor = new_visitor(reduced_motion="no-preference", **device)
    visitor.context.add_init_script(SLOW_NETWORK)
    table, played = visitor.open(), 0
    finger = Finger(visitor, touch=bool(device))
    games = LONG_ROUND if pytestconfig.getoption("--long") else GAMES
    for seed in range(games):
        chance = random.Random(f"{bool(device)} {late} {seed}")
        game = visitor.api.new_game(deal=chance.randint(1, 20), rules={"sequence_moves": True})
        plan = visitor.api.solution(game)
        skipped = len(plan) - 14 if late else 0  # From there on, many cards fly home.
        visitor.api.post(f"{game}/batch", {"actions": plan[:skipped]})
        table.page.evaluate(
            "id => localStorage['seahaven.game'] = `\"${id}\"`", game.split("/")[-1]
        )
        table.page.reload()
        table.settle()
        lags = [chance.choice([0, 20, 100, 200]) for _ in range(GESTURES * 2)]
        table.page.evaluate("lags => window.lags = lags", lags)
        hurry(visitor, finger, chance, plan[skipped:][:-1])
        check_screen(visitor, table)
        played += visitor.game()["version"] - skipped
    assert played >= 2 * games


@pytest.mark.parametrize("first", ["tap", "refused drop"])
def test_a_gesture_begun_before_the_last_is_answered(new_visitor, first):
    visitor = new_visitor(reduced_motion="no-preference")
    table, held = visitor.open(), []
    page = table.page
    finger, seen = Finger(visitor, touch=False), page.evaluate(_BOXES)
    cards, slots = (
        {k: corner(v) for k, v in seen["cards"].items()},
        list(map(corner, seen["slots"])),
    )
    if first == "tap":
        page.route("**/moves", lambda route: held.append(route), times=1)
        finger.stroke(cards["6D"])
        finger.down(cards["4D"])
        finger.move(cards["JS"])
        eventually(page, lambda: len(held), 1)
        held[0].continue_()
        table.settle()
        finger.move(slots[2])
        finger.move(slots[3])
        finger.up(slots[3])
    else:
        finger.stroke(cards["2H"], slots[9])
        finger.stroke(slots[9])
    check_screen(visitor, table)
    assert visitor.game()["position"]["cells"][3] == ("4D" if first == "tap" else None)


def test_a_swipe_that_misses_its_card_does_not_go_back_a_page(new_visitor):
    visitor = new_visitor(**PHONE)
    table = visitor.open()
    page = table.page
    address, start = page.url, corner(page.evaluate(_BOXES)["slots"][8])  # On a buried card.
    swipe = [start | {"x": start["x"] + right} for right in range(0, 330, 30)]
    Finger(visitor, touch=True).stroke(*swipe, rest_ms=20)
    # Input is handled in order, so the swipe has had its effect once this move is made.
    table.card("6D").tap()
    table.expect_moves(1)
    assert page.url == address
