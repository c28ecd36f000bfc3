"""Statistics of a player's games, or of an application's."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from ..games.work import Work
from ..model import Owner, Status, seconds_played
from ..store import Database, results
from ..store.history import Filters, Pair
from ..store.results import GameResult

GAMES_AT_ONCE = 1000


class Question(NamedTuple):
    tz: ZoneInfo
    finished_since: datetime | None = None
    finished_until: datetime | None = None
    metadata: Sequence[Pair] = ()
    difficulty: str | None = None


@dataclass(slots=True)
class Measure:
    """One measure of some wins, of which less is better."""

    count: int = 0
    total: float = 0
    best: float | None = None

    def add(self, value: float) -> None:
        self.count += 1
        self.total += value
        if self.best is None or value < self.best:
            self.best = value

    @property
    def mean(self) -> float | None:
        return round(self.total / self.count, 3) if self.count else None


@dataclass(slots=True)
class Tally:
    """Some finished games: how many, and the measures of those that were won."""

    played: int = 0
    card_moves: Measure = field(default_factory=Measure)
    seconds: Measure = field(default_factory=Measure)

    @property
    def won(self) -> int:
        return self.card_moves.count

    @property
    def win_rate(self) -> float | None:
        return self.won / self.played if self.played else None


class Periods:
    """The tallies and the players of each day, or of each week. The dates must come in order."""

    def __init__(self) -> None:
        self.tallies: dict[date, Tally] = defaultdict(Tally)
        self.players: Counter[date] = Counter()
        self.last_of_player: dict[int, date] = {}

    def tally_for(self, player_id: int, period: date) -> Tally:
        if self.last_of_player.get(player_id) != period:
            self.last_of_player[player_id] = period
            self.players[period] += 1
        return self.tallies[period]


class Statistics:
    """Made in one pass, as there may be very many results. They must come in order of finishing."""

    def __init__(self, zone: ZoneInfo) -> None:
        self.zone = zone
        self.overall, self.winnable = Tally(), Tally()
        self.by_difficulty: dict[str | None, Tally] = defaultdict(Tally)
        self.days, self.weeks = Periods(), Periods()
        self.unfinished: Counter[str | None] = Counter()
        """By difficulty."""
        self.streak = self.best_streak = 0

    @property
    def players(self) -> int:
        return len(self.days.last_of_player)

    def count(self, result: GameResult) -> None:
        if result.status is Status.PLAYING:
            self.unfinished[result.difficulty] += 1
            return
        won = result.status is Status.WON
        self.streak = self.streak + 1 if won else 0
        self.best_streak = max(self.best_streak, self.streak)
        seconds = seconds_played(result.created_at, result.finished_at, result.timed and won)
        day = result.finished_at.astimezone(self.zone).date()
        tallies = [
            self.overall,
            self.by_difficulty[result.difficulty],
            self.days.tally_for(result.player_id, day),
            self.weeks.tally_for(result.player_id, day - timedelta(days=day.weekday())),
        ]
        for tally in tallies if result.winnable is False else [*tallies, self.winnable]:
            tally.played += 1
            if won:
                tally.card_moves.add(result.card_moves)
            if seconds is not None:
                tally.seconds.add(seconds)


def gather(database: Database, owner: Owner | None, question: Question, work: Work) -> Statistics:
    statistics = Statistics(question.tz)
    since, until = question.finished_since, question.finished_until
    ever = datetime.min.replace(tzinfo=UTC)
    finished = Filters(finished_since=since or ever, finished_until=until, order="asc")
    # A game in play has no end yet, so it belongs to the period in which it was dealt.
    in_play = Filters(status=Status.PLAYING, since=since, until=until, order="asc")
    for filters in (finished, in_play):
        after = None
        while owner:
            with database.read() as connection:
                found = results.page(
                    connection, owner, filters, question.metadata, after, GAMES_AT_ONCE
                )
            for result in found:
                if result.counts and question.difficulty in (None, result.difficulty):
                    statistics.count(result)
            work.games(len(found))
            if len(found) < GAMES_AT_ONCE:
                break
            after = filters.sort_key(found[-1])
    return statistics
