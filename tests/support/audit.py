"""What must hold of a database after any fault."""

import sqlite3
import subprocess
from contextlib import closing

from seahaven_towers.rules import MoveRequest, begin, deal, play

from .services import PostgreSQL


def audit(crowd, api, database_url):
    """Every acknowledged action is there exactly once, every log replays, and nothing is torn."""
    acknowledged = crowd.acknowledged()
    assert any(acknowledged.values())
    assert stored(api, acknowledged) == acknowledged
    check_integrity(database_url)


def stored(api, tokens):
    """The players' games in the form of `Crowd.acknowledged`, each checked by replaying it."""
    found = {}
    for token in tokens:
        player = api.with_token(token)
        found[token] = {row["id"]: _events(player, row["id"]) for row in player.every("/v1/games")}
    return found


def check_integrity(database_url):
    if database_url.startswith("sqlite"):
        with closing(sqlite3.connect(database_url.removeprefix("sqlite:///"))) as connection:
            assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            assert connection.execute("PRAGMA foreign_key_check").fetchall() == []
    else:
        options = ["--install-missing", "--heapallindexed", "--schema=public"]
        subprocess.run([PostgreSQL.programs() / "pg_amcheck", *options, database_url], check=True)


def _events(player, game_id):
    game = player.get(f"/v1/games/{game_id}")
    events = player.every(f"/v1/games/{game_id}/events")
    assert [event["version"] for event in events] == list(range(game["version"] + 1))
    line = [begin(deal(int(game["deal"]))).position]
    undone = []
    for event in events[1:]:
        match event["type"]:
            case "move":
                move = MoveRequest(event["move"]["card"], event["move"]["to"])
                line.append(play(line[-1], move).position)
            case "undo":
                undone.append(line.pop())
            case "redo":
                line.append(undone.pop())
        assert line[-1].to_dict() == event["position"]
    assert line[-1].to_dict() == game["position"]
    return [(event["type"], event["position"]) for event in events]
