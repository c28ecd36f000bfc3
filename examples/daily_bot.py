"""A bot that holds one key and stores nothing: twelve users play today's deal.

Usage: APP_KEY=... python3 examples/daily_bot.py [URL]
"""

import json
import os
import sys
from typing import Any
from urllib.request import Request, urlopen

URL = sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8000"
USERS = [f"user-{number}" for number in range(1, 13)]


def ask(user: str, path: str, body: object = None) -> Any:
    """GET, or POST if there is a body, as one of the bot's users."""
    headers = {
        "Authorization": f"Bearer {os.environ['APP_KEY']}",
        "Seahaven-Player": user,
        "Content-Type": "application/json",
    }
    data = None if body is None else json.dumps(body).encode()
    with urlopen(Request(URL + path, data, headers), timeout=10) as response:
        return json.load(response)


def play(user: str, number: int) -> None:
    """Stands in for a user: every fourth gives up, every third asks for help, and some dither."""
    game = ask(user, "/v1/games", {"daily": "today", "metadata": {"channel": "general"}})
    path = f"/v1/games/{game['id']}"
    if number % 3 == 0:
        ask(user, f"{path}/hint", {})
    first, *rest = ask(user, "/v1/solve", {"deal": game["deal"]})["solution"]
    ask(user, f"{path}/moves", first)
    if number % 4 == 0:
        ask(user, f"{path}/resign", {})
        return
    for move in rest:
        game = ask(user, f"{path}/moves", move)
        shuffles = [
            each for each in game["legal_moves"] if "cell" in each["from"] and "cell" in each["to"]
        ]
        if number % 2 and shuffles:
            there = shuffles[0]
            back = {"card": there["card"], "to": there["from"]}
            ask(user, f"{path}/batch", {"actions": [there, back]})


def main() -> None:
    for number, user in enumerate(USERS, 1):
        play(user, number)

    daily = ask(USERS[0], "/v1/daily")
    print(f"Leaderboard of {daily['date']}")
    board = ask(USERS[0], f"/v1/deals/{daily['deal']}/leaderboard?metadata=channel:general")
    for row in board["items"]:
        print(f"{row['rank']}. {row['player']['external_id']}: {row['card_moves']} card moves")

    print("Statistics")
    for user in USERS:
        stats = ask(user, "/v1/me/stats")
        print(f"{user}: won {stats['won']} of {stats['played']}, streak {stats['current_streak']}")


if __name__ == "__main__":
    main()
