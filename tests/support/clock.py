"""A clock that a test sets, in place of the one that the service reads."""

from datetime import UTC, datetime, timedelta

from seahaven_towers import model
from seahaven_towers.games import commands, start_choices


class Clock:
    def __init__(self, monkeypatch):
        self.time = datetime.now(UTC).replace(microsecond=0)
        monkeypatch.setattr(model, "datetime", self)

    def now(self, _zone):
        return self.time

    def advance(self, seconds):
        self.time += timedelta(seconds=seconds)


def set_time_of_play(monkeypatch, now):
    """Only deals and actions read this clock."""
    for module in (commands, start_choices):
        monkeypatch.setattr(module, "now", now)
