import pytest


@pytest.fixture
def ann(api):
    return api.guest(name="Ann")


@pytest.fixture
def bob(api):
    return api.guest(name="Bob")


@pytest.fixture
def cat(api):
    return api.guest(name="Cat")
