"""Boards that are not a line a column: rows as on the table, and JSON."""

import json
import random
import re
import textwrap
from functools import cache
from itertools import zip_longest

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
from seahaven_towers.solver import solve
from seahaven_towers.solver.verdicts import judge_deal
from tests.rules.test_boards import BOARDS, as_pysolfc, grows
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


def piles(position):
    return [*filter(None, position.columns)], position.cells, position.foundations


def read_or_none(text):
    try:
        return read_board(text)
    except InvalidPosition:
        return None


def test_the_samples():
    assert sample("rows-endgame.txt") == sample("rows-endgame-as-columns.txt")
    assert sample("rows-start.txt") == sample("own-position.json") == deal(7)
    assert sample("piles-indented.json") == deal(7)
    assert sample("piles-with-empty-cells.json") == Position(
        deal(7).columns, (None, "6S", "5S", None), (0, 0, 0, 0)
    )


def test_labels_that_are_padded_and_headings_on_their_own_lines():
    assert sample("row-labels-padded.txt") == sample("row-labels-padded.right.txt")
    assert sample("heading-own-line.txt") == deal(7)
    text = (BOARDS / "heading-own-line.txt").read_text()
    for cells in ("6S\n5S", "1: 6S\n2: 5S\n3:\n4: -", "Cell 1: 6S\nCell 2: 5S"):
        assert read_board(text.replace("6S 5S", cells)) == deal(7)


def test_a_bare_header_means_empty_cells_where_the_columns_have_no_heading():
    board = "Founds: C-K D-K H-K S-9\nCells:\nTS\nKS QS JS"
    assert read_board(board) == layout("TS", "KS QS JS")


@pytest.mark.parametrize("name", ["rows-gaps-lost", "rows-as-columns"])
def test_rows_that_lost_their_gaps_are_refused_with_the_way_to_mark_them(name):
    with pytest.raises(InvalidPosition, match='"-" in every gap, including those at the end'):
        sample(f"{name}.txt")
    meant = sample(f"{name}.right.txt")
    assert read_board(in_rows(meant, STYLES["dashes"])) == meant


def test_whole_numbers_in_json_may_be_floats():
    text = (BOARDS / "json-board-floats.json").read_text()
    assert read_board(text) == read_board(text.replace(".0", ""))


def test_cells_without_their_label_above_rows_are_named():
    text = in_rows(deal(7)).replace("Freecells: ", "").replace(" - -", "")
    with pytest.raises(InvalidPosition, match='begin the line with "Cells:"'):
        read_board(text)
    with pytest.raises(InvalidPosition, match=r'line 1, .* begin the line with "Cells:"'):
        sample("unlabelled-cells.txt")


@pytest.mark.parametrize("margin", ["    ", "\t", "> "])
def test_a_margin_is_no_empty_column(margin):
    for position in STAGES[::7]:
        text = "".join(f"{margin}{line}\r\n" for line in in_rows(position).splitlines())
        assert read_or_none(text) in (position, read_or_none(in_rows(position))), text
        assert read_or_none(text) or not read_or_none(in_rows(position)), text


def test_the_samples_that_chat_programs_and_spreadsheets_changed():
    meant = sample("rows.right.txt")
    assert sample("rows-blank-line.txt") == sample("rows-empty-row.csv") == meant
    assert sample("rows-read-as-columns.txt") == sample("rows-read-as-columns.right.txt")
    with pytest.raises(InvalidPosition, match=r'lost their leading spaces.*"-" in every gap'):
        sample("rows-trimmed.txt")


@pytest.mark.parametrize("indent", ["", "    "])
@pytest.mark.parametrize("lines", ["KS QS\n\nJS TS", "KS QS\nJS\n\nTS"])
def test_rows_that_could_be_columns_with_a_blank_line_for_an_empty_one_are_refused(lines, indent):
    with pytest.raises(InvalidPosition, match="does not say where each card lies"):
        read_board(f"Founds: C-K D-K H-K S-9\n{textwrap.indent(lines, indent)}")


@pytest.mark.parametrize("style", STYLES)
def test_a_fresh_deal_needs_no_marks_even_trimmed_and_with_a_blank_line(style):
    lines = [line.strip() for line in in_rows(deal(7), STYLES[style]).splitlines()]
    assert read_board("\n".join(lines)) == deal(7)
    assert read_board("\n".join([*lines[:4], "", *lines[4:]])) == deal(7)


def test_a_row_may_be_one_character_out():
    text = (BOARDS / "rows-endgame.txt").read_text().replace("QS    4S ", "QS     4S")
    assert read_board(text) == sample("rows-endgame.txt")


def test_a_gap_that_was_left_as_one_more_space_is_refused():
    position = play(begin(deal(1)).position, "8C").position
    rows = map(" ".join, zip_longest(*position.columns, fillvalue=""))
    with pytest.raises(InvalidPosition, match='"-" in every gap'):
        read_board("\n".join(["Cells: 2H 6H", *rows]))


@pytest.mark.parametrize("form", ["{1}{0}", "{0} {1}"])
def test_an_unknown_notation_is_shown_how_a_card_is_written(form):
    lines = (" ".join(form.format(*card) for card in column) for column in deal(1).columns)
    with pytest.raises(InvalidPosition, match="such as AS, 7D or TH"):
        read_board("\n".join(["Cells: 2H 6H", *lines]))


def test_rows_that_do_not_line_up_are_refused():
    text = (BOARDS / "rows-endgame.txt").read_text().replace("4S        ", "4S   ")
    with pytest.raises(InvalidPosition, match=r"line 3, .* do not line up"):
        read_board(text)


@pytest.mark.parametrize("between", [" ", "  ", "      ", "\t", "\t\t", ", ", " | "], ids=ascii)
def test_columns_are_never_taken_for_rows(between):
    """In the worst order for that: the longest first, with nothing after the last."""
    for stage in STAGES:
        columns = tuple(sorted(stage.columns, key=len, reverse=True))
        position = Position(columns, stage.cells, stage.foundations)
        lines = as_pysolfc(position).rstrip().splitlines()
        text = "\n".join(lines[:2] + [ten(line).replace(" ", between) for line in lines[2:]])
        assert read_or_none(text) in (position, None), text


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
        assert read_or_none("\n".join(lines)) in (position, None), lines


def test_lines_that_point_both_ways_are_refused():
    with pytest.raises(InvalidPosition, match="does not say where each card lies"):
        read_board("Founds: C-K D-K H-K S-9\nKS       JS\nTS       QS")


@pytest.mark.parametrize(
    ("text", "message"),
    [('{"columns": [["KS"],\n]}', "line [12], the JSON is broken"), ('{"piles": 1}', '"columns"')],
)
def test_what_was_meant_as_json_is_refused_as_json(text, message):
    with pytest.raises(InvalidPosition, match=message):
        read_board(text)


def test_the_bullets_of_a_list_are_no_empty_column():
    with pytest.raises(InvalidPosition, match="does not say where each card lies"):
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
def test_eight_columns_are_told_their_variants(turn):
    lines = turn(map(str.split, (BOARDS / "eight-columns.txt").read_text().splitlines()))
    with pytest.raises(InvalidPosition, match="name the variant bakers_game or freecell"):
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


def gaps_lost(row):
    return " ".join(filter(None, row))


LABELS = ("", "{}: ", "{:2}. ", "Row {}: ", "Row {:2} ", "Row {:<3}", "{:>9}) ")
MARKED = {
    "fc-solve": write_board,
    "Solvitaire": as_solvitaire,
    "Column N": lambda it: labelled(as_pysolfc(it), "Column {}: "),
    **{
        f"{style} after {label!r}": lambda it, style=style, label=label: labelled(
            in_rows(it, STYLES[style]), label
        )
        for style in STYLES
        for label in (LABELS if style in ("spaces", "tens that push", "dashes") else LABELS[::3])
    },
}
UNMARKED = {
    "PySolFC": as_pysolfc,
    "numbered columns": lambda it: labelled(as_pysolfc(it), "{}: "),
    "columns without the empty ones": lambda it: as_pysolfc(it).replace("\n\n", "\n"),
    # The space after these labels cannot be told from an empty column.
    "labels padded widely": lambda it: labelled(in_rows(it), "Row {:<5}"),
    "gaps lost after such labels": lambda it: labelled(in_rows(it, gaps_lost), "Row {:<5}"),
    "padded emoji": lambda it: in_rows(it, lambda row: "".join(emoji(c).ljust(5) for c in row)),
    **{
        f"gaps lost after {label!r}": lambda it, label=label: labelled(
            in_rows(it, gaps_lost), label
        )
        for label in LABELS
    },
    **{
        f"{style}, without the empty columns": lambda it, style=style: in_rows(
            it,
            lambda row: STYLES[style]([c for c, pile in zip(row, it.columns, strict=True) if pile]),
        )
        for style in STYLES
    },
}


@pytest.fixture(params=[1, pytest.param(12, marks=pytest.mark.slow)])
def readings(request):
    """Every stage of many games, each in some of the forms, with what was read."""

    def read(forms):
        chance = random.Random(request.param)
        for position in stages_of_many_games():
            for form in chance.sample(list(forms), request.param):
                text = forms[form](position)
                yield form, text, position, read_or_none(text)

    return read


def may_have_been_trimmed(form, text, position):
    """Lined up by spaces or tabs, with no indent or label, and short of the last column."""
    is_spaced = form.endswith("after ''") and not re.search(r"[,|]|\n(- |.* - )", text[40:])
    spans = len(position.columns[-1]) == max(map(len, position.columns))
    return is_spaced and not spans and not re.search(r"\n\s", text)


def test_an_aligned_or_marked_board_comes_back_the_same_and_is_seldom_refused(readings):
    refused = []
    for form, text, position, found in readings(MARKED):
        if may_have_been_trimmed(form, text, position):
            assert found in (None, position), text
            continue
        refused.append(found is None)
        # A symbol may be one letter wide or two, so a gap may fit one empty column or none.
        same = piles if "emoji" in form else Position.to_dict
        assert found is None or same(found) == same(position), text
    assert sum(refused) < 0.03 * len(refused)


def padded_rows(style):
    def write(position):
        rows = map(STYLES[style], zip_longest(*position.columns, fillvalue=""))
        return "\n".join([*write_board(position).splitlines()[:2], *rows])

    return write


ROWS = {
    **{form: write for form, write in MARKED.items() if " after " in form and "emoji" not in form},
    **{f"{style}, padded": padded_rows(style) for style in ("spaces", "wider", "tabs")},
}


def each_stage_in_rows():
    chance = random.Random(1)
    return [(chance.choice(list(ROWS.values()))(it), it) for it in stages_of_many_games()]


@pytest.mark.parametrize("trim", [str.strip, str.lstrip, lambda line: f"> {line.strip()}  "])
def test_trimmed_rows_are_never_misread(trim):
    for text, position in each_stage_in_rows():
        trimmed = "\n".join(map(trim, text.splitlines()))
        # Trimming may change the room after a label, and so the number of empty columns.
        assert (found := read_or_none(trimmed)) is None or piles(found) == piles(position), trimmed


def test_a_leading_tab_that_became_a_space_is_not_taken_for_an_untidy_row():
    position = layout("KS", "QS 9S", "JS", "", "", "", "TS")
    text = in_rows(position, STYLES["tabs"])
    assert read_board(text) == position
    with pytest.raises(InvalidPosition, match='"-" in every gap'):
        read_board(text.replace("\t", " "))


@pytest.mark.parametrize("variant", ["seahaven", "freecell"])
def test_four_leading_tabs_that_became_spaces_are_not_taken_for_one_column(variant):
    position = layout("KS", "KH", "KD", "KC", "QS JS", "QH JH", variant=variant)
    text = "Foundations: H-T S-T D-Q C-Q\nKS\tKH\tKD\tKC\tQS\tQH\n\t\t\t\tJS\tJH\n"
    assert read_board(text, variant) == position
    with pytest.raises(InvalidPosition, match='"-" in every gap'):
        read_board(text.replace("\t", " "), variant)


def test_an_indented_board_that_lost_only_its_first_indent_is_refused():
    *headers, rows = in_rows(play(deal(1), "6D").position).split("\n", 2)
    text = "\n".join([textwrap.indent(rows, "    "), *headers])
    assert read_board(text) == play(deal(1), "6D").position
    with pytest.raises(InvalidPosition, match='"-" in every gap'):
        read_board(text.strip())


@pytest.mark.parametrize("between", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "rows",
    [
        ["KS,,JS,,,,,,,", "QS,,TS,,,,,,,"],
        ["|KS||JS||||||||", "|QS||TS||||||||"],
        ["Row 1: KS    JS", "Row 2: QS    TS"],
    ],
)
def test_evenly_spaced_lines_that_can_only_be_rows_are_read(rows, between):
    board = "Founds: C-K D-K H-K S-9\n" + between.join(rows)
    assert read_board(board) == layout("KS QS", "", "JS TS")


@pytest.mark.parametrize("style", ["spaces", "wider", "tabs"])
def test_rows_that_span_all_columns_are_read_as_if_they_were_indented(style):
    for position in STAGES:
        text = padded_rows(style)(position)
        assert read_or_none(textwrap.indent(text, "    ")) in (None, read_or_none(text)), text
        assert read_or_none(text) == position or not grows(position), text


@pytest.mark.parametrize("blank", ["", ",,,,,,,,,"])
def test_a_blank_line_among_rows_changes_nothing_or_is_refused(blank):
    chance = random.Random(1)
    for text, position in each_stage_in_rows():
        lines, found = text.splitlines(), read_or_none(text)
        lines.insert(chance.randint(3, len(lines)), blank)
        after = read_or_none("\n".join(lines))
        assert after == found or (after is None and not grows(position)), lines


def test_no_card_is_ever_put_on_the_wrong_card(readings):
    for _, text, position, found in readings(UNMARKED):
        assert found is None or piles(found) == piles(position), text
