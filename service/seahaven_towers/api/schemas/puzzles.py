"""Puzzles."""

import re
from typing import ClassVar

from ...model import PuzzleResult
from ...model.refusals import no_such_puzzle
from .. import paging
from .base import PageQuery, PageSchema, PathParameters, ResponseSchema, list_of, nested
from .cards import MoveSchema, PositionSchema
from .fields import Choice, Cursor, Parsed, Text, UrlWhole, Whole

_ID = "The puzzle's id. An id names the same position on every server, and that never changes."
_RATING = "An estimate of how hard the puzzle is, on the Elo scale from 800 (easy) to 2400 (hard)."


class _PuzzleId(Parsed):
    wanted = "text"

    def parse(self, value: str) -> int | str:
        if not re.fullmatch("[1-9][0-9]{0,8}", value):
            raise no_such_puzzle()
        return int(value)


class PuzzleChoice(_PuzzleId):
    accepts = (str, int)
    wanted = "a puzzle's id, `daily` or `next`"
    in_spec: ClassVar = {"type": ["string", "integer"]}

    def parse(self, value: str | int) -> int | str:
        if isinstance(value, bool):
            raise ValueError
        return value if value in ("daily", "next") else super().parse(str(value))


class PuzzlePath(PathParameters):
    puzzle_id = _PuzzleId("The puzzle's id.", data_key="id")


class PuzzlesQuery(PageQuery):
    min_rating = UrlWhole("Only puzzles of this rating or more.")
    max_rating = UrlWhole("Only puzzles of this rating or less.")
    cursor = Cursor(paging.PUZZLES)


class PuzzleSchema(ResponseSchema):
    """A position in which the goal is to get one more card onto the foundations, while keeping the
    game winnable.
    """

    id = Text(_ID)
    rating = Whole(_RATING)
    position = nested(PositionSchema)
    legal_moves = list_of(MoveSchema, "Every legal move, under the default rules.")


class PuzzlePageSchema(PageSchema):
    """A page of the list of puzzles."""

    items = list_of(PuzzleSchema, "The puzzles, in the order of their ids.")


class PuzzleTrySchema(ResponseSchema):
    """The puzzle that a game began from, and how the player did."""

    id = Text(_ID)
    rating = Whole(_RATING)
    result = Choice(
        PuzzleResult,
        "Null until the puzzle is decided, and final after that. It becomes `solved` when another"
        " card reaches the foundations and the game can still be won. It becomes `failed` if,"
        " before that, the player makes a move that loses the game, takes a hint or resigns.",
        allow_none=True,
    )
    rating_change = Whole(
        "How much this result changed the player's puzzle rating. Only a player's first result on"
        " each puzzle is rated, so this is null for a later attempt, and until there is a result."
        " It is also null when you read someone else's game.",
        allow_none=True,
    )


class PuzzleFiguresSchema(ResponseSchema):
    """A player's puzzle statistics. Only their first result on each puzzle counts.

    The request's filters do not apply to these figures.
    """

    rating = Whole(
        "The player's puzzle rating in the Glicko system, which starts at 1200. It is meant only"
        " for practice, because a player could get the answers from a solver."
    )
    solved = Whole("How many puzzles the player solved at their first attempt.")
    failed = Whole("How many puzzles the player failed at their first attempt.")
