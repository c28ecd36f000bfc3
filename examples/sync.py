"""Keeps a local SQLite mirror of an application's games, and prints each win as it happens.

Usage: APP_KEY=... python3 examples/sync.py FILE [URL] [--once]
Needs the Python client.
"""

import argparse
import json
import math
import os
import sqlite3
import sys
from contextlib import suppress

from seahaven import Problem, Seahaven
from seahaven.api import Change, GameSummary

TABLES = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS games (id TEXT PRIMARY KEY, player TEXT, json TEXT);
    CREATE INDEX IF NOT EXISTS games_by_player ON games (player);
    CREATE TABLE IF NOT EXISTS announced (id TEXT PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS feed (cursor TEXT);
"""


def apply(mirror: sqlite3.Connection, change: Change) -> None:
    if change["type"] == "game":
        game = change["game"]
        row = game["id"], game["player"]["id"], json.dumps(game)
        mirror.execute("INSERT OR REPLACE INTO games VALUES (?, ?, ?)", row)
        if game["status"] == "won" and not game["race"]:  # A race's deal is a secret.
            announce(mirror, game)
    elif change["type"] == "game_deleted":
        mirror.execute("DELETE FROM games WHERE id = ?", [change["id"]])
    elif change["type"] == "player_erased":
        mirror.execute("DELETE FROM games WHERE player = ?", [change["id"]])


def announce(mirror: sqlite3.Connection, game: GameSummary) -> None:
    """Only once, though a won game comes again whenever it changes."""
    if mirror.execute("INSERT OR IGNORE INTO announced VALUES (?)", [game["id"]]).rowcount:
        what = f"deal {game['deal']}" if game["deal"] else "a game"
        if game["variant"] != "seahaven":  # The same number is another deal in each variant.
            what += f" of {game['variant']}"
        moves = game["counts"]["card_moves"]
        print(f"{game['player']['external_id']} won {what} in {moves} card moves", flush=True)


def commit(mirror: sqlite3.Connection, cursor: str | None) -> None:
    """The changes and the cursor are saved together, so a crash loses nothing."""
    with mirror:
        mirror.execute("DELETE FROM feed")
        mirror.execute("INSERT INTO feed VALUES (?)", [cursor])


def follow(mirror: sqlite3.Connection, api: Seahaven, wait: int) -> None:
    [cursor] = mirror.execute("SELECT max(cursor) FROM feed").fetchone()
    feed = api.changes(cursor, wait=wait)
    try:
        for change in feed:
            apply(mirror, change)
            commit(mirror, feed.cursor)
        commit(mirror, feed.cursor)
    except Problem as problem:
        if problem.status not in (409, 422):
            sys.exit(str(problem))
        print("The cursor no longer holds, so the mirror starts again.", file=sys.stderr)
        mirror.executescript("BEGIN; DELETE FROM games; DELETE FROM feed; COMMIT")
        follow(mirror, api, wait)


def main() -> None:
    parser = argparse.ArgumentParser(description="Mirror an application's games.")
    parser.add_argument("file", help="the mirror, which is made if need be")
    parser.add_argument("url", nargs="?", default="http://127.0.0.1:8000")
    parser.add_argument("--once", action="store_true", help="catch up, then stop")
    options = parser.parse_args()
    if "APP_KEY" not in os.environ:
        parser.error("set APP_KEY to the application's key")
    mirror = sqlite3.connect(options.file)
    mirror.executescript(TABLES)
    api = Seahaven(options.url, key=os.environ["APP_KEY"], retries=math.inf)
    with suppress(KeyboardInterrupt):
        follow(mirror, api, wait=0 if options.once else 30)


if __name__ == "__main__":
    main()
