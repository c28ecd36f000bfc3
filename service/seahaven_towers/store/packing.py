"""The stored forms of positions, moves and steps. Databases hold them, so they never change.

A card is its number in `DECK` (AC is 0, KS is 51), and a place its number in `PLACES`.
"""

from functools import cache

from ..rules import Card, Move, Position, Step, Variant
from ..rules.cards import DECK
from ..rules.places import PLACES
from ..rules.positions import trusted_position

_COLUMN_BREAK = b"\xff"
_AUTO = 0x40
_VARIANTS = tuple(Variant)
_VARIANT_BITS = {variant: number << 4 for number, variant in enumerate(_VARIANTS)}

_CELL_CONTENTS: tuple[Card | None, ...] = (*DECK, None)
_CARD_NUMBER = {card: number for number, card in enumerate(_CELL_CONTENTS)}.__getitem__
_CARD_AT, _CELL_AT = list(DECK).__getitem__, list(_CELL_CONTENTS).__getitem__
_PLACE_NUMBER = {place: number for number, place in enumerate(PLACES)}


def pack_position(position: Position) -> bytes:
    """Four foundation ranks, four cells, then the columns with a break between each two.

    The variant's number is in the upper half of the first byte, which no rank reaches.
    """
    clubs, *others = position.foundations
    columns = [bytes(map(_CARD_NUMBER, column)) for column in position.columns]
    cells = bytes(map(_CARD_NUMBER, position.cells))
    return (
        bytes((_VARIANT_BITS[position.variant] | clubs, *others))
        + cells
        + _COLUMN_BREAK.join(columns)
    )


def unpack_position(data: bytes) -> Position:
    columns = [tuple(map(_CARD_AT, column)) for column in data[8:].split(_COLUMN_BREAK)]
    cells, foundations = tuple(map(_CELL_AT, data[4:8])), (data[0] & 15, *data[1:4])
    return trusted_position(tuple(columns), cells, foundations, _VARIANTS[data[0] >> 4])


def pack_move(move: Move) -> bytes:
    return bytes((_CARD_NUMBER(move.card), _pack_trip(move), move.count))


def unpack_move(data: bytes) -> Move:
    card, trip, count = data
    return Move(DECK[card], PLACES[trip >> 4], PLACES[trip & 15], count)


def pack_moves(moves: tuple[Move, ...]) -> bytes:
    return b"".join(map(pack_move, moves))


def unpack_moves(data: bytes) -> tuple[Move, ...]:
    return tuple(unpack_move(data[at : at + 3]) for at in range(0, len(data), 3))


def pack_steps(steps: tuple[Step, ...]) -> bytes:
    """Two bytes a step: the card with a flag for `auto`, then the trip."""
    return bytes(
        byte
        for step in steps
        for byte in (_CARD_NUMBER(step.card) | _AUTO * step.auto, _pack_trip(step))
    )


def unpack_steps(data: bytes) -> tuple[Step, ...]:
    return tuple(map(_step, data[::2], data[1::2]))


@cache  # There are few different steps, and a winning move has dozens.
def _step(card: int, trip: int) -> Step:
    return Step(DECK[card & ~_AUTO], PLACES[trip >> 4], PLACES[trip & 15], card >= _AUTO)


def _pack_trip(trip: Move | Step) -> int:
    return _PLACE_NUMBER[trip.source] << 4 | _PLACE_NUMBER[trip.target]
