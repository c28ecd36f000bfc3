"""Options that the solver's commands share."""

import click

from ..rules import Variant
from ..rules.variants import DEFAULT_VARIANT

variant_option = click.option(
    "--variant",
    type=click.Choice([variant.value for variant in Variant]),
    callback=lambda _context, _option, name: name and Variant(name),
    help=f"Which solitaire's rules and deals to use. Default: {DEFAULT_VARIANT}.",
)
"""Gives None if it is left out, since a JSON board may then name its own."""
