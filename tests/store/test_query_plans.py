"""The statements that real requests run, judged by their plans on a filled database.

As in service, SQLite plans without statistics and PostgreSQL with them.
"""

import re
from contextlib import closing, contextmanager
from datetime import timedelta
from itertools import count
from typing import NamedTuple

import pytest
from sqlalchemy import event, insert, inspect, update

from seahaven_towers.accounts import erasure
from seahaven_towers.feed import notifications
from seahaven_towers.model import now
from seahaven_towers.store import database_at, idempotency_keys, schema
from seahaven_towers.store.migrating import migrate
from tests.support import filling
from tests.support.databases import copy_to_postgresql
from tests.support.filling import CUP, DAILY, HEAVY, REGULARS
from tests.support.races import OPEN

pytestmark = pytest.mark.slow

GAMES, ENTRANTS = 20_000, 2_000
SPRING = "2024-03-01T00:00:00Z"

# Each filter, the table whose index should lead, and the columns to seek by after the owner's.
FILTERS = [
    ({}, "games", ""),
    ({"order": "asc"}, "games", ""),
    ({"since": SPRING, "until": "2024-09-01T00:00:00Z"}, "games", "created_at"),
    ({"status": "playing"}, "games", "status"),
    ({"hinted": "true"}, "games", "hinted"),
    ({"deal": "7"}, "games", "deal"),
    ({"daily": CUP}, "games", "daily"),
    ({"metadata": "event:cup"}, "game_metadata", "key value"),
    ({"deal": "1", "status": "won", "hinted": "false"}, "games", "deal"),
    ({"daily": CUP, "status": "won", "hinted": "false"}, "games", "daily"),
    ({"daily": CUP, "metadata": "channel:1"}, "games", "daily"),
    ({"status": "playing", "hinted": "false"}, "games", "status"),
    ({"status": "won", "hinted": "true"}, "games", "hinted"),
    ({"status": "playing", "since": SPRING}, "games", "status created_at"),
    ({"metadata": "event:cup", "status": "won", "hinted": "false"}, "game_metadata", "key value"),
    ({"metadata": ["event:cup", "channel:1"]}, "game_metadata", "key value"),
    ({"difficulty": "hard"}, "games", "difficulty"),
    ({"variant": "freecell"}, "games", "variant"),
    ({"variant": "freecell", "played": "true", "hinted": "false"}, "games", "variant"),
    ({"variant": "seahaven"}, "games", ""),  # As for `played`, below.
    ({"variant": "seahaven", "deal": "7"}, "games", "deal"),
    ({"variant": "seahaven", "daily": CUP}, "games", "daily"),
    ({"variant": "seahaven", "status": "playing"}, "games", "status"),
    ({"played": "false"}, "games", "played"),
    ({"played": "true"}, "games", ""),  # Most are, so PostgreSQL may rightly walk them all.
    ({"played": "false", "status": "playing"}, "games", "played"),
    ({"played": "true", "difficulty": "hard", "hinted": "false"}, "games", "difficulty"),
    ({"finished_since": SPRING}, "games", "finished_at"),
    ({"finished_until": SPRING, "order": "asc"}, "games", "finished_at"),
    ({"finished_since": SPRING, "since": SPRING, "status": "won"}, "games", "finished_at"),
]

# These sort few rows whatever the table holds: one game's line, and one round of pending changes.
SHORT_SORTS = re.compile(r"GROUP BY events.moves|ORDER BY oldest.marked_at")
# Standings have to sort the entries of their days.
STANDINGS = re.compile(r"GROUP BY wins.player_id")
# These are read from one end under a limit, which a plan does not tell from a scan.
ENDS = {"ix_numberers_last_number": "last_number", "ix_changes_marked_at": "marked_at"}
ENDS["ix_players_hidden"] = "hidden"  # PostgreSQL does not repeat the index's own condition.
NOT_TABLES = r"(?:\d+ )?CONSTANT|oldest|in_line|wins|totals|picked|locked|anon_"
ALIASES = {"first_pair": "game_metadata", "caller": "players", "hidden_player": "players"}
ALIASES |= {"other": "entrants", "own": "entrants", "rematch": "races", "twin": "games"}


class Read(NamedTuple):
    table: str
    by: frozenset
    """The columns that an index narrows the rows by; none for a scan."""


SORT = Read("a sort", frozenset())


class Action(NamedTuple):
    """The statements of a request, and a read that must be among them."""

    name: str
    statements: list
    needs: Read | None


def read(table, columns):
    return Read(table, frozenset(columns.split()))


# Reading plans

_serial = count()


def plan_of(connection, statement, parameters):
    # The drivers keep prepared statements by their text, and with them a stale plan.
    statement = f"{statement} /* {next(_serial)} */"
    if connection.dialect.name == "sqlite":
        rows = connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {statement}", parameters)
        return [found for *_, line in rows for found in sqlite_reads(line)]
    [root] = connection.exec_driver_sql(f"EXPLAIN (FORMAT JSON) {statement}", parameters).scalar()
    return list(postgresql_reads(connection, root["Plan"]))


def sqlite_reads(line):
    if "TEMP B-TREE" in line:
        yield SORT
    elif match := re.match(rf"(SCAN|SEARCH) (?!{NOT_TABLES})(\w+)(?:.*? \((.*)\))?", line):
        table = ALIASES.get(match[2], match[2])
        seeks = match[1] == "SEARCH" and "AUTOMATIC" not in line and "ANY(" not in line
        columns = re.findall(r"[a-z_]+", match[3] or "") if seeks else []
        columns += [column for index, column in ENDS.items() if index in line]
        row_number = schema.metadata.tables[table].primary_key.columns[0].name
        yield Read(table, frozenset(row_number if c == "rowid" else c for c in columns))


def postgresql_reads(connection, node):
    if "Sort" in node["Node Type"]:
        yield SORT
    elif node["Node Type"] == "Seq Scan":
        yield read(node["Relation Name"], "")
    elif "Index Name" in node:
        definition = connection.exec_driver_sql(
            "SELECT pg_get_indexdef(%s::regclass)", (node["Index Name"],)
        ).scalar()
        table, columns = re.search(r"ON \w+\.(\w+) USING btree \((.*?)\)", definition).groups()
        seeks = [ENDS[node["Index Name"]]] if node["Index Name"] in ENDS else []
        for column in columns.split(", "):  # An index narrows only up to the first column left out.
            if not re.search(rf"(?<![.\w]){column}\b", node.get("Index Cond", "")):
                break
            seeks.append(column)
        yield Read(table, frozenset(seeks))
    for child in node.get("Plans", []):
        yield from postgresql_reads(connection, child)


def faults(connection, actions):
    for name, statements, needs in actions:
        reads = []
        for statement, parameters in statements:
            plan = plan_of(connection, statement, parameters)
            reads += plan
            whole = [found for found in plan if not found.by]
            if (SHORT_SORTS.search(statement) or STANDINGS.search(statement)) and set(whole) == {
                SORT
            }:
                continue
            yield from (f"{name}: all of {found.table} in {statement}" for found in whole)
        if needs and not any(r.table == needs.table and r.by >= needs.by for r in reads):
            yield f"{name}: no {needs} among {reads}"


@contextmanager
def planning(database):
    """A transaction that is rolled back."""
    with database.read() as connection:
        connection.exec_driver_sql("BEGIN")
        if connection.dialect.name == "postgresql":
            # At this size sorting is often cheapest. What counts is that an index can spare it.
            connection.exec_driver_sql("SET LOCAL enable_sort = off")
        try:
            yield connection
        finally:
            connection.rollback()


# The database, and what is done to it


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    directory = tmp_path_factory.mktemp("plans")
    templates = filling.play_templates(directory / "templates.db", ordinary=48)
    path = directory / "filled.db"
    key = filling.fill(path, templates, GAMES, ENTRANTS)
    with closing(filling.open_migrated(path)) as database:
        pad(database)
        yield database, key
    path.unlink()


def pad(database):
    """Fill the tables that the benchmark leaves small, which PostgreSQL would rightly scan."""
    rows = {
        schema.applications: lambda n: {"name": str(n), "key_hash": b"%d" % n},
        schema.tokens: lambda n: {"player_id": n % ENTRANTS + 1, "hash": b"%d" % n},
        schema.idempotency_keys: lambda n: {
            "player_id": n % ENTRANTS + 1,
            "game_id": n,
            "key": str(n),
            "fingerprint": b"",
            "reply": bytes(700),
        },
    }
    timeless = {
        schema.sequencers: lambda n: {"tag": n, "last_number": n},
        schema.partial_imports: lambda n: {"game_id": n, "updated_at": now() + timedelta(days=1)},
        schema.counted_imports: lambda n: {
            "player_id": n % ENTRANTS + 1,
            "record_hash": b"%d" % n,
            "game_id": n,
        },
    }
    rows[schema.application_idempotency_keys] = lambda n: {
        "application_id": n % 2 + 1,
        "key": str(n),
        "fingerprint": b"",
        "reply": bytes(700),
        "existed": False,
    }
    rows[schema.races] = lambda n: {
        "public_id": str(n),
        "application_id": n % 50 + 1,
        "metadata": {},
        "rank_by": "seconds",
        "deal": n,
        **dict.fromkeys(("sequence_moves", "autoplay", "late_entry", "finished"), True),
        **dict.fromkeys(("time_limit", "duration", "max_entrants", "entrant_count"), 600),
    }
    timeless[schema.hinted_solutions] = lambda n: {"game_id": n, "version": 0, "moves": ()}
    timeless[schema.puzzle_results] = lambda n: {
        "player_id": n % ENTRANTS + 1,
        "puzzle_id": n // ENTRANTS + 1,
        "rating": 1200,
        "solved": True,
        "at": now(),
    }
    timeless[schema.puzzle_progress] = lambda n: {
        "player_id": n,
        **dict.fromkeys(("rating", "deviation", "solved", "failed", "done"), 1),
    }
    timeless[schema.entrants] = lambda n: {
        "player_id": n % ENTRANTS + 1,
        "race_id": n // 4 + 1,
        "game_id": n,
        "state": "resigned",
        "reached_at": now(),
        **dict.fromkeys(("cards_home", "tier", "figure", "tiebreak"), 1),
    }
    with database.migration() as connection:
        for table, row in rows.items():
            statement = insert(table).values(created_at=now())
            connection.execute(statement, [row(n) for n in range(1, GAMES)])
        for table, row in timeless.items():
            end = ENTRANTS if table is schema.puzzle_progress else GAMES
            connection.execute(insert(table), [row(n) for n in range(2, end)])
        # Only the filters read this column, so the games' positions need not agree with it.
        games = schema.games
        some = update(games).where(~games.c.first_try, games.c.id % 20 == 0)
        connection.execute(some.values(variant="freecell"))


@pytest.fixture(scope="module", params=["postgresql", "sqlite"])
def database_and_key(request, filled):
    source, key = filled
    if request.param == "sqlite":
        yield filled
        return
    with closing(database_at(request.getfixturevalue("postgresql").new_database())) as database:
        migrate(database)
        copy_to_postgresql(source, database)
        yield database, key


class Recorder:
    """Sends requests with the application's key, and keeps the statements that each one runs."""

    def __init__(self, database, key):
        self.database = database
        self.client = filling.client_of(database)
        self.key = key
        self.actions = []

    def __call__(self, request, who=None, body=None, *, needs=None, headers=(), **query):
        method, path = request.split()
        sent = {"Authorization": f"Bearer {self.key}", **dict(headers)}
        if who is not None:
            sent["Seahaven-Player"] = str(who)
        with self.recording(f"{request} as {who} with {query}", needs):
            response = self.client.open(
                path, method=method, headers=sent, json=body, query_string=query, buffered=True
            )
        assert response.status_code < 300, response.text
        return response.get_json(silent=True)

    @contextmanager
    def recording(self, name, needs):
        statements = []

        def keep(connection, cursor, statement, parameters, context, executemany):
            is_query = statement.startswith(("SELECT", "UPDATE", "DELETE", "WITH"))
            if is_query and "pg_stat_activity" not in statement:
                statements.append((statement, parameters[0] if executemany else parameters))

        event.listen(self.database.engine, "before_cursor_execute", keep)
        try:
            yield
        finally:
            event.remove(self.database.engine, "before_cursor_execute", keep)
        self.actions.append(Action(name, statements, needs))


def play_a_game(send):
    who = "newcomer"
    game = send("POST /v1/games", who, {"daily": DAILY.isoformat(), "metadata": {"channel": "1"}})
    path = f"/v1/games/{game['id']}"
    first, *rest = send("POST /v1/solve", None, {"deal": game["deal"]})["solution"]
    for _ in range(2):
        send(f"POST {path}/moves", who, first, headers={"Idempotency-Key": "first"})
    for action in ("undo", "redo"):
        send(f"POST {path}/{action}", who)
    assert send(f"POST {path}/batch", who, {"actions": rest})["ranked"]
    send(f"PATCH {path}", who, {"metadata": {"channel": "2"}})
    for part in ("", "/moves", "/events", "/events/1", "/board.txt", "/review"):
        send(f"GET {path}{part}", who)
    send("POST /v1/games/import", who, send(f"GET {path}/record", who))

    for start in ({"daily": DAILY.isoformat()}, {"deal": 1, "metadata": {"channel": "1"}}):
        send(
            "POST /v1/games", HEAVY, start | {"resume": True}, needs=read("games", "player_id deal")
        )
    path = f"/v1/games/{send('POST /v1/games', who, {'deal': 1})['id']}"
    for action in ("hint", "resign"):
        send(f"POST {path}/{action}", who)
    token = send("POST /v1/me/tokens", who, needs=read("tokens", "player_id expires_at"))["token"]
    send(f"GET {path}/record", headers={"Authorization": f"Bearer {token}"})
    send("DELETE /v1/me/tokens/current", headers={"Authorization": f"Bearer {token}"})
    send("DELETE /v1/me/tokens", who)


def page_through_history(send):
    heavy = {"player": send("GET /v1/me", HEAVY)["id"]}
    owners = [(HEAVY, {}, "player_id"), (None, heavy, "player_id"), (None, {}, "application_id")]
    for who, narrowed, owner in owners:
        for filters, table, columns in FILTERS:
            query = {"limit": 5, **narrowed, **filters}
            first = send("GET /v1/games", who, needs=read(table, f"{owner} {columns}"), **query)
            assert first["next_cursor"], filters
            time = "" if "finished_at" in columns else "created_at"
            deep = read(table, f"{owner} {columns} {time}")
            send("GET /v1/games", who, needs=deep, cursor=first["next_cursor"], **query)
    send("GET /v1/export", HEAVY, needs=read("games", "player_id daily"), daily=DAILY)
    send("GET /v1/tables/games", HEAVY, needs=read("games", "player_id daily"), daily=DAILY)
    send("GET /v1/tables/moves", HEAVY, needs=read("events", "game_id"), daily=DAILY)


def train(send):
    game = send("POST /v1/games", HEAVY, {"puzzle": "next", "resume": True})
    send(f"POST /v1/games/{game['id']}/resign", HEAVY, needs=read("puzzle_results", "player_id"))
    for who, owner in ((HEAVY, "player_id"), (None, "application_id")):
        send("GET /v1/games", who, needs=read("games", f"{owner} of_puzzle"), puzzle="true")


def read_standings(send):
    send("GET /v1/me/stats", REGULARS[0], needs=read("games", "player_id finished_at"))
    send("GET /v1/me/stats", HEAVY, needs=read("games", "player_id status"))
    streak = read("games", "player_id variant")
    send("GET /v1/me/stats", HEAVY, needs=streak, variant="freecell")
    for name, value in (("deal", 7), ("daily", CUP)):
        send("GET /v1/me/stats", HEAVY, needs=read("games", f"player_id {name}"), **{name: value})
        by_deal = read("games", f"application_id {name}")
        send("GET /v1/stats", needs=by_deal, finished_until=SPRING, **{name: value})
    by_pair = read("game_metadata", "player_id key value")
    send("GET /v1/me/stats", HEAVY, needs=by_pair, metadata="event:cup")
    for in_period in ("finished_at", "status created_at"):
        send(
            "GET /v1/stats",
            needs=read("games", f"application_id {in_period}"),
            finished_until=SPRING,
        )
    request = f"GET /v1/deals/{send(f'GET /v1/daily/{DAILY}')['deal']}/leaderboard"
    hidden = read("players", "application_id hidden")
    for narrowed, table, columns in [
        ({}, "leaderboard_entries", "community deal variant"),
        ({"metadata": "channel:1"}, "leaderboard_metadata", "community deal variant key value"),
    ]:
        board, deep = read(table, columns), read(table, f"{columns} card_moves")
        first = send(request, HEAVY, needs=board, limit=1, **narrowed)
        assert first["me"]
        for needs in (deep, hidden):
            send(request, HEAVY, needs=needs, limit=1, cursor=first["next_cursor"], **narrowed)
        send(request, HEAVY, needs=deep, around="me", **narrowed)
        day = {"from": DAILY, "to": DAILY + timedelta(days=6)}
        assert send(
            "GET /v1/standings", HEAVY, needs=board, around="me", limit=1, **day, **narrowed
        )["me"]

    guest = {"Authorization": f"Bearer {send('POST /v1/players')['token']}"}
    send("GET /v1/deals/1/leaderboard", headers=guest, needs=board, metadata="channel:1")


def moderate(send):
    first = send("GET /v1/players", needs=read("players", "application_id"), limit=1)
    send(
        "GET /v1/players",
        needs=read("players", "application_id created_at"),
        cursor=first["next_cursor"],
    )
    send("GET /v1/players", needs=read("players", "application_id name"), name="Player 7")
    send("GET /v1/players", needs=read("players", "application_id hidden"), hidden="true")
    named = read("players", "application_id external_id")
    [player] = send("GET /v1/players", needs=named, external_id=ENTRANTS)["items"]
    send(f"PATCH /v1/players/{player['id']}", None, {"hidden": True})
    number = send(f"GET /v1/daily/{DAILY}")["deal"]
    send(f"DELETE /v1/deals/{number}/leaderboard/{player['id']}")
    send(f"DELETE /v1/players/{player['id']}")
    with send.recording("prune", read("games", "player_id")), pytest.MonkeyPatch.context() as patch:
        patch.setattr(erasure, "GUESTS_AT_ONCE", 3)
        assert next(erasure.prune(send.database, now() + timedelta(days=1), dry_run=False)).idle


def follow_changes(send):
    for who, owner in ((HEAVY, "player_id"), (None, "application_id")):
        send("POST /v1/games", HEAVY, {"deal": 1})
        seek = read("changes", f"{owner} number")
        first = send("GET /v1/changes", who, needs=seek, limit=5)
        send("GET /v1/changes", who, needs=seek, limit=5, cursor=first["cursor"])
    with send.recording("notifications", read("changes", "number")):
        assert notifications.since(send.database, GAMES).topics


def sign_in(send):
    token = send("POST /v1/players")["token"]
    guest = {"Authorization": f"Bearer {token}"}
    for who, headers, deals in ((None, guest, (1, 2)), ("target", {}, (1,))):
        for number in deals:
            game = send("POST /v1/games", who, {"deal": number}, headers=headers)
            path = f"/v1/games/{game['id']}"
            send(f"POST {path}/hint", who, headers=headers)
            record = send(f"GET {path}/record", who, headers=headers) | {"id": str(number)}
            send("POST /v1/games/import", who, record, headers=headers, counted="true")
    puzzle = send("POST /v1/games", None, {"puzzle": 1}, headers=guest)["id"]
    send(f"POST /v1/games/{puzzle}/resign", None, headers=guest)
    assert send("POST /v1/me/merge", "target", {"token": token}) == {"games": 5}

    devices = [send("POST /v1/players", None, {"name": name})["token"] for name in ("Ada", None)]
    actions = send("POST /v1/solve", None, {"deal": 1})["solution"]
    for token in devices:
        headers = {"Authorization": f"Bearer {token}"}
        keyed = headers | {"Idempotency-Key": token}
        game = send("POST /v1/games", None, {"deal": 1}, headers=keyed)["id"]
        send(f"POST /v1/games/{game}/batch", None, {"actions": actions}, headers=headers)
    assert send("POST /v1/me/merge", None, {"token": devices[0]}, headers=headers) == {"games": 1}


def race(send):
    body, key = OPEN | {"max_entrants": 3}, {"Idempotency-Key": "race"}
    expired = read("application_idempotency_keys", "application_id created_at")
    race_id = send("POST /v1/races", None, body, headers=key, needs=expired)["id"]
    path = f"/v1/races/{race_id}"
    for who in ("racer", "rival", "cheat"):
        game = send("POST /v1/games", who, {"race": race_id})
        moves = send("POST /v1/solve", None, {"deal": game["deal"]})["solution"]
        send(f"GET {path}", who, needs=read("entrants", "race_id state"))
        send(f"POST /v1/games/{game['id']}/batch", who, {"actions": moves})
    for who, owner in (("racer", "player_id"), (None, "application_id")):
        send("GET /v1/games", who, needs=read("games", f"{owner} race"), race=race_id)
    send(f"GET {path}/entrants", "rival", needs=read("entrants", "race_id tier"), around="me")
    send(f"GET /v1/games/{game['id']}", "rival")
    send(f"DELETE {path}/entrants/{game['player']['id']}")
    send("GET /v1/races", needs=read("races", "application_id"), limit=2)
    send("GET /v1/races", "racer", needs=read("entrants", "player_id"))
    for who in ("racer", "rival"):
        send("POST /v1/races", who, {"rematch_of": race_id})
    send("PATCH /v1/me", "racer", {"name": "Ann"})
    send("DELETE /v1/me", "racer")


def erase_and_sweep(send):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(idempotency_keys, "SWEEP_EVERY", 1)
        game = send("POST /v1/games", "leaver", {"deal": 1}, headers={"Idempotency-Key": "swept"})
    send(f"DELETE /v1/games/{game['id']}", "leaver")
    send("POST /v1/games", "leaver", {"deal": 2})
    send("DELETE /v1/me", "leaver")


def cascades(database):
    """No plan shows a cascade, so these are the look-ups that deleting a parent row makes."""
    with database.read() as connection:
        keys = inspect(connection).get_multi_foreign_keys()
    for (_, table), foreign_keys in keys.items():
        for key in foreign_keys:
            [column] = key["constrained_columns"]
            statement = f"DELETE FROM {table} WHERE {column} = 3"
            if key["referred_table"] != "applications":  # These are never deleted.
                yield Action(f"cascade to {table}", [(statement, ())], read(table, column))


SCRIPTS = [
    play_a_game,
    page_through_history,
    train,
    read_standings,
    follow_changes,
    sign_in,
    moderate,
    race,
    erase_and_sweep,
]


@pytest.fixture(scope="module")
def actions(database_and_key):
    """What each script ran, by its name."""
    database, key = database_and_key
    found = {"cascades": list(cascades(database))}
    for script in SCRIPTS:
        recorder = Recorder(database, key)
        script(recorder)
        found[script.__name__] = recorder.actions
    return found


@pytest.mark.parametrize("name", ["cascades", *(script.__name__ for script in SCRIPTS)])
def test_no_statement_scans_a_table_or_sorts_a_history(database_and_key, actions, name):
    assert any(action.statements for action in actions[name])
    with planning(database_and_key[0]) as connection:
        assert not (found := list(faults(connection, actions[name]))), "\n".join(found)


def test_the_sweep_of_expired_keys_is_among_the_statements(actions):
    ran = [statement for action in actions["erase_and_sweep"] for statement, _ in action.statements]
    [sweep] = [statement for statement in ran if "idempotency_keys.created_at <" in statement]
    assert re.search(r"ORDER BY idempotency_keys.created_at\s+LIMIT", sweep)


def test_sqlite_adds_standings_up_from_an_index_alone(filled):
    send = Recorder(*filled)
    send("GET /v1/standings", **{"from": DAILY, "to": DAILY})
    statement, parameters = send.actions[0].statements[-1]
    with planning(filled[0]) as connection:
        plan = connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {statement}", parameters).all()
    assert "COVERING INDEX ix_leaderboard_entries_standings" in str(plan)


INDEXES = {index.name for table in schema.metadata.sorted_tables for index in table.indexes}


@pytest.mark.parametrize("index", sorted(INDEXES - {"ix_leaderboard_entries_standings"}))
def test_a_dropped_index_is_noticed(database_and_key, actions, index):
    with planning(database_and_key[0]) as connection:
        connection.exec_driver_sql(f"DROP INDEX {index}")
        assert any(any(faults(connection, ran)) for ran in actions.values())
