"""`seahaven-mcp`, through the SDK's own client over standard input and output."""

import asyncio
import re
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from seahaven.mcp import words
from tests.support.services import free_port

pytestmark = pytest.mark.slow


@pytest.fixture
def session(server, tmp_path):
    """Runs a coroutine function, which gets the client and a way to call a tool."""

    def run(talk, *options, url=server.url, **variables):
        command = StdioServerParameters(
            command=str(Path(sys.executable).with_name("seahaven-mcp")),
            args=["--url", url, *options],
            env={"XDG_STATE_HOME": str(tmp_path), **variables},
        )

        async def connected():
            async with Client(command) as client:

                async def call(name, fails=False, **arguments):
                    result = await client.call_tool(name, arguments)
                    assert bool(result.is_error) == fails, result
                    return result.content[0].text, result.structured_content

                return await talk(client, call)

        return asyncio.run(connected())

    return run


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
    following = server.api.post(
        "/v1/analysis", {"position": server.api.get("/v1/puzzles/1")["position"]}
    )["next"]
    losing = words.move(next(it["move"] for it in following if it["verdict"] == "unwinnable"))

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
    assert f"Move 1, {losing}, lost the game.\n{review['explanation']['text']}" in text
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


def test_it_plays_as_a_given_token(session, server):
    guest = server.api.guest()
    _, game = session(lambda _, call: call("new_game", daily=True), SEAHAVEN_TOKEN=guest.secret)
    assert [each["id"] for each in guest.every("/v1/games", daily="today")] == [game["game_id"]]


def test_with_the_server_down_a_tool_says_how_to_start_it(session):
    url = f"http://127.0.0.1:{free_port()}"
    text, _ = session(lambda _, call: call("new_game", fails=True), url=url)
    assert "seahaven-towers serve" in text
