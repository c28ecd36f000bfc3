"""The words that the MCP server prints for a move, read back by the server's own rules."""

import random
from collections import Counter

import pytest

from seahaven.mcp import notation
from seahaven_towers import solver
from seahaven_towers.rules import Position, Rules, Variant, begin, deal, legal_moves, play
from seahaven_towers.rules.legal import is_useless
from seahaven_towers.rules.typed_moves import read_move

OPTIONS = [Rules(), Rules(sequence_moves=True, autoplay=False)]


def positions(variant, rules, deals):
    """Each position of a win, and of a short random walk from it."""
    for number in deals:
        chance, position = random.Random(number), begin(deal(number, variant), rules).position
        for move in solver.solve(position, rules).moves or ():
            yield (aside := position)
            for _ in range(2):
                if moves := legal_moves(aside, rules):
                    yield (aside := play(aside, chance.choice(moves), rules).position)
            position = play(position, move, rules).position


def is_to_empty_column(position, move):
    return move.target.kind == "column" and not position.columns[move.target.number]


def distinct_moves(position, rules):
    """The useful moves, with the first empty cell or column standing for all of them."""
    found = {}
    for move in legal_moves(position, rules):
        is_to_a_space = move.target.kind == "cell" or is_to_empty_column(position, move)
        if not is_useless(position, move):
            found.setdefault((move.card, move.target.kind if is_to_a_space else move.target), move)
    return list(found.values())


@pytest.mark.parametrize("rules", OPTIONS, ids=["default", "runs-by-hand"])
@pytest.mark.parametrize("variant", Variant)
def test_the_listed_moves_read_back_as_exactly_the_useful_ones(variant, rules):
    met = Counter()
    for position in positions(variant, rules, range(1, 5)):
        shown, wanted = position.to_dict(), distinct_moves(position, rules)
        legal = [move.to_dict() for move in legal_moves(position, rules)]
        listed = notation.useful_moves({"position": shown, "legal_moves": legal})
        outcomes = [play(position, read_move(text), rules) for text in listed]
        assert [outcome.move for outcome in outcomes] == wanted
        for text, outcome in zip(listed, outcomes, strict=True):
            steps = [it.as_move().to_dict() | {"auto": it.auto} for it in outcome.steps]
            assert notation.of_steps(steps, shown) == text

        to_empty = [it for it in wanted if is_to_empty_column(position, it)]
        onto = [it.card for it in wanted if it.target.kind == "column" and it not in to_empty]
        met["two cards take it"] += len(onto) > len(set(onto))
        met["a card or an empty column"] += any(it.card in onto for it in to_empty)
        met["a run to an empty column"] += any(it.count > 1 for it in to_empty)
        met["home by hand"] += any(it.target.kind == "foundation" for it in wanted)
    assert {case: bool(times) for case, times in met.items()} == {
        "two cards take it": variant is Variant.FREECELL,
        "a card or an empty column": not variant.traits.kings_only,
        "a run to an empty column": rules.moves_runs_in(variant),
        "home by hand": variant is Variant.FREECELL or not rules.autoplay,
    }


@pytest.mark.slow
@pytest.mark.parametrize("rules", OPTIONS, ids=["default", "runs-by-hand"])
@pytest.mark.parametrize("variant", Variant)
def test_a_plan_reads_back_as_exactly_its_moves(variant, rules):
    checked = 0
    for position in positions(variant, rules, range(1, 4)):
        plan = solver.explain(position, rules).plan or ()
        written = notation.plan([move.to_dict() for move in plan], position.to_dict())
        for move, text in zip(plan, written, strict=True):
            outcome = play(position, read_move(text), rules)
            assert outcome.move == move
            position, checked = outcome.position, checked + 1
    assert checked > 100


def test_a_move_to_an_empty_column_other_than_the_first_names_it():
    columns = [["KS", "QH"], [], ["KH"], [], ["KC"], ["KD"], ["QS"], ["QC"]]
    shown = {"variant": "freecell", "columns": columns, "cells": ["QD", None, None, None]}
    shown["foundations"] = dict.fromkeys("CDHS", 11)
    position, rules = Position.from_dict(shown), Rules(autoplay=False)
    moves = [it for it in legal_moves(position, rules) if it.card == "QH"]
    moves = [it for it in moves if it.target.kind == "column"]
    written = [notation.move(move.to_dict(), columns) for move in moves]
    assert written == ["QH to KC", "QH to empty column", "QH to column 3"]
    assert [play(position, read_move(text), rules).move for text in written] == moves
