"""A community that plays through the example bot, and is moderated meanwhile."""

import os
import re
import shelve
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from seahaven_towers.players import applications
from tests.support.reference import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("one_day")]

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

    def run(*messages, url=server.url, variant=None):
        command = [sys.executable, ROOT / "examples" / "daily_bot.py", url]
        command += ["--variant", variant] if variant else []
        options = {"cwd": tmp_path, "env": os.environ | {"APP_KEY": key}, "text": True}
        return subprocess.check_output(command, input="\n".join(messages), **options)

    return run


@pytest.fixture
def one_day():
    """Waits for midnight if it is near, since `today` must not change during the test."""
    while (datetime.now(UTC) + timedelta(minutes=1)).date() != datetime.now(UTC).date():
        time.sleep(1)


def ranked(said):
    return re.findall(r"^\d+\. (\S+):", said, re.MULTILINE)


def test_mistakes_get_an_answer(chat, tmp_path):
    with shelve.open(str(tmp_path / "daily-bot-state")) as kept:
        kept["cursor"] = "another application's"
    texts = ["8C", "top", "daily", "daily", "help", "8X to 3", "8C to 11", "undo"]
    said = chat("", *(f"Zoë Lee: {text}" for text in texts))
    assert said.count("Write `USER: TEXT`") == 2
    assert len(re.findall(r"Zoë Lee: playing, \d+ card moves \[.*\.png\]", said)) == 2
    for words in (
        "write `daily`",
        "Nobody has",
        "'8X to 3' is not a move",
        "a place of this game",
        "no move to undo",
    ):
        assert words in said
    assert re.search(
        r"Zoë Lee: (Dig for the|Get ready to send the|The .* can go home)", chat("Zoë Lee: hint")
    )
    assert "Zoë Lee: resigned" in chat("Zoë Lee: resign")


def test_a_puzzle_is_solved_and_the_daily_is_gone_back_to(server, key, chat):
    assert "get one more card home" in chat("ann: daily", "ann: puzzle")
    ann = server.api.with_token(key, "ann")
    puzzle, daily = (ann.get(f"/v1/games/{it['id']}") for it in ann.every("/v1/games"))
    plan = ann.post("/v1/explain", {"position": puzzle["position"]})["plan"]
    assert ": solved" in chat(*(f"ann: {move['card']} {move['to']}" for move in plan))
    chat("ann: daily")
    chat(f"ann: {daily['legal_moves'][0]['card']}")
    assert ann.get(f"/v1/games/{daily['id']}")["version"] == 1


def test_no_message_is_lost_to_a_tight_rate_limit_or_a_server_that_is_down(
    new_server, sqlite_url, server, key, chat
):
    deal = server.api.get("/v1/daily")["deal"]
    moves = server.api.post("/v1/solve", {"deal": deal})["solution"][:8]
    server.kill()
    tight = new_server(database_url=sqlite_url, rate_limit="6/second")
    with ThreadPoolExecutor() as pool:
        messages = ["ann: daily", *(f"ann: {move['card']} {move['to']}" for move in moves)]
        said = pool.submit(chat, *messages, url=tight.url)
        time.sleep(1)
        tight.start()
    assert said.result().count(".png]") == len(messages)
    assert any(line["status"] == 429 for line in tight.logged_requests())
    time.sleep(1)
    [game] = tight.api.with_token(key, "ann").every("/v1/games")
    assert game["version"] == len(moves)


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
    assert ("no race" in said, said.count("A race is open")) == (True, 1)
    assert "cannot take a hint" in said
    bob = server.api.with_token(key, "bob")
    bob.win(f"/v1/games/{bob.get('/v1/games')['items'][0]['id']}")
    said = chat("ann: results")
    assert (ranked(said), "won in" in said) == (["bob", "ann"], False)


@pytest.mark.parametrize("variant", ["relaxed_seahaven", "bakers_game", "freecell"])
def test_a_channel_plays_the_daily_of_its_variant(server, key, chat, variant):
    chat("ann: daily", variant=variant)
    ann, bob = (server.api.with_token(key, name) for name in ("ann", "bob"))
    [game] = ann.every("/v1/games")
    bob.win(bob.new_game(daily="today", metadata={"channel": "general"}))
    moves = [f"ann: {it['card']} {it['to']}" for it in ann.solution(f"/v1/games/{game['id']}")]
    said = chat("ann: daily", *moves, "ann: top", "ann: week", variant=variant)

    [won] = ann.every("/v1/games")
    count = won["counts"]["card_moves"]
    assert (won["variant"], won["status"]) == (variant, "won")
    assert re.findall(r"(\w+) won in", said) == ["ann"]
    assert ranked(said) == ["ann", "ann"]
    assert f"1. ann: won 1, {count} card moves" in said
    assert "None" not in said
    assert (", par " in said) == (variant != "freecell")

    said = chat("bob: top", "bob: week")
    assert ranked(said) == ["bob", "bob"]
    assert re.search(r"1\. bob: won 1, \d+ over par", said)


def test_races_are_of_the_channels_variant_and_puzzles_say_theirs(server, key, chat):
    said = chat("ann: race", "bob: puzzle", variant="freecell")
    assert "This channel plays FreeCell." in said
    assert re.findall(r"(\w+): .* This game is (.*?)\.", said) == [("bob", "Seahaven Towers")]
    said = chat("cy: results", "cy: race")
    assert ("no race" in said, "A race is open" in said) == (True, True)
    games = server.api.with_token(key).every("/v1/games", order="asc")
    assert [it["variant"] for it in games if it["race"]] == ["freecell", "seahaven"]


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
