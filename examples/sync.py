"""Keeps a local SQLite mirror of an application's games, and prints each win as it happens.

Usage: APP_KEY=... python3 examples/sync.py FILE [URL] [--once]
"""

import argparse
import json
import os
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

TABLES = """
    CREATE TABLE IF NOT EXISTS games (id TEXT PRIMARY KEY, player TEXT, json TEXT);
    CREATE INDEX IF NOT EXISTS games_by_player ON games (player);
    CREATE TABLE IF NOT EXISTS announced (id TEXT PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS feed (cursor TEXT);
"""


def fetch(url: str, query: dict[str, Any]) -> Any:
    """A page of changes, or None if the server no longer takes the cursor."""
    headers = {"Authorization": f"Bearer {os.environ['APP_KEY']}"}
    request = Request(f"{url}/v1/changes?{urlencode(query)}", headers=headers)
    while True:
        try:
            with urlopen(request, timeout=40) as response:  # Longer than the wait.
                return json.load(response)
        except HTTPError as error:
            if error.code in (409, 422) and "cursor" in query:
                return None
            if error.code != 429 and error.code < 500:
                sys.exit(f"The server says {error.code}: {error.read().decode().strip()}")
            time.sleep(int(error.headers.get("Retry-After", 1)))
        except (OSError, HTTPException) as error:
            print(f"Trying again after: {error}", file=sys.stderr)
            time.sleep(1)


def apply(mirror: sqlite3.Connection, items: list[Any]) -> Iterator[Any]:
    """Make the changes, and give the games whose wins are yet to be announced."""
    for item in items:
        if item["type"] == "game":
            game = item["game"]
            row = game["id"], game["player"]["id"], json.dumps(game)
            mirror.execute("INSERT OR REPLACE INTO games VALUES (?, ?, ?)", row)
            # A won game comes again whenever it changes. A race's deal is a secret.
            if game["status"] == "won" and not game["race"]:
                noted = mirror.execute("INSERT OR IGNORE INTO announced VALUES (?)", [game["id"]])
                if noted.rowcount:
                    yield game
        elif item["type"] == "game_deleted":
            mirror.execute("DELETE FROM games WHERE id = ?", [item["id"]])
        elif item["type"] == "player_erased":
            mirror.execute("DELETE FROM games WHERE player = ?", [item["id"]])


def follow(mirror: sqlite3.Connection, url: str, once: bool) -> None:
    while True:
        query: dict[str, Any] = {"limit": 500, "wait": 0 if once else 30}
        if saved := mirror.execute("SELECT cursor FROM feed").fetchone():
            query["cursor"] = saved[0]
        page = fetch(url, query)
        with mirror:  # The games and the cursor are saved together, so a crash loses nothing.
            mirror.execute("DELETE FROM feed")
            if page is None:
                print("The cursor no longer holds, so the mirror starts again.", file=sys.stderr)
                mirror.execute("DELETE FROM games")
                continue
            wins = list(apply(mirror, page["items"]))
            mirror.execute("INSERT INTO feed VALUES (?)", [page["cursor"]])
        for game in wins:
            what = f"deal {game['deal']}" if game["deal"] else "a game"
            moves = game["counts"]["card_moves"]
            print(f"{game['player']['external_id']} won {what} in {moves} card moves", flush=True)
        if once and not page["has_more"]:
            return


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
    with suppress(KeyboardInterrupt):
        follow(mirror, options.url.rstrip("/"), options.once)


if __name__ == "__main__":
    main()
