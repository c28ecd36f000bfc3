"""Runs the manual's examples against a real server.

A page's `sh` blocks run in one shell. A `text` block right after one is what it must print, with
"..." for anything.
"""

import doctest
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from seahaven_towers.players import applications
from seahaven_towers.refusals import Code
from seahaven_towers.rules import Reason
from tests.support.reference import ROOT
from tests.support.servers import environment

EXAMPLE = re.compile(r"^```sh\n(.*?)^```\n(?:```text\n(.*?)^```)?", re.DOTALL | re.MULTILINE)
GUIDES = ["playing", "errors", "applications", "history", "records", "sync", "community"]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BREAK = "--- next example ---"


@pytest.fixture
def server(new_server, sqlite_url):
    return new_server(database_url=sqlite_url).start()


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        *(f"docs/{guide}.md" for guide in GUIDES),
        pytest.param("docs/clients.md", marks=pytest.mark.slow),
    ],
)
def test_shell_examples_print_what_the_page_shows(page, server, sqlite_url, tmp_path):
    examples = EXAMPLE.findall((ROOT / page).read_text("utf-8"))
    script = f"\necho '{BREAK}'\n".join(commands for commands, _ in examples)
    for program in ("curl", "jq", "npm"):
        if program in script and not shutil.which(program):
            pytest.skip(f"{program} is not installed")
    shutil.copy(ROOT / "openapi.yaml", tmp_path)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    result = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script.replace("http://127.0.0.1:8000", server.url)],
        cwd=tmp_path,
        env=environment(database_url=sqlite_url) | {"PATH": path},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert (result.returncode, result.stderr) == (0, ""), result.stdout
    assert any(shown for _, shown in examples)
    for (commands, shown), printed in zip(examples, result.stdout.split(f"{BREAK}\n"), strict=True):
        matches = doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS)
        assert matches, f"{commands}\nprinted:\n{printed}"


@pytest.mark.parametrize(
    "path",
    [ROOT / "docs" / "rules.md", ROOT / "service/seahaven_towers/rules/__init__.py"],
    ids=["page", "docstring"],
)
def test_the_rules_library_examples(path):
    text = path.read_text("utf-8").replace('\n"""', "\n\n")
    example = doctest.DocTestParser().get_doctest(text, {}, path.name, None, 0)
    example.globs.update(vars(sys.modules["seahaven_towers.rules"]))
    result = doctest.DocTestRunner().run(example)
    assert result.attempted
    assert not result.failed


@pytest.mark.slow
def test_an_applications_export_goes_into_a_second_server(
    server, new_server, sqlite_url, open_database, tmp_path
):
    key = applications.create(open_database(sqlite_url), "bot")
    for number in range(12):
        user = server.api.with_token(key, f"user-{number}")
        game = user.new_game(daily="today", metadata={"channel": "general"})
        if number % 3 == 0:
            user.post(f"{game}/hint")
        user.win(game) if number % 4 else user.post(f"{game}/resign")

    second_url = f"sqlite:///{tmp_path / 'second.db'}"
    second = new_server(database_url=second_url).start().api
    second = second.with_token(applications.create(open_database(second_url), "bot"))
    first = server.api.with_token(key)

    def export(client):
        lines = client.send("GET", "/v1/export", order="asc").content.splitlines()
        return [json.loads(line) | {"id": "any"} for line in lines]

    for record in export(first):
        second.acting_as(record["external_id"]).post("/v1/games/import", record)
    assert len(export(second)) == 12
    assert export(second) == export(first)


@pytest.mark.parametrize(("page", "values"), [("errors", Code), ("rules", Reason)])
def test_every_code_and_reason_is_explained(page, values):
    text = (ROOT / "docs" / f"{page}.md").read_text("utf-8")
    assert [value for value in values if f"`{value}`" not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_lists_the_page(page):
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
    assert page == PAGES[0] or f"(docs/{page.name})" in PAGES[0].read_text("utf-8")
