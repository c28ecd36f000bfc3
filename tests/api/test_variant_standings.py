"""First tries, leaderboards, dailies, standings and statistics, each apart for each variant."""

import hashlib
from datetime import UTC, date, datetime
from itertools import count

import pytest

from seahaven_towers.deals import pars, starts
from seahaven_towers.rules import Variant
from seahaven_towers.solver.verdicts import Verdict, judge_deal
from seahaven_towers.standings import statistics
from tests.support.mirror import Mirror

DAY = date(2026, 3, 2)
RELAXED = {"variant": "relaxed_seahaven"}
"""It has the layouts of Seahaven Towers, so only the variant tells their deals apart."""


def ranked(player, *games):
    return [player.get(game)["ranked"] for game in games]


def winners(viewer, number, **query):
    rows = viewer.every(f"/v1/deals/{number}/leaderboard", **query)
    return [row["player"]["name"] for row in rows]


def win_with_detours(player, game, detours):
    """Each is one needless card move, from a cell to another."""
    player.post(f"{game}/moves", player.solution(game)[0])
    for _ in range(detours):
        moves = player.get(game)["legal_moves"]
        player.post(
            f"{game}/moves", next(m for m in moves if m["from"][:4] == m["to"][:4] == "cell")
        )
    return player.win(game)["counts"]["card_moves"]


def test_a_first_try_is_spent_only_in_its_variant(api):
    ann = api.guest(name="Ann")
    plain, relaxed, second = (ann.new_game(deal=1, **more) for more in ({}, RELAXED, RELAXED))
    mirror = Mirror(ann)
    mirror.check()
    ann.win(relaxed)
    assert ranked(ann, plain, relaxed, second) == [True, True, False]
    assert plain.rpartition("/")[2] not in {game_id for _, game_id in mirror.check()}
    assert ranked(ann, ann.new_game(deal=1), ann.new_game(deal=1, **RELAXED)) == [True, False]
    assert (winners(ann, 1), winners(ann, 1, **RELAXED)) == ([], ["Ann"])
    ann.win(plain)
    assert winners(ann, 1) == winners(ann, 1, **RELAXED) == ["Ann"]


def test_ranks_filters_and_removals_keep_to_one_variant(bot):
    for name, variants in (("ann", [{}]), ("bob", [{}, RELAXED]), ("cat", [RELAXED])):
        player = bot.acting_as(name)
        player.patch("/v1/me", {"name": name})
        for variant in variants:
            player.win(player.new_game(deal=1, metadata={"room": "a"}, **variant))
    bot.patch(f"/v1/players/{bot.acting_as('ann').get('/v1/me')['id']}", {"hidden": True})
    for narrowed in ({}, {"metadata": "room:a"}):
        assert winners(bot, 1, **narrowed) == ["bob"]
        assert winners(bot, 1, **narrowed, **RELAXED) == ["bob", "cat"]
        assert player.get("/v1/deals/1/leaderboard", **narrowed)["me"] is None
        board = player.get("/v1/deals/1/leaderboard", limit=1, around="me", **narrowed, **RELAXED)
        assert board["me"]["rank"] == 2

    entry = f"/v1/deals/1/leaderboard/{bot.acting_as('bob').get('/v1/me')['id']}"
    assert bot.refused("DELETE", entry, variant="freecell")["code"] == "not_found"
    assert bot.send("DELETE", entry, **RELAXED).status_code == 204
    assert (winners(bot, 1), winners(bot, 1, **RELAXED)) == (["bob"], ["cat"])


@pytest.mark.parametrize("into", ["guest", "application's player"])
def test_a_merge_takes_a_deal_as_tried_by_both_only_in_one_variant(api, bot, into):
    guest, target = api.guest(), api.guest() if into == "guest" else bot.acting_as("ann")
    kept, lost = guest.new_game(deal=1, **RELAXED), guest.new_game(deal=2)
    own = [target.new_game(deal=1), target.new_game(deal=2), target.new_game(deal=2, **RELAXED)]
    for player, game in [(target, own[0]), (target, own[1]), (guest, kept), (guest, lost)]:
        player.win(game)
    late = target.new_game(deal=1, **RELAXED)
    target.post("/v1/me/merge", {"token": guest.secret})
    assert ranked(target, *own, kept, lost, late) == [True, True, True, True, False, False]
    for number, variant in ((1, {}), (1, RELAXED), (2, {})):
        assert target.get(f"/v1/deals/{number}/leaderboard", **variant)["me"]["rank"] == 1


def candidates(variant):
    for attempt in count():
        digest = hashlib.sha256(f"seahaven-towers daily {variant} {DAY} {attempt}".encode())
        yield int(digest.hexdigest(), 16) % (10**12 - 1) + 1


@pytest.mark.parametrize("variant", list(Variant)[1:], ids=str)
@pytest.mark.parametrize("states", [starts.DEFAULT_STATES, 1])
def test_a_daily_is_the_first_winnable_candidate_whatever_the_budget(
    api, monkeypatch, variant, states
):
    monkeypatch.setattr(starts, "DEFAULT_STATES", states)
    starts.daily_origin.cache_clear()
    first = next(it for it in candidates(variant) if judge_deal(it, variant) is Verdict.WINNABLE)
    daily = api.get(f"/v1/daily/{DAY}", variant=variant)
    assert (daily["deal"], daily["variant"], daily["difficulty"]) == (str(first), variant, None)
    assert daily["position"] == api.get(f"/v1/deals/{first}", variant=variant)["position"]


def test_a_streak_counts_the_dailies_of_one_variant(guest, clock):
    def streaks():
        return [guest.get("/v1/me/stats", variant=it)["daily_streak"]["best"] for it in Variant]

    guest.win(guest.new_game(deal=guest.get("/v1/daily")["deal"], **RELAXED))
    assert streaks() == [0, 0, 0, 0]
    for variant in ("freecell", "freecell", "bakers_game"):
        guest.win(guest.new_game(daily="today", variant=variant))
        clock.advance(86_400)
    assert streaks() == [0, 0, 1, 2]


def test_standings_without_par_rank_by_wins_then_card_moves_then_time(bot, clock, monkeypatch):
    monkeypatch.delattr(pars, "judge_with_par")
    clock.time = datetime(2026, 3, 2, 12, tzinfo=UTC)
    totals = {}
    for name, day, detours in [("d", 2, 1), ("b", 2, 0), ("c", 2, 0), ("a", 2, 1), ("a", 3, 0)]:
        player = bot.acting_as(name)
        game = player.new_game(daily=f"2026-03-0{day}", variant="freecell")
        totals[name] = totals.get(name, 0) + win_with_detours(player, game, 20 * detours)
        clock.advance(60)
    week = {"from": "2026-03-02", "to": "2026-03-08"}
    rows = bot.every("/v1/standings", variant="freecell", limit=1, **week)
    assert [
        (r["player"]["external_id"], r["wins"], r["card_moves"], r["over_par"]) for r in rows
    ] == [(name, 2 if name == "a" else 1, totals[name], None) for name in "abcd"]
    assert bot.acting_as("c").get("/v1/standings", variant="freecell", **week)["me"] == rows[2]
    for other in ({}, {"variant": "bakers_game"}):
        assert bot.every("/v1/standings", **week, **other) == []


@pytest.mark.parametrize("sorted_at_most", [0, 1000], ids=["by period", "by deal"])
def test_statistics_count_one_variant_and_narrow_to_a_deal_or_daily(
    bot, monkeypatch, sorted_at_most
):
    monkeypatch.setattr(statistics, "_SORTED_AT_MOST", sorted_at_most)
    today = bot.get("/v1/daily", **RELAXED)["deal"]
    ann, bob, cat = map(bot.acting_as, ("ann", "bob", "cat"))
    for player, start in [
        (ann, {"daily": "today"} | RELAXED),
        (ann, {"daily": "today"} | RELAXED),
        (bob, {"deal": today} | RELAXED),
        (bob, {"deal": 1} | RELAXED),
        (cat, {"deal": 1}),
        (cat, {"daily": "today"}),
    ]:
        player.win(player.new_game(**start))
    for ending in ("resign", "undo"):
        game = cat.new_game(daily="today", **RELAXED)
        cat.post(f"{game}/batch", {"actions": [cat.solution(game)[0], {"type": ending}]})

    def figures(**query):
        found = bot.get("/v1/stats", **query)
        return [found[name] for name in ("played", "won", "unfinished", "players", "winners")]

    assert figures() == [2, 2, 0, 1, 1]
    assert figures(deal=1) == figures(daily="today") == [1, 1, 0, 1, 1]
    assert figures(**RELAXED) == [5, 4, 1, 3, 2]
    assert figures(deal=today, **RELAXED) == [4, 3, 1, 3, 2]
    assert figures(daily="today", **RELAXED) == [3, 2, 1, 2, 1]
    assert figures(daily="today", deal=1, **RELAXED) == figures(variant="freecell") == [0] * 5
    assert [bob.get("/v1/me/stats", deal=1, **it)["won"] for it in (RELAXED, {})] == [1, 0]
