"""Every column, against the routes that give the same fact."""

import re
from datetime import datetime
from itertools import pairwise

import pytest

from seahaven_towers.tables import rows
from seahaven_towers.tables.columns import GAMES, MOVES
from tests.support.callers import limit_searches
from tests.support.history import play_history, table
from tests.support.races import cards_home


def between(earlier, later):
    return (datetime.fromisoformat(later) - datetime.fromisoformat(earlier)).total_seconds()


def to_the_microsecond(row):
    """A table always writes the fraction, which other routes leave out of a whole second."""
    times = {name for name in row if name.split("_")[-1] == "at" and row[name]}
    return row | {name: re.sub(r"(:\d\d)Z", r"\1.000000Z", row[name]) for name in times}


def from_other_routes(bot, game):
    """The game's row, and those of its moves."""
    path, player = f"/v1/games/{game['id']}", game["player"]
    log, line = bot.every(f"{path}/events"), bot.every(f"{path}/moves")
    analysis, losing = bot.get(f"{path}/analysis"), bot.get(f"{path}/review")["losing_move"]
    gaps = [between(earlier["at"], later["at"]) for earlier, later in pairwise(log)]
    shared = {"game_id": game["id"], "player_id": player["id"], "deal": game["deal"]}
    shared["variant"] = game["variant"]
    same = "daily race difficulty winnable status ranked counted created_at updated_at finished_at"
    row = shared | {name: game[name] for name in [*same.split(), "metadata"]} | game["counts"]
    row |= {
        "player_name": player["name"],
        "external_id": player["external_id"],
        "seconds": game["finished_at"] and between(game["created_at"], game["finished_at"]),
        "active_seconds": sum(min(gap, 60) for gap in gaps),
        "cards_home": cards_home(log[-1]),
        "par": analysis["par"],
        "over_par": game["counts"]["card_moves"] - analysis["par"]
        if game["status"] == "won" and analysis["par"]
        else None,
        "losing_move": losing and losing["number"],
        "puzzle": game["puzzle"] and game["puzzle"]["id"],
        "puzzle_result": game["puzzle"] and game["puzzle"]["result"],
        "decisions": analysis["decisions"],
        "blunders": analysis["blunders"],
    }
    moves = [
        shared
        | {name: move[name] for name in ("number", "version", "at")}
        | move["move"]
        | {name: analysed[name] for name in ("verdict", "to_go", "wasted")}
        | {f"best_{name}": analysed["best"] and analysed["best"][name] for name in ("card", "to")}
        | {
            "think_seconds": gaps[move["version"] - 1],
            "cards_home": cards_home(log[move["version"]]),
        }
        for move, analysed in zip(line, analysis["line"], strict=True)
    ]
    return to_the_microsecond(row), list(map(to_the_microsecond, moves))


@pytest.mark.parametrize("seed", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_every_column_agrees_with_the_other_routes(bot, clock, seed, monkeypatch):
    monkeypatch.setattr(rows, "GAMES_AT_ONCE", 5)
    monkeypatch.setattr(rows, "EVENTS_AT_ONCE", 60)
    untimed = play_history(bot, clock, seed).untimed
    ann = bot.acting_as("ann")
    puzzle = ann.new_game(puzzle=1)
    clock.advance(5)
    ann.post(f"{puzzle}/resign")
    for variant in ("relaxed_seahaven", "bakers_game", "freecell"):
        path = ann.new_game(deal=2, variant=variant)
        clock.advance(5)
        untimed.add(ann.post(f"{path}/batch", {"actions": ann.solution(path)})["id"])
    games, moves = [], []
    for game in bot.every("/v1/games"):
        row, its_moves = from_other_routes(bot, game)
        is_timed = game["id"] not in untimed and not game["imported"]
        games.append(row if is_timed else row | {"seconds": None, "active_seconds": None})
        moves += [move if is_timed else move | {"think_seconds": None} for move in its_moves]
    for which, wanted in ((GAMES, games), (MOVES, moves)):
        found = table(bot, which.name, analysis=True)
        assert found == wanted
        for column in which.columns(analysis=True):
            assert len({str(row[column.name]) for row in found}) > 1, column.name
        plain = [{it.name: row[it.name] for it in which.columns(analysis=False)} for row in found]
        assert table(bot, which.name) == plain


def test_a_table_takes_the_filters_and_shows_only_the_callers_games(bot, guest, clock):
    ann = play_history(bot, clock, seed=3, games=10).players[0]
    ann.new_game(variant="freecell")
    mine = {"player": ann.get("/v1/me")["id"]}
    for query in (
        {"status": "won", "order": "asc"},
        {"finished_since": "2020-01-01T00:00:00Z"},
        {"variant": "freecell"},
        mine,
    ):
        for client in (bot, ann, guest, bot.acting_as("nobody")):
            listed = [game["id"] for game in client.every("/v1/games", **query)]
            assert [row["game_id"] for row in table(client, "games", **query)] == listed
    assert guest.send("GET", "/v1/tables/moves").text.count("\n") == 1
    assert "format" in bot.refused("GET", "/v1/tables/games", format="xlsx")["errors"]


def test_only_a_key_alone_has_a_game_in_play_analysed(bot):
    ann = bot.acting_as("ann")
    game = ann.new_game(deal=1)
    ann.post(f"{game}/batch", {"actions": [{"card": "6D"}, {"card": "4D"}]})
    for client, figure in ((bot, 2), (ann, None)):
        assert table(client, "games", analysis=True)[0]["losing_move"] == figure
        assert table(client, "moves", analysis=True)[0]["verdict"] == (figure and "winnable")
        for route in ("review", "analysis"):
            assert client.send("GET", f"{game}/{route}").status_code == (200 if figure else 409)


def test_where_the_solver_gives_up_the_cells_are_empty_and_the_table_goes_on(bot, monkeypatch):
    ann = bot.acting_as("ann")
    for start in ({"board": "Founds: C-K D-K H-K S-9\n: TS JS QS KS" + "\n:" * 9}, {"deal": 1}):
        game = ann.new_game(**start)
        ann.post(f"{game}/moves", ann.get(game)["legal_moves"][0])
    limit_searches(monkeypatch, 25)
    assert [row["par"] is None for row in table(bot, "games", analysis=True)] == [True, False]
    unsolved = table(bot, "moves", analysis=True)[0]
    assert [unsolved[it.name] for it in MOVES.all_columns if it.solved] == [None] * 5
