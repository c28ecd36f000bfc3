"""Positions that put the page to a particular test."""

from tests.support import reference

RANKS = "A23456789TJQK"


def layout(*columns, **more):
    """Columns as text. The cards below each suit's lowest one are on the foundations."""
    return reference.layout(*columns, **more).to_dict()


# The jack and 10 of hearts can go together onto the queen.
RUN = layout("9H KS JH TH", "QS KH QH")

# Seventeen cards: no column of a dealt game gets longer.
LONGEST = layout("JS KS QS KD " + " ".join(f"{rank}H" for rank in reversed(RANKS)), "QD")

# Nineteen cards: no column of a dealt FreeCell game gets longer.
LONGEST_OF_EIGHT = layout(
    "AH AS 2H 3S 4H 5S 6H KH QS JH TS 9H 8S 7H 6S 5H 4S 3H 2S",
    *("7S 9S JS KS", "8H TH QH"),
    variant="freecell",
)

# Parking the jack of clubs fills the last cell, and leaves no move.
NEARLY_STUCK = layout(
    *("6C QC 9C JC", "6D QD 9D", "8H QH 9H", "8S QS 9S", "8D 7C", "8C 7D"),
    *("TC KC", "TD KD", "TH KH", "TS KS"),
    cells="JD JH JS",
)
