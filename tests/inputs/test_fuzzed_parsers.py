"""Cursors and records, fuzzed. The card and board parsers are fuzzed with the rules."""

import copy
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seahaven_towers.api import paging
from tests.support.databases import all_rows

KINDS = {
    paging.GAMES: "/v1/games",
    paging.MOVES: "{game}/moves",
    paging.EVENTS: "{game}/events",
    paging.LEADERBOARD: "/v1/deals/1/leaderboard",
}
BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
ODD_VALUES = [
    *(None, True, -1, 0, 1.5, 2**31, 10**30, "", "\0", "\ud800", [], [[]], {}, {"": {}}),
    *("AS", "cell:0", "deal", "move", "resign", "won", "2", "0001-01-01", "9999-12-31"),
    *("seahaven", "bakers_game", "column:9"),
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "0001-01-01T00:00:00Z"),
]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.sampled_from(list(KINDS)), st.text() | st.text(BASE64 + "=+/ ", max_size=30))
def test_any_text_is_a_cursor_that_reads_back_or_is_refused(kind, text):
    try:
        key = kind.read(text)
    except ValueError:
        return
    assert kind.write(key) == text


def test_a_tampered_cursor_gives_a_page_or_is_refused(api, guest):
    for player in (api.guest(), guest):
        game = player.new_game(deal=1)
        player.win(game)
    guest.new_game()
    chance, statuses = random.Random(1), set()
    for path in (template.format(game=game) for template in KINDS.values()):
        cursor = guest.get(path, limit=1)["next_cursor"]
        for _ in range(60):
            place = chance.randrange(len(cursor))
            tampered = cursor[:place] + chance.choice(BASE64) + cursor[place + 1 :]
            statuses.add(guest.send("GET", path, cursor=tampered).status_code)
    assert statuses == {200, 422}


def places_in(value):
    """Each container in a JSON value, with each of its keys."""
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield value, key
        yield from places_in(value[key])


@pytest.mark.parametrize(("variant", "card"), [("seahaven", "6D"), ("freecell", "6S")])
def test_a_tampered_record_imports_faithfully_or_leaves_nothing(
    guest, database, pytestconfig, variant, card
):
    game = guest.new_game(deal=1, variant=variant, metadata={"a": "b"})
    guest.post(f"{game}/hint")
    actions = [{"card": card}, *({"type": t} for t in ("undo", "redo", "restart", "resign"))]
    guest.post(f"{game}/batch", {"actions": actions})
    original, chance, imported = guest.get(f"{game}/record"), random.Random(1), 0
    for _ in range(20_000 if pytestconfig.getoption("--long") else 600):
        record = copy.deepcopy(original)
        container, key = chance.choice(list(places_in(record)))
        if chance.random() < 0.2:
            del container[key]
        else:
            container[key] = chance.choice(ODD_VALUES)
        response = guest.send("POST", "/v1/games/import", content=json.dumps(record))
        if response.is_success:
            imported += 1
            stored = guest.get(f"{response.headers['Location']}/record")
            assert stored["events"] == [{"move": None} | event for event in record["events"]]
            for field in ("hints", "position", "status", "metadata"):
                assert (stored[field] or None) == (record[field] or None)
    assert 0 < imported == len(all_rows(database)["games"]) - 1
