"""What a request may ask for in a variant."""

from ..rules import InvalidValue, Rules, Variant
from .refusals import invalid_field

_GRADED = " and ".join(variant for variant in Variant if variant.traits.is_graded)


def rules_in(variant: Variant, asked: Rules) -> Rules:
    """The options with none left out, as they are stored and shown."""
    try:
        return asked.for_variant(variant)
    except InvalidValue:
        message = (
            f"Cannot be false in {variant}, because that variant always moves a run of cards as a"
            " whole. Leave this field out, or set it to true."
        )
        raise invalid_field("rules.sequence_moves", message) from None


def require_graded(variant: Variant, field: str) -> None:
    """For a field that asks for a difficulty or for a puzzle."""
    if not variant.traits.is_graded:
        raise invalid_field(
            field,
            f"Only the variant {_GRADED} has difficulties and puzzles; {variant} has none. Leave"
            " this field out, or change the variant.",
        )
