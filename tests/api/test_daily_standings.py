"""Standings, and leaderboards under moderation, against a plain recount."""

import random
from collections import defaultdict
from datetime import UTC, date, datetime, timedelta
from functools import cache

import pytest

from seahaven_towers import solver
from seahaven_towers.accounts import moderation
from seahaven_towers.deals import pars, starts
from seahaven_towers.rules import Variant, deal
from seahaven_towers.solver import par, solve
from tests.support.callers import limit_quick_searches
from tests.support.clock import set_time_of_play

DAYS = [date(2026, 3, day) for day in (2, 3, 4)]
WEEK = {"from": "2026-03-02", "to": "2026-03-08"}
HOUR, TICK = timedelta(hours=1), timedelta(microseconds=1)
# From the start of a date in UTC: the first and last moments that count, and those just beyond.
FINISHES = [-14 * HOUR, 36 * HOUR - TICK, -14 * HOUR - TICK, 36 * HOUR, *[HOUR, 2 * HOUR] * 3]


def deal_of(day):
    return starts.daily_origin(day, Variant.SEAHAVEN).deal


@cache
def solution(day, shortest):
    moves = solve(deal(deal_of(day)), shortest=shortest).moves
    return [{"card": move.card, "to": move.target} for move in moves]


@pytest.fixture
def win(monkeypatch):
    """Wins a day's deal at a time counted from its start, and gives the game."""

    def win_at(player, day, after=HOUR, shortest=True, **more):
        moment = datetime(day.year, day.month, day.day, tzinfo=UTC) + after
        set_time_of_play(monkeypatch, lambda: moment - TICK)
        game = player.new_game(deal=deal_of(day), **more)
        set_time_of_play(monkeypatch, lambda: moment)
        return player.post(f"{game}/batch", {"actions": solution(day, shortest)})

    return win_at


def live_a_while(api, bot, database, win, chance):
    """Gives the entries that should be left, by name and day, and who is hidden."""
    entries, tried, hidden = {}, set(), set()

    def play(player, name, day):
        after, room = chance.choice(FINISHES), chance.choice("ab")
        game = win(player, day, after, chance.random() < 0.5, metadata={"room": room, "all": "1"})
        if (name, day) not in tried:
            entries[name, day] = {"after": after, "room": room, "game": game}
        tried.add((name, day))

    for _ in range(80):
        name, day, act = f"u{chance.randrange(9)}", chance.choice(DAYS), chance.random()
        user = bot.acting_as(name)
        player_id, entry = user.get("/v1/me")["id"], entries.get((name, day))
        if act < 0.15:
            hidden ^= {name} if len(hidden) < 2 else {name} & hidden
            bot.patch(f"/v1/players/{player_id}", {"hidden": name in hidden})
        elif act < 0.35 and not entry:
            guest = api.guest()
            play(guest, name, day)
            if chance.random() < 0.4:
                member = moderation.find(database, guest.get("/v1/me")["id"])
                moderation.update(database, member.player, {"hidden": True})
                entries.pop((name, day), None)
            user.post("/v1/me/merge", {"token": guest.secret})
        elif act < 0.3 and entry:
            bot.delete(f"/v1/deals/{deal_of(day)}/leaderboard/{player_id}")
            del entries[name, day]
        elif act < 0.6 and entry:
            entry["room"] = chance.choice("ab")
            user.patch(f"/v1/games/{entry['game']['id']}", {"metadata": {"room": entry["room"]}})
        else:
            play(user, name, day)
    return entries, hidden


def check_pages(bot, path, query, expected, figures):
    """`expected` has a name and its figures for each row, in order."""
    rows = bot.every(path, limit=2, **query)
    assert [(r["rank"], r["player"]["external_id"], *map(r.get, figures)) for r in rows] == [
        (rank, *row) for rank, row in enumerate(expected, 1)
    ]
    places = {row["player"]["external_id"]: place for place, row in enumerate(rows)}
    for name in (f"u{number}" for number in range(10)):
        user, place = bot.acting_as(name), places.get(name)
        assert user.get(path, limit=1, **query)["me"] == (None if place is None else rows[place])
        page, first = user.get(path, limit=3, around="me", **query), max((place or 0) - 1, 0)
        assert page["items"] == rows[first : first + 3]
        if cursor := page["next_cursor"]:
            assert user.get(path, cursor=cursor, **query)["items"] == rows[first + 3 :]


@pytest.mark.parametrize("seed", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_ranks_and_standings_agree_with_a_plain_recount(api, bot, database, win, seed):
    entries, hidden = live_a_while(api, bot, database, win, random.Random(seed))
    assert {name for name, _ in entries} & hidden
    assert {game["id"] for game in bot.every("/v1/games") if game["ranked"]} == {
        entry["game"]["id"] for entry in entries.values()
    }
    age = [row["external_id"] for row in bot.every("/v1/players")][::-1]
    for rooms, pairs in [("ab", []), ("a", ["room:a"]), ("b", ["all:1", "room:b"])]:
        totals, card_moves = defaultdict(list), defaultdict(int)
        for day in DAYS:
            board = [
                (entry["game"]["counts"]["card_moves"], entry["after"], order, name)
                for order, ((name, played), entry) in enumerate(entries.items())
                if played == day and name not in hidden and entry["room"] in rooms
            ]
            path = f"/v1/deals/{deal_of(day)}/leaderboard"
            expected = [(name, moves) for moves, _, _, name in sorted(board)]
            check_pages(bot, path, {"metadata": pairs}, expected, ["card_moves"])
            for moves, after, _, name in board:
                if -14 * HOUR <= after < 36 * HOUR:
                    totals[name].append((moves - par(deal(deal_of(day))), day - DAYS[0] + after))
                    card_moves[name] += moves
        table = sorted(
            (-len(wins), sum(over for over, _ in wins), max(at for _, at in wins), age.index(name))
            for name, wins in totals.items()
        )
        assert len(table) > (0 if pairs else 3)
        expected = [
            (age[index], -wins, over, card_moves[age[index]]) for wins, over, _, index in table
        ]
        check_pages(
            bot,
            "/v1/standings",
            WEEK | {"metadata": pairs},
            expected,
            ["wins", "over_par", "card_moves"],
        )


def test_both_dates_are_included_and_each_community_is_apart(bot, guest, win):
    for day in DAYS:
        win(guest, day)
    for first, last, wins in [(2, 2, 1), (3, 4, 2), (1, 31, 3), (5, 9, None)]:
        me = guest.get(
            "/v1/standings", **{"from": f"2026-03-{first:02}", "to": f"2026-03-{last:02}"}
        )["me"]
        assert (me and me["wins"]) == wins
        assert not me or "external_id" not in me["player"]
    assert bot.get("/v1/standings", **WEEK) == {"items": [], "next_cursor": None, "me": None}


def test_a_date_that_has_not_begun_counts_nothing(guest, win, monkeypatch):
    win(guest, DAYS[0], -14 * HOUR)
    monkeypatch.setattr(starts, "now", lambda: datetime(2026, 3, 1, 9, 59, tzinfo=UTC))
    assert guest.get("/v1/standings", **WEEK)["me"] is None
    for first, last in [("0001-01-01", "0001-03-03"), ("9999-12-01", "9999-12-31")]:
        assert guest.get("/v1/standings", **{"from": first, "to": last})["items"] == []


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ({"to": "2026-03-02"}, "from"),
        ({"from": "2026-03-02", "to": "2026-03-01"}, "to"),
        ({"from": "2026-03-01", "to": "2026-05-02"}, "to"),
        (WEEK | {"around": "you"}, "around"),
        (WEEK | {"first": "2026-03-02"}, "first"),
    ],
)
def test_a_bad_question_is_refused_by_name(guest, query, field):
    assert guest.refused("GET", "/v1/standings", **query)["errors"].keys() == {field}


def test_a_page_cannot_be_both_around_me_and_after_a_cursor(api, guest, win):
    for player in (guest, api.guest()):
        win(player, DAYS[0])
    for path, query in [("/v1/standings", WEEK), (f"/v1/deals/{deal_of(DAYS[0])}/leaderboard", {})]:
        cursor = guest.get(path, limit=1, **query)["next_cursor"]
        assert "around" in guest.refused("GET", path, around="me", cursor=cursor, **query)["errors"]


def test_standings_wait_only_for_the_pars_that_they_need(open_api, database, win, monkeypatch):
    guest = open_api(database, rate_limit="100/hour", search_rate_limit="1/hour").guest()
    win(guest, DAYS[0])
    pars.findings.clear()
    limit_quick_searches(monkeypatch, 10)
    guest.get("/v1/deals/3/leaderboard")  # Uses the limit up.
    assert guest.refused("GET", "/v1/standings", **WEEK)["code"] == "unavailable"
    assert guest.get("/v1/standings", **WEEK | {"from": "2026-03-03"})["items"] == []


def test_a_dailys_par_has_the_full_budget_once(guest, win, monkeypatch):
    def counted(position, budget):
        budgets.append(budget.for_proof().states)
        return search(position, budget)

    budgets, search = [], pars.judge_with_par
    win(guest, DAYS[0])
    pars.findings.clear()
    monkeypatch.setattr(pars, "judge_with_par", counted)
    limit_quick_searches(monkeypatch, 10)
    monkeypatch.setattr(solver.pars, "PROOF_STATES", 10)  # As for a hard deal with no compiler.
    path = f"/v1/deals/{deal_of(DAYS[0])}/par"
    assert guest.get(path)["par"] is None
    for _ in range(2):
        assert guest.get("/v1/standings", **WEEK)["me"]["wins"] == 1
    assert guest.get(path)["par"]
    assert budgets.count(pars.PAR_STATES) == 1


def test_a_play_token_filters_only_by_its_own_games_metadata(bot, api):
    ann = bot.acting_as("ann")
    ann.new_game(metadata={"room": "7"})
    bot.acting_as("bob").new_game(metadata={"secret": "1"})
    browser = api.with_token(ann.post("/v1/me/tokens")["token"])
    routes = {"/v1/deals/1/leaderboard": {}, "/v1/daily/today/leaderboard": {}}
    for path, query in (routes | {"/v1/standings": WEEK}).items():
        for pairs, status in (([], 200), (["room:7"], 200), (["room:7", "secret:1"], 403)):
            assert browser.send("GET", path, metadata=pairs, **query).status_code == status
        assert ann.send("GET", path, metadata="secret:1", **query).status_code == 200
