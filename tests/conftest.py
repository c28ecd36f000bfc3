import shutil
from collections import defaultdict
from contextlib import ExitStack, closing
from functools import cache
from types import SimpleNamespace

import httpx
import pytest

from seahaven_towers.api.app import bind_views, build_app
from seahaven_towers.players import applications
from seahaven_towers.settings import Settings
from seahaven_towers.store import database_at
from seahaven_towers.store.migrating import migrate

pytest.register_assert_rewrite("tests.support")

from tests.support.api import Api  # noqa: E402
from tests.support.clock import Clock  # noqa: E402
from tests.support.front import FrontTransport  # noqa: E402
from tests.support.servers import Server  # noqa: E402
from tests.support.services import PostgreSQL, Redis  # noqa: E402


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="Run every test, and allow no skips.")
    parser.addoption("--long", action="store_true", help="Run long fault and input rounds.")


def pytest_collection_modifyitems(config, items):
    """Leaves faults, what is slow, and all that needs PostgreSQL, to `--full`."""

    def is_slow(item):
        values = item.callspec.params.values() if hasattr(item, "callspec") else ()
        is_marked = item.get_closest_marker("slow") or item.path.parent.name == "faults"
        return is_marked or "postgresql" in [*item.fixturenames, *values]

    if not config.getoption("--full"):
        config.hook.pytest_deselected(items=list(filter(is_slow, items)))
        items[:] = [item for item in items if not is_slow(item)]


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--full") and reporter.stats.get("skipped"):
        reporter.write_line("\nTests were skipped, and --full forbids that.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def postgresql():
    if not PostgreSQL.programs():
        pytest.skip("PostgreSQL is not installed")
    cluster = PostgreSQL()
    yield cluster
    deadlocks = cluster.deadlocks()
    cluster.remove()
    assert deadlocks == 0, "some test met a deadlock, which a retry may have hidden"


@pytest.fixture
def redis():
    if not shutil.which("redis-server"):
        pytest.skip("Redis is not installed")
    server = Redis()
    yield server
    server.stop()


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path / 'seahaven.db'}"


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, sqlite_url):
    """An empty database of each kind."""
    if request.param == "sqlite":
        return sqlite_url
    return request.getfixturevalue("postgresql").new_database()


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    path = tmp_path_factory.mktemp("migrated") / "seahaven.db"
    with closing(database_at(f"sqlite:///{path}")) as database:
        migrate(database)
    return path


@pytest.fixture
def open_database(migrated_sqlite):
    """Opens and migrates the database at a URL. A new SQLite one is a copy, for speed."""
    with ExitStack() as stack:

        def open_migrated(url):
            database = stack.enter_context(closing(database_at(url)))
            if database.exists():
                migrate(database)
            else:
                shutil.copy(migrated_sqlite, database.file)
            return database

        yield open_migrated


@pytest.fixture
def database(open_database, database_url):
    return open_database(database_url)


@pytest.fixture(scope="session")
def fronts():
    return cache(lambda limited: FrontTransport(limited=limited))


@pytest.fixture(scope="session")
def idle_apps():
    """Compiling the routes is most of a test's set-up, so later tests take the same ones."""
    return defaultdict(list)


@pytest.fixture
def open_api(fronts, idle_apps):
    """Gives a client, without a token, of an application in this process."""
    with ExitStack() as stack:

        def open_client(database, *, front=False, rate_limit=None, **settings):
            chosen = Settings(rate_limit=rate_limit, **settings)
            idle = idle_apps[chosen.cors_origins, chosen.trusted_proxies]
            app = idle.pop() if idle else build_app(chosen, database)
            bind_views(app, chosen, database)
            stack.callback(idle.append, app)
            transport = fronts(rate_limit is not None) if front else httpx.WSGITransport(app)
            transport.app, transport.database = app, database
            http = httpx.Client(transport=transport, base_url="http://127.0.0.1")
            return Api(stack.enter_context(http))

        yield open_client


@pytest.fixture
def api(open_api, database):
    return open_api(database)


@pytest.fixture
def clock(monkeypatch):
    return Clock(monkeypatch)


@pytest.fixture
def only_added_time(monkeypatch):
    """Stops the clock of working time, so that a request costs only what the test adds."""
    stopped = SimpleNamespace(thread_time=lambda: 0, monotonic=lambda: 0)
    for module in ("working_time", "sqlite_writer"):
        monkeypatch.setattr(f"seahaven_towers.store.{module}.time", stopped)


@pytest.fixture
def guest(api):
    return api.guest()


@pytest.fixture
def bot(api, database):
    """A client that holds an application's key, and names no player."""
    return api.with_token(applications.create(database, "bot"))


@pytest.fixture
def new_server(tmp_path):
    """Makes real servers, which the test starts. They are killed when it ends."""
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(closing(Server(tmp_path, **settings)))
