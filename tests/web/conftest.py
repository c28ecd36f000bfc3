import json
import re
import threading
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.servers import Server
from tests.web.staging import ServerClock, staged_command

pytest.register_assert_rewrite("tests.web.browser")

from tests.web.browser import Table, chromium, find_chromium, new_context  # noqa: E402

DESKTOP = {"viewport": {"width": 1280, "height": 720}, "reduced_motion": "reduce"}


# Not for the whole session: Playwright keeps an event loop running in this thread.
@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        pytest.skip("Chromium is not installed")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def seed_file(tmp_path_factory):
    return tmp_path_factory.mktemp("chance") / "seed"


@pytest.fixture(autouse=True)
def seed(seed_file, request):
    """A test draws the same deals and puzzles, whichever tests ran before it."""
    seed_file.write_text(request.node.name)


@pytest.fixture(scope="session")
def command(seed_file):
    return staged_command(seed_file)


@pytest.fixture
def new_server(new_server, command):
    return partial(new_server, command=command)


@pytest.fixture
def server_clock(tmp_path):
    """Of the servers that `new_server` makes."""
    return ServerClock(tmp_path)


@pytest.fixture(scope="session")
def server(tmp_path_factory, command):
    """One server for all tests that leave it as it is. Each plays as a guest of its own."""
    directory = tmp_path_factory.mktemp("web")
    database_url = f"sqlite:///{directory}/seahaven.db"
    with closing(Server(directory, command=command, database_url=database_url)) as server:
        yield server.start()


class Visitor:
    """A browser profile, which keeps a list of everything that went wrong in it."""

    def __init__(self, browser, server, **options):
        self.server = server
        self.context = new_context(browser, **DESKTOP | options)
        self.faults = []
        self.provoked = []
        self.context.on("console", self._logged)
        self.context.on("weberror", lambda error: self.faults.append(str(error.error)))
        self.context.on("request", self._requested)

    def open(self, path="/?deal=1"):
        """A new tab, once its table is at rest."""
        self.page = self.context.new_page()
        self.page.goto(self.server.url + path)
        return Table(self.page, "#table").settle()

    def open_game(self, **request):
        """A tab on a game that was made through the API."""
        token = self.server.api.post("/v1/players", {})["token"]
        game = self.server.api.with_token(token).post("/v1/games", request)
        self.store({f"seahaven {self.server.url} token": token, "seahaven.game": game["id"]})
        return self.open("/")

    def store(self, values):
        with closing(self.context.new_page()) as page:
            page.goto(f"{self.server.url}/web/icon.svg")
            texts = {name: json.dumps(value) for name, value in values.items()}
            page.evaluate("texts => { Object.assign(localStorage, texts) }", texts)

    @property
    def api(self):
        return self.server.api.with_token(self._stored(f"seahaven {self.server.url} token"))

    @property
    def path(self):
        return f"/v1/games/{self._stored('seahaven.game')}"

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
        return json.loads(self.page.evaluate(f"localStorage['{name}']"))

    def _logged(self, message):
        # A test may take away the game or the server that a tab is following.
        address = message.location["url"]
        if message.type in ("error", "warning") and not re.search("wait=|favicon", address):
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


class _StrictSite(SimpleHTTPRequestHandler):
    def end_headers(self):
        ours = "http://127.0.0.1:*"
        policy = f"default-src 'none'; script-src {ours}; style-src 'self'; connect-src {ours}"
        self.send_header("Content-Security-Policy", f"{policy}; require-trusted-types-for 'script'")
        # Tests rewrite a file within a second. The header also keeps a page out of the back/forward
        # cache, so a test of that cache asks to go without.
        if not self.path.endswith("?cached"):
            self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def site(tmp_path):
    """The address of another origin, which serves `tmp_path` with a strict policy."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_StrictSite, directory=tmp_path)) as other:
        threading.Thread(target=other.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{other.server_port}"
        other.shutdown()


RECORD = """window.told = [];
for (const type of ["change", "finish", "error", "move", "illegal"]) {
    addEventListener(`seahaven-${type}`, ({detail}) => told.push([type, detail]));
}
"""


@pytest.fixture
def embed(visitor, server, site, tmp_path):
    """Opens a page with some markup, a script that runs before the kit, and a style sheet."""

    def open_page(markup, script="", css="", visitor=visitor, server=server):
        (tmp_path / "early.js").write_text(RECORD + script)
        (tmp_path / "site.css").write_text(css)
        (tmp_path / "index.html").write_text(
            '<!doctype html><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width">'
            f'<link rel="stylesheet" href="site.css"><body>{markup}<script src="early.js"></script>'
            f'<script type="module" src="{server.url}/kit/seahaven.js"></script>'
        )
        visitor.page = visitor.context.new_page()
        visitor.page.goto(site)
        return visitor.page

    return open_page
