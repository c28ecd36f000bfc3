"""How an operation is declared, and the checks that its declaration makes before its view runs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from flask import Response, request
from marshmallow import Schema

from ..games.writes import IdempotencyKey
from ..players.callers import Caller
from ..refusals import Code, Refusal
from ..settings import Settings
from ..store import Database, DatabaseUnavailable
from . import parsing
from .auth import Access, authenticate, authorize
from .counters import Counters
from .limits import Limit, Meter
from .schemas.base import EmptyRequest, PathParameters

MAX_BODY = 256 * 1024

View = Callable[..., Response]


@dataclass(slots=True)
class Call:
    """A request that has passed its operation's checks."""

    operation: "Operation"
    settings: Settings
    database: Database
    viewer: Caller | None
    meter: Meter
    query: dict[str, Any] = field(default_factory=dict)
    body: dict[str, Any] = field(default_factory=dict)
    key: IdempotencyKey | None = None

    @property
    def caller(self) -> Caller:
        """The caller of an operation that needs one."""
        assert self.viewer is not None
        return self.viewer


@dataclass(frozen=True)
class Operation:
    """One declaration, which drives both the checks and the entry in the spec."""

    method: str
    path: str
    access: Access
    tag: str
    view: View
    """Takes a `Call` and the path's parameters. Its name and docstring go into the spec."""
    limits: Sequence[Limit] = (Limit.GENERAL,)
    in_path: type[Schema] = PathParameters
    query: type[Schema] | None = None
    body: type[Schema] | None = None
    max_body: int = MAX_BODY
    takes_idempotency_key: bool = False
    takes_if_match: bool = False
    takes_if_none_match: bool = False
    status: int = 200
    if_it_existed: str | None = None
    """Describes the 200 that takes the place of a 201 when there was nothing to make."""
    returns: type[Schema] | None = None
    media_type: str = "application/json"
    errors: Sequence[Code] = ()
    """The codes beyond those that follow from the other fields."""

    @property
    def id(self) -> str:
        first, *rest = self.view.__name__.split("_")
        return first + "".join(map(str.title, rest))

    def handle(
        self, settings: Settings, database: Database, counters: Counters, /, **path: str
    ) -> Response:
        """Checks in the promised order: who is asking, their limits, then the request's form."""
        try:
            caller = authenticate(database) if self.limits else None
        except (Refusal, DatabaseUnavailable):
            caller = None
            if self.access is not Access.OPEN:
                Meter(settings, counters, None).admit(*self.limits)
                raise
        call = Call(self, settings, database, caller, Meter(settings, counters, caller))
        call.meter.admit(*self.limits)
        authorize(caller, self.access, settings)
        self._read_request(call)
        response = self.view(call, **parsing.read_path(_instance(self.in_path), path))
        if self.limits:
            call.meter.spent(bytes_sent=response.content_length or 0)
        return response

    def _read_request(self, call: Call) -> None:
        if self.query or request.query_string:
            call.query = parsing.read_query(_instance(self.query or EmptyRequest))
        # A write that takes no body must still arrive whole.
        data = b"" if self.method == "GET" else parsing.read_body(self.max_body)
        if self.body:
            call.meter.body(len(data))
            sent = parsing.read_json(data)
            call.meter.events(sum(len(each) for each in sent.values() if isinstance(each, list)))
            call.body = parsing.load(_instance(self.body), sent)
            if self.takes_idempotency_key:
                call.key = parsing.read_idempotency_key(sent, call.query)


@dataclass(frozen=True)
class Resource:
    """A group of operations, and a tag in the spec."""

    name: str
    description: str
    operations: list[Operation] = field(default_factory=list)

    def route(self, method: str, path: str, access: Access, **more: Any) -> Callable[[View], View]:
        def declare(view: View) -> View:
            self.operations.append(Operation(method, path, access, self.name, view, **more))
            return view

        return declare


@cache
def _instance(schema: type[Schema]) -> Schema:
    return schema()
