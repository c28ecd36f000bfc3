"""Text boards that are read as a named variant, above all those of eight columns."""

import json
import random
import re
import shutil
import subprocess
from functools import cache
from itertools import zip_longest

import pytest

from seahaven_towers.rules import (
    InvalidPosition,
    MoveRequest,
    Rules,
    Variant,
    deal,
    legal_moves,
    play,
    read_board,
    write_board,
)
from tests.rules import naive
from tests.rules.test_board_shapes import (
    MARKED,
    ROWS,
    STYLES,
    UNMARKED,
    gaps_lost,
    in_rows,
    may_have_been_trimmed,
    piles,
)
from tests.rules.test_boards import CHANGES, as_pysolfc, grows
from tests.support.reference import EIGHT_COLUMN_DEALS, layout

FREECELL = Variant.FREECELL
FRESH = deal(617, FREECELL)
BY_HAND = Rules(autoplay=False)


def as_lines(lines, style=" ".join):
    return "".join(style(line).rstrip() + "\n" for line in lines)


def rows_of(position):
    return list(zip_longest(*position.columns, fillvalue=""))


def read_or_none(text):
    try:
        return read_board(text, FREECELL)
    except InvalidPosition:
        return None


@cache
def one_move_in():
    """These look most like a fresh deal."""
    starts = [deal(number, FREECELL) for number in range(1, 30)]
    return [
        play(start, move, BY_HAND).position
        for start in starts
        for move in legal_moves(start)
        if move.target.kind == "column" or move.target == "cell:0"
    ]


def stages():
    played = [position for position in naive.wander(FREECELL) if not position.won]
    return played + one_move_in()


def has_the_rows_of_a_deal(position):
    return sorted(map(len, position.columns)) == sorted(map(len, FRESH.columns))


@pytest.mark.parametrize("variant", Variant)
def test_what_is_written_reads_back(variant):
    for position in naive.wander(variant)[::5]:
        assert read_board(write_board(position), variant.value) == position
        as_json = json.dumps(position.to_dict())
        assert read_board(as_json) == read_board(as_json, variant) == position


def test_json_may_name_the_variant_beside_the_position():
    text = json.dumps({"variant": "relaxed_seahaven", "position": deal(1).to_dict()})
    assert read_board(text) == deal(1, Variant.RELAXED_SEAHAVEN)
    with pytest.raises(InvalidPosition, match="names the variant relaxed_seahaven"):
        read_board(text, Variant.SEAHAVEN)
    text = json.dumps({"variant": "bakers_game", "position": deal(1, "freecell").to_dict()})
    with pytest.raises(InvalidPosition, match="names the variant freecell"):
        read_board(text)


def test_json_takes_the_variant_that_is_asked_for_unless_it_names_another():
    data = FRESH.to_dict()
    with pytest.raises(InvalidPosition, match="variant freecell, but the variant bakers_game"):
        read_board(json.dumps(data), Variant.BAKERS_GAME)
    del data["variant"]
    assert read_board(json.dumps(data), Variant.BAKERS_GAME) == deal(617, "bakers_game")


def test_the_boards_of_pysol_cards_are_read():
    for number, board in EIGHT_COLUMN_DEALS.items():
        assert read_board(board, FREECELL) == deal(number, FREECELL)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("shape", [rows_of, lambda it: it.columns], ids=["rows", "columns"])
def test_a_fresh_deal_needs_no_marks(style, shape):
    for start in (deal(number, FREECELL) for number in range(1, 30)):
        text = as_lines(shape(start), STYLES[style])
        assert read_board(text, FREECELL) == start
        assert read_board(f"Cells:\n{text}".replace("\n", "\n\n"), FREECELL) == start


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_ways_to_save_and_paste(change):
    for text in write_board(FRESH), f"FC:\n{as_lines(FRESH.columns)}", as_lines(rows_of(FRESH)):
        assert read_board(change(text), FREECELL) == FRESH


@pytest.mark.parametrize("title", ["FreeCell", "FreeCell Game #617", "Freecell: deal 617"])
def test_the_name_of_the_game_is_a_title_and_not_the_cells(title):
    assert read_board(f"{title}\n{as_lines(rows_of(FRESH))}", FREECELL) == FRESH


def test_a_gap_in_the_last_row_is_not_overlooked():
    start = deal(2, FREECELL)
    moved = layout(*map(" ".join, start.columns[::-1]), variant=FREECELL)
    for style in ("spaces", "tabs", "commas", "dashes"):
        assert read_or_none(" " + in_rows(moved, STYLES[style])) == moved
    *full, (first, *others) = map(list, rows_of(start))
    assert read_or_none(as_lines([*full, [first, "", *others]])) is None  # Only one more space.


def test_eight_lines_that_could_be_rows_or_columns_are_refused_until_they_are_marked():
    position = play(FRESH, MoveRequest(source="column:3", target="cell"), BY_HAND).position
    with pytest.raises(InvalidPosition, match='one column, begin each line with ":"'):
        read_board(as_pysolfc(position), FREECELL)
    with pytest.raises(InvalidPosition, match="name the variant bakers_game or freecell"):
        read_board(as_pysolfc(position))


@pytest.mark.parametrize("write", [write_board, in_rows, as_pysolfc])
def test_a_board_of_another_width_is_told_the_variants_that_fit(write):
    with pytest.raises(InvalidPosition, match=r"Found 8 .* 10\..* bakers_game or freecell\.$"):
        read_board(write(FRESH))
    with pytest.raises(InvalidPosition, match=r"Found 10 .* 8\..* seahaven or relaxed_seahaven\.$"):
        read_board(write(deal(1)), FREECELL)


def test_a_mistyped_ace_is_not_said_to_be_home():
    with pytest.raises(InvalidPosition, match="line 2, 'AX' is not a card"):
        read_board(as_lines(FRESH.columns).replace("AD", "AX"), FREECELL)


def test_columns_that_cannot_be_rows_need_no_marks():
    told = [position for position in stages() if grows(position)]
    assert [read_or_none(as_pysolfc(position)) for position in told] == told


@pytest.fixture(params=[1, pytest.param(4, marks=pytest.mark.slow)])
def in_forms(request):
    def write(forms):
        chance = random.Random(request.param)
        for position in stages():
            for form in chance.sample(list(forms), request.param):
                yield form, forms[form](position), position

    return write


def test_an_aligned_or_marked_board_comes_back_the_same_and_is_seldom_refused(in_forms):
    refused = []
    for form, text, position in in_forms(MARKED):
        found = read_or_none(text)
        refused.append(found is None and not may_have_been_trimmed(form, text, position))
        same = piles if "emoji" in form else lambda it: it
        assert found is None or same(found) == same(position), text
    assert sum(refused) < 0.1 * len(refused)


def test_no_card_is_ever_put_on_the_wrong_card(in_forms):
    for form, text, position in in_forms(UNMARKED):
        if not ("gaps lost" in form and has_the_rows_of_a_deal(position)):
            assert (found := read_or_none(text)) is None or piles(found) == piles(position), text


def test_trimmed_rows_are_never_misread(in_forms):
    for _, text, position in in_forms(ROWS):
        if not has_the_rows_of_a_deal(position):
            found = read_or_none("\n".join(map(str.strip, text.splitlines())))
            assert found is None or piles(found) == piles(position), text


def test_rows_that_lost_their_gaps_pass_for_a_deal_only_if_they_have_its_shape():
    for position in one_move_in():
        is_read = read_or_none(in_rows(position, gaps_lost)) is not None
        assert is_read == has_the_rows_of_a_deal(position)


@pytest.mark.parametrize("between", [" ", "      ", "\t", "\t\t", ",", " | "], ids=ascii)
def test_columns_are_never_taken_for_rows(between):
    for stage in stages()[::3]:
        columns = [" ".join(column) for column in sorted(stage.columns, key=len, reverse=True)]
        cells = " ".join(card or "-" for card in stage.cells)
        position = layout(*columns, cells=cells, variant=FREECELL)
        lines = as_pysolfc(position).rstrip().splitlines()
        text = "\n".join(lines[:2] + [line.replace(" ", between) for line in lines[2:]])
        assert read_or_none(text) in (position, None), text


@pytest.mark.skipif(not shutil.which("fc-solve"), reason="needs fc-solve")
@pytest.mark.parametrize("variant", ["relaxed_seahaven", "bakers_game", "freecell"])
def test_fc_solve_reads_our_boards_and_we_read_its_own(variant, tmp_path):
    board = tmp_path / "board.txt"
    for position in deal(2, variant), layout("", "KS JS QS", cells="- TS - KD", variant=variant):
        board.write_text(write_board(position))
        command = ["fc-solve", "-g", variant, "-p", board]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        states = re.findall(r"Foundations:.*\nFreecells:.*\n(?::.*\n)+", output)
        first, *_, last = (read_board(state, variant) for state in states)
        assert (first, last.won) == (position, True)


@pytest.mark.skipif(not shutil.which("make-microsoft-freecell-board"), reason="needs fc-solve")
def test_the_boards_of_fc_solves_generator_are_read():
    board = subprocess.check_output(["make-microsoft-freecell-board", "617"])
    assert read_board(board, FREECELL) == FRESH
