import asyncio
import inspect
import json
import pickle
import subprocess
import sys
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime

import pytest

from seahaven import AsyncGame, AsyncSeahaven, Game, Problem, Seahaven
from tests.client.proxy import spoiling
from tests.support.manual import example
from tests.support.services import free_port


@pytest.fixture
def api(server):
    with Seahaven(server.url) as api:
        yield api


def solution(api):
    return api.request("POST", "/v1/solve", body={"deal": 1})["solution"]


def test_a_guest_is_made_when_one_is_needed_and_only_one(api, server):
    assert api.request("GET", "/v1/deals/1/par")["par"] == 75
    assert api.token is None
    with ThreadPoolExecutor(4) as pool:
        games = list(pool.map(lambda number: api.deal(deal=number), range(1, 5)))
    with Seahaven(f"{server.url}/v1/", token=api.token) as again:
        assert {it["id"] for it in again.list("/v1/games", limit=1)} == {it.id for it in games}


def test_a_variant_is_dealt_and_listed_apart(api):
    plain, game = api.deal(deal=617), api.deal(deal=617, variant="freecell")
    assert (plain.variant, game.variant, len(game.position["columns"])) == (
        "seahaven",
        "freecell",
        8,
    )
    assert [each["id"] for each in api.list("/v1/games", variant="freecell")] == [game.id]


def test_every_action(api):
    game = api.deal(deal=1, coach=True)
    assert game.move("eight of clubs onto the 9 of clubs")["steps"][0]["to"] == "column:9"
    game.undo()
    game.redo()
    game.restart()
    game.move(game.legal_moves[0])
    game.batch([{"type": "undo"}, "6D cell", "4D to a cell"])
    assert (game.verdict, game.position["cells"][2:]) == ("unwinnable", ["6D", "4D"])
    assert game.hint()["undos_to_winnable"] == 1
    game.resign()
    assert (game.status, game.confirmed["version"]) == (api.game(game.id).status, 9)


def test_a_refusal_is_a_problem_and_a_stale_game_catches_up(api):
    game = api.deal(deal=1)
    with pytest.raises(Problem, match="covered by the 9 of spades") as refusal:
        game.move("JD")
    problem = pickle.loads(pickle.dumps(refusal.value))
    assert (problem.status, problem.code) == (422, "illegal_move")
    api.game(game.id).move("8C")
    with pytest.raises(Problem, match="stale_version"):
        game.move("6D")
    assert game.move("6D")["version"] == 2
    for strange in ("", "..", "../me", "a?b"):
        with pytest.raises(Problem, match="not_found"):
            api.game(strange)


def test_a_message_that_comes_twice_acts_once(server, key):
    with Seahaven(server.url, key=key) as bot:
        ann = bot.player("U42")
        game = ann.deal(deal=1, key=1000)
        first = game.move("8C", key="message-1001")
        game.move("6D")
        assert game.move("8C", key="message-1001") == first
        assert game.undo()["version"] == 3
        assert ann.deal(deal=1, key=1000).id == game.id
        assert ann.request("GET", "/v1/me")["external_id"] == "U42"
        ann.close()
        assert bot.player(42).deal(key="a b").status == "playing"
        with pytest.raises(TypeError, match="not NoneType"):
            bot.player(None)


def test_queries_and_answers_of_every_kind(api):
    game = api.deal(daily=date(2026, 1, 31), metadata={"room": "a:b"})
    query = {"metadata": {"room": "a:b"}, "played": False, "deal": None}
    found = api.list("/v1/games?order=asc", since=datetime(2020, 1, 1, tzinfo=UTC), **query)
    assert [each["id"] for each in found] == [game.id]
    assert api.request("GET", "/v1/deals/1/board.txt").startswith("Foundations:")
    assert api.request("GET", "/v1/deals/1/board.png").startswith(b"\x89PNG")
    assert api.request("DELETE", f"/v1/games/{game.id}") is None


def test_the_feed_waits_and_its_cursor_skips_nothing(api):
    ids = [api.deal(deal=number).id for number in (1, 2, 3)]
    feed = api.changes(wait=0)
    cursors = [feed.cursor for _ in feed]
    assert [it["id"] for it in api.changes(cursors[2], wait=0)] == ids  # The third was in hand.
    assert list(api.changes(feed.cursor, wait=0)) == []
    dealing = threading.Timer(0.3, lambda: ids.append(api.deal().id))
    dealing.start()
    change = next(iter(api.changes(cursor="now")))
    dealing.join()
    assert change["id"] == ids[3]


def test_the_async_client_has_the_same_names_and_plays(server, tmp_path):
    def names(kind):
        public = (name for name in dir(kind) if name[0] != "_" and callable(getattr(kind, name)))
        return {name: list(inspect.signature(getattr(kind, name)).parameters) for name in public}

    async def play():
        async with AsyncSeahaven(server.url) as api:
            game, _ = await asyncio.gather(api.deal(deal=1), api.deal(deal=2))
            while game.status == "playing":
                await game.move((await game.hint())["move"])
            await api.table("games", tmp_path / "games.csv", status="won")
            changes = [each async for each in api.changes(wait=0)]
            return [each["status"] async for each in api.list("/v1/games", limit=1)], len(changes)

    assert (names(AsyncSeahaven), names(AsyncGame)) == (names(Seahaven), names(Game))
    statuses, changes = asyncio.run(play())
    assert (sorted(statuses), changes) == (["playing", "won"], 2)
    assert len((tmp_path / "games.csv").read_text().splitlines()) == 2


@pytest.mark.slow
def test_the_async_client_outlives_its_event_loop(server):
    program = f"""if True:
        import asyncio, seahaven
        game = asyncio.run(seahaven.AsyncSeahaven({server.url!r}).deal(deal=1))
        print(asyncio.run(game.move("8C"))["version"])"""
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b"1"


@pytest.mark.slow
def test_retries_share_a_key_honour_retry_after_and_end(server):
    fates = {3: (429, {"Retry-After": "1"}), 4: "lose", 5: "cut", 8: (503, {"Retry-After": "999"})}
    with spoiling(server, lambda n: fates.get(n, (500, {}) if n > 8 else None)) as (url, seen):
        with Seahaven(url) as api:
            began, game = time.monotonic(), api.deal(deal=1)
            assert time.monotonic() - began > 1
            assert len({key for _, path, key, _ in seen if path == "/v1/games"}) == 1
            assert [each["id"] for each in api.list("/v1/games")] == [game.id]
            with pytest.raises(Problem, match="503"):
                game.move("8C")
            assert json.loads(seen[-1][-1]) == {"text": "8C", "version": 0}
        with Seahaven(url, retries=1) as api, pytest.raises(Problem, match=r"500.*not the API's"):
            api.request("GET", "/healthz")
        assert len(seen) == 10


def test_a_delete_whose_answer_was_lost_succeeds(api, server):
    path = f"/v1/games/{api.deal().id}"
    with spoiling(server, {1: "lose"}.get) as (url, _), Seahaven(url, token=api.token) as lossy:
        lossy.request("DELETE", path)
        with pytest.raises(Problem, match="not_found"):
            lossy.request("DELETE", path)


def test_a_table_that_is_broken_off_raises_and_leaves_the_old_file(api, server, tmp_path):
    api.deal()
    (file := tmp_path / "games.csv").touch(0o600)
    api.table("games", file)
    assert file.stat().st_mode & 0o077 == 0
    whole = file.read_text()
    with (
        spoiling(server, lambda _: "cut") as (url, _),
        Seahaven(url, token=api.token) as cut,
        pytest.raises(Problem, match="broken off"),
    ):
        cut.table("games", file)
    assert (file.read_text(), list(tmp_path.iterdir())) == (whole, [file])


def test_no_secret_is_in_an_error_or_a_repr(server, key, caplog):
    said, token = [], "seahaven_token_" + "7" * 40
    down = f"http://127.0.0.1:{free_port()}"
    for url, options in [(server.url, {"token": token}), (down, {"key": key, "retries": 1})]:
        with Seahaven(url, **options) as api, pytest.raises(Problem) as failure:
            said.append(repr(api)), api.deal()
        said += [repr(failure.value), *traceback.format_exception(failure.value)]
    with pytest.raises(ValueError, match="visible ASCII") as failure:
        Seahaven(server.url, key=f"{key}\n{key}")
    said.append(str(failure.value))
    with pytest.raises(ValueError, match="server's root") as failure:
        Seahaven(f"http://user:{token}@127.0.0.1")
    said += [str(failure.value), caplog.text]
    assert "did not answer" in caplog.text
    assert token not in str(said)
    assert key not in str(said)


@pytest.mark.slow
def test_through_lost_answers_and_a_restart_a_game_is_stored_once(new_server, sqlite_url):
    server = new_server(database_url=sqlite_url).start()

    def fate(number):
        if number == 20:
            server.kill()
            server.start(wait=False)
        return "lose" if number % 5 == 0 else None

    with spoiling(server, fate) as (url, seen), Seahaven(url) as api:
        game, moves = api.deal(deal=1), solution(api)
        for move in moves:
            game.move(move)
    assert len(seen) > 1.2 * len(moves)
    player = server.api.with_token(api.token)
    assert [(it["id"], it["status"]) for it in player.every("/v1/games")] == [(game.id, "won")]
    assert [it["move"] for it in player.every(f"/v1/games/{game.id}/events")] == [None, *moves]


@pytest.mark.slow
def test_strict_mypy_passes_the_manuals_program_and_catches_mistakes(tmp_path):
    mistakes = 'game.move(3)\ngame.position["colums"]\napi.deal(dael=1)\n'
    (tmp_path / "bot.py").write_text(
        program := example("reference/python-client.md", "api.deal(deal=1")
    )
    (tmp_path / "wrong.py").write_text(program + mistakes)
    command = [sys.executable, "-m", "mypy", "--strict", "bot.py", "wrong.py"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert [line[:5] for line in said.splitlines() if "error:" in line] == ["wrong"] * 3, said
