import random

import pytest

from seahaven_towers.games import timeline
from seahaven_towers.rules import deal
from tests.support.reference import ALL_RULES, layout

NEARLY_WON = layout("KS JS QS").to_dict()


def as_json(rules):
    return {"sequence_moves": rules.sequence_moves, "autoplay": rules.autoplay}


def test_a_new_game(guest):
    response = guest.send("POST", "/v1/games", {"deal": 2})
    game = response.json()
    assert (response.status_code, response.headers["Location"]) == (201, f"/v1/games/{game['id']}")
    assert (game["deal"], game["version"], game["status"]) == ("2", 0, "playing")
    assert game["rules"] == {"sequence_moves": False, "autoplay": True}
    assert game.pop("start") == deal(2).to_dict()
    assert game.pop("steps") == [
        {"card": "AD", "from": "column:1", "to": "foundation", "auto": True},
        {"card": "AS", "from": "column:8", "to": "foundation", "auto": True},
    ]
    assert game["counts"]["card_moves"] == sum(game["position"]["foundations"].values()) == 2
    assert guest.get(response.headers["Location"]) == game


def test_a_game_without_a_start_is_a_random_deal(guest):
    first, second = guest.post("/v1/games"), guest.post("/v1/games", {})
    assert first["deal"] != second["deal"]
    assert first["start"] == deal(first["deal"]).to_dict()


def test_the_largest_deal_number_is_exact_as_an_integer(guest):
    assert guest.get(guest.new_game(deal=10**20 - 1))["deal"] == "9" * 20


@pytest.mark.parametrize("rules", ALL_RULES, ids=repr)
def test_deal_1_is_won_move_by_move(guest, rules):
    game = guest.new_game(deal="1", rules=as_json(rules))
    solution = guest.solution(game)
    for version, move in enumerate(solution):
        state = guest.post(f"{game}/moves", move | {"version": version})
    assert (state["status"], state["legal_moves"], state["can_undo"]) == ("won", [], False)
    assert state["finished_at"] == state["updated_at"]
    assert [row["move"] for row in guest.every(f"{game}/moves", limit=7)] == solution
    assert guest.refused("POST", f"{game}/undo")["code"] == "game_over"


def test_an_illegal_move_says_why_and_changes_nothing(guest):
    game = guest.new_game(deal=1)
    before = guest.get(game)
    problem = guest.refused("POST", f"{game}/moves", {"card": "6♦", "to": "column:1"})
    assert (problem["code"], problem["reason"]) == ("illegal_move", "wrong_suit")
    assert problem["detail"] == "Only the 7 of spades can go on the 8 of spades."
    assert "index" not in problem
    assert guest.get(game) == before


def test_a_run_that_is_too_long_gives_the_limit(guest):
    position = layout("KD KS QS JS", "TS QD", cells="KH QH JD").to_dict()
    game = guest.new_game(position=position, rules={"sequence_moves": True, "autoplay": False})
    problem = guest.refused("POST", f"{game}/moves", {"card": "KS", "to": "column"})
    assert (problem["reason"], problem["limit"]) == ("sequence_too_long", 2)


def test_undo_goes_back_past_automatic_moves_and_they_do_not_fire_again(guest):
    game = guest.new_game(position=layout("KS 9S TS", "JS QS").to_dict())
    before = guest.get(game)
    moved = guest.post(f"{game}/moves", {"card": "TS", "to": "cell"})
    assert [(step["card"], step["auto"]) for step in moved["steps"]] == [
        ("TS", False),
        ("9S", True),
        ("TS", True),
    ]
    undone = guest.post(f"{game}/undo")
    assert undone["position"] == guest.get(game)["position"] == before["position"]
    backwards = [step | {"from": step["to"], "to": step["from"]} for step in moved["steps"][::-1]]
    assert undone["steps"] == backwards
    redone = guest.post(f"{game}/redo")
    assert (redone["position"], redone["steps"]) == (moved["position"], moved["steps"])


def test_what_ends_the_undo_and_redo_lines(guest):
    game = guest.new_game(deal=1)
    assert guest.refused("POST", f"{game}/undo")["code"] == "nothing_to_undo"
    guest.post(f"{game}/batch", {"actions": [{"card": "6D"}, {"type": "undo"}, {"card": "8S"}]})
    assert guest.refused("POST", f"{game}/redo")["code"] == "nothing_to_redo"
    guest.post(f"{game}/batch", {"actions": [{"card": "6D"}, {"type": "undo"}]})
    restarted = guest.post(f"{game}/restart")
    assert (restarted["can_undo"], restarted["can_redo"], restarted["steps"]) == (False, False, [])
    assert restarted["counts"] == {
        "moves": 0,
        "card_moves": 0,
        "total_moves": 3,
        "undos": 2,
        "restarts": 1,
        "hints": 0,
    }


@pytest.mark.parametrize("rules", ALL_RULES, ids=repr)
def test_any_mix_of_actions_agrees_with_two_plain_stacks(guest, rules):
    chance, start = random.Random(repr(rules)), {"deal": 2, "rules": as_json(rules)}
    game = guest.new_game(**start)
    state, line, undone = guest.get(game), [], []
    positions = [state["position"]]
    for _ in range(60):
        choices = ["move"] * 6 * bool(state["legal_moves"]) + ["restart"]
        action = chance.choice(choices + ["undo"] * 5 * bool(line) + ["redo"] * 5 * bool(undone))
        if action == "move":
            line, undone = [*line, chance.choice(state["legal_moves"])], []
            state = guest.post(f"{game}/moves", line[-1])
        else:
            state = guest.post(f"{game}/{action}")
        if action == "undo":
            undone.append(line.pop())
        elif action == "redo":
            line.append(undone.pop())
        elif action == "restart":
            line, undone = [], []
        positions.append(state["position"])

        assert [row["move"] for row in guest.every(f"{game}/moves", limit=3)] == line
        replayed = guest.post("/v1/validate", start | {"moves": line})
        assert (state["position"], state["legal_moves"]) == (
            replayed["position"],
            replayed["legal_moves"],
        )
        assert (state["can_undo"], state["can_redo"]) == (bool(line), bool(undone))
        assert state["counts"]["moves"] == len(line)
        assert state["counts"]["card_moves"] == len(replayed["steps"])

    log = guest.every(f"{game}/events", limit=25)
    assert [event["position"] for event in log] == positions
    actions = [event["move"] or {"type": event["type"]} for event in log[1:]]
    again = guest.post(f"{guest.new_game(**start)}/batch", {"actions": actions})
    assert (again["position"], again["counts"]) == (state["position"], state["counts"])


@pytest.mark.parametrize(
    ("position", "autoplay", "route", "body"),
    [
        (layout("KS").to_dict(), False, "moves", {"card": "KS"}),
        (NEARLY_WON, True, "moves", {"card": "QS"}),
        (NEARLY_WON, True, "batch", {"actions": [{"card": "QS"}]}),
        (layout("KS QS JS").to_dict(), True, None, None),
        (layout().to_dict(), False, None, None),
    ],
    ids=["move", "autoplay", "batch", "opening autoplay", "already won"],
)
def test_a_win_is_recorded_whichever_way_it_comes(guest, position, autoplay, route, body):
    game = guest.new_game(position=position, rules={"autoplay": autoplay})
    if route:
        guest.post(f"{game}/{route}", body)
    [won] = guest.every("/v1/games", status="won")
    assert (won["version"], won["stuck"]) == (int(bool(route)), False)
    assert won["finished_at"]


def test_a_stuck_game_can_still_be_undone(guest):
    game = guest.new_game(deal=1)
    state = guest.post(f"{game}/batch", {"actions": [{"card": "6D"}, {"card": "4D"}]})
    while not state["stuck"]:
        state = guest.post(f"{game}/moves", state["legal_moves"][0])
    assert state["status"] == "playing"
    assert not guest.post(f"{game}/undo")["stuck"]


def test_resigning_is_final(guest):
    game = guest.new_game(deal=1)
    moved = guest.post(f"{game}/moves", {"card": "6D"})
    resigned = guest.post(f"{game}/resign")
    assert (resigned["status"], resigned["version"], resigned["steps"]) == ("resigned", 2, [])
    assert (resigned["position"], resigned["legal_moves"]) == (moved["position"], [])
    assert len(guest.every(f"{game}/moves")) == 1
    for route in ("undo", "redo", "restart", "resign", "hint"):
        assert guest.refused("POST", f"{game}/{route}")["code"] == "game_over"


@pytest.mark.parametrize(
    ("second", "code"),
    [
        ({"card": "JD"}, "illegal_move"),
        ({"type": "redo"}, "nothing_to_redo"),
        ({"card": "1X"}, "invalid_request"),
        ({"type": "undo", "card": "6D"}, "invalid_request"),
        ({}, "invalid_request"),
    ],
)
def test_a_batch_is_all_or_nothing(guest, second, code):
    game = guest.new_game(deal=1)
    problem = guest.refused("POST", f"{game}/batch", {"actions": [{"card": "6D"}, second]})
    assert (problem["code"], problem["index"]) == (code, 1)
    assert len(guest.every(f"{game}/events")) == 1


def test_the_log_and_any_past_position(guest):
    game = guest.new_game(deal=1)
    others = [{"type": kind} for kind in ("undo", "redo", "restart", "resign")]
    guest.post(f"{game}/batch", {"actions": [{"card": "6D"}, *others]})
    log = guest.every(f"{game}/events", limit=2)
    assert [e["type"] for e in log] == ["deal", "move", "undo", "redo", "restart", "resign"]
    assert [guest.get(f"{game}/events/{version}") for version in range(6)] == log
    assert guest.every(f"{game}/events", after=2, limit=1) == log[3:]
    assert guest.every(f"{game}/events", after=2**31 - 1) == []
    assert guest.refused("GET", f"{game}/events/6")["code"] == "not_found"


@pytest.mark.slow
def test_a_game_at_its_limit_can_only_be_resigned_and_still_travels(guest):
    game = guest.new_game(deal=1)
    for _ in range(timeline.MAX_EVENTS // 1000):
        guest.post(f"{game}/batch", {"actions": [{"card": "6D"}, {"type": "undo"}] * 500})
    assert guest.refused("POST", f"{game}/moves", {"card": "6D"})["code"] == "game_too_long"
    assert guest.post(f"{game}/resign")["version"] == 10_001
    record = guest.get(f"{game}/record")
    assert guest.post("/v1/games/import", record)["version"] == 10_001


def test_validate_gives_a_games_refusals_and_stores_nothing(api, guest):
    illegal = api.refused("POST", "/v1/validate", {"deal": 1, "moves": [{"card": "JD"}]})
    assert (illegal["reason"], illegal["index"]) == ("card_covered", 0)
    start = {"position": NEARLY_WON}
    assert guest.post("/v1/validate", start | {"moves": [{"card": "QS"}]})["won"]
    late = api.refused("POST", "/v1/validate", start | {"moves": [{"card": "QS"}] * 2})
    assert (late["code"], late["index"]) == ("game_over", 1)
    assert guest.every("/v1/games") == []


@pytest.mark.parametrize(
    "typed",
    [
        {"card": "8C", "to": "9C"},
        {"card": "8♣", "to": "9♣"},
        {"card": "8c", "from": "Column:6", "to": "COLUMN:9"},
        {"from": "column:6", "to": "Column"},
        {"from": "column:6", "count": 1},
    ],
)
def test_a_move_is_taken_as_people_type_it(guest, typed):
    exact = {"card": "8C", "from": "column:6", "to": "column:9", "count": 1}
    for action, body in ("moves", typed), ("batch", {"actions": [typed]}):
        game = guest.new_game(deal=1)
        guest.post(f"{game}/{action}", body)
        assert guest.every(f"{game}/moves")[0]["move"] == exact
    assert guest.post("/v1/analysis", {"deal": 1, "moves": [typed]})["line"][0]["move"] == exact


def test_a_move_needs_a_card_or_a_place_to_take_one_from(guest):
    game = guest.new_game(deal=1)
    assert guest.refused("POST", f"{game}/moves", {"to": "9C"})["errors"].keys() == {"card"}
    problem = guest.refused("POST", f"{game}/batch", {"actions": [{"type": "move", "to": "9C"}]})
    assert (problem["errors"].keys(), problem["index"]) == ({"actions.0.card"}, 0)
    assert guest.refused("POST", f"{game}/moves", {"from": "cell:3"})["reason"] == "wrong_source"


@pytest.mark.parametrize(
    ("card", "typed", "place"),
    [
        *(("8C", typed, "cell:2") for typed in ("free cell", "freecell", "Tower", "cell 2")),
        ("8C", "Free-cell #3", "cell:3"),
        *(("8C", typed, "column:9") for typed in ("column 9", "col9", " Column: 9 ")),
        *(("8C", typed, "column:9") for typed in ("9", "stack 9", "the nine of clubs", "a column")),
        *(("8C", typed, "cell:2") for typed in ("the cells", "a free cell", "an empty cell")),
    ],
)
def test_places_as_people_type_them(api, card, typed, place):
    moves = [{"card": card, "from": "column 6", "to": typed}]
    assert api.post("/v1/validate", {"deal": 1, "moves": moves})["steps"][0]["to"] == place


@pytest.mark.parametrize(
    ("text", "place"),
    [
        *((it, "column:9") for it in ("8C", "8c 9", "8C to 9C", "8♣->9♣", " 8C  on\tstack 9\n")),
        *((it, "column:9") for it in ("8 of clubs", "The Eight of Clubs onto the 9 of clubs.")),
        *((it, "column:9") for it in ("`8C, 9C`", '"Move the 8 of clubs onto the 9 of clubs."')),
        ("8C -> a cell", "cell:2"),
        ("eight of clubs free cell 3", "cell:3"),
    ],
)
def test_a_move_as_text_wherever_a_move_is_taken(guest, text, place):
    move = {"text": text}
    for path, body in [
        ("/v1/validate", {"deal": 1, "moves": [move]}),
        (f"{guest.new_game(deal=1)}/moves", move | {"from": "column:6", "version": 0}),
        (f"{guest.new_game(deal=1)}/batch", {"actions": [move]}),
    ]:
        [step] = guest.post(path, body)["steps"]
        assert (step["card"], step["to"]) == ("8C", place)


@pytest.mark.parametrize(
    ("move", "words"),
    [
        *(({"text": it}, "a move such as") for it in ("", "hello", "8X 9C", "8 of cups", 8)),
        ({"text": "8C" + " " * 200_000}, "a move such as"),
        *(({"text": it}, "a place of this game") for it in ("8C to", "8C 10", "8C 9C 6D", "8C ٣")),
        ({"text": "8C", "to": "9C"}, "Send either `text` alone"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_text_that_is_no_move_is_refused_with_its_cause(guest, move, words):
    problem = guest.refused("POST", f"{guest.new_game(deal=1)}/moves", move)
    assert (problem["code"], words in problem["detail"]) == ("invalid_request", True)


def test_an_empty_column_is_only_for_a_king(guest):
    move = {"text": "8C to an empty column"}
    assert (
        guest.refused("POST", f"{guest.new_game(deal=1)}/moves", move)["reason"] == "king_required"
    )
    game = guest.new_game(position=layout("QS KS").to_dict())
    assert guest.post(f"{game}/moves", {"text": "KS empty column"})["steps"][0]["to"] == "column:1"


@pytest.mark.parametrize("text", ["AC home", "A of clubs to the foundations", "ace of clubs"])
def test_home_is_the_foundation(api, text):
    start = {"deal": 7, "rules": {"autoplay": False}, "moves": [{"text": text}]}
    assert api.post("/v1/validate", start)["position"]["foundations"]["C"] == 1
