"""How the kit is served. These need no Node.js."""

import json
import re
import shutil
from importlib.metadata import version

import pytest

from seahaven_towers.api import kit
from tests.compatibility.kit_names import KIT
from tests.support.kit import modules_behind
from tests.support.reference import ROOT


@pytest.fixture
def open_http(open_api, open_database, sqlite_url):
    return lambda **settings: open_api(open_database(sqlite_url), **settings).http


def test_only_the_three_named_addresses_are_revalidated(open_http):
    http, named = open_http(), ["/kit/seahaven.js", "/kit/rules.js", "/kit/client.js"]
    modules = modules_behind(http, *named)
    assert len(modules) == len(list(kit._BUNDLE.glob("*.js"))) + 3
    for path, response in modules.items():
        assert response.headers["Content-Type"] == "text/javascript; charset=utf-8"
        assert ("immutable" in response.headers["Cache-Control"]) == (path not in named)
        plain = http.get(path, headers={"Accept-Encoding": "identity"})
        assert (plain.content, plain.headers.get("Content-Encoding")) == (response.content, None)
        assert response.headers["Content-Encoding"] == "gzip"
    for path in named:
        unchanged = {"If-None-Match": modules[path].headers["ETag"]}
        assert http.get(path, headers=unchanged).status_code == 304


def test_an_upgrade_shares_no_cached_address_with_the_release_before(
    open_http, monkeypatch, tmp_path
):
    before = modules_behind(open_http(), "/kit/seahaven.js")
    upgraded = shutil.copytree(kit._BUNDLE, tmp_path / "kit")
    with (upgraded / "rules.js").open("a") as file:
        file.write("export const added = 1;\n")
    monkeypatch.setattr(kit, "_BUNDLE", upgraded)
    monkeypatch.setattr(kit, "_modules", kit._modules.__wrapped__)
    http = open_http(trusted_proxies=9)  # No other test shares such an application.
    assert before.keys() & modules_behind(http, "/kit/seahaven.js").keys() == {"/kit/seahaven.js"}
    assert {http.get(path).status_code for path in before if path.count("/") > 2} == {404}


def test_every_copy_may_be_used_from_any_origin(open_http):
    http = open_http(cors_origins=("https://a.example",))
    for sent in ({"Origin": "https://a.example"}, {"Origin": "https://b.example"}, {}):
        answer = http.get("/kit/client.js", headers=sent)
        again = http.get("/kit/client.js", headers=sent | {"If-None-Match": answer.headers["ETag"]})
        assert [each.headers["Access-Control-Allow-Origin"] for each in (answer, again)] == [
            "*"
        ] * 2


def test_nothing_else_is_served(open_http):
    http = open_http()
    [folder] = re.findall(r"[0-9a-f]{12}", http.get("/kit/rules.js").text)
    for name in ("", "cards.js", "package.json", f"{folder}/__init__.py", f"{folder}/%2e%2e/x.js"):
        assert http.get(f"/kit/{name}").status_code == 404


def test_the_package_has_the_servers_version_and_no_dependencies():
    package = json.loads((KIT / "package.json").read_text())
    assert package["version"] == version("seahaven-towers")
    assert not [name for name in package if "ependencies" in name]


def test_the_packages_only_script_runs_the_typescript_that_checks_the_kit():
    tools = json.loads((ROOT / "package.json").read_text())["devDependencies"]
    scripts = json.loads((KIT / "package.json").read_text())["scripts"]
    assert scripts.keys() == {"prepack"}
    assert f"typescript@{tools['typescript']} " in scripts["prepack"]
