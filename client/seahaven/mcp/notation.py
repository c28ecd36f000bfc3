"""Moves in words that the tool `move` reads back as the same moves."""

from collections.abc import Iterable, Sequence

from .. import api

RANKS = "A23456789TJQK"


def move(made: api.Move | api.Step, columns: Sequence[api.Column]) -> str:
    """`columns` are as they stand before the move."""
    card, number = made["card"], _column_number(made["to"])
    if number is None:
        return f"{card} to {made['to'].partition(':')[0]}"
    if columns[number]:
        return f"{card} to {columns[number][-1]}"
    # The server reads "empty column" as the first one, but a hint's solution may need another.
    if number == columns.index([]):
        return f"{card} to empty column"
    return f"{card} to column {number}"


def plan(moves: Iterable[api.Move], position: api.Position) -> list[str]:
    """A plan ends as soon as a card goes home, so no card moves by itself between its moves."""
    columns, written = [list(column) for column in position["columns"]], []
    for each in moves:
        written.append(move(each, columns))
        cards = [each["card"]]
        if (source := _column_number(each["from"])) is not None:
            cards = columns[source][-each["count"] :]
            del columns[source][-each["count"] :]
        if (target := _column_number(each["to"])) is not None:
            columns[target] += cards
    return written


def of_steps(steps: Iterable[api.Step], position: api.Position) -> str:
    """The one move that took these steps. In a run, that is the trip of the highest card."""
    by_hand = (step for step in steps if not step["auto"])
    return move(max(by_hand, key=lambda step: RANKS.index(step["card"][0])), position["columns"])


def useful_moves(game: api.Game) -> list[str]:
    """One for all the empty cells or columns, and none that only swaps one of them for another."""
    columns = game["position"]["columns"]
    feet = {column[0] for column in columns if column}

    def is_useful(legal: api.Move) -> bool:
        if legal["to"].startswith("cell"):
            return not legal["from"].startswith("cell")
        number = _column_number(legal["to"])
        if number is None or columns[number]:
            return True
        return number == columns.index([]) and legal["card"] not in feet

    return list(dict.fromkeys(move(it, columns) for it in game["legal_moves"] if is_useful(it)))


def _column_number(place: str) -> int | None:
    kind, _, number = place.partition(":")
    return int(number) if kind == "column" else None
