"""What the rows of both tables are made from, read a part at a time."""

import time
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from itertools import accumulate
from typing import NamedTuple

from ..coaching import analysis, blunders
from ..coaching.blunders import Choices
from ..games.timeline import final_line
from ..model import Event, Game, Owner
from ..solver import AnalysedMove, Analysis, Verdict
from ..solver.pars import ample_budget
from ..store import Connection, Database, events, history
from ..store.games import BRIEF_GAMES
from ..store.history import Filters, SortKey

GAMES_AT_ONCE, ANALYSED_AT_ONCE, EVENTS_AT_ONCE = 200, 20, 10_000
_ANALYSING_SECONDS = 0.2


class Selection(NamedTuple):
    owner: Owner | None
    """None for every game in the database."""
    filters: Filters
    analysis: bool = False
    analyses_games_in_play: bool = False


class GameRow(NamedTuple):
    game: Game
    log: Sequence[Event] = ()
    analysis: Analysis | None = None
    choices: Choices = Choices()

    @property
    def losing_move(self) -> int | None:
        line = self.analysis.line if self.analysis else ()
        verdicts = [self.analysis and self.analysis.verdict, *(each.verdict for each in line)]
        lost = verdicts.count(Verdict.WINNABLE)
        return lost if lost and verdicts[lost : lost + 1] == [Verdict.UNWINNABLE] else None


class MoveRow(NamedTuple):
    game: Game
    event: Event
    thought: timedelta
    analysed: AnalysedMove | None


def moves_of(row: GameRow) -> Iterator[MoveRow]:
    for event in final_line(row.log):
        analysed = row.analysis.line[event.moves - 1] if row.analysis else None
        yield MoveRow(row.game, event, event.at - row.log[event.version - 1].at, analysed)


class Parts(Iterator[list[GameRow]]):
    """Holds no connection and no row between two parts, since the reader may then wait long.

    `check` runs before each part, and may end the table.
    """

    def __init__(
        self,
        database: Database,
        selection: Selection,
        check: Callable[[Connection], object] = lambda _: None,
        *,
        with_logs: bool,
    ) -> None:
        self._database, self._selection = database, selection
        self._check, self._of_moves = check, with_logs
        self._after: SortKey | None = None

    def __next__(self) -> list[GameRow]:
        owner, filters, analyses, _ = self._selection
        with self._database.snapshot() as connection:
            self._check(connection)
            limit = ANALYSED_AT_ONCE if analyses else GAMES_AT_ONCE
            games = history.page(connection, owner, filters, self._after, limit, BRIEF_GAMES)
            if not (games := _fitting(games)):
                raise StopIteration
            logs = events.logs_of(connection, games) if self._of_moves or analyses else {}
        part = [GameRow(game, logs.get(game.id, ())) for game in games]
        if analyses:
            part = list(self._analysed(part))
        self._after = filters.sort_key(part[-1].game)
        return part

    def _analysed(self, part: list[GameRow]) -> Iterator[GameRow]:
        """As many as there is time for. The rest are read again."""
        until = time.monotonic() + _ANALYSING_SECONDS
        for row in part:
            if self._selection.analyses_games_in_play or not row.game.playing:
                log, rules, budget = row.log, row.game.rules, ample_budget()
                found = analysis.of_line([log[0], *final_line(log)], rules, budget)
                row = row._replace(analysis=found)
                if not self._of_moves:
                    row = row._replace(choices=blunders.count(log, rules, budget))
            yield row
            if time.monotonic() > until:
                return


def _fitting(games: list[Game]) -> list[Game]:
    """The first few, so that long games and large metadata make no part large."""
    sizes = (game.head.version + sum(map(len, game.metadata.values())) // 10 for game in games)
    return games[: max(1, sum(size <= EVENTS_AT_ONCE for size in accumulate(sizes)))]
