"""How long a run may be where any card fills an empty column, and the steps that it takes."""

from itertools import product

import pytest

from seahaven_towers.rules import IllegalMove, MoveRequest, Rules, play
from seahaven_towers.rules.cards import DECK
from seahaven_towers.rules.runs import steps_back
from tests.support.reference import layout

BY_HAND = Rules(autoplay=False)
SINGLE = Rules(autoplay=False, sequence_moves=False)
RUNS = {
    "bakers_game": ["KS", "QS", "JS", "TS", "9S", "8S", "7S", "6S", "5S", "4S", "3S", "2S", "AS"],
    "freecell": ["KS", "QH", "JS", "TH", "9S", "8H", "7S", "6H", "5S", "4H", "3S", "2H", "AS"],
}


def table(variant, length, cells, spare, *, to_empty, whole_column):
    """A run that is headed by a Queen in column 0, for column 1. The room is as given."""
    king, *run = RUNS[variant][: length + 1]
    rest = [card for card in DECK if card != king and card not in run]
    source = run if whole_column else [rest.pop(), *run]
    held = [rest.pop(0) for _ in range(4 - cells)]
    others = [[rest.pop(0)] for _ in range(6 - spare)]
    others[0] += [*rest, *[king] * to_empty]
    columns = [source, [] if to_empty else [king], *others]
    position = layout(*map(" ".join, columns), cells=" ".join(held), variant=variant)
    return position, MoveRequest(run[0], "column:1")


def fewest_steps(length, cells, spare, *, to_empty, whole_column):
    """By breadth-first search. The run is 1 to `length`, from its head, and 0 takes only 1."""
    run = tuple(range(1, length + 1))
    source, target = () if whole_column else (-9,), () if to_empty else (0,)
    seen = level = {((source + run, target, *[()] * spare), frozenset())}
    steps = 0
    while not any(piles[1] == target + run for piles, _ in level):
        assert level
        level = {new for state in level for new in one_step_on(*state, cells)} - seen
        seen, steps = seen | level, steps + 1
    return steps


def one_step_on(piles, held, cells):
    lifts = [(card, piles, held - {card}) for card in held]
    for at, pile in enumerate(piles):
        if pile and pile[-1] > 0:
            lifts.append((pile[-1], (*piles[:at], pile[:-1], *piles[at + 1 :]), held))
    for card, left, kept in lifts:
        after = [(left, kept | {card})] if len(kept) < cells else []
        for at, pile in enumerate(left):
            if not pile or pile[-1] == card - 1:
                after.append(((*left[:at], (*pile, card), *left[at + 1 :]), kept))
        yield from (((*new[:2], *sorted(new[2:])), now_held) for new, now_held in after)


@pytest.mark.parametrize("variant", RUNS)
@pytest.mark.parametrize("to_empty", [False, True])
@pytest.mark.parametrize("whole_column", [False, True])
def test_the_limit_doubles_for_each_empty_column_but_the_target(variant, to_empty, whole_column):
    for length, cells, spare in product(range(2, 13), range(5), range(5)):
        position, request = table(
            variant, length, cells, spare, to_empty=to_empty, whole_column=whole_column
        )
        if length > (limit := (cells + 1) * 2**spare):
            with pytest.raises(IllegalMove) as refusal:
                play(position, request, BY_HAND)
            assert (refusal.value.reason, refusal.value.limit) == ("sequence_too_long", limit)
            continue
        outcome = play(position, request, BY_HAND)
        assert (len(outcome.steps) == 2 * length - 1) == (length - 1 <= cells + spare)
        for step in outcome.steps:
            position = play(position, step.as_move(), SINGLE).position
        assert position == outcome.position


@pytest.mark.parametrize("to_empty", [False, True])
@pytest.mark.parametrize("whole_column", [False, True])
@pytest.mark.parametrize("longest", [6, pytest.param(8, marks=pytest.mark.slow)])
def test_a_run_takes_the_fewest_steps(to_empty, whole_column, longest):
    ends = {"to_empty": to_empty, "whole_column": whole_column}
    found, fewest = {}, {}
    for case in product(range(2, longest + 1), range(5), range(4)):
        length, cells, spare = case
        if cells + spare < length <= (cells + 1) * 2**spare:
            found[case] = len(play(*table("freecell", *case, **ends), BY_HAND).steps)
            fewest[case] = fewest_steps(*case, **ends)
    assert found == fewest


def test_a_relaxed_run_of_any_length_is_one_lift_there_and_back():
    run = RUNS["bakers_game"][1:]
    position = layout(" ".join(run), "KS", cells="KH QH KD KC", variant="relaxed_seahaven")
    steps = play(position, "QS", BY_HAND).steps
    assert steps == tuple((card, "column:0", "column:1", False) for card in run)
    back = steps_back(steps, position.variant)
    assert back == tuple((card, "column:1", "column:0", False) for card in run)


def test_cards_leave_the_foundations_before_a_relaxed_run_returns():
    position = layout("KH QH QS JS", "KS", "TS KD", "QD KC", variant="relaxed_seahaven")
    back = steps_back(play(position, "QS").steps, position.variant)
    assert [step.auto for step in back] == sorted((step.auto for step in back), reverse=True)
    assert [step.card for step in back][-3:] == ["QH", "QS", "JS"]
