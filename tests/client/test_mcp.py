"""`seahaven-mcp`, through the SDK's own client over standard input and output."""

import asyncio
import re

import pytest

from seahaven.mcp import notation, words
from seahaven_towers import solver
from seahaven_towers.rules import deal
from tests.support.callers import limit_searches
from tests.support.services import free_port

pytestmark = pytest.mark.slow


def test_a_deal_is_won_in_the_words_that_the_tools_give(session):
    async def talk(client, call):
        text, game = await call("new_game", deal=1)
        at = {"game_id": game["game_id"]}
        assert "0: JD 9S JS 4D 6D" in text
        assert "card_covered" in (await call("move", fails=True, move="JD to cell", **at))[0]
        assert "Moved 8C to 9C." in (await call("move", move="8C", **at))[0]
        await call("undo", **at)
        while game["status"] == "playing":
            for move in (await call("hint", **at))[0].rpartition("Plan: ")[2].split(", "):
                assert move in game["legal_moves"]
                text, game = await call("move", move=move, **at)
        assert (await call("show_game", **at))[1]["status"] == "won"
        return (await call("review", **at))[1]

    review = session(talk)
    assert (review["par"], review["blunders"]) == (75, 0)


def test_a_puzzle_is_failed_resigned_and_reviewed_and_the_guest_is_kept(session, server, tmp_path):
    position = server.api.get("/v1/puzzles/1")["position"]
    following = server.api.post("/v1/analysis", {"position": position})["next"]
    blunder = next(it["move"] for it in following if it["verdict"] == "unwinnable")
    losing = notation.move(blunder, position["columns"])

    async def fail(client, call):
        assert {"undo", "hint"}.isdisjoint(it.name for it in (await client.list_tools()).tools)
        assert "at most one" in (await call("new_game", fails=True, puzzle=1, deal=1))[0]
        assert "takes only" in (await call("new_game", fails=True, puzzle_id=1))[0]
        await call("new_game", fails=True, puzzle=True)
        at = {"game_id": (await call("new_game", puzzle=1))[1]["game_id"]}
        assert "The puzzle is failed" in (await call("move", move=losing, **at))[0]
        await call("review", fails=True, **at)
        await call("resign", **at)
        return await call("review", **at)

    text, review = session(fail, "--no-help")
    proof = review["explanation"]["text"]
    assert f"Move 1, {losing}, lost the game.\n{review['lesson']}\n{proof}" in text
    assert (review["decisions"], review["blunders"], review["status"]) == (1, 1, "resigned")
    text, _ = session(lambda _, call: call("history"))
    assert re.search(rf"1 failed.*\n.*\n{review['game_id']}", text)
    [kept] = (tmp_path / "seahaven-mcp").iterdir()
    assert kept.stat().st_mode & 0o077 == 0

    async def after_erasure(_, call):
        await call("history")
        server.api.with_token(kept.read_text().strip()).delete("/v1/me")
        assert "no longer knows" in (await call("history", fails=True))[0]
        await call("new_game")

    session(after_erasure)
    assert len(kept.read_text().split()) == 2


def test_a_hint_on_a_lost_game_gives_the_lesson(session):
    async def lose(_, call):
        at = {"game_id": (await call("new_game", deal="1"))[1]["game_id"]}
        await call("move", move=["6D to cell", "4D to cell"], **at)
        return await call("hint", **at)

    text, hint = session(lose)
    assert hint["lesson"].startswith("Putting the 4 of diamonds in the last free cell lost")
    proof = hint["explanation"]["text"]
    assert f"{hint['lesson']}\n{proof}\nUndos that reach a winnable position: 1." in text


def test_it_plays_as_a_given_token(session, server):
    guest = server.api.guest()
    _, game = session(lambda _, call: call("new_game", daily=True), SEAHAVEN_TOKEN=guest.secret)
    assert [each["id"] for each in guest.every("/v1/games", daily="today")] == [game["game_id"]]


def test_with_the_server_down_a_tool_says_how_to_start_it(session):
    url = f"http://127.0.0.1:{free_port()}"
    text, _ = session(lambda _, call: call("new_game", fails=True), url=url)
    assert "seahaven-towers serve" in text


def test_placeholders_and_a_hosts_own_keys_are_passed_over(session, server):
    today = server.api.get("/v1/daily")["deal"]
    cases = [
        ({"deal": "7", "daily": "", "difficulty": "", "puzzle": ""}, "7"),
        ({"deal": 7, "daily": "null", "difficulty": "null", "puzzle": "null"}, "7"),
        ({"deal": 7, "daily": "false", "difficulty": None}, "7"),
        ({"deal": 7, "daily": False, "sessionId": "abc", "chatInput": "Play"}, "7"),
        ({"daily": "true", "toolCallId": "call_1"}, today),
    ]

    async def talk(_, call):
        for arguments, number in cases:
            assert (await call("new_game", **arguments))[1]["deal"] == number
        for misspelt in ("dael", "Deal", "deal_number"):
            assert "takes only" in (await call("new_game", fails=True, **{misspelt: 7}))[0]
        game_id = (await call("new_game", deal=1))[1]["game_id"]
        await call("move", fails=True, game_id=game_id, move="8C", to="cell")
        return await call("move", game_id=game_id, move="8C to 9C", sessionId="a", toolCallId="b")

    text, moved = session(talk)
    assert moved["steps"][0]["card"] == "8C"
    assert text.endswith("Ignored arguments: sessionId, toolCallId")


def test_moves_that_are_sent_together_are_made_in_order(session, server):
    guest = server.api.guest()
    solution = server.api.post("/v1/solve", {"deal": 1})["solution"]

    async def talk(_, call):
        at = {"game_id": (await call("new_game", deal=1))[1]["game_id"]}
        moves = [call("move", move=f"{it['card']} to {it['to']}", **at) for it in solution]
        return (await asyncio.gather(*moves, call("show_game", **at)))[-1][1]

    assert session(talk, SEAHAVEN_TOKEN=guest.secret)["status"] == "won"


def test_the_structured_content_has_the_facts_and_the_tools_are_annotated(session):
    async def talk(client, call):
        at = {"game_id": (await call("new_game", deal=1))[1]["game_id"]}
        for move in ("6D to cell", "4D to cell"):
            await call("move", move=move, **at)
        return (await call("hint", **at))[1], (await client.list_tools()).tools

    hint, tools = session(talk)
    assert (hint["deal"], hint["verdict"], hint["undos_to_winnable"]) == ("1", "unwinnable", 1)
    reading = {tool.name for tool in tools if tool.annotations.read_only_hint}
    assert reading == {"show_game", "review", "history"}


def test_a_review_whose_budget_ran_out_says_so(guest, monkeypatch):
    game = guest.new_game(deal=1)
    guest.post(f"{game}/batch", {"actions": [{"card": "6D"}, {"card": "4D"}, {"type": "resign"}]})
    solver.judge(deal(1), budget=(for_the_start := solver.Budget()))
    limit_searches(monkeypatch, for_the_start.spent)
    text = words.review(*(guest.get(game + part) for part in ("", "/review", "/analysis")), None)
    assert "could not tell whether a move lost" in text
    assert ("could still be won" in text, text.count("budget ran out")) == (False, 3)
