"""Boards that are not a line a column: rows as on the table, and JSON."""

import json
import random
import re
from functools import cache
from itertools import pairwise, zip_longest

import pytest

from seahaven_towers.rules import (
    InvalidPosition,
    Position,
    begin,
    deal,
    play,
    read_board,
    write_board,
)
from seahaven_towers.rules.text.columns import could_arise_in_play
from seahaven_towers.solver import solve
from seahaven_towers.solver.verdicts import judge_deal
from tests.rules.test_boards import BOARDS, as_pysolfc
from tests.support.reference import layout


def sample(name):
    return read_board((BOARDS / name).read_bytes())


def every_stage(number):
    position = begin(deal(number)).position
    for move in solve(deal(number)).moves[:-1]:
        position = play(position, move).position
        yield position


STAGES = [deal(7), *(position for number in range(1, 13) for position in every_stage(number))]


def ten(card):
    return card.replace("T", "10")


def emoji(card):
    return card and ten(card[0]) + "♣♦♥♠"["CDHS".index(card[1])] + "\ufe0f"


STYLES = {
    "spaces": lambda row: " ".join(card or "  " for card in row),
    "wider": lambda row: "".join(card.ljust(5) for card in row),
    "tens to the left": lambda row: "".join(ten(card).ljust(4) for card in row),
    "tens to the right": lambda row: " ".join(ten(card).rjust(3) for card in row),
    "tens that push": lambda row: " ".join(ten(card) or "  " for card in row),
    "tabs": lambda row: "\t".join(map(ten, row)),
    "commas": lambda row: ",".join(row),
    "bars": lambda row: "|".join(row),
    "a table with a border": lambda row: f"| {' | '.join(ten(card).ljust(3) for card in row)} |",
    "emoji one letter wide": lambda row: " ".join(emoji(card) or "  " for card in row),
    "emoji two letters wide": lambda row: " ".join(emoji(card) or "   " for card in row),
    "dashes": lambda row: " ".join(ten(card) or "-" for card in row),
}


def in_rows(position, style=STYLES["spaces"]):
    rows = zip_longest(*position.columns, fillvalue="")
    return "\n".join([*write_board(position).splitlines()[:2], *(style(r).rstrip() for r in rows)])


def could_be_columns(position):
    """Its rows have no gap that shows, and each could be a column."""
    used = [number for number, column in enumerate(position.columns) if column]
    lengths = [len(position.columns[number]) for number in used]
    even = len({right - left for left, right in pairwise(used)}) <= 1
    rows = [tuple(filter(None, row)) for row in zip_longest(*position.columns)]
    return even and lengths == sorted(lengths, reverse=True) and could_arise_in_play(rows)


def test_the_samples():
    assert sample("rows-endgame.txt") == sample("rows-endgame-as-columns.txt")
    assert sample("rows-start.txt") == sample("own-position.json") == deal(7)
    assert sample("piles-indented.json") == deal(7)
    assert sample("piles-with-empty-cells.json") == Position(
        deal(7).columns, (None, "6S", "5S", None), (0, 0, 0, 0)
    )


@pytest.mark.parametrize("style", STYLES)
def test_rows_at_every_stage_of_a_game(style):
    told_apart = [each for each in STAGES if style == "dashes" or not could_be_columns(each)]
    assert len(told_apart) > 0.95 * len(STAGES)
    for position in told_apart:
        text = in_rows(position, STYLES[style])
        assert read_board(text) == position, text


@pytest.mark.parametrize("pad", [str.ljust, str.rjust])
def test_padded_rows_of_emoji_keep_their_piles(pad):
    """A few of the last stages fit two widths of column, so the empty columns may differ."""
    for position in STAGES:
        if not could_be_columns(position):
            text = in_rows(position, lambda row: "".join(pad(emoji(card), 5) for card in row))
            assert [*filter(None, read_board(text).columns)] == [*filter(None, position.columns)]


def test_cells_without_their_label_above_rows_are_named():
    text = in_rows(deal(7)).replace("Freecells: ", "").replace(" - -", "")
    with pytest.raises(InvalidPosition, match='begin it with "Cells:"'):
        read_board(text)


@pytest.mark.parametrize("margin", ["    ", "\t", "> "])
def test_a_margin_is_no_empty_column(margin):
    for position in STAGES[::7]:
        text = "".join(f"{margin}{line}\r\n" for line in in_rows(position).splitlines())
        assert could_be_columns(position) or read_board(text) == position, text


def test_a_row_may_be_one_character_out():
    text = (BOARDS / "rows-endgame.txt").read_text().replace("QS    4S ", "QS     4S")
    assert read_board(text) == sample("rows-endgame.txt")


def test_rows_that_do_not_line_up_are_refused():
    text = (BOARDS / "rows-endgame.txt").read_text().replace("4S        ", "4S   ")
    with pytest.raises(InvalidPosition, match=r"line 3, .* do not line up"):
        read_board(text)


@pytest.mark.parametrize("between", [" ", "  ", "      ", "\t", "\t\t", ", ", " | "], ids=ascii)
def test_columns_are_never_taken_for_rows(between):
    """In the worst order for that: the longest first, with nothing after the last."""
    refused = 0
    for stage in STAGES:
        columns = tuple(sorted(stage.columns, key=len, reverse=True))
        position = Position(columns, stage.cells, stage.foundations)
        lines = as_pysolfc(position).rstrip().splitlines()
        text = "\n".join(lines[:2] + [ten(line).replace(" ", between) for line in lines[2:]])
        try:
            assert read_board(text) == position, text
        except InvalidPosition:
            refused += 1
    assert refused <= (0.01 * len(STAGES) if between in ("      ", "\t\t") else 0)


def test_untidy_columns_are_not_taken_for_rows():
    chance = random.Random(1)
    for stage in STAGES:
        position = Position(
            tuple(sorted(stage.columns, key=len, reverse=True)), stage.cells, stage.foundations
        )
        lines = as_pysolfc(position).rstrip().splitlines()
        for number, line in enumerate(lines[2:], 2):
            spaced = re.sub(" ", lambda _: " " * chance.randint(1, 2), ten(line))
            lines[number] = " " * chance.randrange(3) + spaced
        assert read_board("\n".join(lines)) == position, lines


def test_lines_that_point_both_ways_are_refused():
    with pytest.raises(InvalidPosition, match="in rows or in columns"):
        read_board("Founds: C-K D-K H-K S-9\nKS       JS\nTS       QS")


@pytest.mark.parametrize(
    ("text", "message"),
    [('{"columns": [["KS"],\n]}', "line [12], the JSON is broken"), ('{"piles": 1}', '"columns"')],
)
def test_what_was_meant_as_json_is_refused_as_json(text, message):
    with pytest.raises(InvalidPosition, match=message):
        read_board(text)


def test_the_bullets_of_a_list_are_no_empty_column():
    with pytest.raises(InvalidPosition, match="'-' is not a card"):
        read_board("Founds: C-K D-K H-K S-9\n- KS QS\n- JS TS")


@pytest.mark.parametrize("indent", [None, 2])
def test_json_is_read_as_json(indent):
    for position in random.Random(1).sample(STAGES, 30):
        own = position.to_dict()
        tops = zip("CDHS", position.foundations, strict=True)
        piles = {
            "tableau piles": [list(map(ten, column)) for column in position.columns],
            "cells": [card or "" for card in position.cells],
            "foundations": [rank + suit for suit, top in tops for rank in "A23456789TJQK"[:top]],
        }
        for board in (own, {"deal": "1", "position": own}, piles):
            text = json.dumps(board, indent=indent)
            assert read_board(text) == read_board(f"Mine:\n```json\n{text}\n```") == position


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"columns": "KS"}, '"columns" must be a list'),
        ({"columns": [["KS"]]}, "Found 1 columns"),
        ({"cells": [["KS", "QS"]]}, "one card at most"),
        ({"cells": [7]}, "'7' is not a card"),
        ({"cells": [None] * 5}, "Found 5 cells"),
        ({"foundations": {"C": "K"}}, "Foundation C must be an integer"),
        ({"foundations": ["K\u0421"]}, r"'K\\u0421' is not a card"),
    ],
)
def test_faults_in_json_are_named(change, message):
    with pytest.raises(InvalidPosition, match=message):
        read_board(json.dumps(layout("KS").to_dict() | change))


def test_several_boards_are_refused_as_such():
    with pytest.raises(InvalidPosition, match="holds several boards"):
        sample("solver-transcript.txt")


def test_a_board_without_its_foundations_is_told_which_line_it_lacks():
    with pytest.raises(InvalidPosition) as refusal:
        sample("no-foundations-line.txt")
    line = str(refusal.value).split('"')[1]
    completed = read_board(f"{line}\n{(BOARDS / 'no-foundations-line.txt').read_text()}")
    assert sum(completed.foundations) == 18


def test_other_programs_prints_and_numbered_rows():
    assert sample("rows-numbered.txt") == sample("rows-numbered-as-columns.txt")
    assert sample("wide-gap.txt") == sample("wide-gap-as-columns.txt")
    for name in ("rows-numbered-start", "towers", "sections", "own-solve-output"):
        assert sample(f"{name}.txt") == deal(7)


@pytest.mark.parametrize("turn", [list, lambda lines: list(zip_longest(*lines, fillvalue=""))])
def test_freecell_is_called_another_game(turn):
    lines = turn(map(str.split, (BOARDS / "eight-columns.txt").read_text().splitlines()))
    with pytest.raises(InvalidPosition, match="FreeCell, which is another game"):
        read_board("\n".join(map(" ".join, lines)))


@cache
def stages_of_many_games():
    numbers = [number for number in range(1, 40) if judge_deal(number) == "winnable"]
    return [position for number in numbers for position in every_stage(number)]


def labelled(text, label):
    lines = text.splitlines()
    return "\n".join(lines[:2] + [label.format(n) + line for n, line in enumerate(lines[2:], 1)])


def as_solvitaire(position):
    tops = zip("CDHS", position.foundations, strict=True)
    home = [top and ten("A23456789TJQK"[top - 1] + suit) for suit, top in tops]
    first, *rest = in_rows(position, lambda row: "\t".join(map(ten, row)) + "\t.").splitlines()[2:]
    full = [
        "\t".join(c or "[]" for c in row) for row in (home, position.cells, first.split("\t")[:-1])
    ]
    sections = zip(("Foundations", "Cells", "Tableau Piles"), full, strict=True)
    return "\n".join([*(f"--- {n} ------\n{row}" for n, row in sections), *(r[:-1] for r in rest)])


FORMS = {
    "fc-solve": write_board,
    "PySolFC": as_pysolfc,
    "Solvitaire": as_solvitaire,
    **{
        f"columns after {label!r}": lambda it, label=label: labelled(as_pysolfc(it), label)
        for label in ("{}: ", "{}. ", "Column {}: ")
    },
    **{
        f"{style} after {label!r}": lambda it, style=style, label=label: labelled(
            in_rows(it, STYLES[style]), label
        )
        for style in ("spaces", "tabs", "commas", "bars", "dashes", "tens to the left")
        for label in ("", "{}: ", "{:2}. ", "Row {}: ")
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_a_position_from_play_comes_back_the_same_or_is_refused(form):
    refused = 0
    for position in random.Random(form).sample(stages_of_many_games(), 250):
        text = FORMS[form](position)
        try:
            found = read_board(text)
        except InvalidPosition:
            refused += 1
            continue
        lines = [re.sub(r"^\W*\d+[:.] ", "", line) for line in text.splitlines()[2:]]
        is_plain = all(re.fullmatch(r"(\w+([\t,|]| {1,2})?)*[\t,|]*", line) for line in lines)
        assert found == position or (is_plain and could_be_columns(position)), text
    assert refused < 0.05 * 250
