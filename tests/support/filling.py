"""Fills an SQLite database with a year of play, by copying games that were really played.

Every size holds the same regulars, the same cup and the same daily leaderboard. The heavy
player and the crowd grow.
"""

import io
import random
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any, NamedTuple

from flask import Flask
from flask.testing import FlaskClient

from seahaven_towers.api.app import build_app
from seahaven_towers.players import applications
from seahaven_towers.settings import Settings
from seahaven_towers.store import Database, database_at, schema
from seahaven_towers.store.migrating import migrate

HEAVY = 1
"""The player who holds a tenth of the games. Player N has the external id `str(N)`."""
REGULARS = range(2, 12)
GAMES_OF_A_REGULAR = 500
CUP = date(2023, 12, 31)
"""A daily deal that the regulars and the heavy player replay all year, and no one else plays."""
CUP_GAMES_EACH = 100
DAILY = date(2024, 7, 1)
CHANNELS = 500
"""Each game is labelled `channel`, with its player's number modulo this."""

_SECOND = 10**6
_DAY = 86_400 * _SECOND
_NEW_YEAR = int(datetime(2024, 1, 1, tzinfo=UTC).timestamp()) * _SECOND
_PACE = 4 * _SECOND
_ENDINGS = ("win", "win", "resign", "win", "leave", "win", "resign", "hint")
_UNTOUCHED_EVERY = 16


class Templates(NamedTuple):
    """A database of played games, and their row numbers by kind."""

    path: Path
    ordinary: range
    cup: range
    daily: range


def open_migrated(path: Path) -> Database:
    database = database_at(f"sqlite:///{path}")
    migrate(database)
    return database


def quiet_app(database: Database) -> Flask:
    """The application, with its line for each request thrown away."""
    app = build_app(Settings(rate_limit=None), database)
    logged = app.wsgi_app
    app.wsgi_app = lambda environ, start: logged(environ | {"wsgi.errors": io.StringIO()}, start)
    return app


def client_of(database: Database) -> FlaskClient:
    return quiet_app(database).test_client()


def play_templates(path: Path, ordinary: int = 160) -> Templates:
    """Play games through the API: won, resigned, abandoned and untouched, with undos and hints."""
    starts = [{"deal": number} for number in range(1, ordinary + 1)]
    starts += [{"daily": CUP.isoformat()}] * len(_ENDINGS)
    daily = range(len(starts) + 1, len(starts) + 17)
    chance = random.Random(1)
    with closing(open_migrated(path)) as database:
        client = client_of(database)
        token = client.post("/v1/players").get_json()["token"]
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
        for number, start in enumerate(starts):
            if number < ordinary and number % _UNTOUCHED_EVERY == _ENDINGS.index("leave"):
                client.post("/v1/games", json=start)
            else:
                _play(client, start, _ENDINGS[number % len(_ENDINGS)], chance)
        for _ in daily:
            _play(client, {"daily": DAILY.isoformat()}, "win", chance)
    return Templates(path, range(1, ordinary + 1), range(ordinary + 1, daily.start), daily)


def fill(path: Path, templates: Templates, games: int, entrants: int) -> str:
    """Make a migrated database of that many games, and return its application's key."""
    with closing(open_migrated(path)) as database:
        key = applications.create(database, "bot")
    players = entrants + games // 20  # Those beyond the entrants are guests.
    chance = random.Random(2)
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("ATTACH ? AS played", [str(templates.path)])
        connection.executescript(_PREPARE)
        connection.executemany(
            "INSERT INTO players (id, public_id, name, application_id, external_id, created_at)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            (
                (n, _public_id(chance), f"Player {n}", *_membership(n, entrants), _NEW_YEAR)
                for n in range(1, players + 1)
            ),
        )
        connection.executemany(
            "INSERT INTO schedule (public_id, at, player, template) VALUES (?, ?, ?, ?)",
            (
                (_public_id(chance), *game)
                for game in sorted(_schedule(templates, games, entrants, players))
            ),
        )
        connection.executescript(_COPY)
    return key


def _play(client: FlaskClient, start: dict[str, Any], ending: str, chance: random.Random) -> None:
    def post(path: str, body: object = None) -> Any:
        response = client.post(path, json=body)
        assert response.status_code < 300, response.text
        return response.get_json()

    def solution() -> Any:
        return post("/v1/solve", {"position": game["position"]})["solution"]

    game = post("/v1/games", start)
    path = f"/v1/games/{game['id']}"
    if ending == "hint":
        post(f"{path}/hint")
    for _ in range(chance.randint(2, 6)):
        if game["legal_moves"]:
            game = post(f"{path}/moves", chance.choice(game["legal_moves"]))
    while not (moves := solution()) and game["can_undo"]:
        game = post(f"{path}/undo")
    if moves:
        played = len(moves) if ending in ("win", "hint") else chance.randrange(1, len(moves))
        game = post(f"{path}/batch", {"actions": moves[:played]})
    if game["status"] == "playing" and ending != "leave":
        post(f"{path}/resign")


def _schedule(
    templates: Templates, games: int, entrants: int, players: int
) -> Iterator[tuple[int, int, int]]:
    """The time, player and template of each game. What all sizes share is drawn first."""
    chance = random.Random(3)

    def some_time() -> int:
        return _NEW_YEAR + chance.randrange(366 * _DAY)

    morning = _NEW_YEAR + (DAILY - date(2024, 1, 1)).days * _DAY
    for player in range(1, entrants + 1):
        yield morning + chance.randrange(_DAY), player, chance.choice(templates.daily)
    shares = {**dict.fromkeys(REGULARS, GAMES_OF_A_REGULAR), HEAVY: games // 10}
    for player, share in shares.items():
        for number in range(share - 1):
            kind = templates.cup if number < CUP_GAMES_EACH else templates.ordinary
            yield some_time(), player, kind[number % len(kind)]
    for _ in range(games - sum(shares.values()) - (entrants - len(shares))):
        yield some_time(), chance.randint(REGULARS.stop, players), chance.choice(templates.ordinary)


def _membership(player: int, entrants: int) -> tuple[int | None, str | None]:
    return (1, str(player)) if player <= entrants else (None, None)


def _public_id(chance: random.Random) -> str:
    return chance.randbytes(7).hex()


def _copy(table: str, source: str, **changed: str) -> str:
    """Copies the rows `t` of a template's table for each scheduled game `s`."""
    names = schema.metadata.tables[table].columns.keys()
    values = ", ".join(changed.get(name, f't."{name}"') for name in names)
    columns = ", ".join(f'"{name}"' for name in names)
    return f"""
        INSERT INTO main.{table} ({columns})
        SELECT {values} FROM schedule s CROSS JOIN played.{table} t ON {source};
    """


_PREPARE = """
    PRAGMA main.journal_mode = OFF;
    PRAGMA main.synchronous = OFF;
    PRAGMA main.cache_size = -600000;
    PRAGMA temp_store = MEMORY;
    CREATE TEMP TABLE schedule (id INTEGER PRIMARY KEY, public_id, at, player, template);
"""

# The indexes stay in place, so that they grow as they do in service. ANALYZE is never run.
_COPY = """
    BEGIN;
    CREATE TEMP TABLE firsts (id INTEGER PRIMARY KEY);
    INSERT INTO firsts
    SELECT min(s.id) FROM schedule s CROSS JOIN played.games t ON t.id = s.template
    GROUP BY s.player, t.deal, t.variant;
"""
_LAST_EVENT = f"s.at + t.version * {_PACE}"
_EACH_EVENT = {"source": "t.game_id = s.template", "game_id": "s.id", "at": _LAST_EVENT}
_COPY += _copy(
    "games",
    "t.id = s.template",
    id="s.id",
    public_id="s.public_id",
    player_id="s.player",
    application_id="(SELECT application_id FROM main.players WHERE id = s.player)",
    first_try="s.id IN firsts",
    created_at="s.at",
    updated_at=_LAST_EVENT,
    active=f"t.version * {_PACE}",
    finished_at=f"CASE WHEN t.finished_at THEN {_LAST_EVENT} END",
    metadata=f"""json_patch(
        json_object('channel', CAST(s.player % {CHANNELS} AS TEXT)),
        json_object('event', CASE t.daily WHEN '{CUP}' THEN 'cup' END)
    )""",
)
_COPY += _copy("events", **_EACH_EVENT) + _copy("hints", **_EACH_EVENT)
_COPY += """
    INSERT INTO main.game_metadata (game_id, key, value, player_id, application_id, created_at)
    SELECT g.id, pair.key, pair.value, player_id, application_id, created_at
    FROM main.games g, json_each(g.metadata) pair;

    INSERT INTO main.first_tries (player_id, deal, variant)
    SELECT player_id, deal, variant FROM main.games NOT INDEXED WHERE first_try;

    INSERT INTO main.leaderboard_entries
        (game_id, player_id, community, deal, card_moves, finished_at, variant)
    SELECT g.id, player_id, coalesce(application_id, 0), deal, e.card_moves, finished_at, variant
    FROM main.games g NOT INDEXED
    CROSS JOIN main.events e ON e.game_id = g.id AND e.version = g.version
    WHERE first_try AND status = 'won' AND NOT hinted;

    INSERT INTO main.leaderboard_metadata
    SELECT e.game_id, key, value, e.player_id, community, deal, card_moves, finished_at, variant
    FROM main.leaderboard_entries e CROSS JOIN main.game_metadata m ON m.game_id = e.game_id;

    INSERT INTO main.changes (public_id, type, player_id, application_id, number)
    SELECT public_id, 'game', player_id, application_id, id FROM main.games NOT INDEXED;
    INSERT INTO main.numberers (tag, last_number) SELECT 1, max(id) FROM main.games;
    COMMIT;
    PRAGMA main.journal_mode = WAL;
"""
