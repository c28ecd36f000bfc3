"""Runs the SQLite writes that are waiting in one process in one transaction, and so one fsync.

Each has a savepoint of its own, so each succeeds or is refused alone. None is answered before the
commit, not even with a refusal, since it may have seen the others' work.
"""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection

from ..prepared import run_directly

Result = TypeVar("Result")


class _Job(NamedTuple):
    work: Callable[[Connection], Any]
    outcome: Future[Any]


class GroupCommit:
    def __init__(
        self, begin: Callable[[], AbstractContextManager[Connection]], patience: float
    ) -> None:
        self._begin = begin
        self._patience = patience
        self._waiting: deque[_Job] = deque()
        # One thread does them all: handing the connection from thread to thread costs much more.
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="writer")

    def run(self, work: Callable[[Connection], Result]) -> Result:
        outcome: Future[Result] = Future()
        self._waiting.append(_Job(work, outcome))
        self._writer.submit(self._commit_waiting)
        try:
            return outcome.result(self._patience)
        except TimeoutError:
            if outcome.cancel():
                raise TimeoutError("another writer holds the database") from None
        return outcome.result()  # It has begun, so only its end can say what happened.

    def _commit_waiting(self) -> None:
        if not self._waiting:
            return
        group: list[_Job] = []
        try:
            with self._begin() as connection:
                answers = []
                for job in self._take_waiting():
                    group.append(job)
                    answers.append(_attempt(job, connection))
        except BaseException as failure:
            failed = group or self._take_waiting()
            answers = [partial(job.outcome.set_exception, failure) for job in failed]
        for answer in answers:
            answer()

    def _take_waiting(self) -> Iterator[_Job]:
        """Those who join meanwhile too. That ends, since a thread waits for one job at a time."""
        while self._waiting:
            if (job := self._waiting.popleft()).outcome.set_running_or_notify_cancel():
                yield job


def _attempt(job: _Job, connection: Connection) -> Callable[[], None]:
    """Do a job's work, and give what will tell it the outcome."""
    run_directly(connection, "SAVEPOINT job")
    try:
        answer = partial(job.outcome.set_result, job.work(connection))
    except Exception as error:
        if not connection.connection.in_transaction:
            raise  # On a full disk SQLite may drop the whole transaction, the others' work too.
        run_directly(connection, "ROLLBACK TO job")
        answer = partial(job.outcome.set_exception, error)
    run_directly(connection, "RELEASE job")
    return answer
