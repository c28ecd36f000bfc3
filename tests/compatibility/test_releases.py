"""The two promises, held against what each release saved."""

import copy
import json
import re
import shutil
from contextlib import closing
from datetime import timedelta
from itertools import pairwise

import pytest
import yaml
from alembic import command
from sqlalchemy import MetaData, func, insert, select

from seahaven_towers.deals import starts
from seahaven_towers.puzzles import progress
from seahaven_towers.records import imports
from seahaven_towers.store import database_at, events, history, puzzle_results
from seahaven_towers.store.migrating import alembic_config
from tests.compatibility.breaking_changes import breaking_changes
from tests.compatibility.snapshot import RELEASES, migration_digests, public_names
from tests.support.api import Api
from tests.support.commands import invoke
from tests.support.contract import SPEC
from tests.support.databases import all_rows
from tests.support.manual import check_examples, page
from tests.support.mirror import Mirror

LATEST = max(RELEASES.iterdir(), key=lambda path: tuple(map(int, path.name.split("."))))
IN_THE_CHANGELOG = ()
"""Patterns of the breaks since the latest release, in its spec or its names.

Each has an upgrade step.
"""


@pytest.fixture(params=sorted(RELEASES.iterdir()), ids=lambda path: path.name)
def release(request):
    return request.param


@pytest.fixture
def saved(release):
    """What its server answered. 1.0.0 had none of the things that are empty by default."""
    answers = json.loads((release / "answers.json").read_text())
    return {"refusals": [], "followed": [], "counted_imports": []} | answers


@pytest.fixture
def released_database(release, database_url, tmp_path):
    """The URL of a database of either kind, as the release would have left it."""
    file = shutil.copy(release / "seahaven.sqlite", tmp_path / "seahaven.db")
    if database_url.startswith("postgresql"):
        with closing(database_at(f"sqlite:///{file}")) as source, source.read() as reading:
            copy_at_its_own_schema(reading, database_url)
    return database_url


def copy_at_its_own_schema(reading, url):
    tables, config = MetaData(), alembic_config()
    tables.reflect(reading)
    revision = reading.scalar(select(tables.tables["alembic_version"]))
    with closing(database_at(url)) as target, target.migration() as writing:
        config.attributes["connection"] = writing
        command.upgrade(config, revision)
        for table in tables.sorted_tables:
            rows = [dict(row) for row in reading.execute(select(table)).mappings()]
            assert rows or table.name == "partial_imports", f"{table.name} was saved empty"
            if rows and table.name != "alembic_version":
                writing.execute(insert(table), rows)
            if "id" in table.c:
                counter = func.pg_get_serial_sequence(table.name, "id")
                writing.execute(select(func.setval(counter, func.max(table.c.id))))


def known_part(answer, saved):
    """An answer without the fields that it has gained since."""
    if isinstance(answer, dict) and isinstance(saved, dict):
        return {key: known_part(answer[key], saved[key]) for key in saved.keys() & answer.keys()}
    if isinstance(answer, list) and isinstance(saved, list) and len(answer) == len(saved):
        return list(map(known_part, answer, saved))
    return answer


def test_its_database_opens_whole_and_play_goes_on(
    saved, released_database, open_database, open_api
):
    api = open_api(open_database(released_database))
    for reads in saved["reads"]:
        for path, answer in reads["answers"].items():
            assert known_part(Api(api.http, reads["headers"]).get(path), answer) == answer, path
    assert api.with_token(saved["revoked_key"]).refused("GET", "/v1/games")["status"] == 401
    for each in saved["refusals"]:
        assert Api(api.http, each["headers"]).refused(*each["request"])["code"] == each["code"]
    for each in saved["followed"]:
        news = Mirror(Api(api.http, each["headers"]), each["cursor"]).catch_up()
        assert news == list(map(tuple, each["news"]))

    keyed = saved["keyed"]
    guest, game = Api(api.http, keyed["headers"]), keyed["path"].removesuffix("/batch")
    of_its_time = Api(api.http, keyed["headers"], check=lambda _: None)  # An older spec applies.
    assert of_its_time.post(keyed["path"], keyed["body"], key=keyed["key"]) == keyed["reply"]
    assert guest.refused("POST", "/v1/games", {"deal": 3}, key="deleted")["code"] == "not_found"
    assert not guest.post("/v1/games", {"deal": 3})["ranked"]
    guest.post(f"{game}/redo")
    assert guest.win(game)["ranked"]


def test_its_games_are_in_the_feed_and_under_every_filter(
    saved, released_database, open_database, open_api
):
    api = open_api(open_database(released_database))
    callers = [each["headers"] for each in saved["reads"]]
    callers.append({"Authorization": callers[1]["Authorization"]})  # The key alone.
    for client in (Api(api.http, headers) for headers in callers):
        mirror, rows = Mirror(client), client.every("/v1/games")
        assert sum(kind == "game" for kind, _ in mirror.check()) == len(rows) > 1
        for row in rows:
            assert row["counted"] == (not row["imported"] or row["id"] in saved["counted_imports"])
        for name, value, holds in [
            ("played", True, lambda row: row["counts"]["total_moves"]),
            ("played", False, lambda row: not row["counts"]["total_moves"]),
            ("variant", "seahaven", lambda row: row["variant"] == "seahaven"),
            ("variant", "freecell", lambda row: row["variant"] == "freecell"),
            ("difficulty", "medium", lambda row: row["difficulty"] == "medium"),
            ("finished_since", "2000-01-01T00:00:00Z", lambda row: row["finished_at"]),
        ]:
            found = client.every("/v1/games", **{name: value})
            assert {row["id"] for row in found} == {row["id"] for row in filter(holds, rows)}
    Api(api.http, callers[1]).new_game()
    assert len(mirror.check()) == 1


@pytest.mark.parametrize("release", sorted(RELEASES.glob("[12].*")), ids=lambda path: path.name)
def test_all_that_it_stored_is_kept_as_seahaven(released_database, open_database):
    with closing(database_at(released_database)) as old:
        before = all_rows(old)
    after = all_rows(open_database(released_database))
    for table in ("games", "races", "first_tries", "leaderboard_entries", "leaderboard_metadata"):
        assert {row[-1] for row in after[table]} <= {"seahaven"}
    for table in ("first_tries", "leaderboard_entries"):  # SQLite rebuilds these.
        assert {row[:-1] for row in after[table]} == set(before[table]) != set()


@pytest.mark.parametrize("release", [RELEASES / "1.1.0"], ids=["1.1.0"])
def test_an_import_that_it_left_unfinished_is_cleared(released_database, open_database):
    with closing(database_at(released_database)) as old, old.migration() as connection:
        games = connection.exec_driver_sql("SELECT id, version FROM games WHERE imported").all()
        (unfinished, version), *whole = games
        connection.exec_driver_sql(
            f"DELETE FROM events WHERE game_id = {unfinished} AND version = {version}"
        )
    database = open_database(released_database)
    imports.remove_abandoned(database)
    with database.read() as connection:
        left = connection.exec_driver_sql("SELECT id, version FROM games WHERE imported").all()
    assert sorted(left) == sorted(whole) != []


@pytest.mark.parametrize("release", [RELEASES / "1.2.0"], ids=["1.2.0"])
def test_its_races_words_are_given_their_authors(released_database, open_database):
    with open_database(released_database).read() as connection:
        query = "SELECT host_id, labelled_by FROM races WHERE host_id IS NOT NULL"
        hosts, authors = zip(*connection.exec_driver_sql(query), strict=True)
    assert authors == hosts


def test_its_games_totals_are_those_of_their_logs(released_database, open_database):
    with open_database(released_database).read() as connection:
        found = history.page(connection, None, history.Filters(), None, 1000)
        logs = events.logs_of(connection, found)
        stored = dict(connection.exec_driver_sql("SELECT id, card_moves FROM games").all())
    assert any(game.active for game in found)
    for game in found:
        gaps = (min(b.at - a.at, timedelta(minutes=1)) for a, b in pairwise(logs[game.id]))
        assert (game.active, stored[game.id]) == (sum(gaps, timedelta()), game.head.card_moves)


@pytest.mark.parametrize("release", [RELEASES / "2.0.0"], ids=["2.0.0"])
def test_its_ratings_and_daily_wins_are_those_that_play_would_store(
    released_database, open_database
):
    with open_database(released_database).migration() as connection:
        found = history.page(connection, None, history.Filters(), None, 1000)
        for player in {game.player for game in found if game.puzzle}:
            migrated = puzzle_results.progress_of(connection, player)
            progress.rate_again(connection, player)
            assert migrated == pytest.approx(puzzle_results.progress_of(connection, player))
    assert migrated.solved == migrated.failed == 1
    for game in found:
        counts = game.status == "won" and game.origin and not game.imported
        day = starts.day_of(game.origin.deal_id, game.finished_at) if counts else None
        assert game.daily_won == day
    assert any(game.daily_won for game in found)


def test_its_record_imports_whole(release, guest):
    record = json.loads((release / "record.json").read_text())
    game = guest.post("/v1/games/import", record)
    again = guest.get(f"/v1/games/{game['id']}/record")
    same = {name: record[name] for name in record.keys() - {"format", "id", "external_id"}}
    assert known_part(again, same) == same


def test_only_the_changelogs_breaks_part_the_spec_and_the_names_from_the_latest_release():
    found = set(breaking_changes(yaml.safe_load((LATEST / "openapi.yaml").read_bytes()), SPEC))
    found |= set((LATEST / "names.txt").read_text().splitlines()) - public_names()
    listed = [set(filter(re.compile(each).fullmatch, found)) for each in IN_THE_CHANGELOG]
    assert all(listed)
    assert found == set().union(*listed)


@pytest.mark.slow
def test_clients_generated_from_the_latest_release_win_a_game(new_server, sqlite_url, tmp_path):
    server = new_server(database_url=sqlite_url).start()
    check_examples(
        page("guides/generated-clients.md"), server, sqlite_url, tmp_path, LATEST / "openapi.yaml"
    )


def test_its_migrations_are_unedited(release):
    assert (
        json.loads((release / "migrations.json").read_text()).items() <= migration_digests().items()
    )


def changed(change):
    spec = copy.deepcopy(SPEC)
    change(spec["components"]["schemas"], spec["paths"])
    return breaking_changes(SPEC, spec)


@pytest.mark.parametrize(
    ("change", "report"),
    [
        (lambda s, p: p.pop("/v1/daily"), "GET /v1/daily is gone"),
        (lambda s, p: p["/v1/me"]["get"].update(operationId="me"), "has another name"),
        (lambda s, p: p["/v1/daily"]["get"].update(security=[{"bearer": []}]), "credentials"),
        (lambda s, p: p["/v1/games"]["get"]["parameters"].pop(0), "is gone"),
        (lambda s, p: p["/v1/games"]["get"]["parameters"][0].update(required=True), "now required"),
        (lambda s, p: p["/v1/games"]["post"]["requestBody"].update(required=True), "needs a body"),
        (lambda s, p: p["/v1/games"]["post"]["responses"]["201"].pop("headers"), "gives Location"),
        (
            lambda s, p: p["/v1/me"]["get"]["responses"]["401"].update(description="`who`"),
            "`unauth",
        ),
        (lambda s, p: s["Counts"]["properties"].pop("undos"), "200.counts.undos is gone"),
        (lambda s, p: s["Game"]["required"].remove("stuck"), "stuck may be absent"),
        (
            lambda s, p: s["Move"]["properties"]["count"].update(type=["integer", "null"]),
            "other values",
        ),
        (lambda s, p: s["Status"]["enum"].append("paused"), "status gives other values"),
        (lambda s, p: s["ActionType"]["enum"].remove("redo"), "type takes fewer values"),
        (lambda s, p: s["BatchRequest"]["properties"]["actions"].update(maxItems=9), "takes fewer"),
        (lambda s, p: s["BatchRequest"]["required"].append("version"), "version is now required"),
    ],
)
def test_a_change_that_breaks_clients_is_noticed(change, report):
    assert report in "\n".join(changed(change))


@pytest.mark.parametrize(
    "change",
    [
        lambda s, p: p.update({"/v1/new": p["/v1/daily"]}),
        lambda s, p: s["Game"]["properties"].update(new={"type": "string"}),
        lambda s, p: s["CreateGameRequest"]["properties"].update(new={"type": "string"}),
        lambda s, p: s["ActionType"]["enum"].append("new"),
        lambda s, p: s["BatchRequest"]["properties"]["actions"].update(maxItems=9999),
    ],
)
def test_an_addition_is_no_break(change):
    assert changed(change) == []


def test_an_upgrade_is_announced_once(tmp_path):
    file = shutil.copy(RELEASES / "1.0.0" / "seahaven.sqlite", tmp_path)
    first, second = (invoke("migrate", database_url=f"sqlite:///{file}") for _ in range(2))
    assert first.stderr.startswith("Upgraded the database")
    assert second.stderr == ""
