"""The puzzles that ship with the package. scripts/make_puzzles.py made them; they never change."""

import hashlib
import lzma
from collections.abc import Iterable
from datetime import date
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from ..model.refusals import no_such_puzzle
from ..rules import Position
from ..store.packing import pack_position, unpack_position

FILE = "catalogue.xz"
_MIDDLING = range(1200, 1600)


class Puzzle(NamedTuple):
    id: int
    rating: int
    packed: bytes

    @property
    def position(self) -> Position:
        return unpack_position(self.packed)


def as_file(puzzles: Iterable[tuple[int, Position]]) -> bytes:
    """A line for each rating and position. A puzzle's id is the number of its line."""
    lines = (f"{rating} {pack_position(position).hex()}\n" for rating, position in puzzles)
    return lzma.compress("".join(lines).encode())


@cache
def every() -> tuple[Puzzle, ...]:
    lines = lzma.decompress(files(__package__).joinpath(FILE).read_bytes()).decode().splitlines()
    numbered = enumerate(map(str.split, lines), 1)
    return tuple(Puzzle(id_, int(rating), bytes.fromhex(text)) for id_, (rating, text) in numbered)


@cache
def by_rating() -> list[Puzzle]:
    return sorted(every(), key=lambda puzzle: puzzle.rating)


def find(puzzle_id: int) -> Puzzle:
    if not 1 <= puzzle_id <= len(every()):
        raise no_such_puzzle()
    return every()[puzzle_id - 1]


def page(ratings: range, after: int, limit: int) -> list[Puzzle]:
    return [puzzle for puzzle in every()[after:] if puzzle.rating in ratings][:limit]


def of_day(day: date) -> Puzzle:
    middling = [puzzle for puzzle in every() if puzzle.rating in _MIDDLING]
    digest = hashlib.sha256(f"seahaven-towers puzzle {day.isoformat()}".encode()).digest()
    return middling[int.from_bytes(digest) % len(middling)]
