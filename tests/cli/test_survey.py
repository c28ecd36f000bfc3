import json
import re
import sys
from statistics import fmean, pstdev

import pytest
from click.testing import CliRunner

from seahaven_towers.cli.survey import _with_progress, survey, wilson_interval
from seahaven_towers.rules.deals import MAX_DEAL
from seahaven_towers.solver import COMPILED, Verdict, surveys
from seahaven_towers.solver.pars import Finding
from tests.support.reference import PARS, VERDICTS


def run(*arguments):
    return CliRunner().invoke(survey, list(map(str, arguments)), catch_exceptions=False)


def counts(last):
    lost = sum(number <= last for number in VERDICTS["unwinnable_in_1_to_10000"])
    return {"deals": last, "winnable": last - lost, "unwinnable": lost, "unknown": 0}


@pytest.mark.parametrize("jobs", [1, 2])
def test_every_deal_is_counted_once(monkeypatch, jobs):
    monkeypatch.setattr(surveys, "BATCH", 6)
    result = run(1, 100, "--jobs", jobs, "--json")
    assert (json.loads(result.stdout), result.stderr) == (counts(100), "")


@pytest.mark.skipif(not COMPILED, reason="the solver was not compiled")
@pytest.mark.slow
def test_the_first_hundred_thousand_deals():
    assert json.loads(run(1, 100_000, "--json").stdout) == {
        "deals": 100_000,
        "winnable": 89_308,
        "unwinnable": 10_692,
        "unknown": 0,
    }


def test_the_report_gives_the_share_and_its_interval():
    assert run(1, 100).stdout.splitlines() == [
        "deals      100",
        "winnable    89",
        "unwinnable  11",
        "unknown      0",
        "",
        "89.00% winnable (95% confidence interval 81.37% to 93.75%)",
    ]


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_deal_gets_a_line_in_order(monkeypatch, jobs):
    monkeypatch.setattr(surveys, "BATCH_WITH_PAR", 1)
    lines = run(19, 23, "--par", "--each", "--jobs", jobs).stdout.splitlines()
    assert list(map(json.loads, lines)) == [
        {"deal": deal, "verdict": "winnable" if par else "unwinnable", "par": par}
        for deal, par in list(PARS["deals"].items())[18:23]
    ]
    assert run(21, 21, "--each").stdout == '{"deal": "21", "verdict": "unwinnable"}\n'


@pytest.mark.parametrize(
    ("variant", "first", "last", "lost"),
    [
        ("relaxed_seahaven", 1, 30, ["21"]),
        ("bakers_game", 9, 14, ["10", "14"]),
        ("freecell", "ms146691", "ms146693", ["146692"]),
    ],
)
def test_each_variant_loses_its_own_deals(variant, first, last, lost):
    lines = map(json.loads, run(first, last, "--each", "--variant", variant).stdout.splitlines())
    others = {line["deal"]: line["verdict"] for line in lines if line["verdict"] != "winnable"}
    assert others == dict.fromkeys(lost, "unwinnable")


def test_figures_that_leave_out_unproved_pars_say_so(monkeypatch):
    found = [Finding(Verdict.WINNABLE, 73), Finding(Verdict.WINNABLE)]
    monkeypatch.setattr(surveys, "examine", lambda *_: found)
    assert run(3, 3, "--par", "--variant", "freecell").stdout.splitlines()[-2:] == [
        "par, of the proved deals only: mean 73.0, standard deviation 0.0, 73 to 73",
        "winnable deals without a proved par: 1",
    ]


def test_par_is_summed_up():
    pars = [75, 61, 64]
    assert json.loads(run(1, 3, "--par", "--json").stdout) == counts(3) | {
        "par": {
            "mean": round(fmean(pars), 2),
            "standard_deviation": round(pstdev(pars), 2),
            "least": 61,
            "most": 75,
            "unproved": 0,
        }
    }
    assert "par: mean 66.67, standard deviation 6.02, 61 to 75" in run(1, 3, "--par").stdout


def test_deals_without_a_par_are_told_apart(monkeypatch):
    assert run(21, 21, "--par").stdout.endswith(")\nwinnable deals without a proved par: 0\n")
    monkeypatch.setattr(surveys, "PAR_STATES", 1000)
    assert run(1, 1, "--par").stdout.endswith(")\nwinnable deals without a proved par: 1\n")


def test_the_interval_stays_between_none_and_all():
    assert wilson_interval(0, 1) == pytest.approx((0, 0.7935), abs=1e-4)
    assert wilson_interval(1, 1) == pytest.approx((0.2065, 1), abs=1e-4)


def test_the_ends_of_the_deal_numbers():
    assert json.loads(run(MAX_DEAL, MAX_DEAL, "--json").stdout)["deals"] == 1
    batches = surveys.findings(1, MAX_DEAL, False, 2)
    assert len(next(batches)) == surveys.BATCH
    batches.close()


def test_a_terminal_gets_a_progress_bar(monkeypatch, capsys):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TTY_INTERACTIVE", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert list(_with_progress(iter([[1, 2], [3]]), 3, shown=True)) == [1, 2, 3]
    output = capsys.readouterr()
    assert (output.out, "100%" in output.err) == ("", True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((0, 5), "not a deal number"),
        ((1, "ten"), "not a deal number"),
        ((1, MAX_DEAL + 1), "not a deal number"),
        ((9, 5), "comes after"),
        ((1, 5, "--jobs", 0), "at least 1"),
    ],
)
def test_a_bad_argument_gets_one_line(arguments, words):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert re.fullmatch(f"Error: .*{words}.*\n", result.stderr)
