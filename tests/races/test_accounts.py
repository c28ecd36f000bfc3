"""What hiding, erasure, merges and pruning do to a race."""

from datetime import timedelta

import pytest

from seahaven_towers.accounts import erasure, race_entries
from tests.support.databases import all_rows
from tests.support.races import OPEN, deal, id_of, new_race, row_path, rows


def test_a_hidden_player_is_left_out_for_everyone_else(bot):
    ann, bob = (bot.acting_as(name) for name in ("ann", "bob"))
    race = new_race(ann, bob, **OPEN)
    hidden = ann.win(deal(ann, race))["player"]
    bot.patch(f"/v1/players/{hidden['id']}", {"hidden": True})
    for viewer, ranks, own in ((ann, [1, 2], 1), (bob, [1], 1)):
        seen = viewer.get(race)
        assert ([row["rank"] for row in seen["leaders"]], seen["me"]["rank"]) == (ranks, own)
        assert (seen["entrant_count"], bool(seen["host"])) == (len(ranks), viewer is ann)


def test_an_erased_players_rows_go_and_the_ranks_close_up(ann, bob, database, monkeypatch, clock):
    monkeypatch.setattr(race_entries, "RACES_AT_ONCE", 2)
    races = [new_race(ann, bob, **OPEN) for _ in range(3)]
    ann.win(deal(ann, races[0]))
    clock.advance(600)
    bob.post("/v1/races", {"rematch_of": id_of(races[0])}, key="first")
    ann.post("/v1/races", {"rematch_of": id_of(races[0])}, key="second")
    ann.delete("/v1/me")
    for race in races:
        assert rows(bob, race, "state") == [("Bob", "ready")]
        assert (bob.get(race)["host"], bob.get(race)["status"]) == (None, "finished")
    assert "Ann" not in str(all_rows(database))


def test_a_merged_guests_rows_and_hosting_pass_to_another_guest(ann, bob):
    waiting, passed, shared = new_race(ann), new_race(ann, **OPEN), new_race(ann, bob, **OPEN)
    game = deal(ann, passed)
    ann.win(deal(ann, shared))
    bob.post("/v1/me/merge", {"token": ann.secret})
    assert [bob.get(race)["host"]["name"] for race in (waiting, passed, shared)] == ["Bob"] * 3
    assert rows(bob, shared, "state") == [("Bob", "ready")]
    assert deal(bob, passed) == game
    bob.win(game)
    assert rows(bob, passed, "state") == [("Bob", "won")]


def test_the_game_of_an_entry_that_a_merge_dropped_counts_no_longer(ann, bob, cat):
    race = new_race(ann, bob, cat, **OPEN)
    dropped, kept = deal(ann, race), deal(bob, race)
    bob.post("/v1/me/merge", {"token": ann.secret})
    bob.win(dropped)
    assert (bob.get(race)["me"]["state"], deal(bob, race)) == ("playing", kept)


def test_a_merge_into_an_applications_player_takes_the_games_and_not_the_rows(ann, bob, bot):
    race, member = new_race(ann, bob, **OPEN), bot.acting_as("ann")
    game = deal(ann, race)
    member.post("/v1/me/merge", {"token": ann.secret})
    assert member.win(game)["race"] == id_of(race)
    assert rows(bob, race) == [("Bob",)]
    assert member.every("/v1/races") == []


def test_races_are_pruned_with_their_idle_guests(ann, bob, cat, database, clock):
    new_race(ann)
    deal(ann, new_race(ann, **OPEN))
    far_off = new_race(bob, starts_at=(clock.time + timedelta(days=200)).isoformat())
    joined = new_race(ann)
    clock.advance(100 * 86_400)
    cat.post(f"{joined}/entrants")

    list(erasure.prune(database, clock.time - timedelta(days=30), dry_run=False))
    erasure.remove_deserted_races(database)
    assert ann.refused("GET", "/v1/me")["code"] == "unauthenticated"
    assert (rows(bob, far_off), cat.get(joined)["host"]["name"]) == ([("Bob",)], "Cat")
    assert len(all_rows(database)["races"]) == 2


WORDS = {"name": "Ann's party", "metadata": {"phone": "555"}}


def test_when_a_guest_host_leaves_the_name_stays_and_the_metadata_goes(ann, bob, database):
    race = new_race(ann, bob, **WORDS)
    ann.delete(row_path(race, ann))
    assert (bob.get(race)["name"], bob.get(race)["metadata"]) == (WORDS["name"], {})
    assert "phone" not in str(all_rows(database)["races"])


def test_an_applications_next_host_is_not_shown_the_metadata_but_the_key_is(api, bot):
    ann, bob = bot.acting_as("ann"), bot.acting_as("bob")
    race = new_race(ann, bob, **WORDS)
    ann.delete(row_path(race, ann))
    assert api.with_token(bob.post("/v1/me/tokens")["token"]).get(race)["metadata"] == {}
    assert bot.get(race)["metadata"] == WORDS["metadata"]
    ann.delete("/v1/me")
    assert (bot.get(race)["name"], bot.get(race)["metadata"]) == (None, {})


@pytest.mark.parametrize("end", ["erased", "merged and erased", "pruned"])
def test_a_races_words_go_with_their_author_from_rematches_too(ann, bob, cat, clock, database, end):
    race = new_race(ann, bob, **WORDS, **OPEN)
    clock.advance(600)
    body = {"rematch_of": id_of(race), "metadata": {"own": "1"}}
    rematch = f"/v1/races/{bob.post('/v1/races', body, key='k')['id']}"
    assert bob.get(rematch)["name"] == WORDS["name"]
    if end == "pruned":
        list(erasure.prune(database, clock.time, dry_run=False))
    elif end == "erased":
        ann.delete("/v1/me")
    else:
        cat.post("/v1/me/merge", {"token": ann.secret})
        assert cat.get(race) | WORDS == cat.get(race)
        cat.delete("/v1/me")
    shown = bob.get(race), bob.get(rematch), bob.post("/v1/races", body, key="k")
    assert [each["name"] for each in shown] == [None] * 3
    assert shown[1]["metadata"] == {"own": "1"}
    assert "phone" not in str(all_rows(database)["races"])
