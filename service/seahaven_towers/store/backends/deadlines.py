"""A PostgreSQL connection that gives up on a server that has gone silent.

TCP's time-outs miss a frozen server, or a proxy in front of a dead one: the kernel still answers.
"""

import time
from typing import Any, TypeVar

import psycopg
from psycopg.abc import PQGen

SECONDS = 5

_Result = TypeVar("_Result")


class ImpatientConnection(psycopg.Connection[Any]):
    def wait(self, gen: PQGen[_Result], *args: Any, **kwargs: Any) -> _Result:
        return super().wait(self._with_deadline(gen), *args, **kwargs)

    def _with_deadline(self, exchange: PQGen[_Result]) -> PQGen[_Result]:
        deadline = time.monotonic() + SECONDS
        try:
            wanted = next(exchange)
            # psycopg wakes the exchange several times a second, even when nothing is ready.
            while (ready := (yield wanted)) or time.monotonic() < deadline:
                wanted = exchange.send(ready)
        except StopIteration as end:
            result: _Result = end.value
            return result
        self.pgconn.finish()
        raise psycopg.OperationalError(f"the server gave no answer in {SECONDS} seconds")
