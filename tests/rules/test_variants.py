"""Where the variants differ: their deals, options, autoplay, taps and refusals."""

import copy
import pickle

import pytest

from seahaven_towers.rules import (
    IllegalMove,
    InvalidPosition,
    InvalidValue,
    MoveRequest,
    Position,
    Rules,
    Variant,
    begin,
    deal,
    is_stuck,
    legal_moves,
    play,
)
from seahaven_towers.rules.cards import DECK
from seahaven_towers.rules.deals import deal_number
from seahaven_towers.rules.typed_moves import read_move
from tests.support.reference import DEALS, EIGHT_COLUMN_DEALS, layout

BY_HAND = Rules(autoplay=False)
each_variant = pytest.mark.parametrize("variant", Variant)
each_of_eight_columns = pytest.mark.parametrize("variant", ["bakers_game", "freecell"])


def table(*columns, cells="", variant="freecell"):
    """The cards named, with all the others in column 7, which ends in an Ace."""
    named = " ".join([*columns, cells]).split()
    rest = sorted((card for card in DECK if card not in named), key=lambda card: -card.rank)
    columns = [*columns, *[""] * (7 - len(columns)), " ".join(rest)]
    return layout(*columns, cells=cells, variant=variant)


def target(position, typed):
    return play(position, read_move(typed), BY_HAND).move.target


def refusal(position, request, rules=BY_HAND):
    with pytest.raises(IllegalMove) as raised:
        play(position, read_move(request) if isinstance(request, str) else request, rules)
    return raised.value


@each_of_eight_columns
@pytest.mark.parametrize("number", EIGHT_COLUMN_DEALS)
def test_deals_of_eight_columns_match_pysol_cards(variant, number):
    columns = EIGHT_COLUMN_DEALS[number].splitlines()
    assert deal(number, variant) == layout(*columns, variant=variant)


@pytest.mark.parametrize(
    ("number", "row"),
    [
        (1, "JD 2D 9H JC 5D 7H 7C 5H"),
        (2**31, "QH QC 2H 6S 2S 3D KS 8C"),
        (2**33 - 1, "TC 2S JS 5S 4D 6H 3H 7C"),
    ],
)
def test_the_first_row_in_each_of_microsofts_ranges(number, row):
    assert [column[0] for column in deal(number, "freecell").columns] == row.split()


def test_the_relaxed_game_has_the_deals_of_seahaven_towers():
    for known in DEALS:
        relaxed = deal(known["deal"], "relaxed_seahaven").to_dict()
        assert relaxed == {"variant": "relaxed_seahaven", **known["position"]}


@each_variant
def test_ms_names_only_the_deals_that_are_microsofts(variant):
    first_other = 2**33 if len(variant.columns) == 8 else 32000
    assert deal_number(f"MS {first_other - 1}", variant.value) == first_other - 1
    with pytest.raises(InvalidValue, match=f"{variant}. From deal {first_other} up"):
        deal(f"ms{first_other}", variant)


@each_variant
def test_a_position_carries_its_variant(variant):
    start = deal(1, variant)
    copies = [
        deal(1, variant.value),
        Position(start.columns, start.cells, start.foundations, variant.value),
        Position.from_dict(start.to_dict()),
        Position.from_dict(start.to_dict() | {"variant": None}, variant.value),
        pickle.loads(pickle.dumps(start)),
        copy.deepcopy(start),
    ]
    assert all(each == start and each.variant is variant for each in copies)
    assert play(start, start.columns[0][-1]).position.variant is variant
    assert ("variant" in start.to_dict()) == (variant != "seahaven")


def test_the_same_layout_in_two_variants_is_two_positions():
    assert len({deal(1, variant) for variant in Variant}) == 4


@pytest.mark.parametrize("name", ["spider", "", "FreeCell", 3, []])
def test_an_unknown_variant_is_told_the_known_ones(name):
    known = "not a variant: seahaven, relaxed_seahaven, bakers_game, freecell"
    with pytest.raises(InvalidValue, match=known):
        deal(1, name)
    with pytest.raises(InvalidPosition, match=known):
        Position.from_dict(deal(1).to_dict() | {"variant": name})


def test_a_position_must_fit_its_variant():
    data = deal(1, "freecell").to_dict()
    with pytest.raises(InvalidPosition, match="variant freecell, but the variant bakers_game"):
        Position.from_dict(data, Variant.BAKERS_GAME)
    del data["variant"]
    with pytest.raises(InvalidPosition, match=r"Found 8 columns.* bakers_game or freecell"):
        Position.from_dict(data)
    with pytest.raises(InvalidPosition, match="Found 10 columns; a position of freecell needs 8"):
        Position.from_dict(deal(1).to_dict(), Variant.FREECELL)


@each_variant
def test_sequence_moves_are_on_by_default_except_in_seahaven_towers(variant):
    are_on = variant != "seahaven"
    assert Rules().for_variant(variant) == Rules(sequence_moves=are_on, autoplay=True)
    assert BY_HAND.for_variant(variant) == Rules(sequence_moves=are_on, autoplay=False)
    position = layout("KS QH", "KH QS", "KD QD", variant=variant)
    assert any(move.count == 2 for move in legal_moves(position)) == are_on


@pytest.mark.parametrize("use", [begin, legal_moves, lambda it, rules: play(it, "6D", rules)])
def test_the_relaxed_game_cannot_do_without_sequence_moves(use):
    with pytest.raises(InvalidValue, match="sequence_moves in relaxed_seahaven"):
        use(deal(1, "relaxed_seahaven"), Rules(sequence_moves=False))


def test_sequence_moves_can_be_turned_off_in_freecell():
    rules = Rules(sequence_moves=False)
    assert refusal(table("KD 9S 8H", "TD"), "9S", rules).reason == "sequence_moves_off"


@pytest.mark.parametrize(
    ("variant", "cards", "home"),
    [
        ("freecell", "3H 2H AH", "AH 2H"),
        ("freecell", "3H 2H AH 2S AS AC", "AC AS 2S AH 2H"),
        ("freecell", "4H 3H 2H AH 2S AS 2C AC", "AC 2C AS 2S AH 2H 3H"),
        ("bakers_game", "4H 3H 2H AH", "AH 2H 3H 4H"),
    ],
)
def test_autoplay_in_freecell_waits_for_both_lower_cards_of_the_other_colour(variant, cards, home):
    rest = " ".join(card for card in DECK if card not in cards.split())
    outcome = begin(layout(cards, rest, variant=variant))
    assert [step.card for step in outcome.steps] == home.split()


def test_a_card_that_is_not_safe_may_go_home_by_hand():
    rest = " ".join(card for card in DECK if card not in ("AH", "2H", "3H", "4H"))
    outcome = play(layout("4H 3H", rest, variant="freecell"), "3H")
    assert outcome.steps == (("3H", "column:0", "foundation", False),)


@pytest.mark.parametrize(
    ("columns", "cells", "card", "place"),
    [
        (["2S AH", "2C"], "", "AH", "foundation"),
        (["", "KD 8H", "9C", "9S"], "", "8H", "column:2"),
        (["", "KD 8H", "9D"], "2C", "8H", "cell:1"),
        (["9D", "KD 8H"], "2C 3C 4C 5C", "8H", "column:2"),
        (["9D"], "8H", "8H", "column:1"),
        (["8H KD"], "", "KD", "column:1"),
        (["8H KD", "2C", "3C", "4C", "5C", "6C", "7C"], "", "KD", "cell:0"),
        (["", "9S 8H", "9C"], "", "8H", "cell:0"),
        (["", "9S 8H", "9C"], "2C 3C 4C 5C", "8H", "column:2"),
        (["", "9S 8H 7C", "9C"], "", "8H", "column:2"),
        (["", "9S 8H 7C"], "", "8H", "column:0"),
    ],
)
def test_where_a_tap_goes(columns, cells, card, place):
    assert target(table(*columns, cells=cells), card) == place


def test_column_prefers_a_card_and_empty_column_never_means_one():
    position = table("", "KD 8H 7C", "9S", "8D")
    assert [target(position, f"{card} to column") for card in ("8H", "7C", "9S")] == [
        "column:2",
        "column:3",
        "column:0",
    ]
    assert {target(position, f"{card} to an empty column") for card in ("8H", "7C")} == {"column:0"}
    full = table("2C", "KD 8H 7C", "9S", "8D", "3C", "4C", "5C")
    assert refusal(full, "7C to an empty column").reason == "no_destination"


@pytest.mark.parametrize("variant", ["seahaven", "relaxed_seahaven"])
def test_only_a_king_fills_an_empty_column_of_ten(variant):
    position = layout("KS", "KH QS", variant=variant)
    assert refusal(position, "QS to an empty column").reason == "king_required"


def test_moving_a_whole_column_to_an_empty_one_is_legal_but_useless():
    position = table("8H 7C", "5D", cells="JC JD JH JS")
    assert {refusal(position, card).reason for card in ("8H", "5D")} == {"no_destination"}
    assert target(position, "8H to column 4") == "column:4"


def test_a_game_is_not_stuck_while_any_card_can_fill_an_empty_column():
    rest = " ".join(card for card in DECK if card not in ("2C", "2D", "2H", "2S", "4S"))
    positions = [layout(f"{rest} 4S", cells="2C 2D 2H 2S", variant=it) for it in Variant]
    assert list(map(is_stuck, positions)) == [True, True, False, False]


@pytest.mark.parametrize(
    ("variant", "typed", "reason", "detail"),
    [
        ("freecell", "8H to 9D", "wrong_suit", "Only the 8 of clubs or the 8 of spades can go on"),
        ("freecell", "8H to 9H", "wrong_suit", "Only the 8 of clubs or the 8 of spades can go on"),
        ("freecell", "9H to 9S", "wrong_rank", "Only the 8 of diamonds or the 8 of hearts can go"),
        ("bakers_game", "8H to 9S", "wrong_suit", "Only the 8 of spades can go on"),
        ("freecell", "8H to AS", "wrong_rank", "Nothing can go on the Ace of spades"),
    ],
)
def test_a_card_that_does_not_fit_is_told_which_do(variant, typed, reason, detail):
    refused = refusal(table("8H", "9D", "9H", "9S", variant=variant), typed)
    assert (refused.reason, refused.detail[: len(detail)]) == (reason, detail)


@each_of_eight_columns
@pytest.mark.parametrize("place", ["column:8", "column:9"])
def test_a_game_of_eight_columns_has_no_more(variant, place):
    start = deal(1, variant)
    requests = [
        MoveRequest("6S", place),
        MoveRequest(source=place),
        MoveRequest("6S", source=place),
    ]
    refusals = [refusal(start, request) for request in requests]
    assert [it.reason for it in refusals] == ["no_destination", "wrong_source", "wrong_source"]
    assert refusals[0].detail == f"This game has no {place}. Its last is column:7."
