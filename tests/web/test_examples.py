"""The kit as an integrator gets it: packed, installed elsewhere, and on a bad network."""

import os
import shutil
import subprocess
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from seahaven_towers.players import applications
from tests.compatibility.kit_names import KIT
from tests.support.manual import example
from tests.support.reference import ROOT
from tests.support.services import free_port
from tests.web.browser import Table

pytestmark = pytest.mark.slow

WRITTEN = "http://127.0.0.1:8000"


def run(*command, cwd):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def react_site(tmp_path_factory):
    directory = tmp_path_factory.mktemp("site")
    made = shutil.ignore_patterns("node_modules", "dist")
    shutil.copytree(ROOT / "examples" / "react", directory, ignore=made, dirs_exist_ok=True)
    package = run("npm", "pack", "--silent", "--pack-destination", directory, cwd=KIT).strip()
    run("npm", "install", f"./{package}", cwd=directory)
    assert not (directory / "node_modules" / "seahaven-towers").is_symlink()
    run("npm", "run", "build", cwd=directory)
    return directory


@pytest.fixture
def start_node():
    """Gives the process and the first line that it prints."""
    with ExitStack() as stack:

        def start(*arguments, cwd=None, **settings):
            process = subprocess.Popen(
                ["node", *arguments],
                cwd=cwd,
                env=os.environ | settings,
                stdout=subprocess.PIPE,
                text=True,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process, process.stdout.readline().strip()

        yield start


@pytest.mark.parametrize("name", ["embed", "react"])
def test_a_game_is_won_while_one_answer_in_seven_is_lost(
    name, request, new_server, new_visitor, open_database, sqlite_url, start_node, site, tmp_path
):
    key = applications.create(open_database(sqlite_url), "club")
    server = new_server(database_url=sqlite_url, rate_limit=None).start()
    proxy, lossy = start_node(ROOT / "tests" / "kit" / "proxy.js", server.url)
    if name == "embed":
        markup = (ROOT / "examples" / "embed" / "index.html").read_text()
        (tmp_path / "index.html").write_text(markup.replace(WRITTEN, lossy))
    else:
        settings = {"SEAHAVEN_KEY": key, "SEAHAVEN_URL": lossy, "PORT": str(free_port())}
        _, opening = start_node("server.js", cwd=request.getfixturevalue("react_site"), **settings)
        site = opening.split()[-1]
    visitor = new_visitor(server)
    visitor.provokes("ERR_")
    page = visitor.context.new_page()
    page.goto(site)
    table = Table(page).settle()
    solve = table.element.evaluate("it => ({position: it.current.position, shortest: true})")
    game = table.win(server.api)

    if name == "embed":
        key = page.evaluate(f"JSON.parse(localStorage['seahaven {lossy} token'])")
    else:
        expect(page.get_by_text("Wins on this visit: 1")).to_be_visible()
    reader = server.api.with_token(key)
    assert [each["status"] for each in reader.every("/v1/games")] == ["won"]
    stored = [event["move"] for event in reader.every(f"/v1/games/{game['id']}/events", after=0)]
    assert stored == server.api.post("/v1/solve", solve)["solution"]
    proxy.kill()
    assert "POST /v1/games/" in proxy.stdout.read(), "no move's answer was lost"


def test_the_manuals_programs_run_against_the_package(react_site, server):
    for holding, printed in (("game.settled()", "won\n"), ("legalMoves(position", "wrong_suit\n")):
        program = example("guides/javascript.md", holding).replace(WRITTEN, server.url)
        (react_site / "program.js").write_text(program)
        assert run("node", "program.js", cwd=react_site).endswith(printed)


def test_the_react_example_generates_the_declarations_of_the_folder_that_it_links_to(tmp_path):
    made = shutil.ignore_patterns("node_modules", "dist", "seahaven.d.ts")
    for folder in ("kit", "examples/react"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=made)
    run("npm", "run", "prepare", cwd=tmp_path / "examples" / "react")
    assert (tmp_path / "kit" / "types" / "seahaven.d.ts").exists()


def test_the_readme_and_the_manual_show_the_examples_two_lines():
    markup = (ROOT / "examples" / "embed" / "index.html").read_text()
    assert markup == example("tutorials/web-page.md", "Today's Seahaven Towers")
    lines = markup.partition("\n\n")[2]
    assert lines == example("guides/embedding.md", 'daily="today"')
    assert lines in (ROOT / "README.md").read_text()


@pytest.fixture
def open_example(visitor, server):
    """Not from `site`, whose Content-Security-Policy forbids the examples' inline scripts."""

    def open_page(name, holding):
        markup = example(name, holding).replace(WRITTEN, server.url)
        page = visitor.context.new_page()
        page.route("**/example", lambda route: route.fulfill(body=markup, content_type="text/html"))
        page.goto(f"{server.url}/example")
        return page

    return open_page


def test_the_tutorials_page_announces_a_win(open_example, server):
    page = open_example("tutorials/web-page.md", "seahaven-finish")
    game = Table(page).settle().element
    position = game.evaluate("it => it.current.position")
    assert position["variant"] == "freecell"
    moves = server.api.post("/v1/solve", {"position": position})["solution"]
    game.evaluate("(it, moves) => moves.forEach(move => it.current.move(move))", moves)
    count = game.evaluate("it => it.current.counts.card_moves")
    expect(page.locator("#news")).to_have_text(f"You won in {count} card moves!")


def test_the_guides_board_plays_a_game_of_the_client(open_example, server):
    page = open_example("guides/javascript.md", "<seahaven-board>")
    board = Table(page, "seahaven-board")
    page.wait_for_function("document.querySelector('seahaven-board').legalMoves?.length")
    with page.expect_response(f"{server.url}/v1/games/*/moves") as answer:
        board.click("8C")
    assert answer.value.json()["version"] == 1
    assert board.element.evaluate("it => it.position") == answer.value.json()["position"]
