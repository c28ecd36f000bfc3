"""Runs the manual's examples against a real server."""

import doctest
import json
import re
import sys

import pytest

from seahaven_towers.model.refusals import Code
from seahaven_towers.players import applications
from seahaven_towers.rules import Reason
from tests.support.manual import check_examples, example, page
from tests.support.reference import ROOT
from tests.support.servers import run_command

README = ROOT / "README.md"
PAGES = [README, ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def name_of(path):
    return str(path.relative_to(ROOT))


def pages_that_show(language):
    """Those that show what an example prints. The README is also among the quick tests."""
    shown = re.compile(rf"^```{language}\n[^`]*^```\n```text", re.MULTILINE)
    found = [path for path in PAGES[1:] if shown.search(path.read_text("utf-8"))]
    assert found
    return [README, *(pytest.param(path, marks=pytest.mark.slow) for path in found)]


@pytest.fixture
def server(new_server, sqlite_url):
    return new_server(database_url=sqlite_url).start()


@pytest.mark.parametrize("path", pages_that_show("sh"), ids=name_of)
def test_shell_examples_print_what_the_page_shows(path, server, sqlite_url, tmp_path):
    check_examples(path.read_text("utf-8"), server, sqlite_url, tmp_path)


@pytest.mark.parametrize(
    "path",
    [ROOT / "docs/reference/python-library.md", ROOT / "service/seahaven_towers/rules/__init__.py"],
    ids=["page", "docstring"],
)
def test_the_rules_library_examples(path):
    text = path.read_text("utf-8").replace('\n"""', "\n\n")
    example = doctest.DocTestParser().get_doctest(text, {}, path.name, None, 0)
    example.globs.update(vars(sys.modules["seahaven_towers.rules"]))
    result = doctest.DocTestRunner().run(example)
    assert result.attempted
    assert not result.failed


@pytest.mark.parametrize("path", pages_that_show("python"), ids=name_of)
@pytest.mark.slow
def test_python_examples_print_what_the_page_shows(
    path, server, sqlite_url, open_database, monkeypatch, capsys
):
    agent = server.api.guest()
    moves = [{"card": "6D"}, {"card": "4D"}, {"type": "resign"}]
    agent.post(f"{agent.new_game(deal=1)}/batch", {"actions": moves})
    agent.win(agent.new_game(deal=1))  # A second try, which must not be scored.
    monkeypatch.setenv("SEAHAVEN_TOKEN", agent.secret)
    monkeypatch.setenv("APP_KEY", applications.create(open_database(sqlite_url), "bot"))
    text = path.read_text("utf-8").replace("http://127.0.0.1:8000", server.url)
    examples = re.findall(r"^```python\n(.*?)^```\n(?:```text\n(.*?)^```)?", text, re.S | re.M)
    assert examples
    for program, shown in examples:
        exec(program, {})
        printed = capsys.readouterr().out
        assert printed
        assert doctest.OutputChecker().check_output(shown or "...\n", printed, doctest.ELLIPSIS)


@pytest.mark.parametrize(
    ("name", "holding"),
    [("python-library", "import Verdict"), ("python-library", "rest=rest"), ("gymnasium", "make")],
)
def test_the_examples_that_need_no_server(name, holding):
    exec(example(f"reference/{name}.md", holding), {})


@pytest.mark.slow
def test_the_solver_commands_print_what_the_page_shows():
    sessions = re.findall(
        r"^\$ seahaven-towers (.*?)\n(.*?)^```", page("guides/solving.md"), re.S | re.M
    )
    assert sessions
    for arguments, shown in sessions:
        printed = run_command(*arguments.split()).stdout
        wanted = shown.replace("…\n", "...")
        assert doctest.OutputChecker().check_output(wanted, printed, doctest.ELLIPSIS), printed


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


@pytest.mark.parametrize(("name", "values"), [("errors", Code), ("rules", Reason)])
def test_every_code_and_reason_is_explained(name, values):
    text = page(f"reference/{name}.md")
    assert [value for value in values if f"`{value}`" not in text] == []


@pytest.mark.parametrize("path", PAGES, ids=name_of)
def test_links_lead_somewhere_and_the_readme_lists_the_page(path):
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text("utf-8")):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
    assert path == README or f"({name_of(path)})" in README.read_text("utf-8")
