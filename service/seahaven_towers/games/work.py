"""How something that may take long says so first, so that its caller can be held to a share."""

from collections.abc import Callable, Generator
from typing import Protocol, TypeVar

from ..solver import COMPILED, Budget
from ..solver.pars import PAR_STATES
from ..solver.verdicts import DEFAULT_STATES

Found = TypeVar("Found")

UNCOMPILED_PROOF_STATES = 50_000
PROOF_STATES = PAR_STATES if COMPILED else UNCOMPILED_PROOF_STATES
"""The budget of a request that asks for the fewest moves. Either takes a few seconds at most."""


class Work(Protocol):
    """Any method may refuse the request or start it afresh, so call them before any write."""

    def events(self, count: int) -> None:
        """So many events are about to be read, replayed or stored."""

    def dailies(self, count: int) -> None:
        """The deals of so many dates are about to be found."""

    def entries(self, count: int) -> None:
        """So many leaderboard entries are about to be added up."""

    def search(self, run: Callable[[Budget], Found], states: int = DEFAULT_STATES) -> Found:
        """Run a search, again with a budget of so many states if a small one will not do."""

    def in_parts(self, parts: Generator[int, None, Found]) -> Found:
        """Run a job that pauses after each part, and says how many games that read."""

    def share_turn(self) -> None:
        """Let others go first. This one is for between writes that go on where they left off."""
