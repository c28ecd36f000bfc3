"""Chromium, and the page as a player uses it."""

import re
import shutil
import time
from contextlib import contextmanager
from functools import partial

from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 30_000
LONGEST_BACKOFF_MS = 10_000
expect.set_options(timeout=PATIENCE_MS)

# Each new profile would load these unseen, which takes a second of processor time.
_ADDRESS_BAR_POPUPS = ("WebUIOmniboxPopup", "WebUIOmniboxAimPopup")

_READ_TABLE = """table => {
    const cards = pile => [...pile.querySelectorAll(".card")].map(card => card.dataset.card);
    const piles = kind => [...table.querySelectorAll(`.pile.${kind}`)].map(cards);
    return {
        columns: piles("column"),
        cells: piles("cell").map(pile => pile[0] ?? null),
        foundations: Object.fromEntries(piles("foundation").map((p, i) => ["CDHS"[i], p.length])),
    };
}"""

# A long poll is not counted as unanswered, since the server holds it until something happens.
_NOTE_REQUESTS = """{
    const send = fetch;
    window.requested = [];
    window.unanswered = 0;
    window.fetch = (url, options) => {
        const answer = send(url, options);
        requested.push(`${options?.method ?? "GET"} ${new URL(url, location).pathname}`);
        if (/wait=[1-9]/.test(url)) return answer;
        unanswered++;
        const done = () => unanswered--;
        answer.then(it => it.clone().arrayBuffer()).then(done, done);
        return answer;
    };
}"""

# The page shows its last game first, and keeps a link in its address until that deal is shown.
_SETTLED = """({current, game, shadowRoot}) => {
    if (unanswered) return false;
    if (document.body.matches(".closed")) return true;
    if (!current || /[?&](variant|deal|daily)=/.test(location.search)) return false;
    if (game && typeof game === "object" && game !== current) return false;
    const animations = shadowRoot.querySelector("seahaven-board").shadowRoot.getAnimations();
    return current.pending === 0 && !animations.some(each => each.effect.target.closest(".pile"));
}"""


def new_context(browser, **options):
    context = browser.new_context(**options)
    context.set_default_timeout(PATIENCE_MS)
    context.add_init_script(_NOTE_REQUESTS)
    return context


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def _features_disabled_by(launch):
    with launch() as browser:
        command = browser.new_browser_cdp_session().send("SystemInfo.getInfo")["commandLine"]
    return re.findall(r"--disable-features=(\S+)", command)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        launch = partial(playwright.chromium.launch, executable_path=find_chromium())
        # Chromium reads only the last such list, so ours has to repeat Playwright's.
        features = ",".join([*_features_disabled_by(launch), *_ADDRESS_BAR_POPUPS])
        browser = launch(args=["--disable-background-networking", f"--disable-features={features}"])
        yield browser
        browser.close()


def eventually(page, read, expected):
    """Asserts that `read` comes to give that value. Playwright runs its handlers meanwhile."""
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while (value := read()) != expected and time.monotonic() < deadline:
        page.wait_for_timeout(20)
    assert value == expected


def next_frame(page):
    """Chromium fires a dialog's close event, and tells of a new size, only with a frame."""
    page.evaluate("() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))")


def wait_for_answers(page):
    page.wait_for_function("() => !unanswered")


def stop_clock(context):
    """From now on, the pages' timers fire only as the test runs their clock."""
    # A running clock could pass the time to pause at before the call arrives, which is an error.
    now = time.time()
    context.clock.set_fixed_time(now)
    context.clock.pause_at(now)
    context.clock.set_system_time(now)


def requests_within(page, milliseconds):
    """Runs the page's clock, and gives the requests that its timers make."""
    before = page.evaluate("requested.length")
    page.clock.run_for(milliseconds)
    return page.evaluate("requested")[before:]


def skip_backoff(page):
    """The clock must have been installed before the page was opened."""
    page.clock.fast_forward(LONGEST_BACKOFF_MS)


class Table:
    """A `<seahaven-game>` on an open page."""

    def __init__(self, page, selector="seahaven-game"):
        self.page, self.element = page, page.locator(selector)
        self.root = self.element.locator(".table")
        self.notice = self.element.locator("#notice")
        self.standing = self.notice.locator("p:not(.passing)")
        self.passing = self.notice.locator(".passing")
        self.wait = self.element.locator("#outage")

    def settle(self):
        """Waits until a game is open, its queue is empty, and no request or card is on its way.

        This also holds between two steps of the page, so wait for the outcome of those first.
        """
        self.page.wait_for_function(_SETTLED, arg=self.element.element_handle())
        return self

    @contextmanager
    def opening_a_game(self):
        """Waits for the game that the block has the table open, even if it is the same again."""
        before = self.element.evaluate_handle("it => it.current")
        yield
        self.page.wait_for_function(
            "([{current}, before]) => current && current !== before",
            arg=[self.element.element_handle(), before],
        )
        self.settle()

    def position(self):
        """What is drawn, in the API's form."""
        return self.settle().root.evaluate(_READ_TABLE)

    def card(self, card):
        return self.root.locator(f".pile [data-card='{card}']")

    def marked(self, mark):
        cards = self.root.locator(f".card.{mark}")
        return cards.evaluate_all("all => all.map(it => it.dataset.card)")

    def pile(self, place):
        return self.root.locator(f"[data-place='{place}']").first

    def click(self, card):
        # The top edge is all that shows of a covered card.
        self.card(card).click(position={"x": 15, "y": 8})

    def pick_up(self, card):
        self.card(card).hover(position={"x": 15, "y": 8})
        self.page.mouse.down()

    def drop_on(self, place):
        box = self.pile(place).bounding_box()
        self.page.mouse.move(box["x"] + 15, box["y"] + 20, steps=3)
        self.page.mouse.up()

    def drag(self, card, place):
        self.pick_up(card)
        self.drop_on(place)

    def swipe(self, card, place):
        """Drags with a finger."""
        devtools = self.page.context.new_cdp_session(self.page)
        start, end = (
            {"x": box["x"] + 15, "y": box["y"] + 8}
            for box in (self.card(card).bounding_box(), self.pile(place).bounding_box())
        )
        # The finger rests before it lifts, since Chromium may swallow the tap that follows a fling.
        lifted = time.time()
        for kind, points, at in (
            ("touchStart", [start], lifted - 0.2),
            ("touchMove", [end], lifted - 0.2),
            ("touchEnd", [], lifted),
        ):
            touch = {"type": kind, "touchPoints": points, "timestamp": at}
            devtools.send("Input.dispatchTouchEvent", touch)
        devtools.detach()

    def win(self, api):
        """Drags each card of a solution, with no wait for the server."""
        start = self.settle().element.evaluate(
            "it => ({position: it.current.position, rules: it.current.confirmed.rules})"
        )
        for move in api.post("/v1/solve", start | {"shortest": True})["solution"]:
            self.drag(move["card"], move["to"])
        expect(self.element.get_by_role("heading", name="You won!")).to_be_visible()
        return shown(self)

    def press(self, label):
        self.page.get_by_role("button", name=label, exact=True).filter(visible=True).last.click()

    def answer(self, label):
        self.page.get_by_role("dialog").get_by_role("button", name=label, exact=True).click()
        next_frame(self.page)

    def tap_aside(self):
        """So that the next click, however soon, is not the second half of a double click."""
        self.page.mouse.click(1, 1)

    def visit(self, view):
        self.page.get_by_role("navigation").get_by_role("link", name=view).click()

    def expect_moves(self, count):
        text = "1 move" if count == 1 else f"{count} moves"
        expect(self.page.locator("#game-score")).to_have_attribute("title", f"{text} by hand")
        self.settle()


def win_by_clicks(page, base_url, deal="1"):
    """Win a deal on a first visit to the server at `base_url`."""

    def ask(route, **body):
        response = page.request.post(f"{base_url}/v1/{route}", data=body)
        assert response.ok, response.text()
        return response.json()

    with page.expect_response(f"{base_url}/v1/games") as dealt:
        page.goto(f"{base_url}/?deal={deal}")
    rules = dealt.value.json()["rules"]
    table = Table(page)
    position = table.position()

    for number, move in enumerate(ask("solve", deal=deal, rules=rules)["solution"], 1):
        wanted, tapped = (
            ask("validate", position=position, rules=rules, moves=[request])["position"]
            for request in (move, {"card": move["card"]})
        )
        # A solution may want a card somewhere other than where a click sends it.
        if tapped == wanted:
            table.click(move["card"])
        else:
            table.drag(move["card"], move["to"])
        table.expect_moves(number)
        position = table.position()
        assert position == wanted

    expect(page.get_by_role("heading", name="You won!")).to_be_visible()


def shown(table):
    """The server's last answer about the game on a table."""
    return table.settle().element.evaluate("it => it.current.confirmed")


def told(page, kind, field):
    """A field of each event of that kind that an embedding page has heard."""
    page.wait_for_function("kind => told.some(([type]) => type === kind)", arg=kind)
    return page.evaluate(f"kind => told.filter(it => it[0] === kind).map(it => it[1]{field})", kind)
