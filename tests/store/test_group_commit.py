"""Writes that share one SQLite commit must still succeed or fail alone."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from seahaven_towers.model import Player, new_public_id
from seahaven_towers.store import DatabaseUnavailable, players, sqlite_writer
from tests.support.databases import all_rows
from tests.support.services import wait_until


@pytest.fixture
def database(open_database, sqlite_url, monkeypatch):
    monkeypatch.setattr(sqlite_writer, "GROUP_SECONDS", 60)
    return open_database(sqlite_url)


def names(database):
    return [row[2] for row in all_rows(database)["players"]]


def add(name):
    return lambda connection: players.add(connection, Player(0, new_public_id(), name)).name


def as_one_group(database, *works):
    """Each work's result or error. Another write holds them up until all are waiting."""
    waiting, futures = database.writer.waiting, []
    with ThreadPoolExecutor(len(works)) as pool, database.migration():
        for work in works:
            futures.append(pool.submit(database.write, work))
            wait_until(lambda: len(waiting) == len(futures), "the write to queue")
    return [future.exception() or future.result() for future in futures]


def test_a_refused_write_is_undone_and_its_neighbours_are_kept(database):
    refusal = LookupError()

    def add_and_refuse(connection):
        add("refused")(connection)
        raise refusal

    assert as_one_group(database, add("a"), add_and_refuse, add("b")) == ["a", refusal, "b"]
    assert names(database) == ["a", "b"]


def test_no_write_is_answered_before_the_commit(database):
    answered, second_began, go_on = threading.Event(), threading.Event(), threading.Event()

    def first(connection):
        pool.submit(database.write, second)
        wait_until(lambda: database.writer.waiting, "the second write to queue")
        return add("a")(connection)

    def second(_connection):
        second_began.set()
        go_on.wait(30)

    with ThreadPoolExecutor(2) as pool:
        pool.submit(database.write, first).add_done_callback(lambda _: answered.set())
        assert second_began.wait(30)
        early = answered.wait(0.1), names(database)
        go_on.set()
    assert early == (False, [])
    assert (answered.is_set(), names(database)) == (True, ["a"])


def test_when_the_transaction_is_lost_every_write_in_it_fails(database):
    def lose_it(connection):
        connection.exec_driver_sql("ROLLBACK")  # As SQLite may do when the disk is full.
        raise OSError("disk full")

    first, second = as_one_group(database, add("a"), lose_it)
    assert isinstance(first, DatabaseUnavailable)
    assert isinstance(second, DatabaseUnavailable)
    assert database.write(add("b")) == "b"
    assert names(database) == ["b"]


@pytest.mark.slow
def test_a_write_that_was_refused_for_waiting_too_long_never_happens(database):
    with database.migration(), pytest.raises(DatabaseUnavailable):
        database.write(add("late"))
    database.write(add("next"))
    assert names(database) == ["next"]


def test_a_group_that_has_worked_its_time_commits_before_it_takes_more(database, monkeypatch):
    monkeypatch.setattr(sqlite_writer, "GROUP_SECONDS", 0)
    assert as_one_group(database, add("a"), lambda _: names(database)) == ["a", ["a"]]
