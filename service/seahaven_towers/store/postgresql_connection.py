"""A PostgreSQL connection that gives up on a server that has gone silent.

TCP's time-outs miss a frozen server, or a proxy in front of a dead one: the kernel still answers.
This overrides a part of psycopg that is not public, so pyproject.toml caps its version.
"""

from typing import Any

import psycopg
from psycopg.errors import _WaitTimeout

SILENCE_TIMEOUT = 6
"""Seconds. A server that is alive has cancelled the statement by then, and said so."""


class TimedConnection(psycopg.Connection[Any]):
    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        try:
            return super().wait(gen, interval, timeout or SILENCE_TIMEOUT)
        except _WaitTimeout:
            self.pgconn.finish()
            raise psycopg.OperationalError("the server has stopped answering") from None
