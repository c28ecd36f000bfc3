from contextlib import closing

import pytest

from tests.support.servers import Server, run_command


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One for all the tests that leave it as it is."""
    directory = tmp_path_factory.mktemp("client")
    with closing(Server(directory, database_url=f"sqlite:///{directory}/seahaven.db")) as server:
        yield server.start()


@pytest.fixture(scope="session")
def key(server):
    url = server.settings["database_url"]
    return run_command("apps", "create", "bot", database_url=url).stdout.strip()
