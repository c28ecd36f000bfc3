"""Group commit for SQLite: one thread runs a process's waiting writes in one commit, and one fsync.

Each has a savepoint of its own, so each succeeds or is refused alone. None is answered before the
commit, not even with a refusal, since it may have seen the others' work.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, NamedTuple

from sqlalchemy import Connection

from ..model import Result
from .database import LOCK_TIMEOUT
from .working_time import add_working_time

GROUP_SECONDS = 0.01
"""A group that has worked this long takes no more writes, and lets other processes in."""


class _Job(NamedTuple):
    work: Callable[[Connection], Any]
    outcome: Future[Any]


class Writer:
    def __init__(self, begin: Callable[[], AbstractContextManager[Connection]]) -> None:
        self._begin = begin
        self.waiting: deque[_Job] = deque()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="writer")

    def start(self) -> None:
        self._thread.submit(self._commit_group)

    def run(self, work: Callable[[Connection], Result]) -> Result:
        seconds = 0.0

        def timed(connection: Connection) -> Result:
            nonlocal seconds
            began = time.thread_time()
            try:
                return work(connection)
            finally:
                seconds = time.thread_time() - began

        try:
            return self._hand_over(timed)
        finally:
            add_working_time(seconds)

    def _hand_over(self, work: Callable[[Connection], Result]) -> Result:
        outcome: Future[Result] = Future()
        self.waiting.append(_Job(work, outcome))
        self._thread.submit(self._commit_group)
        try:
            return outcome.result(LOCK_TIMEOUT)
        except TimeoutError:
            if outcome.cancel():
                raise TimeoutError("another writer holds the database") from None
        return outcome.result()  # It has begun, so only its end can say what happened.

    def _commit_group(self) -> None:
        if not self.waiting:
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
        """One job at least, and then those that wait or join until the group's time is up."""
        closes = time.monotonic() + GROUP_SECONDS
        while self.waiting:
            if (job := self.waiting.popleft()).outcome.set_running_or_notify_cancel():
                yield job
                if time.monotonic() >= closes:
                    return


def _attempt(job: _Job, connection: Connection) -> Callable[[], None]:
    """Do a job's work, and give what will tell it the outcome."""
    connection.exec_driver_sql("SAVEPOINT job")  # The commit releases it.
    try:
        return partial(job.outcome.set_result, job.work(connection))
    except Exception as error:
        if not connection.connection.in_transaction:
            raise  # On a full disk SQLite may drop the whole transaction, the others' work too.
        connection.exec_driver_sql("ROLLBACK TO job")
        return partial(job.outcome.set_exception, error)
