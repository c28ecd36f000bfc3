"""How something that may take long says so first, so that its caller can be held to a share."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from .solver import COMPILED, Budget
from .solver.budgets import DEFAULT_STATES, PAR_STATES

Found = TypeVar("Found")

UNCOMPILED_PROOF_STATES = 50_000
PROOF_STATES = PAR_STATES if COMPILED else UNCOMPILED_PROOF_STATES
"""What one proof of a request may use. Either takes a few seconds at most."""


def proving_budget() -> Budget:
    """For a request that asks for a proof. Its verdict has as many states as any other's."""
    return Budget(min(DEFAULT_STATES + PROOF_STATES, PAR_STATES), proof_states=PROOF_STATES)


class Searcher(Protocol):
    def search(self, run: Callable[[Budget], Found], budget: Budget | None = None) -> Found:
        """Run a search with a small budget, and again with this one if the small one runs out."""


class Unlimited:
    """The searcher of a command, which shares the machine with no callers."""

    def search(self, run: Callable[[Budget], Found], budget: Budget | None = None) -> Found:
        return run(budget or Budget())


class Work(Searcher, Protocol):
    """Any method may wait for the heavy work of others, or refuse, so hold no connection."""

    def expect(self, *, events: int = 0, dailies: int = 0, entries: int = 0) -> None:
        """So many events are about to be handled, daily deals found, or entries added up."""

    def games(self, count: int) -> None:
        """One part of a job has read so many games."""

    def give_way(self) -> None:
        """Between the parts of a job: let others go first, if it has run for long."""
