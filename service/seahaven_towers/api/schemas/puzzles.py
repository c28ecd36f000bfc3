"""Puzzles."""

import re
from typing import ClassVar

from ...model import PuzzleResult
from ...model.refusals import no_such_puzzle
from .. import paging
from .base import PageQuery, PageSchema, PathParameters, ResponseSchema, list_of, nested
from .cards import MoveSchema, PositionSchema
from .fields import Choice, Cursor, Parsed, Text, UrlWhole, Whole

_ID = "It means the same position on every server, for good."
_RATING = "An estimate of how hard it is, from 800 to 2400 on Elo's scale."


class _PuzzleId(Parsed):
    wanted = "text"

    def parse(self, value: str) -> int | str:
        if not re.fullmatch("[1-9][0-9]{0,8}", value):
            raise no_such_puzzle()
        return int(value)


class PuzzleChoice(_PuzzleId):
    accepts = (str, int)
    wanted = "a puzzle's id, daily or next"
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
    """A position in which to get one more card home without losing the game."""

    id = Text(_ID)
    rating = Whole(_RATING)
    position = nested(PositionSchema)
    legal_moves = list_of(MoveSchema, "Every legal move, under the default rules.")


class PuzzlePageSchema(PageSchema):
    """A page of the catalogue."""

    items = list_of(PuzzleSchema, "The puzzles, in the order of their ids.")


class PuzzleTrySchema(ResponseSchema):
    """The puzzle that a game began from, and how the player did."""

    id = Text(_ID)
    rating = Whole(_RATING)
    result = Choice(
        PuzzleResult,
        "Null until the first of these, and then final: `failed` at a move that loses, a hint or a"
        " resignation, and `solved` once more cards are home and the game can still be won.",
        allow_none=True,
    )
    rating_change = Whole(
        "What the result did to the player's rating. Null unless it is their first on this puzzle."
        " Null in someone else's game.",
        allow_none=True,
    )


class PuzzleFiguresSchema(ResponseSchema):
    """A player's first results on puzzles. No filter applies to these."""

    rating = Whole("By the Glicko system, from 1200. It is for practice, as a solver can help.")
    solved = Whole("Puzzles solved at the first try.")
    failed = Whole("Puzzles failed at the first try.")
