"""Statistics and leaderboards."""

import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from seahaven_towers.standings import statistics
from tests.support.clock import set_time_of_play
from tests.support.reference import VERDICTS, layout

DIFFICULTY = {n: level for level, ns in VERDICTS["difficulty_in_1_to_1000"].items() for n in ns}
DEALS = [ns[0] for ns in VERDICTS["difficulty_in_1_to_1000"].values()] + [21]
ZONE = ZoneInfo("America/New_York")
EVER, NEVER = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)
BOARD = "/v1/deals/1/leaderboard"


class Clock:
    # The next night has 23 hours in New York.
    time = datetime(2026, 3, 7, 12, tzinfo=UTC)


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    set_time_of_play(monkeypatch, lambda: clock.time)
    return clock


def play_at_random(client, clock, chance):
    """Play one game, and give an account of it that owes nothing to the server's bookkeeping."""
    deal, room = chance.choice(DEALS), chance.choice("ab")
    rules = {"autoplay": chance.random() < 0.8, "sequence_moves": chance.random() < 0.5}
    game = client.new_game(deal=deal, rules=rules, metadata={"room": room})
    account = {"deal": deal, "room": room, "began": clock.time, "timed": chance.random() < 0.7}
    account["hinted"], account["moved"] = chance.random() < 0.15, chance.random() < 0.85
    if account["hinted"]:
        client.post(f"{game}/hint")
    if account["moved"]:
        move = client.get(game)["legal_moves"][0]
        client.post(
            *(
                (f"{game}/moves", move)
                if account["timed"]
                else (f"{game}/batch", {"actions": [move]})
            )
        )
        client.post(f"{game}/restart")
    clock.time += timedelta(minutes=chance.randrange(1, 600))
    endings = ["playing", "resigned"] + ["won"] * 4 * (account["moved"] and deal in DIFFICULTY)
    account |= {
        "status": chance.choice(endings),
        "ended": clock.time,
        "deleted": chance.random() < 0.1,
    }
    if account["status"] == "won":
        solution = client.solution(game)
        client.post(f"{game}/batch", {"actions": solution})
        tried = client.post("/v1/validate", {"deal": deal, "rules": rules, "moves": solution})
        account["card_moves"] = len(tried["steps"])
    elif account["status"] == "resigned":
        client.post(f"{game}/resign")
    if chance.random() < 0.2:
        client.post("/v1/games/import", client.get(f"{game}/record"))
    if account["deleted"]:
        client.delete(game)
    return account


def seconds(game):
    return (game["ended"] - game["began"]).total_seconds() if game["timed"] else None


def recount(games):
    def best_and_mean(values):
        if not values:
            return {"best": None, "mean": None}
        return {"best": min(values), "mean": round(sum(values) / len(values), 3)}

    wins = [game for game in games if game["status"] == "won"]
    return {
        "played": len(games),
        "won": len(wins),
        "resigned": len(games) - len(wins),
        "win_rate": len(wins) / len(games) if games else None,
        "card_moves": best_and_mean([win["card_moves"] for win in wins]),
        "seconds": best_and_mean([seconds(win) for win in wins if win["timed"]]),
    }


def recount_all(
    accounts, finished_since=EVER, finished_until=NEVER, metadata="room:", difficulty=None
):
    """The statistics that a player and an application share, and the games behind them."""
    counted = [
        game
        for game in accounts
        if game["moved"] and not game["deleted"] and f"room:{game['room']}".startswith(metadata)
        if difficulty in (None, DIFFICULTY.get(game["deal"]))
        if finished_since
        <= game["began" if game["status"] == "playing" else "ended"]
        < finished_until
    ]
    finished = [game for game in counted if game["status"] != "playing"]
    days, weeks = {}, {}
    for game in finished:
        day = game["ended"].astimezone(ZONE).date()
        days.setdefault(day.isoformat(), []).append(game)
        weeks.setdefault(day.fromisocalendar(*day.isocalendar()[:2], 1).isoformat(), []).append(
            game
        )

    def of_level(games, level):
        return [game for game in games if DIFFICULTY.get(game["deal"]) == level]

    figures = recount(finished) | {
        "unfinished": len(counted) - len(finished),
        "winnable_win_rate": recount([g for g in finished if g["deal"] in DIFFICULTY])["win_rate"],
        "by_difficulty": {
            level: recount(of_level(finished, level))
            | {"unfinished": len(of_level(counted, level)) - len(of_level(finished, level))}
            for level in ("easy", "medium", "hard")
        },
        "tz": ZONE.key,
        "by_day": [{"date": day} | recount(games) for day, games in days.items()],
        "by_week": [{"date": monday} | recount(games) for monday, games in weeks.items()],
    }
    return figures, finished, [*days.values(), *weeks.values()]


def narrowings(accounts):
    """Filters whose bounds fall exactly on games' ends, as values and as a query."""
    since, until = accounts[10]["ended"], accounts[30]["ended"]
    for given in [
        {"finished_since": since, "finished_until": until},
        {"finished_until": until, "metadata": "room:a"},
        {"finished_until": until, "difficulty": "medium"},
    ]:
        yield given, {name: str(value).replace(" ", "T") for name, value in given.items()}


@pytest.mark.parametrize("seed", [1, 2])
def test_statistics_agree_with_a_plain_recount(guest, clock, seed, monkeypatch):
    monkeypatch.setattr(statistics, "GAMES_AT_ONCE", 3)
    chance = random.Random(seed)
    accounts = [play_at_random(guest, clock, chance) for _ in range(40)]
    for given, query in [({}, {}), *narrowings(accounts)]:
        figures, finished, _ = recount_all(accounts, **given)
        streaks = "".join(game["status"][0] for game in finished).split("r")
        assert guest.get("/v1/me/stats", tz=ZONE.key, **query) == figures | {
            "current_streak": len(streaks[-1]),
            "best_streak": max(map(len, streaks)),
            "daily_streak": {"current": 0, "best": 0},
            "puzzles": {"rating": 1200, "solved": 0, "failed": 0},
        }


def test_an_applications_statistics_agree_with_a_plain_recount(guest, bot, clock):
    chance, accounts = random.Random(3), []
    for user in chance.choices("abcdefgh", k=40):
        accounts.append(play_at_random(bot.acting_as(user), clock, chance) | {"user": user})
    clock.time = accounts[20]["ended"]
    guest.win(guest.new_game(deal=1))
    for given, query in narrowings(accounts):
        figures, finished, days = recount_all(accounts, **given)
        periods = zip(figures["by_day"] + figures["by_week"], days, strict=True)
        for shown, games in [(figures, finished), *periods]:
            shown["players"] = len({game["user"] for game in games})
        figures["winners"] = len({game["user"] for game in finished if game["status"] == "won"})
        assert bot.get("/v1/stats", tz=ZONE.key, **query) == figures


def test_an_applications_period_is_30_days_unless_given_and_at_most_366(bot, clock):
    today, player = datetime.now(UTC), bot.acting_as("player")

    def ago(days, seconds=0):
        return (today - timedelta(days, seconds)).isoformat()

    for days in (400, 365, 30.1, 29.9):
        clock.time = today - timedelta(days)
        player.win(player.new_game(deal=1))
    for query, won in [
        ({}, 1),
        ({"finished_since": ago(365.5)}, 3),
        ({"finished_until": ago(364)}, 1),
        ({"finished_since": ago(400), "finished_until": ago(34)}, 2),
        ({"finished_since": ago(1), "finished_until": ago(2)}, 0),
        ({"finished_until": "0001-01-01T00:00:00Z"}, 0),
    ]:
        assert bot.get("/v1/stats", **query)["won"] == won, query
    for query in ({}, {"finished_until": ago(34)}):
        problem = bot.refused("GET", "/v1/stats", finished_since=ago(400, 1), **query)
        assert "366" in problem["errors"]["finished_since"][0]


def test_ranks_agree_with_a_plain_recount(bot, clock):
    chance, first_tries = random.Random(3), {}
    for _ in range(70):
        name = f"u{chance.randrange(12)}"
        game = play_at_random(bot.acting_as(name), clock, chance)
        if game["moved"] or game["hinted"]:
            first_tries.setdefault((name, game["deal"]), game)
    longest = 0
    for deal in DEALS:
        for rooms, query in [("ab", {}), ("a", {"metadata": "room:a"})]:
            entries = sorted(
                (game["card_moves"], game["ended"], name, seconds(game))
                for (name, tried), game in first_tries.items()
                if (tried, game["status"], game["hinted"], game["deleted"])
                == (deal, "won", False, False)
                and game["room"] in rooms
            )
            path = f"/v1/deals/{deal}/leaderboard"
            rows = bot.every(path, limit=2, **query)
            assert [
                (row["rank"], row["card_moves"], row["player"]["external_id"], row["seconds"])
                for row in rows
            ] == [
                (rank, moves, name, time) for rank, (moves, _, name, time) in enumerate(entries, 1)
            ]
            for row in rows:
                player = bot.acting_as(row["player"]["external_id"])
                assert player.get(path, limit=1, **query)["me"] == row
            longest = max(longest, len(rows))
    assert longest > 2


def test_days_follow_daylight_saving(guest, clock):
    for day in (8, 9):  # 04:30 UTC is 23:30 in New York before the change, and 00:30 after it.
        clock.time = datetime(2026, 3, day, 4, 30, tzinfo=UTC)
        guest.post(
            f"{guest.new_game(deal=1)}/batch", {"actions": [{"card": "6D"}, {"type": "resign"}]}
        )
    by_day = guest.get("/v1/me/stats", tz="America/New_York")["by_day"]
    assert [day["date"] for day in by_day] == ["2026-03-07", "2026-03-09"]


def test_what_is_no_game_to_the_statistics(bot):
    player = bot.acting_as("u1")
    nothing = player.get("/v1/me/stats")
    assert (nothing["played"], nothing["win_rate"], nothing["winnable_win_rate"]) == (0, None, None)
    player.new_game(deal=1)
    player.post(f"{player.new_game(deal=1)}/resign")
    player.post(f"{player.new_game(position=layout('KS JS QS').to_dict())}/moves", {"card": "QS"})
    assert player.get("/v1/me/stats") == nothing


def test_a_restarted_game_is_one_game_and_still_ranks(guest):
    game = guest.new_game(deal=1)
    guest.post(f"{game}/batch", {"actions": [{"card": "6D"}, {"type": "restart"}]})
    assert guest.win(game)["ranked"]
    stats = guest.get("/v1/me/stats")
    assert (stats["played"], stats["won"], stats["unfinished"]) == (1, 1, 0)
    assert guest.get(BOARD)["me"]["seconds"] is None


def test_deleting_a_first_try_earns_no_other(guest):
    first = guest.new_game(deal=1)
    guest.win(first)
    assert guest.get(BOARD)["me"]["rank"] == 1
    guest.delete(first)
    second = guest.post("/v1/games", {"deal": 1})
    assert not second["ranked"]
    assert not guest.win(f"/v1/games/{second['id']}")["ranked"]
    assert guest.get(BOARD) == {"items": [], "next_cursor": None, "me": None, "par": 75}


def test_an_import_neither_ranks_nor_takes_the_first_try(api, guest):
    other = api.guest()
    imported = guest.post("/v1/games/import", other.get(f"{other.new_game(deal=1)}/record"))
    assert not guest.win(f"/v1/games/{imported['id']}")["ranked"]
    assert guest.get(BOARD)["items"] == []
    assert guest.win(guest.new_game(deal=1))["ranked"]


def test_a_tie_goes_to_who_finished_first(api, clock):
    early, late = api.guest(name="early"), api.guest(name="late")
    games = [late.new_game(deal=1), early.new_game(deal=1)]
    clock.time += timedelta(seconds=1)
    early.win(games[1])
    clock.time += timedelta(microseconds=1)
    late.win(games[0])
    assert [row["player"]["name"] for row in late.every(BOARD)] == ["early", "late"]


def test_a_dates_leaderboard_is_that_of_its_deal(guest):
    deal = guest.win(guest.new_game(daily="today"))["deal"]
    board = guest.get("/v1/daily/today/leaderboard", around="me")
    assert (board, board["me"]["rank"]) == (guest.get(f"/v1/deals/{deal}/leaderboard"), 1)
    assert guest.refused("GET", "/v1/daily/2999-01-01/leaderboard")["code"] == "not_found"
