import pytest

from seahaven_towers.rules import (
    IllegalMove,
    MoveRequest,
    Position,
    Reason,
    Rules,
    begin,
    deal,
    is_stuck,
    legal_moves,
    play,
)
from seahaven_towers.rules.cards import NEXT_LOWER
from tests.support.reference import POSITIONS, layout

SINGLE = Rules(autoplay=False)
RUNS = Rules(autoplay=False, sequence_moves=True)

TABLE = layout("KS QS JS", "TS KH", "QH", "KD", "9S", cells="JH QD")
FULL_CELLS = layout("KS QS JS", "TS KH", "9S 8S", cells="QH JH QD KD")


def count_paths(position, rules, length):
    moves = legal_moves(position, rules)
    if length == 1:
        return len(moves)
    return sum(count_paths(play(position, m, rules).position, rules, length - 1) for m in moves)


@pytest.mark.parametrize(("rules", "key"), [(SINGLE, "paths_single"), (RUNS, "paths_sequences")])
@pytest.mark.slow
def test_numbers_of_move_paths(rules, key):
    for known in POSITIONS:
        position = Position.from_dict(known["position"])
        assert [count_paths(position, rules, length) for length in (1, 2, 3)] == known[key]


REFUSALS = [
    (TABLE, MoveRequest("TS"), RUNS, "card_covered"),
    (TABLE, MoveRequest("QS", "cell"), RUNS, "card_covered"),
    (TABLE, MoveRequest("AS"), SINGLE, "card_on_foundation"),
    (TABLE, MoveRequest("JS", source="column:1"), SINGLE, "wrong_source"),
    (TABLE, MoveRequest("JS", count=2), RUNS, "wrong_count"),
    (TABLE, MoveRequest("JS", "column:0"), SINGLE, "same_place"),
    (TABLE, MoveRequest("JS", "column:2"), SINGLE, "wrong_suit"),
    (TABLE, MoveRequest("9S", "column:0"), SINGLE, "wrong_rank"),
    (TABLE, MoveRequest("JS", "foundation"), SINGLE, "wrong_rank"),
    (TABLE, MoveRequest("QH", "column:9"), SINGLE, "king_required"),
    (TABLE, MoveRequest("JS", "cell:0"), SINGLE, "cell_occupied"),
    (FULL_CELLS, MoveRequest("JS", "cell"), SINGLE, "no_free_cell"),
    (FULL_CELLS, MoveRequest("JS"), SINGLE, "no_destination"),
    (TABLE, MoveRequest("JS", "column"), SINGLE, "no_destination"),
    (TABLE, MoveRequest("KS"), RUNS, "no_destination"),
    (TABLE, MoveRequest("KS", "column:9"), SINGLE, "sequence_moves_off"),
    (FULL_CELLS, MoveRequest("KS", "column:9"), RUNS, "sequence_too_long"),
    (TABLE, MoveRequest("JH", "KS"), SINGLE, "no_destination"),
    (TABLE, MoveRequest("JS", "QD"), SINGLE, "cell_occupied"),
    (TABLE, MoveRequest("JS", "QH"), SINGLE, "wrong_suit"),
    (TABLE, MoveRequest("JS", "JS"), SINGLE, "same_place"),
    (TABLE, MoveRequest("JH", "JD"), SINGLE, "wrong_suit"),
    (TABLE, MoveRequest("JH", "9H"), SINGLE, "no_destination"),
    (TABLE, MoveRequest("QH", "TH"), SINGLE, "wrong_rank"),
    (TABLE, MoveRequest(source="foundation"), SINGLE, "card_on_foundation"),
    (TABLE, MoveRequest(source="cell:3"), SINGLE, "wrong_source"),
    (TABLE, MoveRequest(source="column:9"), SINGLE, "wrong_source"),
    (TABLE, MoveRequest(source="column:0", count=4), RUNS, "wrong_count"),
    (TABLE, MoveRequest(source="cell:0", count=2), RUNS, "wrong_count"),
    (TABLE, MoveRequest(source="column:1", count=2), RUNS, "card_covered"),
]


@pytest.mark.parametrize("rules", [SINGLE, RUNS], ids=repr)
def test_every_way_to_write_a_move_means_the_same(rules):
    for known in POSITIONS[:100]:
        position = Position.from_dict(known["position"])
        for move in legal_moves(position, rules):
            card, source, target, count = move
            requests = [
                MoveRequest(card, target.upper(), source.title()),
                MoveRequest(None, target, source, count if count > 1 else None),
            ]
            if target.kind == "column" and (column := position.columns[target.number]):
                requests.append(MoveRequest(card, column[-1].lower()))
            if target == "foundation" and card in NEXT_LOWER:
                requests.append(MoveRequest(card, NEXT_LOWER[card]))
            assert {play(position, request, rules).move for request in requests} == {move}


@pytest.mark.parametrize(("position", "move", "rules", "reason"), REFUSALS)
def test_each_refusal_has_its_reason(position, move, rules, reason):
    with pytest.raises(IllegalMove) as refusal:
        play(position, move, rules)
    assert refusal.value.reason == reason


def test_every_reason_is_tried():
    assert {reason for *_, reason in REFUSALS} == set(Reason)


@pytest.mark.parametrize(
    ("card", "target"),
    [("9S", "foundation"), ("QH", "column:1"), ("KH", "column:5"), ("JS", "cell:2")],
)
def test_a_tap_prefers_foundation_then_column_then_cell(card, target):
    assert play(TABLE, card, SINGLE).move.target == target


def test_a_tap_is_never_useless():
    assert play(TABLE, "KD", SINGLE).move.target == "cell:2"
    with pytest.raises(IllegalMove, match="The 2 of hearts has nowhere to go"):
        play(deal(1), "2H")


@pytest.mark.parametrize("empty_cells", range(5))
@pytest.mark.parametrize("length", range(2, 8))
def test_empty_columns_never_lengthen_a_run(empty_cells, length):
    run = " ".join(["KS", "QS", "JS", "TS", "9S", "8S", "7S"][:length])
    cells = " ".join(["KH", "QH", "JH", "TH"][empty_cells:][::-1])
    rest = " ".join(["KH", "QH", "JH", "TH"][:empty_cells])
    position = layout(f"KD {run}", rest, cells=cells)
    move = MoveRequest("KS", "column:9")
    if length <= empty_cells + 1:
        assert len(play(position, move, RUNS).steps) == 2 * length - 1
    else:
        with pytest.raises(IllegalMove) as refusal:
            play(position, move, RUNS)
        assert (refusal.value.reason, refusal.value.limit) == ("sequence_too_long", empty_cells + 1)


def test_autoplay_takes_the_lowest_card_first():
    outcome = begin(layout("KS QS JS", "KH", cells="QH"))
    assert [step.card for step in outcome.steps] == ["JS", "QH", "QS", "KH", "KS"]
    assert outcome.position.won
    assert not is_stuck(outcome.position)


def test_stuck_when_only_useless_moves_remain():
    position = layout("KS", "8S QS TS TH KH TD KD QD QH JD", cells="9S JS JH 9H")
    assert not is_stuck(position)  # The 9 of hearts can go home.
    position = layout("KS", "8S QS TS 9H KH TD KD QD QH JD", cells="9S JS JH TH")
    assert {move.card for move in legal_moves(position)} == {"KS"}
    assert is_stuck(position)
