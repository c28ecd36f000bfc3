import json
import re
import shutil
import subprocess
import time
from contextlib import suppress
from itertools import zip_longest

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seahaven_towers.rules import (
    Card,
    InvalidPosition,
    InvalidValue,
    Position,
    Variant,
    deal,
    read_board,
    write_board,
)
from seahaven_towers.rules.cards import BY_SUIT, DECK
from seahaven_towers.rules.text.characters import MAX_LENGTH
from tests.support.reference import DATA, POSITIONS, ROOT, layout

BOARDS = DATA / "boards"
EXPECTED = json.loads((BOARDS / "expected.json").read_text())
KNOWN = {name: Position.from_dict(data) for name, data in EXPECTED["positions"].items()}
GOOD = {name: KNOWN[it["position"]] for name, it in EXPECTED["files"].items() if "position" in it}
REFUSALS = {
    "bad-duplicate.txt": "2H is present twice; 6C is missing",
    "bad-unknown-card.txt": "line 11, '1X' is not a card",
    "bad-eight-columns.txt": "Found 8 columns.* needs 10.* bakers_game or freecell",
    "bad-empty.txt": "The board is empty",
}
PLAYED = [Position.from_dict(known["position"]) for known in POSITIONS]

START = (BOARDS / "start-plain.txt").read_text()
FC_SOLVE = (BOARDS / "midgame-fc-solve.txt").read_text()
PYSOL = (BOARDS / "midgame-pysolfc.txt").read_text()
EIGHT = (BOARDS / "bad-eight-columns.txt").read_text()
ROWS = (BOARDS / "rows-endgame.txt").read_text()
EIGHT_IN_ROWS = "\n".join(map(" ".join, zip_longest(*deal(1, "freecell").columns, fillvalue="")))
JSON = (BOARDS / "piles-with-empty-cells.json").read_text()
each_sample = pytest.mark.parametrize(
    ("text", "position"),
    [(START, KNOWN["start"]), (FC_SOLVE, KNOWN["midgame"]), (PYSOL, KNOWN["midgame"])],
    ids=["start", "fc-solve", "PySolFC"],
)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


def suits_as(symbols):
    by_letter = dict(zip("CDHS", symbols, strict=True))
    return lambda text: re.sub(r"[CDHS](?=[-\s])", lambda suit: by_letter[suit[0]], text)


def as_pysolfc(position):
    tops = [suit[top - 1] for suit, top in zip(BY_SUIT, position.foundations, strict=True) if top]
    lines = [
        "Founds: " + " ".join(f"{card.suit}-{card[0]}" for card in tops),
        "FC: " + " ".join(card or "-" for card in position.cells),
        *map(" ".join, position.columns),
    ]
    return "\n".join(lines) + "\n"


def grows(position):
    """Whether a column is longer than one before it, which a row never is."""
    lengths = [len(column) for column in position.columns if column]
    return lengths != sorted(lengths, reverse=True)


@st.composite
def positions(draw):
    tops = draw(st.tuples(*[st.integers(0, 13)] * 4))
    left = [card for suit, top in zip(BY_SUIT, tops, strict=True) for card in suit[top:]]
    cards = list(draw(st.permutations(left)))
    cells = tuple(cards.pop() if cards and draw(st.booleans()) else None for _ in range(4))
    places = draw(st.lists(st.integers(0, 9), min_size=len(cards), max_size=len(cards)))
    columns = tuple(
        tuple(card for card, place in zip(cards, places, strict=True) if place == number)
        for number in range(10)
    )
    return Position(columns, cells, tops)


@pytest.mark.parametrize("name", EXPECTED["files"])
def test_sample_files(name):
    data = (BOARDS / name).read_bytes()
    if name in GOOD:
        assert read_board(data) == GOOD[name]
    else:
        with pytest.raises(InvalidPosition, match=REFUSALS[name]):
            read_board(data)


def test_the_manual_shows_one_position_and_first_as_we_write_it():
    page = (ROOT / "docs/reference/boards.md").read_text(encoding="utf-8")
    examples = re.findall(r"```board\n(.*?)```", page, re.DOTALL)
    assert [read_board(example) for example in examples] == [KNOWN["midgame"]] * 2
    assert examples[0] == write_board(KNOWN["midgame"])
    [fresh] = re.findall(r"```freecell\n(.*?)```", page, re.DOTALL)
    assert read_board(fresh, Variant.FREECELL) == deal(1, Variant.FREECELL)


@each_sample
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("start", ["", "Deal ♠\n", "\ufeff", "\ufeffシーヘブン ♠\n"], ids=ascii)
def test_encodings(text, position, encoding, start):
    assert read_board((start + text).encode(encoding)) == position


@each_sample
@pytest.mark.parametrize("end", ["\r\n", "\r", "\r\r\n", "\x85", "\u2028", " \t\n"], ids=ascii)
def test_line_ends(text, position, end):
    assert read_board(text.replace("\n", end)) == position


CHANGES = {
    "lower case": str.lower,
    "upper case": str.upper,
    "no last line end": str.rstrip,
    "blank lines around": lambda text: f"\n\n{text}\n\n",
    "a title in Windows-1252": lambda text: f"Donne n°6\n{text}".encode("cp1252"),
    "a title in Shift JIS": lambda text: f"シーヘブン\n{text}".encode("shift_jis"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "misread mark": lambda text: "ï»¿" + text,
    "DOS end": lambda text: text + "\x1a",
    "wide spaces": lambda text: text.replace(" ", "\u3000"),
    "full width": lambda text: re.sub("[!-~]", lambda char: chr(ord(char[0]) + 0xFEE0), text),
    "invisible": lambda text: "\u200b".join(text).replace("\n", "\u200e\n\u2060"),
    "long dashes": lambda text: text.replace("-", "\u2013"),
    "tens": lambda text: text.replace("T", "10"),
    "symbols": suits_as("♣♦♥♠"),
    "hollow symbols": suits_as("♧♢♡♤"),
    "emoji": suits_as([symbol + "\ufe0f" for symbol in "♣♦❤♠"]),
    "emoji names": suits_as([":clubs:", ":diamonds:", ":hearts:", ":spades:"]),
    "terminal colours": each_line("\x1b[1;31m{}\x1b[0m".format),
    "title": lambda text: "Freecell Solver, deal 6\n=====\n\n" + text,
    "title with cards": lambda text: f"As dealt\n{text}Should I move 7H or 4H first?",
    "comments": lambda text: "# 2H 3H\n" + text.replace("7H\n", "7H # stuck\n// 9C\n"),
    "fence": lambda text: f"Help!\n```text\n{text}```\nThanks",
    "inline fence": lambda text: f"```{text.strip()}```",
    "indented": each_line("\t  {}".format),
    "quoted": each_line("> {}".format),
    "spreadsheet padding": each_line("{},,,".format),
    "bold headers": lambda text: re.sub(r"(?m)^(F\w+:)", r"**\1**", text),
    "headers swapped": lambda text: re.sub(r"(Found.*\n)(F.*\n)", r"\2\1", text),
    "caption": lambda text: re.sub(r"((?:FC|Freecells):.*\n)", r"\1Columns:\n", text),
}


@each_sample
@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_ways_to_save_and_paste(text, position, change):
    assert read_board(change(text)) == position


@pytest.mark.parametrize("mark", ["{}:", "{}.", "{})", "#{}:", "Column {}:", "column:{}"])
@pytest.mark.parametrize("first", [0, 1])
def test_numbered_columns_with_the_headers_last(mark, first):
    columns = enumerate(KNOWN["midgame"].columns, first)
    lines = [" ".join([mark.format(number), *column]) for number, column in columns]
    assert read_board("\n".join([*lines, *PYSOL.splitlines()[:2]])) == KNOWN["midgame"]


@pytest.mark.parametrize(
    ("line", "cells"),
    [
        ("Freecells:  KS 10S", "KS TS - -"),
        ("Freecells:     10S      KS", "- TS - KS"),
        ("Freecells:          KS  TS  ", "- - KS TS"),
        ("Freecells:   KS TS", "KS TS - -"),
        ("Free cells = _ empty KS TS", "- - KS TS"),
        ("cells [KS] [ ] [TS]", "KS - TS -"),
        ("FC:\tKS\tTS\t\t", "KS TS - -"),
        ("FC:KS|--|--|TS", "KS - - TS"),
    ],
)
def test_cells(line, cells):
    board = f"Founds: C-K D-K H-K S-9\n{line}\n: QS JS" + "\n:" * 9
    assert read_board(board) == layout("QS JS", cells=cells)


@pytest.mark.parametrize(
    "line",
    [
        "Founds: H-3 S-1 C-0",
        "foundation h3 sa",
        "Home: - - 3H AS",
        "Foundations: Hearts: 3, Spades: A",
        "Foundations: H = 3; S - A",
    ],
)
def test_foundations(line):
    assert read_board(PYSOL.replace("Founds: H-3 S-A", line)) == KNOWN["midgame"]


def test_blank_lines_mean_nothing_among_ten_columns():
    assert read_board(FC_SOLVE.replace("\n", "\n\n")) == KNOWN["midgame"]


@pytest.mark.parametrize("trim", [str, str.rstrip], ids=["whole", "trimmed"])
def test_blank_lines_as_empty_columns(trim):
    for position in [layout("", "KS", "", "", "KH QH", cells="KC"), layout("KS"), layout()]:
        assert read_board(trim(as_pysolfc(position))) == position


LATE = as_pysolfc(layout("KS", "KH QH", "KD", "KC"))
BAD = {
    "only spaces": (" \n\t\n", "The board is empty"),
    "only a title": ("Seahaven Towers", "The board is empty"),
    "only empty places": ("Founds: H-0\nFC: - - - -\n" + ":\n" * 10, "The board is empty"),
    "not text": (None, "must be text"),
    "too many lines": (START + "\n" * 500, "over 500 lines"),
    "too long": (START + " " * MAX_LENGTH, "over 32 KiB"),
    "Windows-1252 between the cards": (
        START.replace("JS 9H", "JS\xa09H").encode("cp1252"),
        "line 3, .* Save the board as UTF-8",
    ),
    "Windows-1252 in the cells": (START.replace("-", "\u2013").encode("cp1252"), "line 1, .*UTF-8"),
    "UTF-16 that nothing shows": (f"シ\n{START}".encode("utf-16-le"), "Save the board as UTF-8"),
    "cut off": (START[:-16], "QH, .*KS are missing"),
    "two boards": (START + START, "line 12, the cells are given again; line 1 already"),
    "line breaks lost": (START.replace("\n", " "), "all on one line"),
    "cells without their header": (
        START.replace("Freecells: -", ""),
        'begin the line with "Cells:"',
    ),
    "eleven columns": (START + ":", "Found 11 columns on lines 2 to 12"),
    "five cells": (START.replace("- JH", "- - - JH"), "line 1, there are 5 cells"),
    "gap in the cells": (START.replace("- JH", "      JH"), "line 1, a gap"),
    "empty field in the cells": (START.replace("- JH ", "JH,,"), "line 1, a gap"),
    "bad foundation": (PYSOL.replace("H-3", "H-14"), "line 1, 'H-14' is not a foundation"),
    "foundation twice": (PYSOL.replace("H-3", "H-3 H-2"), "line 1, foundation H is given twice"),
    "unknown header": (START.replace("Freecells", "Zellen"), "line 1, 'Zellen:' is not a card"),
    "mostly mistyped": (START.replace("JS 9H 8H", "SJ H9 H8"), "line 3, 'SJ' is not a card"),
    "look-alike": (START.replace("4C", "4\u0421"), r"line 2, '4\\u0421' is not a card"),
    "long word": (START.replace("4C", "x" * 999), r"line 2, 'x{20}'\.\.\. is not a card"),
    "numbers out of order": (
        "FC:\nFounds:\nColumn 1: KS\nColumn 3: KH",
        "line 4, column 3 stands where column 2 was expected",
    ),
    "marked column left out": (FC_SOLVE.replace(": \n", ""), "Found 9 columns"),
    "FreeCell with a header": ("FC: - - - -\n" + EIGHT, "name the variant bakers_game or freecell"),
    "FreeCell and blank lines": (EIGHT + "\n\n", "Found 8 columns"),
    "FreeCell from fc-solve": ("FC:\n" + each_line(": {}".format)(EIGHT) + "\n\n", "Found 8"),
    "double spaced": (
        LATE.rstrip().replace("\n", "\n\n"),
        "could be empty columns or only spacing",
    ),
    "a blank line too many": (PYSOL.replace("\n\n", "\n\n\n"), "or only spacing"),
    "spaced out": (f"Deal 6\n\n{PYSOL}\n", "or only spacing"),
}


@pytest.mark.parametrize(("text", "message"), BAD.values(), ids=BAD)
def test_refusals(text, message):
    with pytest.raises(InvalidPosition, match=message):
        read_board(text)


@pytest.mark.parametrize("size", [MAX_LENGTH - 20, 256 * 1024, 2560 * 1024])
@pytest.mark.parametrize("start", ["", "Founds:", "FC: AS", "Columns", "Column", "```"])
def test_long_input_is_refused_quickly(size, start):
    for piece in [" ", "\n", "\r", "AS", "AS ", ":\n", "[ ", "H ", "\u0301\u0316", "\x1b[1"]:
        text = start + piece * (size // len(piece)) + "!"
        began = time.process_time()
        with pytest.raises(InvalidPosition) as refusal:
            read_board(text)
        assert time.process_time() - began < 2
        assert len(str(refusal.value)) < 1000


@seeded
@given(positions())
def test_what_is_written_reads_back(position):
    assert read_board(write_board(position)) == position


@seeded
@given(positions(), st.sampled_from([str, str.rstrip, "\n{}\n\n".format]))
def test_blank_columns_are_never_misread(position, change):
    with suppress(InvalidPosition):
        assert read_board(change(as_pysolfc(position))) == position


def test_known_positions_read_as_pysolfc_writes_them():
    told = [position for position in PLAYED if grows(position)]
    assert len(told) > 0.8 * len(PLAYED)
    assert [read_board(as_pysolfc(position)) for position in told] == told


PIECES = st.sampled_from(
    [*DECK[:5], *" \t\n\r\0:-,#`[]10♥\ud800\u202e", "    ", "FC:", "Founds:", "H-3", "Column 1"]
)


@st.composite
def damaged_boards(draw):
    text = draw(st.sampled_from([START, FC_SOLVE, PYSOL, LATE, ROWS, JSON, EIGHT, EIGHT_IN_ROWS]))
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(PIECES | st.text(max_size=2)) + text[at + draw(st.integers(0, 4)) :]
    return text


@settings(seeded, max_examples=1500)
@given(
    st.text() | st.binary() | st.lists(PIECES).map("".join) | damaged_boards(),
    st.sampled_from([None, Variant.FREECELL]),
)
def test_any_input_is_a_position_or_a_printable_refusal(text, variant):
    try:
        position = read_board(text, variant)
    except InvalidPosition as error:
        message = str(error)
    else:
        message = ""
        assert read_board(write_board(position), variant) == position
    assert message.isascii()
    assert message.isprintable()


@seeded
@given(st.text() | st.text("aAtT10 2hHsS♥♤\ufe0f\u017f", max_size=4))
def test_any_text_is_a_card_or_refused(text):
    with suppress(InvalidValue):
        assert Card(text) in DECK


@pytest.mark.skipif(not shutil.which("fc-solve"), reason="needs fc-solve")
@pytest.mark.parametrize("tens", [[], ["-t"]], ids=["10", "T"])
def test_fc_solve_reads_our_boards_and_we_read_its_own(tens, tmp_path):
    edges = [layout("", "KS QS", "", "KD", cells="- TS - JS"), layout(*[""] * 9, "KS"), deal(1)]
    winnable = [Position.from_dict(known["position"]) for known in POSITIONS if known["winnable"]]
    for position in edges + winnable[::10]:
        board = tmp_path / "board.txt"
        board.write_text(write_board(position))
        # It prints each state of its solution, the given one first.
        command = ["fc-solve", "-g", "seahaven", "-sel", "-l", "as", "-p", *tens, board]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        state = re.search(r"Foundations:.*\nFreecells:.*\n(?::.*\n)+", output)
        assert read_board(state[0]) == position
