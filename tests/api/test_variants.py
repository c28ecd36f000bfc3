"""Naming a variant in a request, and playing it."""

import pytest

from seahaven_towers.deals import pars
from seahaven_towers.rules import Variant, deal, write_board
from tests.support.mirror import Mirror

OTHERS = ["relaxed_seahaven", "bakers_game", "freecell"]
STARTING = ["/v1/games", "/v1/validate", "/v1/solve", "/v1/analysis", "/v1/explain"]
WITH_A_QUERY = [
    *(f"/v1/deals/1{part}" for part in ("", "/par", "/board.txt", "/board.svg", "/leaderboard")),
    *(f"/v1/daily{part}" for part in ("", "/today", "/today/leaderboard", "/today/puzzle")),
    *("/v1/me/stats", "/v1/games", "/v1/export", "/v1/tables/games", "/v1/tables/moves"),
]


def layout_of(number, variant):
    return deal(number, Variant(variant)).to_dict()


def unnamed(position):
    return {name: value for name, value in position.items() if name != "variant"}


@pytest.mark.parametrize("variant", OTHERS)
def test_a_game_is_dealt_won_and_shown_in_its_variant(guest, variant):
    dealt = guest.post("/v1/games", {"deal": 2, "variant": variant})
    assert (dealt["variant"], dealt["start"]) == (variant, layout_of(2, variant))
    assert (dealt["winnable"], dealt["difficulty"]) == (True, None)
    assert dealt["rules"] == {"sequence_moves": True, "autoplay": True}
    game = f"/v1/games/{dealt['id']}"
    won = guest.win(game)
    assert (won["status"], won["variant"], won["ranked"]) == ("won", variant, True)
    assert {each["position"]["variant"] for each in guest.every(f"{game}/events")} == {variant}
    mirror = Mirror(guest)
    mirror.check()
    assert mirror.games[dealt["id"]]["variant"] == variant


def test_a_request_that_names_none_gets_seahaven_towers(guest):
    dealt = guest.post("/v1/games", {"deal": 1})
    assert (dealt["variant"], dealt["rules"]["sequence_moves"]) == ("seahaven", False)
    assert "variant" not in dealt["position"]
    named = guest.post("/v1/games", {"position": dealt["start"] | {"variant": "seahaven"}})
    assert named["position"] == dealt["position"]


@pytest.mark.parametrize("variant", OTHERS)
def test_every_kind_of_start_takes_the_variant(guest, variant):
    position, board = layout_of(2, variant), write_board(deal(2, Variant(variant)))
    for start in (
        {"position": position},
        {"position": position, "variant": variant},
        {"position": unnamed(position), "variant": variant},
        {"board": board, "variant": variant},
    ):
        dealt = guest.post("/v1/games", start)
        assert (dealt["variant"], dealt["start"], dealt["deal"]) == (variant, position, None)
        assert guest.post("/v1/validate", start)["legal_moves"] == dealt["legal_moves"]
    for start in ({}, {"winnable": True}, {"daily": "today"}):
        dealt = guest.post("/v1/games", start | {"variant": variant})
        assert dealt["start"] == layout_of(dealt["deal"], variant)
        assert dealt["winnable"] or not start


@pytest.mark.parametrize("variant", OTHERS)
def test_a_deal_is_read_in_its_variant(api, variant):
    assert api.get("/v1/deals/2", variant=variant) == {
        "deal": "2",
        "variant": variant,
        "position": layout_of(2, variant),
        "winnable": True,
        "difficulty": None,
    }
    text = api.send("GET", "/v1/deals/2/board.txt", variant=variant).text
    assert text == write_board(deal(2, Variant(variant)))


@pytest.mark.parametrize("kind", ["txt", "svg", "png"])
def test_a_tag_of_one_variants_board_does_not_hold_for_another(api, kind):
    path = f"/v1/deals/1/board.{kind}"
    known = {"If-None-Match": api.send("GET", path).headers["ETag"]}
    assert api.send("GET", path, headers=known, variant="seahaven").status_code == 304
    assert api.send("GET", path, headers=known, variant="freecell").status_code == 200


def test_the_lost_deal_of_freecell_is_known(guest):
    start = {"deal": 11982, "variant": "freecell"}
    assert guest.get("/v1/deals/11982", variant="freecell")["winnable"] is False
    assert guest.post("/v1/solve", start)["verdict"] == "unwinnable"


def test_an_unknown_variant_is_refused_before_the_start_is_read(guest):
    starts = [{"deal": "ms146692"}, {"position": unnamed(layout_of(1, "freecell"))}, {"board": "?"}]
    bodies = [(path, start) for path in STARTING for start in starts] + [("/v1/races", {})]
    problems = [guest.refused("POST", path, body | {"variant": "spider"}) for path, body in bodies]
    problems += [guest.refused("GET", path, variant="spider") for path in WITH_A_QUERY]
    for problem in problems:
        assert (problem["code"], list(problem["errors"])) == ("invalid_request", ["variant"])
        assert "seahaven, relaxed_seahaven, bakers_game, freecell" in problem["detail"]


@pytest.mark.parametrize("variant", [None, 3, ["freecell"], {}, "", "FreeCell"])
def test_a_variant_of_the_wrong_form_is_refused(guest, variant):
    problem = guest.refused("POST", "/v1/games", {"deal": 1, "variant": variant})
    assert list(problem["errors"]) == ["variant"]
    position = layout_of(1, "freecell") | {"variant": variant}
    for body in ({"position": position}, {"position": position, "variant": "freecell"}):
        assert list(guest.refused("POST", "/v1/games", body)["errors"]) == ["position.variant"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (
            {"position": layout_of(1, "freecell"), "variant": "bakers_game"},
            "names the variant freecell",
        ),
        (
            {"position": layout_of(1, "freecell"), "variant": "seahaven"},
            "names the variant freecell",
        ),
        ({"position": layout_of(1, "seahaven"), "variant": "freecell"}, "Found 10 columns"),
        ({"position": unnamed(layout_of(1, "freecell"))}, "bakers_game or freecell"),
        ({"board": write_board(deal(1, Variant.FREECELL))}, "freecell"),
        ({"board": write_board(deal(1)), "variant": "freecell"}, "10 columns"),
    ],
)
def test_a_position_that_does_not_fit_is_refused_by_cause(guest, body, cause):
    for path in STARTING:
        problem = guest.refused("POST", path, body)
        assert problem["code"] == "invalid_position"
        assert cause in problem["detail"]


def test_relaxed_seahaven_needs_its_sequence_moves(guest):
    off = {"rules": {"sequence_moves": False}}
    named = off | {"variant": "relaxed_seahaven"}
    bodies = [(path, named | {"deal": 1}) for path in STARTING] + [("/v1/races", named)]
    bodies.append(("/v1/games", off | {"position": layout_of(1, "relaxed_seahaven")}))
    for path, body in bodies:
        assert list(guest.refused("POST", path, body)["errors"]) == ["rules.sequence_moves"]
    assert not guest.post("/v1/games", off | {"variant": "freecell"})["rules"]["sequence_moves"]


def test_only_seahaven_towers_has_difficulties_and_puzzles(guest):
    asked = {"variant": "bakers_game", "difficulty": "easy"}
    problems = [guest.refused("POST", path, asked) for path in ("/v1/games", "/v1/races")]
    problems += [guest.refused("GET", path, **asked) for path in ("/v1/games", "/v1/me/stats")]
    problems += [
        guest.refused("POST", "/v1/games", {"variant": "bakers_game", "puzzle": puzzle})
        for puzzle in (1, "next", "daily")
    ]
    problems.append(guest.refused("GET", "/v1/daily/today/puzzle", variant="bakers_game"))
    for problem in problems:
        assert problem["status"] == 422
        assert "bakers_game has none" in problem["detail"]
    assert guest.post("/v1/games", {"variant": "seahaven", "puzzle": 1})["puzzle"]
    assert guest.get("/v1/games", variant="bakers_game", puzzle=False)["items"] == []


def test_an_ms_number_is_taken_where_the_shuffle_is_microsofts(guest):
    in_freecell = {"variant": "freecell"}
    assert guest.post("/v1/games", in_freecell | {"deal": "ms146693"})["deal"] == "146693"
    assert guest.get("/v1/deals/ms146693", **in_freecell)["deal"] == "146693"
    assert len(guest.every("/v1/games", deal="ms146693", **in_freecell)) == 1
    assert guest.get("/v1/me/stats", deal="ms146693", **in_freecell)["played"] == 0
    for problem in (
        guest.refused("POST", "/v1/games", {"deal": "ms146693"}),
        guest.refused("GET", "/v1/deals/ms146693", variant="relaxed_seahaven"),
        guest.refused("GET", f"/v1/deals/ms{2**33}", **in_freecell),
    ):
        assert "another shuffle" in problem["errors"]["deal"][0]


def test_a_column_that_the_variant_lacks_is_refused(guest):
    game = guest.new_game(deal=1, variant="freecell")
    for move in ({"card": "6S", "to": "column:9"}, {"from": "column:8"}, {"text": "6S to 8"}):
        assert guest.refused("POST", f"{game}/moves", move)["code"] == "illegal_move"


def test_resuming_matches_the_variant_and_its_default_rules(guest):
    def resumed(variant, start, **rules):
        return guest.new_game(**start, variant=variant, rules=rules, resume=True)

    for start in ({"deal": 1}, {"daily": "today"}):
        games = {variant: resumed(variant, start) for variant in ["seahaven", *OTHERS]}
        assert len(set(games.values())) == 4
        assert {variant: resumed(variant, start) for variant in games} == games
        assert resumed("freecell", start, sequence_moves=True) == games["freecell"]
        assert resumed("freecell", start, sequence_moves=False) != games["freecell"]


def test_history_and_exports_hold_all_variants_unless_filtered(guest):
    variants = ["seahaven", *OTHERS]
    for variant in variants:
        guest.new_game(deal=1, variant=variant)
    for query in ({}, {"deal": 1}):
        assert [it["variant"] for it in guest.every("/v1/games", order="asc", **query)] == variants
        for variant in variants:
            [game] = guest.every("/v1/games", variant=variant, **query)
            assert game["variant"] == variant
    assert len(guest.send("GET", "/v1/export").text.splitlines()) == 4
    [line] = guest.send("GET", "/v1/export", variant="freecell").text.splitlines()
    assert '"variant":"freecell"' in line


@pytest.mark.parametrize("variant", OTHERS)
def test_a_record_carries_its_variant_in_its_positions(api, guest, variant):
    game = guest.new_game(daily="today", variant=variant)
    guest.win(game)
    record, other = guest.get(f"{game}/record"), api.guest()
    assert (record["format"], record["start"]["variant"]) == (1, variant)
    imported = other.post("/v1/games/import", record | {"rules": {}}, counted=True)
    assert other.get(f"/v1/games/{imported['id']}/record") == record | {"id": imported["id"]}
    assert [other.get("/v1/me/stats", variant=it)["won"] for it in (variant, "seahaven")] == [1, 0]


def test_a_record_is_checked_against_its_variant(guest):
    def fault(variant, start, **changes):
        record = guest.get(f"{guest.new_game(**start, variant=variant)}/record")
        if renamed := changes.pop("renamed", None):
            changes = {name: record[name] | {"variant": renamed} for name in ("start", "position")}
        return list(guest.refused("POST", "/v1/games/import", record | changes)["errors"])

    assert fault("freecell", {"deal": 1}, deal="2") == ["start"]
    assert fault("relaxed_seahaven", {"daily": "today"}, renamed="seahaven") == ["daily"]
    assert fault("seahaven", {"deal": 1}, renamed="relaxed_seahaven") == ["rules.sequence_moves"]
    assert fault("freecell", {"deal": 1}, position=layout_of(1, "bakers_game")) == ["position"]


def test_par_is_kept_by_variant_and_freecells_is_tried_only_when_asked_for(guest, monkeypatch):
    def counted(position, budget):
        searched.append(position.variant)
        return pars.Finding("winnable", list(Variant).index(position.variant) + 60)

    searched = []
    monkeypatch.setattr(pars, "findings", {})
    monkeypatch.setattr(pars, "judge_with_par", counted)
    for _ in range(2):
        found = [guest.get("/v1/deals/2/leaderboard", variant=it)["par"] for it in Variant]
        assert found == [60, 61, 62, None]
    assert guest.get("/v1/daily/today/leaderboard", variant="freecell")["par"] is None
    guest.post("/v1/races", {"variant": "freecell"})
    assert searched == ["seahaven", "relaxed_seahaven", "bakers_game"]
    assert guest.get("/v1/deals/2/par", variant="freecell")["par"] == 63
    assert guest.get("/v1/deals/2/leaderboard", variant="freecell")["par"] is None
