import os
import socket

import pytest

from tests.support.commands import complaint_of, invoke
from tests.support.servers import run_command
from tests.support.services import free_port


@pytest.fixture
def refusal(tmp_path):
    def serve(*options, **settings):
        options = options or ("--port", free_port())
        return complaint_of(run_command("serve", *options, cwd=tmp_path, **settings))

    return serve


def test_start_up_says_where_to_go_and_warns_of_nothing(new_server, tmp_path):
    server = new_server().start()
    output = server.log.read_text()
    assert f"{server.url}/\n" in output
    assert f"{server.url}/docs\n" in output
    assert f"sqlite:///{tmp_path}/seahaven.db" in output
    assert "WARNING" not in output
    assert (tmp_path / "seahaven.db").exists()


def test_a_port_in_use(refusal, tmp_path):
    # As granian opens it, so that a second granian could share it.
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:
        port = taken.getsockname()[1]
        line = refusal("--port", port)
    assert line == f"Error: Cannot listen on 127.0.0.1 port {port}: Address already in use."
    assert not list(tmp_path.iterdir())


def test_a_bad_setting(refusal):
    assert refusal(guests="maybe") == "Error: SEAHAVEN_GUESTS takes on or off."


def test_a_file_that_is_no_database_is_left_alone(refusal, tmp_path):
    notes = tmp_path / "seahaven.db"
    notes.write_text("Not a database.\n" * 100)
    assert f"{notes}: file is not a database" in refusal()
    assert notes.read_text() == "Not a database.\n" * 100
    assert list(tmp_path.iterdir()) == [notes]


def test_a_database_that_cannot_be_written(refusal, open_database, sqlite_url, tmp_path):
    open_database(sqlite_url)
    with (tmp_path / "seahaven.db").open("rb+") as file:
        # Permissions do not stop root, but this byte makes a file read-only for everyone.
        os.pwrite(file.fileno(), b"\x03", 18)
    assert "seahaven.db: attempt to write a readonly database" in refusal()


def test_a_missing_driver_comes_with_the_install_command(refusal, tmp_path, monkeypatch):
    (tmp_path / "psycopg.py").write_text("raise ModuleNotFoundError('psycopg')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    line = refusal(database_url=f"postgresql://127.0.0.1:{free_port()}/seahaven")
    assert "pip install '.[postgresql]'" in line


@pytest.mark.parametrize("name", ["SEAHAVEN_GUEST", "SEAHAVEN_GEUSTS", "SEAHAVN_GUESTS"])
def test_a_misspelt_setting_stops_the_command(name, monkeypatch, sqlite_url):
    monkeypatch.setenv(name, "off")
    line = complaint_of(invoke("migrate", database_url=sqlite_url))
    assert line == f"Error: {name} is not a setting. Did you mean SEAHAVEN_GUESTS?"


def test_other_unknown_names_stop_nothing(sqlite_url):
    others = dict.fromkeys(("port", "service_host", "token", "key", "url", "gue"), "x")
    assert invoke("migrate", database_url=sqlite_url, **others).returncode == 0
