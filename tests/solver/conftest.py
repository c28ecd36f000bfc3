import pytest

from seahaven_towers.solver import COMPILED, provers, searches, verdicts
from tests.solver.sources import PLAIN


@pytest.fixture
def compiled():
    if not COMPILED:
        pytest.skip("the solver was not compiled")


@pytest.fixture
def uncompiled(monkeypatch):
    """Make the solver run its sources, even where compiled modules hide them."""
    for user, name in (verdicts, "layouts"), (verdicts, "search"), (provers, "shortest"):
        monkeypatch.setattr(user, name, PLAIN[name])
    for name in "board", "estimates", "general", "layouts":
        monkeypatch.setattr(searches, name, PLAIN[name])


@pytest.fixture(params=["compiled", "uncompiled"])
def form(request):
    """Run a test with each form of the solver."""
    request.getfixturevalue(request.param)
    return request.param
