"""Statistics of a player's games, or of an application's."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta
from itertools import compress, groupby
from typing import NamedTuple
from zoneinfo import ZoneInfo

from ..model import InParts, Owner, Status
from ..rules import Variant
from ..store import Database, results
from ..store.column_types import EPOCH, MICROSECOND
from ..store.history import Filters, Pair
from ..store.results import Results, Row

GAMES_AT_ONCE = 1000
_SORTED_AT_MOST = 20_000
"""The games of a pair, deal or daily that are read through its index, and so held in memory."""
_EVER = datetime.min.replace(tzinfo=UTC)


class Question(NamedTuple):
    tz: ZoneInfo
    variant: Variant
    finished_since: datetime | None = None
    finished_until: datetime | None = None
    metadata: Sequence[Pair] = ()
    difficulty: str | None = None
    deal: int | None = None
    daily: date | None = None


@dataclass(slots=True)
class Measure:
    """One measure of some wins, of which less is better."""

    count: int = 0
    total: float = 0
    best: float | None = None

    def add(self, figures: Iterable[float | None]) -> None:
        if values := [each for each in figures if each is not None]:
            self.count += len(values)
            self.total += sum(values)
            self.best = min(values) if self.best is None else min(self.best, min(values))

    @property
    def mean(self) -> float | None:
        return round(self.total / self.count, 3) if self.count else None


@dataclass(slots=True)
class Tally:
    """Some finished games: how many, and the measures of those that were won."""

    played: int = 0
    card_moves: Measure = field(default_factory=Measure)
    seconds: Measure = field(default_factory=Measure)

    def add(self, moves: Sequence[int | None], seconds: Iterable[float | None]) -> None:
        self.played += len(moves)
        self.card_moves.add(moves)
        self.seconds.add(seconds)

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
        self._of_newest: set[int] = set()

    def tally_for(self, period: date, players: Iterable[int]) -> Tally:
        if period not in self.tallies:
            self._of_newest.clear()
        self._of_newest.update(players)
        self.players[period] = len(self._of_newest)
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
        self._players: set[int] = set()
        self._winners: set[int] = set()

    @property
    def players(self) -> int:
        return len(self._players)

    @property
    def winners(self) -> int:
        return len(self._winners)

    def add(self, results: Results) -> None:
        times, moves = results.finished_at, results.card_moves
        seconds = [span and round(span / 1e6, 3) for span in results.microseconds]
        self.overall.add(moves, seconds)
        self._players.update(results.player_id)
        self._winners.update(compress(results.player_id, moves))
        parts = [(self.winnable, [each is not False for each in results.winnable])]
        for name in set(results.difficulty):
            parts.append((self.by_difficulty[name], [it == name for it in results.difficulty]))
        for tally, chosen in parts:
            tally.add(list(compress(moves, chosen)), compress(seconds, chosen))
        for is_won, run in groupby(moves, bool):
            self.streak = self.streak + len(list(run)) if is_won else 0
            self.best_streak = max(self.best_streak, self.streak)
        for periods, period_of in ((self.days, self._day), (self.weeks, self._week)):
            end = 0
            while (start := end) < len(times):
                period = period_of(times[start])
                end = bisect_right(times, period, start + 1, key=period_of)
                tally = periods.tally_for(period, results.player_id[start:end])
                tally.add(moves[start:end], seconds[start:end])

    def _day(self, microseconds: int) -> date:
        return (EPOCH + microseconds * MICROSECOND).astimezone(self.zone).date()

    def _week(self, microseconds: int) -> date:
        return (day := self._day(microseconds)) - timedelta(days=day.weekday())


def gather(database: Database, owner: Owner | None, question: Question) -> InParts[Statistics]:
    statistics = Statistics(question.tz)
    if owner is None:
        return statistics
    since, until = question.finished_since or _EVER, question.finished_until
    wanted = Filters(
        variant=question.variant,
        deal=question.deal,
        daily=question.daily,
        difficulty=question.difficulty,
        metadata=question.metadata,
    )

    def pages(filters: Filters, narrowing: Filters) -> Iterator[list[Row]]:
        after, looked_at = None, GAMES_AT_ONCE
        while looked_at == GAMES_AT_ONCE:
            with database.read() as connection:
                rows, looked_at, after = results.page(
                    connection, owner, filters, narrowing, after, GAMES_AT_ONCE
                )
            yield rows

    period = Filters(finished_since=since, finished_until=until, order="asc")
    # A game in play has no end yet, so it belongs to the period in which it was dealt.
    in_play = Filters(status=Status.PLAYING, since=since, until=until, order="asc")
    with database.read() as connection:
        rarest = results.rarest_filter(connection, owner, period, wanted, _SORTED_AT_MOST)
    finished: Iterable[list[Row]] = pages(period, wanted)
    if rarest:  # Its index is in the order of dealing.
        in_play = replace(rarest, status=Status.PLAYING, since=since, until=until, order="asc")
        in_period = replace(wanted, finished_since=since, finished_until=until)
        fitting: list[Row] = []
        for rows in pages(rarest, in_period):
            fitting += rows
            yield
        finished = [sorted(fitting, key=tuple)]
    for rows in finished:
        statistics.add(Results(*zip(*rows, strict=True)))
        yield
    for rows in pages(in_play, wanted):
        statistics.unfinished.update(Results(*zip(*rows, strict=True)).difficulty)
        yield
    return statistics
