"""Moves and their destinations as people type them, such as "eight of clubs to a free cell"."""

import re
from contextlib import suppress

from .cards import BY_SUIT, Card
from .errors import InvalidValue
from .moves import MoveRequest
from .places import Place, place_name

A_TARGET = 'a place of this game, such as "column:0", "cell:3", "cell" or "foundation", or a card'
A_MOVE = 'a move such as "8C", "8C to 9C" or "8 of clubs to a cell"'
EMPTY_COLUMN = "empty column"
_LONGEST = 100

_RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king"
_SPELT = {
    f"{rank} of {card.name.split()[-1]}": card
    for suit in BY_SUIT
    for card, word in zip(suit, _RANK_WORDS.split(), strict=True)
    for rank in (word, card[0].lower(), card.name.split()[0].lower())
}
_ARTICLE = "(?:(?:the|an?) (?!of ))?"
_TARGET = re.compile(f"{_ARTICLE}(empty )?(.*)")
_MOVE = re.compile(rf"(?:move )?{_ARTICLE}(\S+ of \S+|\S+)(?: (?:(?:to|on|onto) )?(.+))?")


def read_move(text: str) -> MoveRequest:
    """A card, then perhaps where it goes. Raises `InvalidValue`."""
    typed = _MOVE.fullmatch(_plain(re.sub("->|→|,", " to ", text)))
    if not (typed and (card := _card(typed[1]))):
        raise InvalidValue(text, A_MOVE)
    return MoveRequest(card, typed[2] and read_target(typed[2]))


def read_target(text: str) -> Place | Card | str:
    """A `MoveRequest.target`. Raises `InvalidValue`."""
    if isinstance(text, Place | Card):
        return text
    if isinstance(text, str) and (typed := _TARGET.fullmatch(_plain(text))):
        is_empty, name = typed.groups()
        name = place_name(f"column {name}" if name.isdecimal() else name)
        if name in ("column", "cell"):
            return EMPTY_COLUMN if is_empty and name == "column" else name
        with suppress(InvalidValue):
            return _card(name) or Place(name)
    raise InvalidValue(text, A_TARGET)


def _plain(text: str) -> str:
    """Empty if it is too long to be a move."""
    return " ".join(text.lower().split()).strip(".!`'\"") if len(text) <= _LONGEST else ""


def _card(text: str) -> Card | None:
    with suppress(InvalidValue):
        return Card(text)
    return _SPELT.get(text)
