import json
import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

from seahaven_towers import solver
from seahaven_towers.cli.solve import solve
from seahaven_towers.rules import MoveRequest, Variant, begin, deal, play, read_board, write_board
from seahaven_towers.rules.typed_moves import read_move
from seahaven_towers.solver import solutions
from tests.support.reference import DATA, ROOT, layout

BOARDS = DATA / "boards"


def run(*arguments, stdin=None):
    return CliRunner().invoke(solve, list(map(str, arguments)), stdin, catch_exceptions=False)


def test_the_printed_solution_can_be_followed():
    output = run(84).stdout
    assert output.startswith(write_board(deal(84)))
    lines = re.findall(r"^ *\d+\. (\w\w) (to a cell|onto|to an empty column)(.*)", output, re.M)
    assert f"Winnable in {len(lines)} moves." in output
    position = begin(deal(84)).position
    for card, where, rest in lines:
        outcome = play(position, MoveRequest(card, "cell" if "cell" in where else "column"))
        position = outcome.position
        assert rest.partition("home:")[2].split() == [s.card for s in outcome.steps if s.auto]
    assert position.won


@pytest.mark.parametrize("variant", Variant)
@pytest.mark.parametrize("number", [1, 2, 1941])
def test_a_variants_printed_moves_can_be_typed_and_its_board_read(variant, number):
    output, start = run(number, "--variant", variant).stdout, deal(number, variant)
    assert read_board(output, variant) == start
    position = begin(start).position
    for typed in re.findall(r"^ *\d+\. (.*?) *(?:home:.*)?$", output, re.M):
        position = play(position, read_move(typed)).position
    assert position.won != ("Unwinnable" in output)


def test_a_card_that_must_go_home_by_hand_is_named(monkeypatch):
    start = layout("9C KC QC JC TC", "KH QH JH", variant="freecell")
    found = solver.Solution(solver.Verdict.WINNABLE, (play(start, "JH").move,))
    monkeypatch.setattr(solver, "solve", lambda *_, **__: found)
    assert "1. JH to the foundation" in run("-", stdin=json.dumps(start.to_dict())).stdout


def test_ms_numbers_follow_the_variant():
    assert run("ms11982", "--variant", "freecell").stdout.count("Unwinnable") == 1
    assert run("ms32000", "--variant", "bakers_game").exit_code == 0
    assert "another shuffle" in run("ms32000").stderr


def test_a_board_is_read_as_the_variant_that_the_option_or_its_json_names():
    start = deal(1, "bakers_game")
    text, data = write_board(start), json.dumps(start.to_dict())
    expected = run(1, "--variant", "bakers_game").stdout
    assert run("-", "--variant", "bakers_game", stdin=text).stdout == expected
    assert run("-", stdin=data).stdout == expected
    assert "name the variant bakers_game or freecell" in run("-", stdin=text).stderr
    assert "variant bakers_game, but" in run("-", "--variant", "freecell", stdin=data).stderr


def test_an_unknown_variant_is_told_the_known_ones():
    result = run(1, "--variant", "spider")
    assert (result.exit_code, "'bakers_game', 'freecell'" in result.stderr) == (2, True)


def test_json_moves_are_those_of_the_api():
    answer = json.loads(run(1, "--json").stdout)
    assert answer["verdict"] == "winnable"
    position = begin(deal(1)).position
    for move in answer["solution"]:
        request = MoveRequest(move["card"], move["to"], move["from"], move["count"])
        position = play(position, request).position
    assert position.won


@pytest.mark.parametrize("number", [2, 21])
@pytest.mark.parametrize("shortest", [False, True])
def test_json_is_what_the_api_answers(open_api, open_database, sqlite_url, number, shortest):
    answer = open_api(open_database(sqlite_url)).post(
        "/v1/solve", {"deal": number, "shortest": shortest}
    )
    assert json.loads(run(number, "--json", *["--shortest"] * shortest).stdout) == answer


def test_a_shortest_solution_says_whether_it_is_proved(monkeypatch):
    assert run(2, "--shortest").stdout.endswith("Card moves: 61, which is par.\n")
    monkeypatch.setattr(solutions, "PAR_STATES", 1000)
    for variant in ("seahaven", "freecell"):
        output = run(1, "--shortest", "--variant", variant).stdout
        assert output.endswith("The budget ran out before par was proved.\n")


def test_an_unwinnable_deal_is_an_answer_and_not_an_error():
    assert "Unwinnable" in run(21).stdout
    result = run(21, "--json")
    assert result.exit_code == 0
    assert json.loads(result.stdout).items() >= {"verdict": "unwinnable", "solution": None}.items()


def test_a_board_comes_from_a_file_or_standard_input():
    expected = run(BOARDS / "start-plain.txt").stdout
    assert "Foundations:" in expected
    assert run(BOARDS / "start-utf16.txt").stdout == expected
    assert run("-", stdin=(BOARDS / "start-windows.txt").read_bytes()).stdout == expected


def test_boards_that_need_no_move():
    assert run("-", stdin=write_board(layout())).stdout.endswith("Already won.\n")
    assert run("-", stdin=write_board(layout("KS QS"))).stdout.endswith("home: QS KS\n")


@pytest.mark.parametrize(
    ("source", "stdin", "words"),
    [
        ("0", None, "not a deal number"),
        ("9" * 5000, None, "not a deal number"),
        ("²", None, "not a deal number"),
        ("1.5", None, "neither a deal number nor a file"),
        ("two\nlines", None, "neither a deal number nor a file"),
        (BOARDS, None, "cannot be read"),
        (BOARDS / "bad-duplicate.txt", None, "twice"),
        (BOARDS / "bad-empty.txt", None, ""),
        ("-", b"", ""),
        ("-", bytes(range(256)), ""),
        ("-", b" " * 300_000, "too long"),
    ],
    ids=lambda value: ascii(getattr(value, "name", value))[:24],
)
def test_a_bad_source_gets_one_line(source, stdin, words):
    result = run(source, stdin=stdin)
    assert (result.exit_code, result.stdout) == (1, "")
    assert re.fullmatch(f"Error: .*{words}.*\n", result.stderr)


@pytest.mark.parametrize("arguments", [["solve", "1"], ["survey", "1", "3"]])
def test_the_solver_commands_load_no_server(arguments):
    program = (
        "import sys\n"
        "from seahaven_towers.cli import main\n"
        "main(sys.argv[1:], standalone_mode=False)\n"
        "assert not {'flask', 'sqlalchemy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, *arguments], check=True, cwd=ROOT)
