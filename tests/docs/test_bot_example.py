"""A community that plays through the example bot, and is moderated meanwhile."""

import os
import re
import subprocess
import sys
import time

import pytest

from seahaven_towers.players import applications
from tests.support.reference import ROOT

USERS = [f"user-{number:02}" for number in range(1, 13)]


@pytest.fixture
def server(new_server, sqlite_url):
    return new_server(database_url=sqlite_url).start()


@pytest.fixture
def key(server, open_database, sqlite_url):
    return applications.create(open_database(sqlite_url), "bot")


@pytest.fixture
def chat(server, key, tmp_path):
    """Runs the bot over some messages, and gives what it said."""

    def run(*messages):
        command = [sys.executable, ROOT / "examples" / "daily_bot.py", server.url]
        options = {"cwd": tmp_path, "env": os.environ | {"APP_KEY": key}, "text": True}
        return subprocess.check_output(command, input="\n".join(messages), **options)

    return run


def ranked(said):
    return re.findall(r"^\d+\. (\S+):", said, re.MULTILINE)


def test_mistakes_get_an_answer(chat, tmp_path):
    (tmp_path / "feed-cursor.txt").write_text("another application's")
    texts = ["8C", "top", "daily", "daily", "help", "8X to 3", "8C to 11", "undo"]
    said = chat("", *(f"Zoë Lee: {text}" for text in texts))
    assert said.count("Write `USER: TEXT`") == 2
    assert len(re.findall(r"Zoë Lee: playing, \d+ card moves \[.*\.png\]", said)) == 2
    for words in (
        "write `daily`",
        "Nobody has",
        "'8x' is not a card",
        "column:9",
        "no move to undo",
    ):
        assert words in said
    assert re.search(r"Zoë Lee: try \w\w \w+", chat("Zoë Lee: hint"))
    assert "Zoë Lee: resigned" in chat("Zoë Lee: resign")


def test_a_win_elsewhere_is_announced_unless_its_player_is_hidden(server, key, chat):
    chat()
    for name in ("ann", "troll"):
        user = server.api.with_token(key, name)
        game = user.new_game(daily="today")
        player = user.win(game)["player"]
        user.patch(game, {"public": True})
    server.api.with_token(key).patch(f"/v1/players/{player['id']}", {"hidden": True})
    assert re.findall(r"(\w+) won in", chat()) == ["ann"]
    assert "won in" not in chat()


def test_a_channel_shares_one_race_and_its_wins_are_not_announced(server, key, chat):
    said = chat("ann: results", "ann: race", "bob: race", "ann: hint")
    assert ("no race" in said, said.count("A race is open"), "no hints" in said) == (True, 1, True)
    bob = server.api.with_token(key, "bob")
    bob.win(f"/v1/games/{bob.get('/v1/games')['items'][0]['id']}")
    said = chat("ann: results")
    assert (ranked(said), "won in" in said) == (["bob", "ann"], False)


@pytest.mark.slow
def test_twelve_users_play_and_everything_agrees_after_moderation(server, key, chat, tmp_path):
    bot = server.api.with_token(key)
    deal = bot.get("/v1/daily")["deal"]
    shortest, ordinary = (
        bot.post("/v1/solve", {"deal": deal, "shortest": flag}) for flag in (True, False)
    )
    messages = []
    for number, user in enumerate(USERS):
        moves = (ordinary if number < 6 else shortest)["solution"]
        messages += [f"{user}: daily", *(f"{user}: {m['card']} {m['to']}" for m in moves)]
    said = chat(*messages, "user-01: top")
    assert re.findall(r"^(\S+) won in \d+ card moves!", said, re.MULTILINE) == USERS
    assert said.count(".png]") == len(messages)
    order = USERS[6:] + USERS[:6] if shortest["card_moves"] < ordinary["card_moves"] else USERS
    assert ranked(said) == order

    cursor = bot.get("/v1/changes", cursor="now")["cursor"]
    hidden, removed, erased = (bot.get("/v1/players", external_id=u)["items"][0] for u in order[:3])
    bot.patch(f"/v1/players/{hidden['id']}", {"hidden": True})
    bot.delete(f"/v1/deals/{deal}/leaderboard/{removed['id']}")
    bot.delete(f"/v1/players/{erased['id']}")

    said = chat(f"{order[-1]}: top", f"{order[-1]}: week")
    assert "won in" not in said
    assert ranked(said) == order[4:] * 2  # Each page is around the last of the nine who are left.
    assert [row["player"]["external_id"] for row in bot.every(f"/v1/deals/{deal}/leaderboard")] == (
        order[3:]
    )
    unranked, gone = bot.get("/v1/changes", cursor=cursor)["items"]
    assert (unranked["game"]["player"]["id"], unranked["game"]["ranked"]) == (removed["id"], False)
    assert gone == {"type": "player_erased", "id": erased["id"]}

    def on_disk(user):
        return any(user.encode() in file.read_bytes() for file in tmp_path.glob("seahaven.db*"))

    deadline = time.monotonic() + 20
    while on_disk(order[2]) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert [on_disk(user) for user in order[:4]] == [True, True, False, True]
