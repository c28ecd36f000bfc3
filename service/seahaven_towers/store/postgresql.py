"""How PostgreSQL is opened, written and migrated."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import pairwise
from typing import Any

from sqlalchemy import URL, Connection, NullPool, create_engine, event, exc, make_url
from sqlalchemy.engine import ExceptionContext

from ..model import Result
from ..model.operator_error import OperatorError
from .database import LOCK_TIMEOUT, Database, transaction
from .working_time import add_working_time

_BEGIN = "BEGIN ISOLATION LEVEL READ COMMITTED"
_AWAITING_STANDBY = (
    "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'SyncRep'"
    f" AND query_start < now() - interval '{LOCK_TIMEOUT}s' LIMIT 1"
)
_MIGRATION_LOCK = 0x5EA_4A7E
_READ_ONLY_TRANSACTION = "25006"
_PING_AFTER_SECONDS = 1
_USUAL_JITTER = 0.01
# Several hosts, or a socket's directory with %2F. SQLAlchemy would misread these.
_IN_LIBPQS_FORM = re.compile(r"[^/]*//([^/]*@)?[^/@?]*[,%][^/@?]*([/?].*)?")


class PostgreSQL(Database):
    on_connect = (
        f"SET lock_timeout = '{LOCK_TIMEOUT}s'",
        "SET statement_timeout = '5s'",  # Or a query that we gave up on would go on running.
        # Frees the locks of a node that froze or vanished in mid-transaction.
        "SET idle_in_transaction_session_timeout = '30s'",
        # On a large table it would start a process for a page of twenty, which doubles its time.
        "SET max_parallel_workers_per_gather = 0",
    )
    begin_snapshot = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"

    def __init__(self, url: str) -> None:
        try:
            from .postgresql_watchdog import note_use
        except ImportError:
            raise OperatorError(
                "PostgreSQL needs its driver, psycopg, which is not installed. In a clone of the"
                " repository, run: pip install '.[postgresql]' (or, from any directory: pip"
                " install 'psycopg[binary]')"
            ) from None
        super().__init__(_read_url(url), max_overflow=8)
        self._may_lack_standby = True
        engine = self.engine
        event.listen(engine, "handle_error", _drop_read_only_connections)

        @event.listens_for(engine, "connect", insert=True)
        def watch_connection(connection: Any, _record: object) -> None:
            note_use(connection)

        @event.listens_for(engine, "do_execute")
        @event.listens_for(engine, "do_executemany")
        def watch_statement(cursor: Any, *_: object) -> None:
            note_use(cursor.connection)

        @event.listens_for(engine, "checkout")
        def ping_if_idle(connection: Any, *_: object) -> None:
            """Finds a connection that a restart has broken, at no cost to a busy server."""
            if note_use(connection) > _PING_AFTER_SECONDS:
                try:
                    engine.dialect.do_ping(connection)
                except engine.dialect.loaded_dbapi.Error as error:
                    raise exc.InvalidatePoolError(str(error)) from error

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """The costly reads are all snapshots, so their time in PostgreSQL counts as working time.

        A snapshot waits for no lock. Its statement's time is what it takes beyond a round trip.
        """

        def note_time(*_: object) -> None:
            waited.append(time.monotonic() - time.thread_time())

        waited: list[float] = []
        with super().snapshot() as connection:
            event.listen(connection, "before_cursor_execute", note_time)
            yield connection
            note_time()
        note_time()
        *statements, commit = (after - before for before, after in pairwise(waited))
        add_working_time(sum(max(each - commit - _USUAL_JITTER, 0) for each in statements))

    def inspection(self) -> Connection:
        url = self.engine.url
        return create_engine(url, isolation_level="AUTOCOMMIT", poolclass=NullPool).connect()

    def migration(self) -> AbstractContextManager[Connection]:
        lock = f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"
        return transaction(self.inspection(), "SET lock_timeout = '10min'", _BEGIN, lock)

    def _commit(self, work: Callable[[Connection], Result]) -> Result:
        try:
            if self._may_lack_standby:
                self._require_standby()
            with transaction(self.engine.connect(), _BEGIN) as connection:
                return work(connection)
        except exc.OperationalError:
            self._may_lack_standby = True
            raise

    def _require_standby(self) -> None:
        """A commit that waits for an absent standby keeps its connection, even once we have gone.

        Ending it would make the write visible, and a repeat would then be acknowledged from its
        idempotency key. So those commits are left to wait, and no more are begun.
        """
        # A role that may not read the view cannot tell, and writes as if there were a standby.
        with self.engine.connect() as connection, suppress(exc.ProgrammingError):
            if connection.exec_driver_sql(_AWAITING_STANDBY).first():
                raise TimeoutError("commits are waiting for a synchronous standby")
        self._may_lack_standby = False


def _drop_read_only_connections(context: ExceptionContext) -> None:
    """After a failover they would go on pointing at a standby, or keep its settings."""
    if getattr(context.original_exception, "sqlstate", None) == _READ_ONLY_TRANSACTION:
        context.is_disconnect = True


def _read_url(text: str) -> URL:
    from psycopg import ProgrammingError
    from psycopg.conninfo import conninfo_to_dict

    defaults = {"connect_timeout": str(LOCK_TIMEOUT), "client_encoding": "utf8"}
    try:
        if _IN_LIBPQS_FORM.fullmatch(text):
            parts: dict[str, Any] = conninfo_to_dict(text.replace("+psycopg:", ":", 1))
            if "," not in parts.get("port", ","):  # Unlike libpq, SQLAlchemy wants one a host.
                parts["port"] = ",".join(parts["port"] for _ in parts["host"].split(","))
            named = {"host": parts["host"], "database": parts.pop("dbname", None)}
            url = URL.create("", query=parts, **named)
        else:
            url = make_url(text)
    except (exc.ArgumentError, ProgrammingError, ValueError):
        raise OperatorError(
            "The database's URL cannot be read. Write it as"
            " postgresql://USER:PASSWORD@HOST:PORT/DATABASE, whether in SEAHAVEN_DATABASE_URL or"
            " as the argument of `transfer`."
        ) from None
    if "," in ",".join(url.normalized_query.get("host", ())):
        defaults["target_session_attrs"] = "read-write"
    return url.set(drivername="postgresql+psycopg", query={**defaults, **url.query})
