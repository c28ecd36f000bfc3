"""A player's statistics."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from zoneinfo import ZoneInfo

from ..model import Status, seconds_played
from ..players.callers import Caller
from ..store import Database, results
from ..store.results import GameResult


@dataclass(slots=True)
class Tally:
    """Some finished games: how many, and the measures of those that were won."""

    played: int = 0
    card_moves: list[int] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)

    @property
    def win_rate(self) -> float | None:
        return len(self.card_moves) / self.played if self.played else None


class Statistics:
    """Made in one pass, as there may be very many results. They must be in order of finishing."""

    def __init__(self, found: Iterable[GameResult], zone: ZoneInfo) -> None:
        self.zone = zone
        self.overall, self.winnable = Tally(), Tally()
        self.by_difficulty: dict[str | None, Tally] = defaultdict(Tally)
        self.by_day: dict[date, Tally] = defaultdict(Tally)
        self.unfinished = self.streak = self.best_streak = 0
        for result in found:
            if result.status is Status.PLAYING:
                self.unfinished += 1
            else:
                self._count(result)

    def _count(self, result: GameResult) -> None:
        won = result.status is Status.WON
        self.streak = self.streak + 1 if won else 0
        self.best_streak = max(self.best_streak, self.streak)
        seconds = seconds_played(result.created_at, result.finished_at, result.timed and won)
        day = result.finished_at.astimezone(self.zone).date()
        tallies = [self.overall, self.by_difficulty[result.difficulty], self.by_day[day]]
        for tally in tallies if result.winnable is False else [*tallies, self.winnable]:
            tally.played += 1
            if won:
                tally.card_moves.append(result.card_moves)
            if seconds is not None:
                tally.seconds.append(seconds)


def of_caller(database: Database, caller: Caller, zone: ZoneInfo) -> Statistics:
    with database.read() as connection:
        return Statistics(
            results.of_player(connection, caller.player) if caller.player else [], zone
        )
