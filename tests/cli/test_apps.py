import re

import pytest

from tests.support.commands import complaint_of, invoke, output_of


@pytest.fixture
def apps(database, database_url):
    return lambda *arguments: invoke("apps", *arguments, database_url=database_url)


def test_create_prints_only_a_key_that_works(apps, api):
    output = output_of(apps("create", "chat bot"))
    assert re.fullmatch(r"seahaven_key_\w+\n", output)
    assert api.with_token(output.strip(), "ann").get("/v1/me")["external_id"] == "ann"


def test_list_shows_players_and_status_but_no_key(apps, api):
    key = output_of(apps("create", "bot")).strip()
    api.with_token(key, "ann").new_game(deal=1)
    output_of(apps("create", "old site"))
    output_of(apps("revoke", "old site"))
    assert re.sub(r"\d{4}-\d\d-\d\d", "YYYY-MM-DD", output_of(apps("list"))).splitlines() == [
        "NAME      PLAYERS  CREATED     STATUS",
        "bot             1  YYYY-MM-DD  active",
        "old site        0  YYYY-MM-DD  revoked YYYY-MM-DD",
    ]


def test_names_that_are_taken_unknown_or_revoked(apps):
    assert apps("create", "bot").returncode == 0
    assert "already an application named 'bot'" in complaint_of(apps("create", "bot"))
    output_of(apps("revoke", "bot"))
    for command in ("rotate", "revoke"):
        for name in ("bot", "nobody"):
            assert f"No active application is named '{name}'" in complaint_of(apps(command, name))


@pytest.mark.parametrize("name", ["", " ", "x" * 65, "two\nlines", "\udcff"], ids=ascii)
def test_a_bad_name(sqlite_url, name):
    result = invoke("apps", "create", name, database_url=sqlite_url)
    assert (result.returncode, result.stdout) == (2, "")
    assert "1 to 64 printable characters" in result.stderr


@pytest.mark.slow
def test_rotate_and_revoke_take_effect_at_once_on_every_worker(apps, new_server, database_url):
    server = new_server(database_url=database_url, workers=2).start()
    with server.client_of_each_worker() as workers:

        def statuses(*credentials):
            return [w.with_token(*credentials).send("GET", "/v1/me").status_code for w in workers]

        key = output_of(apps("create", "bot")).strip()
        token = server.api.with_token(key, "ann").post("/v1/me/tokens")["token"]
        assert statuses(key, "ann") == statuses(token) == [200, 200]

        new_key = output_of(apps("rotate", "bot")).strip()
        assert statuses(key, "ann") == [401, 401]
        assert statuses(new_key, "ann") == statuses(token) == [200, 200]

        output_of(apps("revoke", "bot"))
        assert statuses(new_key, "ann") == statuses(token) == [401, 401]
