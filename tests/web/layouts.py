"""Positions that put the page to a particular test."""

RANKS = "A23456789TJQK"


def layout(*columns, cells=""):
    """Columns as text. The cards below each suit's lowest one are on the foundations."""
    piles = [column.split() for column in columns]
    held = cells.split()
    cards = held + [card for pile in piles for card in pile]
    return {
        "columns": piles + [[]] * (10 - len(piles)),
        "cells": held + [None] * (4 - len(held)),
        "foundations": {
            suit: min((RANKS.index(card[0]) for card in cards if card[1] == suit), default=13)
            for suit in "CDHS"
        },
    }


# The jack and 10 of hearts can go together onto the queen.
RUN = layout("9H KS JH TH", "QS KH QH")

# Seventeen cards: no column of a dealt game gets longer.
LONGEST = layout("JS KS QS KD " + " ".join(f"{rank}H" for rank in reversed(RANKS)), "QD")

# Parking the jack of clubs fills the last cell, and leaves no move.
NEARLY_STUCK = layout(
    *("6C QC 9C JC", "6D QD 9D", "8H QH 9H", "8S QS 9S", "8D 7C", "8C 7D"),
    *("TC KC", "TD KD", "TH KH", "TS KS"),
    cells="JD JH JS",
)
