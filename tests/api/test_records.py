import json
import re
from datetime import timedelta

import pytest

from seahaven_towers.api import present
from seahaven_towers.api.admission.usage import Usage
from seahaven_towers.records import exports, imports
from seahaven_towers.store import DatabaseUnavailable, events
from seahaven_towers.writes import loop
from tests.support.commands import invoke
from tests.support.databases import all_rows
from tests.support.hogs import long_record
from tests.support.reference import DATA, layout

IMPORT = "/v1/games/import"


@pytest.fixture
def record(guest):
    game = guest.new_game(deal=1, metadata={"note": "é♥"})
    guest.post(f"{game}/hint")
    guest.post(f"{game}/batch", {"actions": [{"card": "6D"}, {"type": "undo"}, {"card": "8C"}]})
    return guest.get(f"{game}/record")


def test_an_export_imports_whole_into_another_database(
    bot, open_api, open_database, tmp_path, monkeypatch
):
    monkeypatch.setattr(exports, "_EXPORT_PAGE", 2)
    player = bot.acting_as("u1")
    player.win(
        player.new_game(daily="2026-01-31", rules={"sequence_moves": True, "autoplay": False})
    )
    player.new_game(position=layout().to_dict(), metadata={"a": "b"})
    every_action = [{"card": "6D"}, *({"type": t} for t in ("undo", "redo", "restart", "resign"))]
    resigned = player.new_game(deal=1)
    player.post(f"{resigned}/hint")
    player.post(f"{resigned}/batch", {"actions": every_action})
    lines = bot.send("GET", "/v1/export", order="asc").content.splitlines()
    assert len(lines) == 3

    elsewhere = open_api(open_database(f"sqlite:///{tmp_path / 'elsewhere.db'}")).guest()
    for line in lines:
        record = json.loads(line)
        response = elsewhere.send("POST", IMPORT, content=line)
        old, new = f"/v1/games/{record['id']}", response.headers["Location"]
        assert elsewhere.every(f"{new}/events") == bot.every(f"{old}/events")
        own = {name: response.json()[name] for name in ("id", "player")}
        assert elsewhere.get(new) == bot.get(old) | own | {
            "imported": True,
            "counted": False,
            "ranked": False,
        }
        assert elsewhere.get(f"{new}/record") == record | {"id": own["id"], "external_id": None}


def test_an_export_takes_the_history_filters(guest):
    guest.new_game(deal=1), guest.new_game(deal=2)
    assert json.loads(guest.send("GET", "/v1/export", deal=2).text)["deal"] == "2"


def test_an_export_that_breaks_off_says_so(guest, monkeypatch):
    guest.new_game(), guest.new_game()
    read, calls = events.between, []

    def fail_the_second_time(*arguments):
        if calls:
            raise DatabaseUnavailable("gone")
        calls.append(arguments)
        return read(*arguments)

    monkeypatch.setattr(events, "between", fail_the_second_time)
    lines = guest.http.get("/v1/export", headers=guest.headers).text.splitlines()
    assert [json.loads(line).get("code") for line in lines] == [None, "unavailable"]
    assert guest.refused("GET", "/v1/export")["code"] == "unavailable"


@pytest.mark.parametrize("records_read", [1, 2])
@pytest.mark.parametrize("end", ["merged", "revoked", "erased"])
def test_an_export_whose_caller_ends_stops_and_says_so(
    api, guest, bot, monkeypatch, end, records_read
):
    owner = bot.acting_as("ann") if end == "erased" else guest
    reader = api.with_token(guest.post("/v1/me/tokens")["token"]) if end == "revoked" else owner
    owner.new_game(), owner.new_game()
    act = {
        "merged": lambda: bot.acting_as("secret").post("/v1/me/merge", {"token": guest.secret}),
        "revoked": lambda: guest.delete("/v1/me/tokens"),
        "erased": lambda: owner.delete("/v1/me"),
    }[end]
    with monkeypatch.context() as patch:  # The export is the only heavy work, so that none waits.
        patch.setattr(Usage, "queue", lambda _: None)
        show, shown = present.record, []

        def show_and_act(record):
            shown.append(record)
            if len(shown) == records_read:
                act()
            return show(record)

        patch.setattr(present, "record", show_and_act)
        text = reader.http.get("/v1/export", headers=reader.headers).text
    code = "not_found" if end == "erased" else "unauthenticated"
    assert [json.loads(line).get("code") for line in text.splitlines()] == [None] * records_read + [
        code
    ]
    assert "secret" not in text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_record_that_an_editor_saved_imports_the_same(guest, record, encoding):
    text = json.dumps(record, indent="\t", sort_keys=True, ensure_ascii=False) + "\n"
    game = guest.post(IMPORT, content=text.replace("\n", "\r\n").encode(encoding))
    assert guest.get(f"/v1/games/{game['id']}/record") == record | {"id": game["id"]}


def test_a_record_cut_off_anywhere_is_refused_as_such(guest, record):
    data = json.dumps(record, ensure_ascii=False).encode()
    for length in range(1, len(data)):
        problem = guest.refused("POST", IMPORT, content=data[:length])
        assert problem["code"] == "malformed_json"
        assert "cut off" in problem["detail"], data[:length]


@pytest.mark.parametrize(
    ("spoil", "code", "cause"),
    [
        (lambda r: r.update(format=2, novelty=1), "invalid_request", "newer release"),
        (lambda r: r.pop("format"), "invalid_request", "not look like a record"),
        (lambda r: r["events"].pop(), "invalid_request", "do not lead to this position"),
        (lambda r: r.update(status="won"), "invalid_request", "status is playing"),
        (lambda r: r.update(deal="2"), "invalid_request", "not the layout of deal 2"),
        (lambda r: r.update(daily="2026-01-31"), "invalid_request", "not the daily deal"),
        (lambda r: r["events"].pop(0), "invalid_request", "first event must be the deal"),
        (lambda r: r["events"].clear(), "invalid_request", "events"),
        (lambda r: r["events"][2].update(type="deal"), "invalid_request", "Only the first"),
        (lambda r: r["events"][1].update(move=None), "invalid_request", "events.1.move"),
        (lambda r: r["events"][1].update(at="2001-01-01T00:00:00Z"), "invalid_request", "1.at"),
        (lambda r: r["events"][3].update(at="2999-01-01T00:00:00Z"), "invalid_request", "future"),
        (lambda r: r["hints"][0].update(version=9), "invalid_request", "never reach"),
        (lambda r: r["events"][1]["move"].update(card="JD"), "illegal_move", "covered"),
        (lambda r: r["events"][2].update(type="redo"), "nothing_to_redo", "no undone move"),
        (lambda r: r["events"][2].update(type="resign"), "game_over", "resigned"),
        (lambda r: r["start"]["columns"][0].pop(), "invalid_position", "6D is missing"),
    ],
)
def test_a_bad_record_is_refused_by_cause_and_leaves_nothing(
    bot, database, record, spoil, code, cause
):
    before = all_rows(database)
    spoil(record)
    problem = bot.acting_as("new").refused("POST", IMPORT, record, key="k")
    assert problem["code"] == code
    assert cause in problem["detail"]
    assert all_rows(database) == before


@pytest.fixture
def in_parts(guest, monkeypatch):
    """A record that takes four transactions, and a way to act before each but the first."""
    record = long_record(guest, events=10)
    record["hints"] = [{"version": 0, "at": record["events"][0]["at"]}] * 7
    monkeypatch.setattr(imports, "PART", 3)
    commit = imports.commit
    committers = [(imports, "commit"), (loop, "commit_as_either")]

    def between_parts(act):
        def act_and_commit(database, who, write):
            part = getattr(write, "__self__", None)
            if write.__module__ == loop.__name__ or getattr(part, "first", 0):
                with monkeypatch.context() as plainly:
                    for committer in committers:
                        plainly.setattr(*committer, commit)
                    act()
            return commit(database, who, write)

        for committer in committers:
            monkeypatch.setattr(*committer, act_and_commit)

    return record, between_parts


def test_a_long_import_is_stored_in_parts_and_appears_whole(guest, in_parts):
    record, between_parts = in_parts
    seen = []
    between_parts(lambda: seen.append(guest.every("/v1/games")))
    game = guest.post("/v1/games/import", record)
    assert seen == [[], [], []]
    assert guest.get(f"/v1/games/{game['id']}/record") == record | {"id": game["id"]}


def test_an_import_that_fails_part_way_leaves_nothing(guest, database, in_parts):
    record, between_parts = in_parts
    before = all_rows(database)

    def fail():
        raise DatabaseUnavailable("disk full")

    between_parts(fail)
    assert guest.refused("POST", "/v1/games/import", record)["code"] == "unavailable"
    assert all_rows(database) == before


@pytest.mark.parametrize("cleared_by", ["another import", "prune"])
def test_what_a_crash_leaves_of_an_import_is_cleared_later(
    api, guest, database, database_url, in_parts, monkeypatch, cleared_by
):
    record, other = in_parts[0], api.guest()
    with monkeypatch.context() as crash:
        crash.setattr(imports.Import, "close", lambda _: None)
        crash.setattr(loop, "commit_as_either", lambda *_: 1 / 0)
        assert guest.http.post(IMPORT, json=record, headers=guest.headers).is_error

    def unseen_games():
        if cleared_by == "prune":
            invoke("players", "prune", "--idle-days", 30, database_url=database_url)
        else:
            other.post(IMPORT, record)
        return len(all_rows(database)["games"]) - len(other.every("/v1/games"))

    assert unseen_games() == 1, "it may still be under way"
    monkeypatch.setattr(imports, "ABANDONED_AFTER", timedelta(0))
    assert unseen_games() == 0
    assert len(all_rows(database)["events"]) == 11 * len(other.every("/v1/games"))


def test_an_import_that_its_own_retry_overtakes_makes_one_game(guest, database, in_parts):
    record, between_parts = in_parts
    retries = []
    between_parts(lambda: retries.append(guest.post("/v1/games/import", record, key="k")))
    assert guest.post("/v1/games/import", record, key="k") == retries[0]
    assert len(all_rows(database)["games"]) == 1


def test_an_import_whose_player_is_erased_meanwhile_is_refused(bot, database, in_parts):
    record, between_parts = in_parts
    player = bot.acting_as("ann")
    between_parts(lambda: player.delete("/v1/me"))
    assert player.refused("POST", "/v1/games/import", record)["code"] == "not_found"
    assert all_rows(database)["games"] == []
    assert "ann" not in repr(all_rows(database)["players"])


def test_a_space_may_stand_for_the_t_in_a_time(guest):
    record = json.loads((DATA / "record-space-in-times.json").read_text())
    again = guest.get(f"/v1/games/{guest.post('/v1/games/import', record)['id']}/record")
    for part in ("events", "hints"):
        assert [each["at"] for each in again[part]] == [
            each["at"].replace(" ", "T") for each in record[part]
        ]


@pytest.mark.parametrize("offset", ["+00:99", "-00:60", "+24:00"])
def test_an_impossible_offset_is_refused(guest, offset):
    assert (
        "since" in guest.refused("GET", "/v1/games", since=f"2026-01-31T09:30:00{offset}")["errors"]
    )
    assert guest.get("/v1/games", since="2026-01-31 09:30:00 23:59")["items"] == []


REWRITES = {
    "whole numbers as floats": lambda text: re.sub(r"(: \d+)([,}])", r"\1.0\2", text),
    "nulls left out": lambda text: re.sub(r'"(external_id|daily|move)": null, ', "", text),
    "an empty object as a list": lambda text: text.replace('"metadata": {}', '"metadata": []'),
    "an empty list as null": lambda text: text.replace('"hints": []', '"hints": null'),
    **{
        zone: lambda text, zone=zone: re.sub(r'(:[\d.]+)Z"', rf'\g<1>{zone}"', text)
        for zone in ("+0000", "+00", " +0000", " UTC", "Z[UTC]", "000Z")
    },
}


@pytest.mark.parametrize("rewrite", REWRITES.values(), ids=REWRITES)
def test_a_record_that_another_json_library_wrote_imports_the_same(guest, rewrite):
    game = guest.new_game(deal=1)
    guest.post(f"{game}/moves", {"card": "8C"})
    record = guest.get(f"{game}/record")
    text = rewrite(json.dumps(record))
    assert text != json.dumps(record)
    again = guest.get(f"/v1/games/{guest.post('/v1/games/import', content=text)['id']}/record")
    assert again | {"id": record["id"]} == record
