"""The reference data in tests/data, and positions built by hand."""

import json
from pathlib import Path

from seahaven_towers.rules import Position, Rules, Variant
from seahaven_towers.rules.cards import RANKS, SUITS

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"

ALL_RULES = [
    Rules(sequence_moves=sequence_moves, autoplay=autoplay)
    for sequence_moves in (False, True)
    for autoplay in (False, True)
]


def rules_of(variant):
    """Each pair of options that the variant allows."""
    return [rules for rules in ALL_RULES if rules.sequence_moves or not variant.traits.lifts_runs]


def read_lines(name):
    return [json.loads(line) for line in (DATA / name).read_text().splitlines()]


DEALS = read_lines("deals.jsonl")
EIGHT_COLUMN_DEALS = json.loads((DATA / "eight-column-deals.json").read_text())["boards"]
POSITIONS = read_lines("positions.jsonl")
VERDICTS = json.loads((DATA / "verdicts.json").read_text())
LOST_FREECELL_DEALS = (11982, 146692, 186216, 455889, 495505, 512118, 517776, 781948)
"""All among the first million, from Theodore Pringle and Shlomi Fish's list of impossible deals."""
PARS = json.loads((DATA / "par.json").read_text())


def layout(*columns, cells="", variant=Variant.SEAHAVEN):
    """A position from the cards in play, as in `layout("KS JS", "QS", cells="KH")`.

    Each foundation holds everything below the lowest card named of its suit.
    """
    columns = [column.split() for column in columns] + [[]] * (
        len(Variant(variant).columns) - len(columns)
    )
    cells = [None if card == "-" else card for card in cells.split()]
    cards = [card for pile in (*columns, cells) for card in pile if card]
    foundations = {
        suit: min((RANKS.index(card[0]) for card in cards if card[1] == suit), default=13)
        for suit in SUITS
    }
    cells += [None] * (4 - len(cells))
    data = {"columns": columns, "cells": cells, "foundations": foundations}
    return Position.from_dict(data, variant)
