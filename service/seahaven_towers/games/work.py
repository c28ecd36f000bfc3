"""How something that may take long says so first, so that its caller can be held to a share."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from ..solver import Budget

Found = TypeVar("Found")


class Work(Protocol):
    """Either method may refuse the request or start it afresh, so call them before any write."""

    def events(self, count: int) -> None:
        """So many events are about to be read, replayed or stored."""

    def search(self, run: Callable[[Budget], Found]) -> Found:
        """Run a search, again with a larger budget if need be."""
