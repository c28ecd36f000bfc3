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
    for holding, printed in (("api.deal(", "won\n"), ("legalMoves(position", "wrong_suit\n")):
        program = example("kit.md", holding).replace(WRITTEN, server.url)
        (react_site / "program.js").write_text(program)
        assert run("node", "program.js", cwd=react_site).endswith(printed)


def test_the_react_example_generates_the_declarations_of_the_folder_that_it_links_to(tmp_path):
    made = shutil.ignore_patterns("node_modules", "dist", "seahaven.d.ts")
    for folder in ("kit", "examples/react"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=made)
    run("npm", "run", "prepare", cwd=tmp_path / "examples" / "react")
    assert (tmp_path / "kit" / "types" / "seahaven.d.ts").exists()


def test_the_readme_and_the_manual_show_the_examples_two_lines():
    lines = (ROOT / "examples" / "embed" / "index.html").read_text().partition("\n\n")[2]
    assert lines == example("kit.md", 'daily="today"')
    assert lines in (ROOT / "README.md").read_text()
