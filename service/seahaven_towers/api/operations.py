"""How an operation is declared. One declaration drives its checks and its entry in the spec."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, TypedDict, Unpack

from flask import Request, Response
from marshmallow import Schema

from ..games.retries import RetryKey
from ..players.callers import Caller
from ..refusals import Code
from ..settings import Settings
from ..store import Database

MAX_BODY = 256 * 1024


class Access(Enum):
    """Who may call an operation."""

    OPEN = auto()
    """Anyone; a token is not looked at."""
    VIEWER = auto()
    """Anyone, and a token shows more."""
    READER = auto()
    """A player, or an application's key on its own."""
    PLAYER = auto()
    """A player: a token, or a key that names one."""
    ACCOUNT_HOLDER = auto()
    """A guest, or a key that names a player, but no token that an application minted."""


class Allowance(Enum):
    """Which rate limits an operation counts against."""

    NONE = auto()
    GENERAL = auto()
    GUESTS = auto()
    SEARCHES = auto()


@dataclass(slots=True)
class Call:
    """A request that has passed its operation's checks."""

    request: Request
    settings: Settings
    database: Database
    viewer: Caller | None
    query: dict[str, Any]
    body: dict[str, Any]
    retry_key: RetryKey | None

    @property
    def caller(self) -> Caller:
        """The caller of an operation that needs one."""
        assert self.viewer is not None
        return self.viewer


View = Callable[..., Response]


@dataclass(frozen=True, kw_only=True)
class Operation:
    method: str
    path: str
    tag: str
    view: View
    """Takes a `Call` and the path's parameters. Its name and docstring go into the spec."""
    access: Access
    allowance: Allowance = Allowance.GENERAL
    query: type[Schema] | None = None
    body: type[Schema] | None = None
    max_body: int = MAX_BODY
    status: int = 200
    returns: type[Schema] | None = None
    media_type: str = "application/json"
    conditional: bool = False
    """Sends an ETag, and answers 304 to it."""
    errors: Sequence[Code] = ()
    """The codes beyond those that follow from the other fields."""

    @property
    def id(self) -> str:
        first, *rest = self.view.__name__.split("_")
        return first + "".join(map(str.title, rest))

    @property
    def takes_retry_key(self) -> bool:
        return self.method == "POST" and self.path.startswith("/v1/games")


class _Options(TypedDict, total=False):
    allowance: Allowance
    query: type[Schema]
    body: type[Schema]
    max_body: int
    status: int
    returns: type[Schema]
    media_type: str
    conditional: bool
    errors: Sequence[Code]


@dataclass(frozen=True)
class Resource:
    """A group of operations, and a tag in the spec."""

    name: str
    description: str
    operations: list[Operation] = field(default_factory=list)

    def route(
        self, method: str, path: str, access: Access, **options: Unpack[_Options]
    ) -> Callable[[View], View]:
        def declare(view: View) -> View:
            self.operations.append(
                Operation(
                    method=method, path=path, tag=self.name, view=view, access=access, **options
                )
            )
            return view

        return declare
