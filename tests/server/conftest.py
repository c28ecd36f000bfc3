import sys

import pytest

HASTY = """#!{python}
from seahaven_towers.cli import main
from seahaven_towers.server import bodies, front, workers

bodies.BODY_SECONDS = workers.IDLE_SECONDS = front.STALLED_READER_SECONDS = 1
bodies.MOST_FILES = 1
main()
"""


@pytest.fixture
def hasty_server(new_server, tmp_path):
    """A real server whose time limits are a second each, with room for one large body."""
    command = tmp_path / "hasty"
    command.write_text(HASTY.format(python=sys.executable))
    command.chmod(0o755)
    return new_server(command=command, rate_limit=None).start()
