"""A chat bot for the daily deal and races, with a terminal for its chat.

Usage: APP_KEY=... python3 examples/daily_bot.py [URL]

Each line is a message, written `USER: TEXT`. To port the bot, replace `say` and `main`.
It stores only the feed's cursor.
"""

import json
import os
import sys
import uuid
from datetime import UTC, date, datetime, timedelta
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urlencode
from urllib.request import Request, urlopen

URL = sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8000"
CHANNEL = "general"
CURSOR = Path("feed-cursor.txt")
HELP = """Write `USER: TEXT`, where TEXT is one of:
  daily                deal today's game, or go back to it
  8C                   move a card to the best place
  8C 9C, 8C 3, 8C cell move it onto a card, to a column, to a cell
  undo, redo, restart, hint, resign
  race                 join the channel's race, or open one that lasts an hour
  results              how the channel's last race stands
  top, week            today's leaderboard, this week's standings"""

pictures = TemporaryDirectory()
announced: set[str] = set()


class Refused(Exception):
    """The server's problem JSON is its one argument."""


def say(text: str, picture: bytes | None = None) -> None:
    if picture:
        file = Path(pictures.name, f"{uuid.uuid4().hex[:8]}.png")
        file.write_bytes(picture)
        text += f" [{file}]"
    print(text, flush=True)


def ask(user: str | None, path: str, body: object = None, key: str = "", **query: object) -> Any:
    """GET, or POST if there is a body, as one of the bot's users or as the bot itself."""
    headers = {"Authorization": f"Bearer {os.environ.get('APP_KEY')}"}
    headers |= {"Seahaven-Player": quote(user)} if user else {}
    headers |= {"Idempotency-Key": key, "Content-Type": "application/json"} if key else {}
    data = None if body is None else json.dumps(body).encode()
    request = Request(f"{URL}/v1{path}?{urlencode(query)}", data, headers)
    try:
        with urlopen(request, timeout=30) as response:
            return response.read() if path.endswith(".png") else json.load(response)
    except HTTPError as error:
        raise Refused(json.load(error)) from None


def answer(user: str, text: str, message_id: str) -> None:
    """The message's id is the idempotency key, so one that has changed a game never does again."""
    today = datetime.now(UTC).date()
    # The newest game, finished or not: a message that ended it may come again.
    games = ask(user, "/games", metadata=f"channel:{CHANNEL}", limit=1)["items"]
    match [word for word in text.lower().split() if word not in ("to", "on", "onto")], games:
        case ["top"], _:
            show_leaderboard(user, today)
        case ["week"], _:
            show_standings(user, today)
        case ["race"], _:
            start = {"race": open_race(message_id), "metadata": {"channel": CHANNEL}}
            show_game(user, ask(user, "/games", start, message_id))
        case ["results"], _:
            show_race(last_race())
        case ["daily"], [{"status": "playing"} as game] if game["daily"] == str(today):
            show_game(user, game)
        case ["daily"], _:
            start = {"daily": str(today), "metadata": {"channel": CHANNEL}}
            show_game(user, ask(user, "/games", start, message_id))
        case ["hint"], [game]:
            move = ask(user, f"/games/{game['id']}/hint", {}, message_id)["move"]
            say(f"{user}: try {move['card']} {move['to']}" if move else f"{user}: no move wins")
        case ["undo" | "redo" | "restart" | "resign" as action], [game]:
            show_game(user, ask(user, f"/games/{game['id']}/{action}", {}, message_id))
        case [card, *to], [game] if len(card) <= 3 and len(to) <= 1:
            move = {"card": card}
            for place in to:
                move["to"] = f"column:{place}" if place.isdigit() else place
            show_game(user, ask(user, f"/games/{game['id']}/moves", move, message_id))
        case _, []:
            say(f"{user}: write `daily` to get a game.")
        case _:
            say(HELP)


def last_race() -> Any:
    races = ask(None, "/races")["items"]
    return next((race for race in races if race["metadata"].get("channel") == CHANNEL), None)


def open_race(message_id: str) -> str:
    race = last_race()
    if race is None or race["status"] == "finished":
        hour = {"late_entry": True, "duration": 3600, "starts_at": datetime.now(UTC).isoformat()}
        race = ask(None, "/races", hour | {"metadata": {"channel": CHANNEL}}, message_id)
        say("A race is open for an hour. Write `race` to start your ten minutes.")
    return str(race["id"])


def show_race(race: Any) -> None:
    if race is None:
        say("There has been no race. Write `race` to open one.")
        return
    say(f"The race is {race['status']}.")
    show_ranks(ask(None, f"/races/{race['id']}")["leaders"], "{state}, {cards_home} cards home")


def show_game(user: str, game: Any) -> None:
    picture = ask(user, f"/games/{game['id']}/board.png", version=game["version"], highlight="last")
    status = "stuck" if game["stuck"] else game["status"]
    say(f"{user}: {status}, {game['counts']['card_moves']} card moves", picture)


def show_leaderboard(user: str, today: date) -> None:
    path = f"/deals/{ask(None, f'/daily/{today}')['deal']}/leaderboard"
    board = ask(user, path, metadata=f"channel:{CHANNEL}", around="me", limit=15)
    say(f"Leaderboard of {today}, par {board['par']}")
    show_ranks(board["items"], "{card_moves} card moves")


def show_standings(user: str, today: date) -> None:
    monday = today - timedelta(days=today.weekday())
    week = {"from": monday, "to": today, "metadata": f"channel:{CHANNEL}"}
    say(f"Standings since {monday}")
    rows = ask(user, "/standings", around="me", limit=15, **week)["items"]
    show_ranks(rows, "won {wins}, {over_par} over par")


def show_ranks(rows: list[Any], figures: str) -> None:
    lines = [f"{row['rank']}. {name(row['player'])}: {figures.format_map(row)}" for row in rows]
    say("\n".join(lines) or "Nobody has won yet.")


def name(player: Any) -> str:
    return unquote(player["external_id"])


def announce_wins() -> None:
    """From the feed, so a win counts wherever it was played. A real bot would loop with `wait`."""
    while True:
        page = ask(None, "/changes", cursor=CURSOR.read_text() if CURSOR.exists() else "now")
        for game in (item["game"] for item in page["items"] if item["type"] == "game"):
            if is_news(game) and not ask(None, f"/players/{game['player']['id']}")["hidden"]:
                announced.add(game["id"])
                say(f"{name(game['player'])} won in {game['counts']['card_moves']} card moves!")
        CURSOR.write_text(page["cursor"])
        if not page["has_more"]:
            return


def is_news(game: Any) -> bool:
    """A game comes down the feed again whenever it changes, even long after it was won."""
    if game["status"] != "won" or not game["ranked"] or game["race"] or game["id"] in announced:
        return False
    won, changed = (datetime.fromisoformat(game[time]) for time in ("finished_at", "updated_at"))
    return changed - won < timedelta(minutes=1)


def main() -> None:
    say(HELP)
    for line in chain([""], sys.stdin):  # The first round only catches up with the feed.
        user, _, text = map(str.strip, line.partition(":"))
        try:
            if user:
                answer(user, text, message_id=str(uuid.uuid4()))
            announce_wins()
        except Refused as refusal:
            [problem] = refusal.args
            if problem["code"] == "unauthenticated":
                sys.exit("Set APP_KEY to a key from `seahaven-towers apps create`.")
            elif problem["code"] == "cursor_ahead" or "cursor" in problem.get("errors", {}):
                CURSOR.unlink()  # It is another application's, or from before a restore.
            elif problem["code"] != "idempotency_key_reused":  # That message is done with.
                say(f"{user}: {problem['detail']}")


if __name__ == "__main__":
    with pictures:
        main()
