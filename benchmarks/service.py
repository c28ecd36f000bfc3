"""The application in the benchmark's own process, so that no network hides a request's cost."""

import time
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import orjson
from werkzeug.test import EnvironBuilder, run_wsgi_app

from seahaven_towers.players import applications
from seahaven_towers.store import database_at
from seahaven_towers.store.migrating import migrate
from tests.support.filling import quiet_app

Environ = dict[str, Any]


class Service:
    """The real application on one database, called through WSGI with an application's key."""

    def __init__(self, url: str, key: str | None = None) -> None:
        self.database = database_at(url)
        migrate(self.database)
        self.key = key or applications.create(self.database, "bot")
        self.app = quiet_app(self.database)

    def close(self) -> None:
        self.database.close()

    def request(
        self, path: str, who: object = None, body: object = None, **query: object
    ) -> Environ:
        headers = {"Authorization": f"Bearer {self.key}"}
        if who is not None:
            headers["Seahaven-Player"] = str(who)
        method = "GET" if body is None else "POST"
        builder = EnvironBuilder(
            path, method=method, headers=headers, json=body, query_string=query
        )
        return builder.get_environ()

    def stream(self, request: Environ) -> Iterator[bytes]:
        chunks, status, _ = run_wsgi_app(self.app, request)
        assert status.startswith("2"), b"".join(chunks)
        with closing(chunks):
            yield from chunks

    def send(self, request: Environ) -> Any:
        return orjson.loads(b"".join(self.stream(request)))

    def call(self, *arguments: Any, **query: object) -> Any:
        return self.send(self.request(*arguments, **query))

    def milliseconds(self, request: Environ) -> float:
        began = time.perf_counter()
        b"".join(self.stream(request))
        return (time.perf_counter() - began) * 1000

    def sql(self, statement: str) -> list[Any]:
        with self.database.read() as connection:
            return list(connection.exec_driver_sql(statement))
