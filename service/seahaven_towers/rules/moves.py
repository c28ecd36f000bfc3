"""The values that describe play: the rule options, moves, and the steps that animate them."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from .cards import Card
from .errors import InvalidValue
from .places import Place
from .positions import Position
from .variants import Variant


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    """The two points on which published rules differ. Neither changes what can be won."""

    sequence_moves: bool | None = None
    """A run may go to another column as one move. None stands for the variant's default."""
    autoplay: bool = True
    """After the deal and after each move, every card that can safely go to a foundation goes."""

    def moves_runs_in(self, variant: Variant) -> bool:
        """Raises `InvalidValue` if sequence moves are off in a variant that needs them."""
        if self.sequence_moves is None:
            return variant.traits.sequence_moves
        if variant.traits.lifts_runs and not self.sequence_moves:
            wanted = (
                f"allowed for sequence_moves in {variant}, because that variant always moves a run"
                " of cards as a whole"
            )
            raise InvalidValue(self.sequence_moves, wanted)
        return self.sequence_moves

    def for_variant(self, variant: Variant) -> "Rules":
        """The same options, with the variant's default for one that was left out."""
        return Rules(sequence_moves=self.moves_runs_in(variant), autoplay=self.autoplay)


DEFAULT_RULES = Rules()


class Move(NamedTuple):
    """A move in full. For a run of `count` cards, `card` is the highest."""

    card: Card
    source: Place
    target: Place
    count: int = 1  # type: ignore[assignment]  # Hides `tuple.count`, which no one needs here.

    def to_dict(self) -> dict[str, Any]:
        """The JSON form."""
        return {"card": self.card, "from": self.source, "to": self.target, "count": self.count}


@dataclass(frozen=True, slots=True)
class MoveRequest:
    """A move as a player asks for it: only the card is needed, or else where it lies."""

    card: str | None = None
    """If None, the playable card of `source`, or the head of its last `count` cards."""
    target: str | None = None
    """A place, a card to go onto, "column" or "cell" for the first that will do, or None to tap."""
    source: str | None = None
    count: int | None = None


class Step(NamedTuple):
    """One card's trip."""

    card: Card
    source: Place
    target: Place
    auto: bool = False

    def as_move(self) -> Move:
        return Move(self.card, self.source, self.target)

    def backwards(self) -> "Step":
        return Step(self.card, self.target, self.source, self.auto)


@dataclass(frozen=True, slots=True)
class Outcome:
    """The position after a move or a deal, and the steps that led there."""

    position: Position
    steps: tuple[Step, ...]
    move: Move | None = None
    """The move that was made, in full; None for a deal."""
