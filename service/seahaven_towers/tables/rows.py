"""What the rows of both tables are made from, read a part at a time."""

from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from ..games.analysis import analysis_of
from ..games.work import PROOF_STATES, Searcher
from ..model import Event, EventType, Game, Owner
from ..solver import AnalysedMove, Analysis, Verdict
from ..store import Connection, Database, events, history
from ..store.history import Filters

LONGEST_THOUGHT = timedelta(seconds=60)
GAMES_AT_ONCE, EVENTS_AT_ONCE = 200, 10_000


class Selection(NamedTuple):
    owner: Owner | None
    """None for every game in the database."""
    filters: Filters
    analysis: bool = False
    analyses_games_in_play: bool = False


class GameRow(NamedTuple):
    game: Game
    active: timedelta
    log: Sequence[Event] = ()
    analysis: Analysis | None = None

    @property
    def line(self) -> list[Event]:
        """A new move drops every line but its own, so move N is the newest move N."""
        newest = {event.moves: event for event in self.log if event.type is EventType.MOVE}
        return [newest[number] for number in range(1, self.game.head.moves + 1)]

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
    for event in row.line:
        analysed = row.analysis.line[event.moves - 1] if row.analysis else None
        yield MoveRow(row.game, event, event.at - row.log[event.version - 1].at, analysed)


def read(
    database: Database,
    selection: Selection,
    searcher: Searcher,
    check: Callable[[Connection], object] = lambda _: None,
    *,
    with_logs: bool,
) -> Iterator[GameRow]:
    """No connection is held between parts. `check` runs before each, and may end the table."""
    owner, filters, after = selection.owner, selection.filters, None
    while True:
        with database.snapshot() as connection:
            check(connection)
            games = _fitting(history.page(connection, owner, filters, after, GAMES_AT_ONCE))
            if not games:
                return
            active = events.active_time(connection, games, LONGEST_THOUGHT)
            logs = events.logs_of(connection, games) if with_logs or selection.analysis else {}
        after = filters.sort_key(games[-1])
        for game in games:
            row = GameRow(game, active[game.id], logs.pop(game.id, ()))
            if selection.analysis and (selection.analyses_games_in_play or not game.playing):
                search = partial(analysis_of, [row.log[0], *row.line], game.rules)
                row = row._replace(analysis=searcher.search(search, PROOF_STATES))
            yield row


def _fitting(games: list[Game]) -> list[Game]:
    """The first few, so that long games and large metadata make no part large."""
    sizes = (game.head.version + sum(map(len, game.metadata.values())) // 10 for game in games)
    return games[: max(1, sum(size <= EVENTS_AT_ONCE for size in accumulate(sizes)))]
