"""Cuts the connections to a PostgreSQL server that has gone silent, so that their queries fail.

TCP's time-outs miss a frozen server, or a proxy in front of a dead one: the kernel still answers.
"""

import os
import socket
import threading
import time
from contextlib import suppress
from functools import cache
from typing import Any

from psycopg import Connection, Error
from psycopg.pq import TransactionStatus

SILENCE_TIMEOUT = 6
"""Seconds. A server that is alive has cancelled the statement by then, and said so."""

_last_used: dict[Connection[Any], float] = {}


def note_use(connection: Connection[Any]) -> float:
    """Call before each statement. Gives the seconds since the connection's last."""
    _start_in(os.getpid())
    now = time.monotonic()
    before, _last_used[connection] = _last_used.get(connection, now), now
    return now - before


@cache
def _start_in(_process: int) -> None:
    threading.Thread(target=_watch, name="PostgreSQL watchdog", daemon=True).start()


def _watch() -> None:
    while True:
        time.sleep(0.5)
        for connection in _last_used.copy():
            if connection.closed:
                _last_used.pop(connection, None)
            elif (
                connection.info.transaction_status == TransactionStatus.ACTIVE
                and time.monotonic() - _last_used[connection] > SILENCE_TIMEOUT
            ):
                with (
                    suppress(Error, OSError),
                    socket.fromfd(connection.fileno(), socket.AF_INET, socket.SOCK_STREAM) as copy,
                ):
                    copy.shutdown(socket.SHUT_RDWR)
