"""A clock that a test sets, in place of the one that the service reads."""

from datetime import UTC, datetime, timedelta

from seahaven_towers import model


class Clock:
    def __init__(self, monkeypatch):
        self.time = datetime.now(UTC).replace(microsecond=0)
        monkeypatch.setattr(model, "datetime", self)

    def now(self, _zone):
        return self.time

    def advance(self, seconds):
        self.time += timedelta(seconds=seconds)
