import json
import re
from collections import Counter

import pytest
from click.testing import CliRunner

from seahaven_towers.cli.survey import _with_progress, survey, wilson_interval
from seahaven_towers.rules.deals import MAX_DEAL
from seahaven_towers.solver import COMPILED, surveys
from tests.support.reference import VERDICTS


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


def test_the_interval_stays_between_none_and_all():
    assert wilson_interval(0, 1) == pytest.approx((0, 0.7935), abs=1e-4)
    assert wilson_interval(1, 1) == pytest.approx((0.2065, 1), abs=1e-4)


def test_the_ends_of_the_deal_numbers():
    assert json.loads(run(MAX_DEAL, MAX_DEAL, "--json").stdout)["deals"] == 1
    batches = surveys.tallies(1, MAX_DEAL, 2)
    assert next(batches).total() == surveys.BATCH
    batches.close()


def test_a_terminal_gets_a_progress_bar(monkeypatch, capsys):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TTY_INTERACTIVE", "1")
    monkeypatch.setenv("TERM", "xterm")
    batches = [Counter(winnable=2), Counter(unwinnable=1)]
    assert list(_with_progress(iter(batches), 3)) == batches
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
