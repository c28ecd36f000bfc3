"""On PostgreSQL a foreign key's check locks the row that it refers to, and must not deadlock."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from seahaven_towers.players import applications
from seahaven_towers.store import entrants, games
from tests.support.callers import once_before
from tests.support.races import OPEN, deal, id_of, new_race, row_path
from tests.support.services import wait_until


@pytest.fixture
def database_url(postgresql):
    return postgresql.new_database()


def in_the_middle_of(monkeypatch, database, function, first, second):
    """Runs `second` until it waits for a lock, when `first` is about to call the function."""

    def is_waiting():
        with database.read() as connection:
            return connection.exec_driver_sql("SELECT 1 FROM pg_locks WHERE NOT granted").first()

    def start_second():
        started.append(pool.submit(second))
        wait_until(is_waiting, "the second request to wait")

    with ThreadPoolExecutor() as pool:
        started = []
        once_before(monkeypatch, *function, start_second)
        return [first().status_code, started[0].result().status_code]


def test_a_game_is_deleted_at_its_deadline(ann, bob, database, clock, monkeypatch):
    def read_after_the_deadline():
        clock.advance(60)
        return bob.send("GET", race)

    race = new_race(ann, bob, **OPEN, time_limit=60, duration=600)
    game = deal(ann, race)
    requests = lambda: ann.send("DELETE", game), read_after_the_deadline
    assert in_the_middle_of(monkeypatch, database, (games, "remove"), *requests) == [204, 200]


def test_an_entrant_is_removed_at_their_deadline_as_they_act(bot, database, clock, monkeypatch):
    ann, race = bot.acting_as("ann"), new_race(bot, **OPEN, time_limit=60, duration=600)
    game, row = deal(ann, race), row_path(race, ann)
    clock.advance(60)
    requests = lambda: bot.send("DELETE", row), lambda: ann.send("DELETE", game)
    assert in_the_middle_of(monkeypatch, database, (entrants, "save"), *requests) == [204, 204]


def test_a_crowd_at_its_deadlines_meets_no_deadlock(new_server, database, database_url, postgresql):
    server = new_server(database_url=database_url, workers=2).start()
    bot = server.api.with_token(applications.create(database, "bot"))
    races = [new_race(bot, **OPEN, time_limit=1, duration=600) for _ in range(4)]

    def play(seed):
        chance, statuses = random.Random(seed), set()
        for turn in range(4):
            player = bot.acting_as(f"{seed} {turn}".replace(" ", "-"))
            race, other = chance.sample(races, 2)
            row, game = row_path(race, player), deal(player, race)
            deal(player, other)
            time.sleep(chance.uniform(0.9, 1.05))
            requests = [
                (player, "DELETE", game),
                (player, "POST", f"{game}/resign"),
                (player, "PATCH", "/v1/me", {"name": "x"}),
                (player, "POST", "/v1/races", {"rematch_of": id_of(race)}),
                (player, "DELETE", "/v1/me"),
                (bot, "DELETE", row),
                (bot, "GET", race),
            ]
            with ThreadPoolExecutor() as pool:
                sent = [pool.submit(who.send, *rest) for who, *rest in chance.sample(requests, 4)]
            statuses |= {each.result().status_code for each in sent}
        return statuses

    with ThreadPoolExecutor(12) as pool:
        assert max(set().union(*pool.map(play, range(12)))) < 500
    assert postgresql.deadlocks() == 0
