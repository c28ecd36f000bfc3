import pytest


@pytest.fixture
def rounds(request):
    """Chooses how often a fault strikes: the second number goes with `--long`."""
    return lambda short, long: range(long if request.config.getoption("--long") else short)
