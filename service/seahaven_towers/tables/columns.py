"""The columns of each table. The spec, both formats and the manual follow from these.

Add a new column at the end, so that a reader who goes by position is not broken.
"""

from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta
from enum import Enum, auto
from operator import attrgetter
from typing import Any, NamedTuple

from ..model import Game, Status, seconds_played
from ..solver import Verdict
from .rows import GameRow, MoveRow, moves_of


class Kind(Enum):
    TEXT = auto()
    USERS_TEXT = auto()
    WHOLE = auto()
    SECONDS = auto()
    FLAG = auto()
    DATE = auto()
    TIME = auto()
    PAIRS = auto()


class Column(NamedTuple):
    name: str
    kind: Kind
    value: Callable[[Any], Any]
    description: str
    nullable: bool = False
    solved: bool = False
    """Only an analysis adds it."""


class Table(NamedTuple):
    name: str
    all_columns: Sequence[Column]
    rows_of: Callable[[GameRow], Iterable[object]]
    needs_logs: bool

    def columns(self, analysis: bool) -> Sequence[Column]:
        return [column for column in self.all_columns if analysis or not column.solved]


def _always(name: str, kind: Kind, path: str, description: str) -> Column:
    return Column(name, kind, attrgetter(path), description)


def _maybe(name: str, kind: Kind, value: str | Callable[[Any], Any], description: str) -> Column:
    """A path gives null as soon as it meets one."""

    def follow(row: Any) -> Any:
        for step in steps:
            if (row := getattr(row, step)) is None:
                break
        return row

    steps = value.split(".") if isinstance(value, str) else []
    return Column(name, kind, follow if isinstance(value, str) else value, description, True)


def _solved(name: str, kind: Kind, value: str | Callable[[Any], Any], description: str) -> Column:
    return _maybe(name, kind, value, description)._replace(solved=True)


def _puzzle(row: GameRow) -> str | None:
    return str(row.game.puzzle.id) if row.game.puzzle else None


def _deal(row: GameRow | MoveRow) -> str | None:
    return str(row.game.origin.deal) if row.game.origin else None


def _seconds(row: GameRow) -> float | None:
    game = row.game
    if game.finished_at is None:
        return None
    return seconds_played(game.created_at, game.finished_at, game.timed)


def _if_timed(game: Game, span: timedelta) -> float | None:
    return round(span.total_seconds(), 3) if game.timed else None


def _over_par(row: GameRow) -> int | None:
    par = row.analysis.par if row.analysis and row.game.status is Status.WON else None
    return None if par is None else row.game.head.card_moves - par


def _verdict(row: MoveRow) -> Verdict | None:
    verdict = row.analysed.verdict if row.analysed else None
    return None if verdict is Verdict.UNKNOWN else verdict


_GAME_ID = _always("game_id", Kind.TEXT, "game.public_id", "The game's id.")
_PLAYER_ID = _always("player_id", Kind.TEXT, "game.player.public_id", "The server's id for them.")
_VARIANT = _always("variant", Kind.TEXT, "game.variant", "Which game of the family it is.")
_DEAL = _maybe("deal", Kind.TEXT, _deal, "Up to 20 digits. Null for a game from a position.")

GAMES = Table(
    "games",
    [
        _GAME_ID,
        _PLAYER_ID,
        _maybe("player_name", Kind.USERS_TEXT, "game.player.name", "The name that they chose."),
        _maybe("external_id", Kind.USERS_TEXT, "game.player.external_id", "Your own id for them."),
        _DEAL,
        _maybe("daily", Kind.DATE, "game.origin.daily", "The date, if it was made as a daily."),
        _maybe("race", Kind.TEXT, "game.race", "The id of the race that it was dealt in."),
        _maybe(
            "difficulty",
            Kind.TEXT,
            "game.origin.difficulty",
            "That of a winnable deal of `seahaven`.",
        ),
        _maybe("winnable", Kind.FLAG, "game.origin.winnable", "Whether its deal can be won."),
        _always("status", Kind.TEXT, "game.status", "`playing`, `won` or `resigned`."),
        _always("ranked", Kind.FLAG, "game.ranked", "It is on a leaderboard, or can get there."),
        _always("counted", Kind.FLAG, "game.counted", "False only for a plain import."),
        _always("created_at", Kind.TIME, "game.created_at", "When it was dealt."),
        _always("updated_at", Kind.TIME, "game.updated_at", "When it last changed."),
        _maybe("finished_at", Kind.TIME, "game.finished_at", "When it was won or resigned."),
        _maybe("seconds", Kind.SECONDS, _seconds, "From its deal to its end, if it was timed."),
        _maybe(
            "active_seconds",
            Kind.SECONDS,
            lambda row: _if_timed(row.game, row.game.active),
            "The gaps between its events, each cut to 60 seconds, if it was timed.",
        ),
        _always("moves", Kind.WHOLE, "game.head.moves", "Moves on its current line."),
        _always("card_moves", Kind.WHOLE, "game.head.card_moves", "Cards' trips on that line."),
        _always("total_moves", Kind.WHOLE, "game.total_moves", "All moves, undone ones too."),
        _always("undos", Kind.WHOLE, "game.undos", "Undos made."),
        _always("restarts", Kind.WHOLE, "game.restarts", "Restarts made."),
        _always("hints", Kind.WHOLE, "game.hints", "Hints taken."),
        _always("cards_home", Kind.WHOLE, "game.head.cards_home", "Cards on the foundations."),
        _always("metadata", Kind.PAIRS, "game.metadata", "Your own labels; JSON text in CSV."),
        _solved(
            "par",
            Kind.WHOLE,
            "analysis.par",
            "The fewest card moves that win its start. Null in `freecell`.",
        ),
        _solved("over_par", Kind.WHOLE, _over_par, "For a win, `card_moves` less `par`."),
        _solved("losing_move", Kind.WHOLE, "losing_move", "Its losing move's number, if found."),
        _maybe("puzzle", Kind.TEXT, _puzzle, "The id of the puzzle that it began from."),
        _maybe("puzzle_result", Kind.TEXT, "game.puzzle.result", "`solved` or `failed`."),
        _solved("decisions", Kind.WHOLE, "choices.decisions", "Moves made where one could lose."),
        _solved("blunders", Kind.WHOLE, "choices.blunders", "Those that lost, undone ones too."),
        _VARIANT,
    ],
    rows_of=lambda row: [row],
    needs_logs=False,
)

MOVES = Table(
    "moves",
    [
        _GAME_ID,
        _PLAYER_ID,
        _DEAL,
        _always("number", Kind.WHOLE, "event.moves", "Its place on the current line, from 1."),
        _always("version", Kind.WHOLE, "event.version", "The event that first made it."),
        _always("card", Kind.TEXT, "event.move.card", "The card, or the head of a run."),
        _always("from", Kind.TEXT, "event.move.source", "The place that it left."),
        _always("to", Kind.TEXT, "event.move.target", "The place that it went to."),
        _always("count", Kind.WHOLE, "event.move.count", "How many cards moved together."),
        _always("at", Kind.TIME, "event.at", "When it was made."),
        _maybe(
            "think_seconds",
            Kind.SECONDS,
            lambda row: _if_timed(row.game, row.thought),
            "The time since the game's previous event, if the game was timed.",
        ),
        _always("cards_home", Kind.WHOLE, "event.cards_home", "Cards on the foundations after it."),
        _solved("verdict", Kind.TEXT, _verdict, "`winnable` or `unwinnable`, after the move."),
        _solved(
            "to_go",
            Kind.WHOLE,
            "analysed.to_go",
            "The fewest card moves that then win. Null in `freecell`.",
        ),
        _solved("wasted", Kind.WHOLE, "analysed.wasted", "The card moves that it threw away."),
        _solved("best_card", Kind.TEXT, "analysed.best.card", "A move that would waste nothing."),
        _solved("best_to", Kind.TEXT, "analysed.best.target", "Where that move goes."),
        _VARIANT,
    ],
    rows_of=moves_of,
    needs_logs=True,
)

TABLES = {table.name: table for table in (GAMES, MOVES)}
