import pytest


@pytest.fixture(params=["sqlite", "postgresql", pytest.param("front", marks=pytest.mark.slow)])
def setting(request):
    """Each database, and SQLite again behind the front of `serve`."""
    return request.param


@pytest.fixture
def database_url(request, setting, sqlite_url):
    if setting == "postgresql":
        return request.getfixturevalue("postgresql").new_database()
    return sqlite_url


@pytest.fixture
def api(open_api, database, setting):
    return open_api(database, front=setting == "front")
