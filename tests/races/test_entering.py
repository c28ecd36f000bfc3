"""Making a race, entering it, starting it and asking for a rematch."""

from datetime import datetime, timedelta

import pytest

from seahaven_towers.players import applications
from tests.support.races import AT_ONCE, OPEN, deal, id_of, new_race, row_path, rows


def code_of(player, method, path, body=None, **options):
    return player.refused(method, path, body, **options)["code"]


def test_a_player_who_makes_a_race_is_its_host_and_first_entrant(ann):
    made = ann.send("POST", "/v1/races", {"name": "Lunch", "metadata": {"room": "7"}})
    race = made.json()
    assert made.status_code == 201
    assert race == ann.get(made.headers["Location"])
    assert (race["host"]["name"], race["me"]["state"], race["status"]) == (
        "Ann",
        "ready",
        "waiting",
    )
    assert race["leaders"] == [race["me"]]
    defaults = {"rank_by": "seconds", "time_limit": 600, "duration": 600, "max_entrants": 100}
    assert race | defaults | {"late_entry": False, "starts_at": None, "entrant_count": 1} == race


def test_a_key_alone_makes_a_race_with_no_host_and_lists_them_all(bot):
    ours, theirs = new_race(bot), new_race(bot.acting_as("ann"))
    assert (bot.get(ours)["host"], bot.get(ours)["entrant_count"]) == (None, 0)
    assert [race["id"] for race in bot.every("/v1/races", limit=1)] == [id_of(theirs), id_of(ours)]
    assert [race["id"] for race in bot.acting_as("ann").every("/v1/races")] == [id_of(theirs)]
    assert bot.acting_as("bob").every("/v1/races") == []
    assert code_of(bot, "POST", f"{ours}/entrants") == code_of(bot, "POST", "/v1/games")


def test_a_repeated_request_makes_one_race(ann, bot):
    for maker in (ann, bot, bot.acting_as("ann")):
        first, second = (maker.send("POST", "/v1/races", {}, key="k") for _ in range(2))
        assert (second.status_code, second.json()) == (201, first.json())
        assert second.headers["Idempotent-Replayed"] == "true"
        reused = code_of(maker, "POST", "/v1/races", {"name": "x"}, key="k")
        assert reused == "idempotency_key_reused"
    assert (len(ann.every("/v1/races")), len(bot.every("/v1/races"))) == (1, 2)


@pytest.mark.parametrize(
    "body",
    [
        {"time_limit": 0},
        {"duration": 31 * 86_400 + 1},
        {"max_entrants": 10_001},
        {"rank_by": "luck"},
        {"difficulty": "fiendish"},
        {"starts_at": "2999-01-01T00:00:00Z"},
        {"starts_at": "soon"},
        {"name": "x" * 65},
        {"rematch_of": "k3VfN8sYp1HdQ6"},
        {"deal": 1},
    ],
    ids=str,
)
def test_bad_input_names_its_field(ann, body):
    assert ann.refused("POST", "/v1/races", body)["errors"].keys() == body.keys()


def test_only_its_community_finds_a_race(ann, bot, database):
    other = bot.with_token(applications.create(database, "other"))
    ours, guests = new_race(bot), new_race(ann)
    for outsider, race in ((ann, ours), (other.acting_as("x"), ours), (bot.acting_as("x"), guests)):
        for request in ("GET ", "DELETE ", "POST /start", "POST /entrants", "GET /entrants"):
            method, rest = request.split(" ")
            assert code_of(outsider, method, race + rest) == "not_found"
        assert code_of(outsider, "POST", "/v1/games", {"race": id_of(race)}) == "not_found"


def test_metadata_is_for_the_host_and_keys(ann, bob, bot):
    race = new_race(ann, bob, metadata={"room": "7"})
    assert ann.get(race)["metadata"] == {"room": "7"}
    assert "metadata" not in bob.get(race)
    token = bot.acting_as("ann").post("/v1/me/tokens", {"scope": "play"})["token"]
    body = {"metadata": {"a": "b"}}
    assert code_of(bot.with_token(token), "POST", "/v1/races", body) == "forbidden"


def test_entry_ends_when_the_race_is_full_or_has_started(ann, bob, cat, clock):
    full, started = new_race(ann, max_entrants=2), new_race(ann)
    assert [bob.send("POST", f"{full}/entrants").status_code for _ in range(2)] == [201, 200]
    assert "is full" in cat.refused("POST", f"{full}/entrants")["detail"]

    assert code_of(bob, "POST", f"{started}/start") == "forbidden"
    starts_at = ann.post(f"{started}/start")["starts_at"]
    assert datetime.fromisoformat(starts_at) == clock.time + timedelta(seconds=3)
    clock.advance(2.999)
    assert ann.post(f"{started}/start")["starts_at"] == starts_at
    assert bob.post(f"{started}/entrants")["status"] == "waiting"
    assert code_of(bob, "POST", "/v1/games", {"race": id_of(started)}) == "race_not_started"
    clock.advance(0.001)
    assert bob.get(started)["status"] == "running"
    assert "has started" in cat.refused("POST", f"{started}/entrants")["detail"]
    assert code_of(cat, "POST", "/v1/games", {"race": id_of(started)}) == "race_closed"
    assert code_of(ann, "DELETE", started) == "race_closed"
    assert code_of(bob, "DELETE", row_path(started, bob)) == "race_closed"


def test_whoever_left_may_come_back_and_whoever_was_removed_may_not(ann, bob, cat):
    race = new_race(ann, bob, cat)
    assert code_of(bob, "DELETE", row_path(race, cat)) == "forbidden"
    bob.delete(row_path(race, bob))
    ann.delete(row_path(race, cat))
    assert bob.post(f"{race}/entrants")["entrant_count"] == 2
    assert code_of(cat, "POST", f"{race}/entrants") == "race_closed"
    assert (cat.get(race)["me"], cat.every("/v1/races")) == (None, [])


def test_whoever_has_not_dealt_may_leave_a_challenge_and_free_their_place(ann, bob, cat):
    race = new_race(ann, bob, **OPEN, max_entrants=2)
    ann.win(deal(ann, race))
    assert code_of(ann, "DELETE", row_path(race, bob)) == "race_closed"
    for friend in (bob, cat):
        friend.post(f"{race}/entrants")
        friend.delete(row_path(race, friend))
        assert (rows(ann, race), ann.get(race)["status"]) == ([("Ann",)], "running")
    deal(bob, race)
    for player in (ann, bob):
        assert code_of(player, "DELETE", row_path(race, player)) == "race_closed"


def test_nobody_leaves_a_finished_challenge(ann, bob, clock):
    race = new_race(ann, bob, **OPEN, duration=60)
    clock.advance(60)
    assert code_of(bob, "DELETE", row_path(race, bob)) == "race_closed"


def test_a_challenge_goes_on_without_a_host_who_leaves(ann, bob, cat):
    race = new_race(ann, bob, **OPEN, max_entrants=2)
    ann.delete(row_path(race, ann))
    for player in (bob, cat):
        player.win(deal(player, race))
    assert (bob.get(race)["host"], bob.get(race)["status"]) == (None, "finished")


def test_the_list_of_races_is_sent_again_only_when_it_has_changed(ann, bob, clock):
    race = new_race(ann, bob)
    known = {"If-None-Match": bob.send("GET", "/v1/races").headers["ETag"]}
    clock.advance(1)
    same = bob.send("GET", "/v1/races", headers=known)
    assert same.status_code == 304
    assert int(same.headers["Seahaven-Time"]) == round(clock.time.timestamp() * 1000)
    ann.post(f"{race}/start")
    assert bob.send("GET", "/v1/races", headers=known).json()["items"][0]["starts_at"]


def test_a_key_removes_an_entrant_at_any_time(bot):
    race, cheat = new_race(bot, **OPEN), bot.acting_as("cheat")
    game = deal(cheat, race)
    bot.delete(row_path(race, cheat))
    cheat.win(game)
    assert rows(bot, race) == []
    assert code_of(cheat, "POST", "/v1/games", {"race": id_of(race)}) == "race_closed"


def test_the_earliest_entrant_follows_the_host_and_the_last_to_leave_cancels(ann, bob, cat):
    race = new_race(ann, cat, bob)
    ann.delete(row_path(race, ann))
    assert bob.get(race)["host"]["name"] == "Cat"
    cat.delete("/v1/me")
    assert bob.get(race)["host"]["name"] == "Bob"
    bob.delete(row_path(race, bob))
    assert code_of(bob, "GET", race) == "not_found"


def test_a_rematch_inherits_the_settings_and_is_made_once(ann, bob, cat, clock):
    settings = {"name": "Best of three", "rank_by": "card_moves", "time_limit": 60, "duration": 90}
    race = new_race(ann, bob, **settings, **OPEN, difficulty="easy", metadata={"a": "b"})
    body = {"rematch_of": id_of(race)}
    assert "rematch_of" in ann.refused("POST", "/v1/races", body)["errors"]
    clock.advance(90)
    assert "rematch_of" in cat.refused("POST", "/v1/races", body)["errors"]

    first = bob.send("POST", "/v1/races", body, key="k")
    clock.advance(1)
    second = ann.send("POST", "/v1/races", body, key="k")
    made = first.json()
    assert (first.status_code, second.status_code, second.json()["id"]) == (201, 200, made["id"])
    assert made | settings | {"difficulty": "easy", "starts_at": None, "metadata": {}} == made
    assert rows(ann, first.headers["Location"]) == [("Bob",), ("Ann",)]
    assert ann.post("/v1/races", body, key="k") == second.json()
    assert cat.get(race)["rematch"] == made["id"]

    bob.delete(first.headers["Location"])
    assert ann.get(race)["rematch"] is None
    ann.post("/v1/races", body | {"late_entry": False, "starts_at": AT_ONCE})
    assert code_of(bob, "POST", "/v1/races", body) == "race_closed"


def test_a_rematch_does_not_wait_for_someone_who_never_dealt(ann, bob, cat, clock):
    race = new_race(ann, bob, cat)
    body = {"rematch_of": id_of(race)}
    ann.post(f"{race}/start")
    clock.advance(3)
    assert code_of(ann, "POST", "/v1/races", body) == "invalid_request"
    anns, bobs = deal(ann, race), deal(bob, race)
    ann.win(anns)
    assert code_of(ann, "POST", "/v1/races", body) == "invalid_request"
    bob.post(f"{bobs}/resign")

    rematch = ann.post("/v1/races", body)["id"]
    earlier = cat.get(race)
    assert (earlier["status"], earlier["deal"], earlier["rematch"]) == ("running", None, rematch)
    assert code_of(bob, "GET", anns) == "not_found"
    cats = deal(cat, race)
    assert bob.post("/v1/races", body)["id"] == rematch
    cat.win(cats)
    assert cat.get(race)["status"] == "finished"


def test_a_race_with_late_entry_has_no_rematch_before_its_end(ann):
    race = new_race(ann, **OPEN)
    ann.win(deal(ann, race))
    assert code_of(ann, "POST", "/v1/races", {"rematch_of": id_of(race)}) == "invalid_request"


def test_a_challenge_can_be_cancelled_until_it_is_answered(ann, bob):
    answered, unanswered = new_race(ann, bob, **OPEN), new_race(ann, **OPEN)
    game = deal(ann, unanswered)
    assert code_of(ann, "DELETE", answered) == "race_closed"
    assert code_of(bob, "DELETE", unanswered) == "forbidden"
    ann.delete(unanswered)
    assert code_of(bob, "GET", unanswered) == "not_found"
    assert ann.win(game)["status"] == "won"


def test_history_is_filtered_by_race(bot):
    ann, bob = bot.acting_as("ann"), bot.acting_as("bob")
    race, other = new_race(bot, **OPEN), new_race(bot, **OPEN)
    anns, bobs = id_of(deal(ann, race)), id_of(deal(bob, race))
    deal(ann, other)
    ann.new_game()
    for caller, games in ((ann, [anns]), (bot, [bobs, anns])):
        assert [game["id"] for game in caller.every("/v1/games", race=id_of(race))] == games
        for path, heading in (("/v1/export", 0), ("/v1/tables/games", 1)):
            lines = caller.send("GET", path, race=id_of(race)).text.splitlines()[heading:]
            assert all(game in line for game, line in zip(games, lines, strict=True))
    assert "race" in ann.refused("GET", "/v1/games", race="nonsense")["errors"]


def test_rows_come_in_pages_and_around_the_caller(bot):
    players = [bot.acting_as(str(number)) for number in range(25)]
    race = new_race(bot, *players)
    last = players[-1].get(race)
    assert (len(last["leaders"]), last["me"]["rank"], last["entrant_count"]) == (20, 25, 25)
    everyone = bot.every(f"{race}/entrants", limit=7)
    assert [row["player"]["external_id"] for row in everyone] == list(map(str, range(25)))
    assert [row["rank"] for row in everyone] == list(range(1, 26))
    assert players[12].get(f"{race}/entrants", around="me", limit=5)["items"] == everyone[10:15]


def test_a_key_repeats_its_answer_after_the_race_is_cancelled_and_makes_no_other(api):
    host = api.guest()
    race = host.post("/v1/races", {}, key="k")
    host.delete(f"/v1/races/{race['id']}")
    assert host.post("/v1/races", {}, key="k") == race
    assert host.every("/v1/races") == []
