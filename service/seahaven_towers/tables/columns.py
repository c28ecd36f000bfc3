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


_CARD_MOVE = "A card move is one card going from one place to another, automatic moves included."
_UNTIMED = "Null if the game was not timed: it was imported, or its first move was sent in a batch."

_GAME_ID = _always("game_id", Kind.TEXT, "game.public_id", "The game's id.")
_PLAYER_ID = _always(
    "player_id", Kind.TEXT, "game.player.public_id", "The server's id for the game's player."
)
_VARIANT = _always(
    "variant",
    Kind.TEXT,
    "game.variant",
    "Which solitaire game this is, such as `seahaven` or `freecell`.",
)
_DEAL = _maybe(
    "deal",
    Kind.TEXT,
    _deal,
    "The deal number, as text of up to 20 digits. Null for a game that began from a position, a"
    " text board or a puzzle.",
)

GAMES = Table(
    "games",
    [
        _GAME_ID,
        _PLAYER_ID,
        _maybe(
            "player_name",
            Kind.USERS_TEXT,
            "game.player.name",
            "The player's name, if they have one.",
        ),
        _maybe(
            "external_id",
            Kind.USERS_TEXT,
            "game.player.external_id",
            "The application's own id for the player. Null for a guest.",
        ),
        _DEAL,
        _maybe(
            "daily",
            Kind.DATE,
            "game.origin.daily",
            "If the game was started as a daily deal, the date of that deal.",
        ),
        _maybe(
            "race", Kind.TEXT, "game.race", "The id of the race that the game belongs to, if any."
        ),
        _maybe(
            "difficulty",
            Kind.TEXT,
            "game.origin.difficulty",
            "The deal's difficulty: `easy`, `medium` or `hard`. Null unless the game is of a"
            " winnable deal of `seahaven`.",
        ),
        _maybe(
            "winnable",
            Kind.FLAG,
            "game.origin.winnable",
            "Whether the game's deal can be won from its start. Null if the game has no deal"
            " number.",
        ),
        _always("status", Kind.TEXT, "game.status", "`playing`, `won` or `resigned`."),
        _always(
            "ranked",
            Kind.FLAG,
            "game.ranked",
            "True if the game is on its deal's leaderboard, or would get there if it were won"
            " from here.",
        ),
        _always(
            "counted",
            Kind.FLAG,
            "game.counted",
            "False if the game was imported without `counted=true`, which keeps it out of"
            " statistics. True for every other game.",
        ),
        _always("created_at", Kind.TIME, "game.created_at", "When the game was dealt."),
        _always("updated_at", Kind.TIME, "game.updated_at", "When the game last changed."),
        _maybe("finished_at", Kind.TIME, "game.finished_at", "When the game was won or resigned."),
        _maybe(
            "seconds",
            Kind.SECONDS,
            _seconds,
            "The seconds from the deal to the win or resignation. Null while the game is being"
            f" played. {_UNTIMED}",
        ),
        _maybe(
            "active_seconds",
            Kind.SECONDS,
            lambda row: _if_timed(row.game, row.game.active),
            "The seconds spent playing: the sum of the gaps between the game's events, where each"
            f" gap counts for at most 60 seconds. {_UNTIMED}",
        ),
        _always(
            "moves",
            Kind.WHOLE,
            "game.head.moves",
            "How many of the player's moves lead from the start to the current position, leaving"
            " out undone moves.",
        ),
        _always(
            "card_moves",
            Kind.WHOLE,
            "game.head.card_moves",
            "How many card moves lead from the start to the current position, leaving out undone"
            f" moves. {_CARD_MOVE}",
        ),
        _always(
            "total_moves",
            Kind.WHOLE,
            "game.total_moves",
            "How many moves the player made in all, including undone ones.",
        ),
        _always("undos", Kind.WHOLE, "game.undos", "Undos made."),
        _always("restarts", Kind.WHOLE, "game.restarts", "Restarts made."),
        _always("hints", Kind.WHOLE, "game.hints", "Hints taken."),
        _always("cards_home", Kind.WHOLE, "game.head.cards_home", "Cards on the foundations."),
        _always(
            "metadata",
            Kind.PAIRS,
            "game.metadata",
            "Your own labels for the game. In CSV, the cell holds them as JSON text.",
        ),
        _solved(
            "par",
            Kind.WHOLE,
            "analysis.par",
            f"The fewest card moves that win from the game's start. {_CARD_MOVE} Null if the start"
            " cannot be won, or if the solver reached its search limit. Always null in `freecell`.",
        ),
        _solved(
            "over_par",
            Kind.WHOLE,
            _over_par,
            "For a won game, `card_moves` minus `par`: how much longer the win was than the"
            " shortest possible. Null if the game is not won, or if `par` is null.",
        ),
        _solved(
            "losing_move",
            Kind.WHOLE,
            "losing_move",
            "The `number`, in the table of moves, of the move after which the game could no"
            " longer be won. Null if no such move was found.",
        ),
        _maybe(
            "puzzle", Kind.TEXT, _puzzle, "The id of the puzzle that the game began from, if any."
        ),
        _maybe(
            "puzzle_result",
            Kind.TEXT,
            "game.puzzle.result",
            "`solved` or `failed`. Null if the game is not a puzzle, or has no result yet.",
        ),
        _solved(
            "decisions",
            Kind.WHOLE,
            "choices.decisions",
            "How many moves the player made in a position that could be won, but where at least"
            " one legal move would lose. Undone moves count too.",
        ),
        _solved(
            "blunders",
            Kind.WHOLE,
            "choices.blunders",
            "How many moves turned a winnable position into a lost one. Undone moves count too.",
        ),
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
        _always(
            "number",
            Kind.WHOLE,
            "event.moves",
            "The move's place in its game, counting from 1. Undone moves are not counted, and"
            " have no row.",
        ),
        _always(
            "version",
            Kind.WHOLE,
            "event.version",
            "The game's `version` just after this move was first made. Undoing and redoing the"
            " move does not change the number.",
        ),
        _always(
            "card",
            Kind.TEXT,
            "event.move.card",
            "The card that moved. If several cards moved together, this is the highest of them.",
        ),
        _always("from", Kind.TEXT, "event.move.source", "The place that the card left."),
        _always("to", Kind.TEXT, "event.move.target", "The place that the card went to."),
        _always("count", Kind.WHOLE, "event.move.count", "How many cards moved together."),
        _always("at", Kind.TIME, "event.at", "When the move was made."),
        _maybe(
            "think_seconds",
            Kind.SECONDS,
            lambda row: _if_timed(row.game, row.thought),
            f"The seconds between the game's previous event and this move. {_UNTIMED}",
        ),
        _always(
            "cards_home", Kind.WHOLE, "event.cards_home", "Cards on the foundations after the move."
        ),
        _solved(
            "verdict",
            Kind.TEXT,
            _verdict,
            "Whether the game could be won after the move: `winnable` or `unwinnable`. Null if"
            " the solver reached its search limit.",
        ),
        _solved(
            "to_go",
            Kind.WHOLE,
            "analysed.to_go",
            f"The fewest card moves still needed to win after this move. {_CARD_MOVE} Null if the"
            " game is then lost, or if the solver reached its search limit. Always null in"
            " `freecell`.",
        ),
        _solved(
            "wasted",
            Kind.WHOLE,
            "analysed.wasted",
            "How many card moves this move added to the shortest possible win, so the best moves"
            f" waste 0. {_CARD_MOVE} Null if `to_go` is null before or after the move.",
        ),
        _solved(
            "best_card",
            Kind.TEXT,
            "analysed.best.card",
            "The card of a best move, which is a move on a shortest win from the position before"
            " this move. If `wasted` is 0, it is the card that was moved.",
        ),
        _solved(
            "best_to",
            Kind.TEXT,
            "analysed.best.target",
            "The place that the best move takes `best_card` to.",
        ),
        _VARIANT,
    ],
    rows_of=moves_of,
    needs_logs=True,
)

TABLES = {table.name: table for table in (GAMES, MOVES)}
