import json
from contextlib import closing

import pytest

from tests.support.servers import Server

pytest.register_assert_rewrite("tests.web.browser")

from tests.web.browser import PATIENCE_MS, Table, chromium, find_chromium  # noqa: E402

DESKTOP = {"viewport": {"width": 1280, "height": 720}, "reduced_motion": "reduce"}


# Not for the whole session: Playwright keeps an event loop running in this thread.
@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        pytest.skip("Chromium is not installed")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server for all tests that leave it as it is. Each plays as a guest of its own."""
    directory = tmp_path_factory.mktemp("web")
    with closing(Server(directory, database_url=f"sqlite:///{directory}/seahaven.db")) as server:
        yield server.start()


class Visitor:
    """A browser profile, which keeps a list of everything that went wrong in it."""

    def __init__(self, browser, server, **options):
        self.server = server
        self.context = browser.new_context(**DESKTOP | options)
        self.context.set_default_timeout(PATIENCE_MS)
        self.faults = []
        self.provoked = []
        self.context.on("console", self._logged)
        self.context.on("weberror", lambda error: self.faults.append(str(error.error)))
        self.context.on("request", self._requested)

    def open(self, path="/?deal=1"):
        """A new tab, once its table is at rest."""
        self.page = self.context.new_page()
        self.page.goto(self.server.url + path)
        return Table(self.page).settle()

    def open_game(self, **request):
        """A tab on a game that was made through the API."""
        token = self.server.api.post("/v1/players", {})["token"]
        game = self.server.api.with_token(token).post("/v1/games", request)
        stored = {"seahaven.token": json.dumps(token), "seahaven.game": json.dumps(game["id"])}
        self.context.add_init_script(f"if (location.host) Object.assign(localStorage, {stored})")
        return self.open("/")

    @property
    def api(self):
        return self.server.api.with_token(self._stored("token"))

    @property
    def path(self):
        return f"/v1/games/{self._stored('game')}"

    def game(self):
        return self.api.get(self.path)

    def stop_following(self):
        """So that a tab hears of another's moves only when it acts. Call it before opening one."""
        self.context.route("**/events?*wait=*", lambda route: route.fulfill(status=503))

    def provokes(self, *failures):
        """Allow the line that Chromium itself logs for a status or a network error."""
        self.provoked += map(str, failures)

    def unexpected_faults(self):
        def provoked(line):
            return line.startswith("Failed to load") and any(x in line for x in self.provoked)

        return [line for line in self.faults if not provoked(line)]

    def _stored(self, name):
        return json.loads(self.page.evaluate(f"localStorage['seahaven.{name}']"))

    def _logged(self, message):
        # A test may take away the game or the server that a tab is following.
        if message.type in ("error", "warning") and "wait=" not in message.location["url"]:
            self.faults.append(message.text)

    def _requested(self, request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:")):
            self.faults.append(f"A request to another host: {request.url}")


@pytest.fixture
def new_visitor(browser, server):
    visitors = []

    def make(server=server, **options):
        visitors.append(Visitor(browser, server, **options))
        return visitors[-1]

    yield make
    faults = [fault for visitor in visitors for fault in visitor.unexpected_faults()]
    for visitor in visitors:
        visitor.context.close()
    assert faults == []


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()
