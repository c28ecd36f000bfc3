"""Play made offline."""

import pytest

from seahaven_towers.store import events
from tests.support.callers import once_before
from tests.support.databases import all_rows
from tests.support.hogs import long_record

IMPORT = "/v1/games/import"


@pytest.fixture
def record(api):
    """A win of deal 1, on 1 March 2025."""
    donor = api.guest()
    game = donor.new_game(deal=1)
    donor.win(game)
    record = donor.get(f"{game}/record")
    donor.delete("/v1/me")
    return dated(record, "2025-03-01T10:00:00Z")


def dated(record, at):
    return record | {"events": [event | {"at": at} for event in record["events"]]}


def test_it_counts_under_its_own_dates_with_no_time_and_no_rank(guest, record):
    plain, counted = guest.post(IMPORT, record), guest.post(IMPORT, record, counted=True)
    assert (plain["counted"], counted["counted"], counted["ranked"]) == (False, True, False)
    stats = guest.get("/v1/me/stats")
    assert [(day["date"], day["won"]) for day in stats["by_day"]] == [("2025-03-01", 1)]
    assert (stats["card_moves"]["best"], stats["seconds"]["best"]) == (
        counted["counts"]["card_moves"],
        None,
    )
    assert guest.every("/v1/deals/1/leaderboard") == []
    assert guest.win(guest.new_game(deal=1))["ranked"]


def test_one_that_is_played_on_still_has_no_time(api, guest):
    donor = api.guest()
    untouched = donor.get(f"{donor.new_game(deal=1)}/record")
    game = f"/v1/games/{guest.post(IMPORT, untouched, counted=True)['id']}"
    assert not guest.win(game)["ranked"]
    stats = guest.get("/v1/me/stats")
    assert (stats["won"], stats["seconds"]["best"]) == (1, None)
    assert guest.post(IMPORT, untouched, counted=True) == guest.get(game)


@pytest.mark.parametrize("long", [False, True])
def test_a_second_import_makes_no_second_game(api, guest, record, database, long):
    record = long_record(guest, events=700) if long else record
    first = guest.send("POST", IMPORT, record, counted=True)
    before = all_rows(database)
    second = guest.send("POST", IMPORT, record | {"metadata": {"a": "b"}}, counted=True)
    assert (first.status_code, second.status_code, second.json()) == (201, 200, first.json())
    other = dated(record, "2025-03-02T10:00:00Z")
    assert guest.refused("POST", IMPORT, other, counted=True)["code"] == "already_imported"
    assert all_rows(database) == before

    assert api.guest().send("POST", IMPORT, record, counted=True).status_code == 201
    guest.delete(first.headers["Location"])
    for again in (record, other):
        assert guest.refused("POST", IMPORT, again, counted=True)["code"] == "not_found"


def test_the_same_times_in_another_zone_are_the_same_events(guest, record):
    guest.post(IMPORT, record, counted=True)
    again = dated(record, "2025-03-01T11:00:00.000+01:00")
    assert guest.send("POST", IMPORT, again, counted=True).status_code == 200


def test_a_key_replays_the_status_too_and_tells_counted_from_plain(guest, record):
    answers = [guest.send("POST", IMPORT, record, counted=True, key=key) for key in "abab"]
    assert [answer.status_code for answer in answers] == [201, 200, 201, 200]
    assert guest.refused("POST", IMPORT, record, key="a")["code"] == "idempotency_key_reused"
    assert guest.post(IMPORT, record, key="c") == guest.post(IMPORT, record, key="c", counted=False)


def test_a_date_that_statistics_could_not_show_is_refused(guest, record):
    ancient = dated(record, "0001-01-01T00:00:00Z")
    assert "events.0.at" in guest.refused("POST", IMPORT, ancient, counted=True)["errors"]
    guest.post(IMPORT, ancient)
    assert guest.get("/v1/me/stats", tz="America/New_York")["played"] == 0


def test_a_game_that_is_deleted_while_its_own_record_is_compared_with_it(guest, monkeypatch):
    game = guest.new_game(deal=1)
    record = guest.get(f"{game}/record")
    once_before(monkeypatch, events, "hints_of", lambda: guest.delete(game))
    imported = guest.post(IMPORT, record, counted=True)  # As if the deletion had come first.
    assert [(it["id"], it["imported"]) for it in guest.every("/v1/games")] == [
        (imported["id"], True)
    ]


def test_an_empty_id_is_refused(guest, record):
    assert "id" in guest.refused("POST", IMPORT, record | {"id": ""}, counted=True)["errors"]


def test_a_game_of_ones_own_from_this_server_counts_once(guest):
    game = guest.new_game(deal=1)
    guest.post(f"{game}/moves", {"card": "8C"})
    early = guest.get(f"{game}/record")
    won = guest.win(game)
    again = guest.send("POST", "/v1/games/import", guest.get(f"{game}/record"), counted=True)
    assert (again.status_code, again.json()["id"]) == (200, won["id"])
    refusal = guest.refused("POST", "/v1/games/import", early, counted=True)
    assert (refusal["code"], refusal["game"]) == ("already_imported", guest.get(game))
    copy = guest.post("/v1/games/import", guest.get(f"{game}/record"))["id"]
    of_copy = guest.get(f"/v1/games/{copy}/record")
    assert guest.post("/v1/games/import", of_copy, counted=True)["id"] == won["id"]
    assert guest.get("/v1/me/stats")["played"] == 1


@pytest.mark.parametrize("importer", [0, 1])
def test_a_game_and_its_import_count_once_after_a_merge(api, importer):
    account, guest = players = api.guest(), api.guest()
    author = players[1 - importer]
    game = author.new_game(deal=1)
    author.win(game)
    players[importer].post("/v1/games/import", author.get(f"{game}/record"), counted=True)
    account.post("/v1/me/merge", {"token": guest.secret})
    assert (account.get("/v1/me/stats")["played"], account.get(game)["counted"]) == (1, True)
