"""What the rules refuse. Input that makes no sense is invalid; a move they forbid is illegal."""

import reprlib
from enum import StrEnum


class InvalidValue(ValueError):
    """Something that is not a card, a place, a deal number, a variant or an option of it."""

    def __init__(self, value: object, wanted: str) -> None:
        super().__init__(value, wanted)

    def __str__(self) -> str:
        value, wanted = self.args
        return f"{reprlib.repr(value)} is not {wanted}."


class InvalidPosition(ValueError):
    """A layout that is not one deck on its variant's columns, four cells and four foundations."""


class Reason(StrEnum):
    """Why a move is illegal."""

    CARD_COVERED = "card_covered"
    CARD_ON_FOUNDATION = "card_on_foundation"
    WRONG_SOURCE = "wrong_source"
    WRONG_COUNT = "wrong_count"
    SAME_PLACE = "same_place"
    WRONG_SUIT = "wrong_suit"
    WRONG_RANK = "wrong_rank"
    KING_REQUIRED = "king_required"
    CELL_OCCUPIED = "cell_occupied"
    NO_FREE_CELL = "no_free_cell"
    NO_DESTINATION = "no_destination"
    SEQUENCE_MOVES_OFF = "sequence_moves_off"
    SEQUENCE_TOO_LONG = "sequence_too_long"


class IllegalMove(ValueError):
    """A move that the rules forbid. Its text can be shown to a player."""

    def __init__(self, reason: Reason, detail: str, limit: int | None = None) -> None:
        super().__init__(reason, detail, limit)
        self.reason = reason
        self.detail = detail
        self.limit = limit
        """The longest run that could move, when the reason is `SEQUENCE_TOO_LONG`."""

    def __str__(self) -> str:
        return self.detail
