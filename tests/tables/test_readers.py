"""The tables in the tools that people have, from a real server and from the command."""

import csv
import io
import json
import os
import subprocess
import sys

import duckdb
import pandas
import pytest

from seahaven_towers.tables.columns import TABLES, Kind
from tests.support.clock import Clock
from tests.support.commands import complaint_of, invoke, output_of
from tests.support.history import AWKWARD, play_history, table
from tests.support.manual import example
from tests.support.reference import ROOT

pytestmark = pytest.mark.slow

DUCKDB_TYPES = {Kind.WHOLE: "BIGINT", Kind.SECONDS: "DOUBLE", Kind.FLAG: "BOOLEAN"}
DUCKDB_TYPES |= {Kind.DATE: "DATE", Kind.TIME: "TIMESTAMP WITH TIME ZONE"}


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


@pytest.fixture
def history(bot, monkeypatch):
    with monkeypatch.context() as patch:
        clock = Clock(patch)
        clock.advance(-30 * 86_400)
        return play_history(bot, clock, seed=1)


@pytest.fixture
def server(history, new_server, sqlite_url):
    return new_server(database_url=sqlite_url).start()


def cells_of(frame, column):
    return [None if pandas.isna(cell) else cell for cell in frame[column.name]]


def as_in_csv(value, kind):
    if kind is Kind.USERS_TEXT and value and value.lstrip()[0] in "=+-@":
        return f"'{value}"
    return pandas.Timestamp(value) if value and kind in (Kind.TIME, Kind.DATE) else value


@pytest.mark.parametrize("name", TABLES)
def test_pandas_and_duckdb_read_the_csv(bot, history, name, tmp_path):
    file, columns = tmp_path / "table.csv", TABLES[name].columns(analysis=True)
    file.write_bytes(bot.send("GET", f"/v1/tables/{name}", analysis=True).content)
    wanted = table(bot, name, analysis=True)
    assert pandas.read_csv(file).shape == (len(wanted), len(columns))
    inferred = duckdb.sql(f"FROM '{file}'")
    types = dict(zip(inferred.columns, map(str, inferred.types), strict=True))
    assert types | {"deal": "VARCHAR"} == {
        c.name: DUCKDB_TYPES.get(c.kind, "VARCHAR") for c in columns
    }

    frame = duckdb.read_csv(file, dtype={"deal": "VARCHAR"}).df()
    for column in columns:
        cells = cells_of(frame, column)
        if column.kind is Kind.PAIRS:
            cells = list(map(json.loads, cells))
        assert cells == [as_in_csv(row[column.name], column.kind) for row in wanted], column


@pytest.mark.parametrize("name", TABLES)
def test_the_manuals_way_into_pandas_reads_every_value_exactly(bot, server, name):
    player = bot.acting_as("007")
    player.patch("/v1/me", {"name": "NA"})
    game = player.new_game(deal=10**20 - 1)
    player.post(f"{game}/moves", player.get(game)["legal_moves"][0])
    program = example("guides/tables.md", "read_json").replace("tables/games", f"tables/{name}")
    exec(program, found := {"url": server.url, "key": bot.secret})
    wanted = table(bot, name, analysis=True)
    for column in TABLES[name].columns(analysis=True):
        assert cells_of(found["games"], column) == [row[column.name] for row in wanted], column
        assert column.kind is not Kind.WHOLE or found["games"][column.name].dtype == "Int64"


def test_duckdb_reads_awkward_text_that_comes_after_its_sample(bot, tmp_path):
    ann = bot.acting_as("ann")
    ann.new_game(deal=1)
    plain = bot.send("GET", "/v1/tables/games").content
    labels = dict(zip(map(str, range(20)), AWKWARD, strict=False))
    bot.acting_as("=bob").new_game(deal=2, metadata=labels)
    bot.acting_as("=bob").patch("/v1/me", {"name": AWKWARD[0]})
    late = bot.send("GET", "/v1/tables/games", deal=2).content.partition(b"\n")[2]
    (file := tmp_path / "games.csv").write_bytes(plain + plain.partition(b"\n")[2] * 30_000 + late)
    [(name, metadata)] = duckdb.sql(
        f"SELECT player_name, metadata FROM '{file}' WHERE deal = 2"
    ).fetchall()
    assert (name, json.loads(metadata)) == (AWKWARD[0], labels)


@pytest.mark.parametrize("text", ["x;=1+1;y", 'x;"=1+1', "x; @A1", "x;;-1"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_no_cell_is_a_formula_whatever_a_spreadsheet_splits_on(bot, text, delimiter):
    player = bot.acting_as(text.replace(" ", ""))
    player.patch("/v1/me", {"name": text})
    labels = {"note": f"{text}\t=1\n=2"}
    player.new_game(deal=1, metadata=labels)
    written = bot.send("GET", "/v1/tables/games").text
    cells = [cell for row in csv.reader(io.StringIO(written), delimiter=delimiter) for cell in row]
    assert [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@"))] == []
    assert json.loads(next(csv.DictReader(io.StringIO(written)))["metadata"]) == labels


def test_ndjson_has_one_form_of_time_and_no_character_that_ends_a_line(bot, clock):
    labels = {"note": "a\x85b\u2028c\u2029d"}
    for microsecond in (0, 1):
        clock.time = clock.time.replace(microsecond=microsecond)
        bot.acting_as("ann").new_game(deal=1, metadata=labels)
    answer = bot.send("GET", "/v1/tables/games", format="ndjson")
    for each in (answer, bot.send("GET", "/v1/export")):
        assert [json.loads(line)["metadata"] for line in each.iter_lines()] == [labels] * 2
    frame = pandas.read_json(io.StringIO(answer.text), lines=True, dtype=False)
    assert [time.microsecond for time in pandas.to_datetime(frame.created_at)] == [1, 0]
    assert len({len(json.loads(line)["created_at"]) for line in answer.iter_lines()}) == 1


def test_the_command_writes_the_same_rows(bot, history, guest, sqlite_url):
    def written(*arguments):
        return output_of(invoke("table", *arguments, database_url=sqlite_url))

    def ids(*arguments):
        return [row["game_id"] for row in csv.DictReader(io.StringIO(written("games", *arguments)))]

    for name in TABLES:
        served = bot.send("GET", f"/v1/tables/{name}", analysis=True, status="resigned").text
        flags = "--app", "bot", "--analysis", "--status", "resigned"
        assert written(name, *flags).splitlines() == served.splitlines()
    lines = written("moves", "--app", "bot", "--format", "ndjson").splitlines()
    assert list(map(json.loads, lines)) == table(bot, "moves")

    guests = guest.post("/v1/games", {"deal": 1})
    assert ids("--player", guests["player"]["id"]) == [guests["id"]]
    assert (ids()[0], ids("--order", "asc")) == (guests["id"], ids()[::-1])
    freecell = guest.post("/v1/games", {"deal": 1, "variant": "freecell"})
    assert ids("--variant", "freecell") == [freecell["id"]]
    assert set(ids()) - set(ids("--variant", "seahaven")) == {freecell["id"]}
    middle = bot.every("/v1/games")[12]["created_at"]
    for flags in (
        ["--until", middle],
        ["--finished-since", middle],
        ["--metadata", "note:NA"],
        ["--hinted", "true"],
    ):
        assert set(ids(*flags)) == set(ids(*flags, "--app", "bot")) != set()


def test_the_command_names_what_is_wrong(database, sqlite_url):
    def run(*flags):
        return invoke("table", "games", *flags, database_url=sqlite_url)

    assert "apps list" in complaint_of(run("--app", "nobody"))
    assert "players list" in complaint_of(run("--player", "nobody"))
    for flag in ("--finished-since", "--metadata", "--status", "--variant"):
        assert f"Invalid value for {flag}: Must be" in run(flag, "soon").stderr


def test_the_examples_agree_with_the_statistics(bot, history, server, tmp_path, monkeypatch):
    command = [sys.executable, ROOT / "examples" / "mistakes.py", server.url]
    settings = os.environ | {"APP_KEY": bot.secret, "MPLCONFIGDIR": str(tmp_path)}
    printed = subprocess.check_output(command, env=settings, cwd=tmp_path)
    totals = pandas.read_csv(io.BytesIO(printed)).drop(columns="week").groupby("difficulty").sum()
    stats = bot.get("/v1/stats", finished_since=history.began.isoformat())["by_difficulty"]
    wanted = {
        name: [each["won"], each["resigned"], each["unfinished"]] for name, each in stats.items()
    }
    found = {name: list(row) for name, row in totals[["won", "resigned", "left"]].iterrows()}
    assert found == {name: figures for name, figures in wanted.items() if any(figures)}
    assert totals.lost.sum()
    assert (tmp_path / "mistakes.png").read_bytes().startswith(b"\x89PNG")

    monkeypatch.chdir(tmp_path)
    (tmp_path / "games.csv").write_bytes(bot.send("GET", "/v1/tables/games", analysis=True).content)
    by_query = (
        duckdb.sql(example("guides/tables.md", "SELECT")).df().groupby("difficulty").lost.sum()
    )
    assert by_query.to_dict() == totals.lost.to_dict()
