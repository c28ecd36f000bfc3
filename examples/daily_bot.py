"""A chat bot for the daily deal, puzzles and races, with a terminal for its chat.

Usage: APP_KEY=... python3 examples/daily_bot.py [URL] [--variant VARIANT]

Needs the Python client. Each line is a message, written `USER: TEXT`. To port the bot, replace
`say` and `main`. It stores only the feed's cursor, and which game each user has in front of them.
"""

import argparse
import math
import os
import shelve
import sys
import uuid
from datetime import UTC, date, datetime, timedelta
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote, unquote

from seahaven import Game, Problem, Seahaven

TITLES = {
    "seahaven": "Seahaven Towers",
    "relaxed_seahaven": "Relaxed Seahaven",
    "bakers_game": "Baker's Game",
    "freecell": "FreeCell",
}
parser = argparse.ArgumentParser(description="Run a channel's daily deal, puzzles and races.")
parser.add_argument("url", nargs="?", default="http://127.0.0.1:8000")
parser.add_argument("--variant", choices=TITLES, default="seahaven", help="the channel's game")
options = parser.parse_args()

URL, VARIANT = options.url, options.variant
KEY = os.environ.get("APP_KEY") or sys.exit("Set APP_KEY to the application's key.")
CHANNEL = {"channel": "general"}
HELP = f"""This channel plays {TITLES[VARIANT]}. Write `USER: TEXT`, where TEXT is one of:
  daily                deal today's game, or go back to it
  puzzle               deal your next puzzle of Seahaven Towers, or go back to it
  8C                   move a card to the best place
  8C 9C, 8C 3, 8C cell move it onto a card, to a column (the first is 0), to a cell
  8C home              move it to its foundation
  undo, redo, restart, hint, resign
  race                 join the channel's race, or open one that lasts an hour
  results              how the channel's last race stands
  top, week            today's leaderboard, this week's standings"""

bot = Seahaven(URL, key=KEY, retries=math.inf)
kept = shelve.open("daily-bot-state")  # noqa: SIM115  # Closed at the end of the file.
pictures = TemporaryDirectory()
announced: set[str] = set()


def say(text: str, picture: bytes | None = None) -> None:
    if picture:
        file = Path(pictures.name, f"{uuid.uuid4().hex[:8]}.png")
        file.write_bytes(picture)
        text += f" [{file}]"
    print(text, flush=True)


def answer(user: str, text: str, message_id: str) -> None:
    """The message's id is the idempotency key, so one that comes twice acts once."""
    player, today = bot.player(quote(user)), datetime.now(UTC).date()
    game_id = kept.get(f"game of {user}")
    match text.lower():
        case "help":
            say(HELP)
        case "top":
            show_leaderboard(player, today)
        case "week":
            show_standings(player, today)
        case "results":
            show_race(last_race())
        case "daily":
            daily = player.deal(
                variant=VARIANT, daily="today", resume=True, metadata=CHANNEL, key=message_id
            )
            show(user, daily)
        case "puzzle":
            show(user, player.deal(puzzle="next", resume=True, metadata=CHANNEL, key=message_id))
        case "race":
            show(user, player.deal(race=open_race(message_id), metadata=CHANNEL, key=message_id))
        case _ if not game_id:
            say(f"{user}: write `daily` to get a game.")
        case "hint":
            say(f"{user}: {player.game(game_id).hint(key=message_id)['explanation']['text']}")
        case "undo" | "redo" | "restart" | "resign" as action:
            getattr(game := player.game(game_id), action)(key=message_id)
            show(user, game)
        case _:
            (game := player.game(game_id)).move(text, key=message_id)
            show(user, game)


def show(user: str, game: Game) -> None:
    kept[f"game of {user}"], shown = game.id, game.confirmed
    state = "stuck" if shown["stuck"] else game.status
    text = f"{user}: {state}, {shown['counts']['card_moves']} card moves"
    if game.variant != VARIANT:  # It is a puzzle, or from before the channel changed its game.
        text += f". This game is {TITLES[game.variant]}"
    if puzzle := shown["puzzle"]:
        result = puzzle["result"] or "get one more card home without losing the game"
        text += f". Puzzle rated {puzzle['rating']}: {result}"
    view = {"version": shown["version"], "highlight": "last"}
    say(text, bot.request("GET", f"/v1/games/{game.id}/board.png", query=view))


def last_race() -> Any:
    races = (race for race in bot.list("/v1/races") if race["variant"] == VARIANT)
    return next((race for race in races if race["metadata"] == CHANNEL), None)


def open_race(message_id: str) -> str:
    race = last_race()
    if race is None or race["status"] == "finished":
        hour = {"late_entry": True, "duration": 3600, "starts_at": datetime.now(UTC)}
        body = hour | {"variant": VARIANT, "metadata": CHANNEL}
        race = bot.request("POST", "/v1/races", body=body, key=message_id)
        say("A race is open for an hour. Others can write `race` to start their ten minutes.")
    return str(race["id"])


def show_race(race: Any) -> None:
    if race is None:
        say("There has been no race. Write `race` to open one.")
        return
    say(f"The race is {race['status']}.")
    leaders = bot.request("GET", f"/v1/races/{race['id']}")["leaders"]
    show_ranks(leaders, "{state}, {cards_home} cards home")


def show_leaderboard(player: Seahaven, today: date) -> None:
    deal = bot.request("GET", f"/v1/daily/{today}", query={"variant": VARIANT})["deal"]
    query = {"variant": VARIANT, "metadata": CHANNEL, "around": "me", "limit": 15}
    board = player.request("GET", f"/v1/deals/{deal}/leaderboard", query=query)
    say(f"Leaderboard of {today}" + (f", par {board['par']}" if board["par"] else ""))
    show_ranks(board["items"], "{card_moves} card moves")


def show_standings(player: Seahaven, today: date) -> None:
    monday = today - timedelta(days=today.weekday())
    query = {"from": monday, "to": today, "metadata": CHANNEL, "around": "me", "limit": 15}
    say(f"Standings since {monday}")
    rows = player.request("GET", "/v1/standings", query=query | {"variant": VARIANT})["items"]
    has_par = all(row["over_par"] is not None for row in rows)
    tie_break = "{over_par} over par" if has_par else "{card_moves} card moves"
    show_ranks(rows, "won {wins}, " + tie_break)


def show_ranks(rows: list[Any], figures: str) -> None:
    lines = [f"{row['rank']}. {name(row['player'])}: {figures.format_map(row)}" for row in rows]
    say("\n".join(lines) or "Nobody has won yet.")


def name(player: Any) -> str:
    return unquote(player["external_id"])


def announce_wins() -> None:
    """From the feed, so a win counts wherever it was played. A real bot would leave out `wait`."""
    feed = bot.changes(kept.get("cursor", "now"), wait=0)
    for game in (change["game"] for change in feed if change["type"] == "game"):
        if (
            game["variant"] == VARIANT
            and is_news(game)
            and not bot.request("GET", f"/v1/players/{game['player']['id']}")["hidden"]
        ):
            announced.add(game["id"])
            say(f"{name(game['player'])} won in {game['counts']['card_moves']} card moves!")
    kept["cursor"] = feed.cursor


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
        except Problem as problem:
            if problem.code == "unauthenticated":
                sys.exit("Set APP_KEY to a key from `seahaven-towers apps create`.")
            elif problem.code == "cursor_ahead" or "cursor" in problem.fields.get("errors", {}):
                del kept["cursor"]  # It is another application's, or from before a restore.
            elif problem.code != "idempotency_key_reused":  # That message is done with.
                say(f"{user}: {problem.detail}")
        kept.sync()


if __name__ == "__main__":
    with bot, kept, pictures:
        main()
