import pytest

from tests.support.clock import Clock


@pytest.fixture
def clock(monkeypatch):
    return Clock(monkeypatch)


@pytest.fixture
def ann(api):
    return api.guest(name="Ann")


@pytest.fixture
def bob(api):
    return api.guest(name="Bob")


@pytest.fixture
def cat(api):
    return api.guest(name="Cat")
