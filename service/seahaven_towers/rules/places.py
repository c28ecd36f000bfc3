"""The places where a card can lie."""

import re
from typing import Literal, cast

from .errors import InvalidValue

PlaceKind = Literal["column", "cell", "foundation"]

_KINDS = {
    "column": "col(?:umn)?|stack",
    "cell": "(?:free[ -]?)?cell|tower",
    "foundation": "foundation|home",
}
_AS_TYPED = re.compile(
    " *+(?:"
    + "|".join(f"(?P<{kind}>{words})" for kind, words in _KINDS.items())
    + ")s?[ :#]*+([0-9]?) *"
)


def place_name(text: str) -> str:
    """The API's name for a place, or a kind of place, as people type it: "Free cell 2", "home"."""
    if text in _BY_NAME or not (typed := _AS_TYPED.fullmatch(text.lower())):
        return text
    kind, number = next(filter(typed.group, _KINDS)), typed.groups()[-1]
    return f"{kind}:{number}" if number else kind


class Place(str):
    """A place, which is also its name: `"column:0"`, `"cell:3"` or `"foundation"`."""

    __slots__ = ()

    def __new__(cls, text: str) -> "Place":
        place = _BY_NAME.get(place_name(text)) if isinstance(text, str) else None
        if place is None:
            raise InvalidValue(text, "a place of this game, such as column:0, cell:3 or foundation")
        return place

    @property
    def kind(self) -> PlaceKind:
        return cast(PlaceKind, self.partition(":")[0])

    @property
    def number(self) -> int:
        """Which column or cell this is, from 0. The foundation has no number."""
        return int(self.partition(":")[2])


COLUMNS = tuple(str.__new__(Place, f"column:{number}") for number in range(10))
"""As many as any variant has. `Variant.columns` gives those of one."""
CELLS = tuple(str.__new__(Place, f"cell:{number}") for number in range(4))
FOUNDATION = str.__new__(Place, "foundation")
PLACES = (*COLUMNS, *CELLS, FOUNDATION)

_BY_NAME: dict[str, Place] = {place: place for place in PLACES}
