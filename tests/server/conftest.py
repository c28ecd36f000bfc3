import pytest

from tests.support.servers import command_with

HASTY = """
from seahaven_towers.server import bodies, front, workers

bodies.BODY_SECONDS = workers.IDLE_SECONDS = front.STALLED_READER_SECONDS = 1
bodies.MOST_FILES = 1
"""


@pytest.fixture
def hasty_server(new_server, tmp_path):
    """A real server whose time limits are a second each, with room for one large body."""
    return new_server(command=command_with(tmp_path / "hasty", HASTY), rate_limit=None).start()
