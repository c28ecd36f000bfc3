"""How the page's files are served. These need no browser."""

import mimetypes
from importlib.resources import files
from pathlib import Path

import pytest

WEB = Path(str(files("seahaven_towers.web")))
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


@pytest.fixture
def http(open_api, open_database, sqlite_url):
    return open_api(open_database(sqlite_url)).http


def test_each_file_has_its_type_whatever_the_system_says(http, monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_: ("text/plain", None))
    for suffix, media_type in MEDIA_TYPES.items():
        for file in WEB.rglob(f"*{suffix}"):
            response = http.get(f"/web/{file.relative_to(WEB).as_posix()}")
            assert response.content == file.read_bytes()
            assert response.headers["Content-Type"].startswith(media_type)
    script = http.get("/docs/swagger-ui-bundle.js")
    assert script.headers["Content-Type"].startswith("text/javascript")


def test_the_page_has_a_strict_policy(http):
    response = http.get("/?deal=1")
    assert response.headers["Content-Type"] == "text/html; charset=utf-8"
    policy = response.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


def test_files_are_revalidated(http):
    for path in ("/", "/web/main.js"):
        first = http.get(path)
        assert first.headers["Cache-Control"] == "no-cache"
        tag = first.headers["ETag"]
        for sent, status in ((tag, 304), (f"W/{tag}", 304), ('"other"', 200), ('"', 200)):
            assert http.get(path, headers={"If-None-Match": sent}).status_code == status


def test_nothing_else_is_served(http):
    names = [
        *("", "__init__.py", "__pycache__/__init__.cpython-311.pyc", "index.html", "api", "api/"),
        *("%2e%2e/settings.py", "..%5csettings.py", "/main.js", "main.js/", "MAIN.JS"),
        *("main.js%00", "x" * 5000),
    ]
    for path in [*(f"/web/{name}" for name in names), "/docs/%00", f"/docs/{'x' * 5000}.js"]:
        response = http.get(path)
        assert (response.status_code, response.json()["code"]) == (404, "not_found"), path
    assert http.post("/web/main.js").json()["code"] == "method_not_allowed"


def test_ranges_and_preconditions_are_ignored(http):
    for path in ("/", "/web/main.js", "/docs/index.css"):
        whole = http.get(path).content
        for headers in (
            *({"Range": text} for text in ("bytes=0-1", "bytes=99999999-", "nonsense")),
            {"If-Match": '"other"'},
            {"If-Modified-Since": "nonsense"},
        ):
            response = http.get(path, headers=headers)
            assert (response.status_code, response.content) == (200, whole)
