"""How an operation is declared, and the checks that its declaration makes before its view runs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from flask import Response, request
from marshmallow import Schema

from ..feed.notifications import Subscription
from ..games.visibility import visible_game
from ..model import PUBLIC_ID, Caller, Game
from ..model.refusals import Code, Refusal
from ..settings import Settings
from ..store import Database, DatabaseUnavailable
from ..store.idempotency_keys import IdempotencyKey
from ..store.working_time import working_time
from ..writes.loading import Loader
from . import parsing
from .admission.addresses import requester_of
from .admission.counters import Counters
from .admission.limits import Limit, RateLimiter
from .admission.long_polling import LONG_POLL, LongPoll
from .admission.shares import Demand
from .admission.usage import Usage
from .auth import Access, authenticate, authorize
from .monitoring import LOGGED_GAME
from .schemas.base import EmptyRequest, GamePath, PathParameters

MAX_BODY = 256 * 1024

View = Callable[..., Response]


@dataclass(slots=True)
class Call:
    """A request that has passed its operation's checks."""

    operation: "Operation"
    settings: Settings
    database: Database
    loader: Loader
    usage: Usage
    long_poll: LongPoll | None
    query: dict[str, Any] = field(default_factory=dict)
    body: dict[str, Any] = field(default_factory=dict)
    idempotency_key: IdempotencyKey | None = None

    @property
    def viewer(self) -> Caller | None:
        return self.loader.loaded.caller

    @property
    def caller(self) -> Caller:
        return self.loader.caller

    @property
    def game(self) -> Game:
        """The game in the path, as it was loaded, if the caller may see it."""
        if_public = self.operation.access is Access.VIEWER
        game = self.loader.loaded.game
        return visible_game(self.database, self.viewer, game, if_public=if_public)

    def wait_for(self, subscription: Subscription | None) -> None:
        """Make this a long poll, if there is something to wait for and `wait` gives time for it."""
        if self.long_poll and subscription and self.query.get("wait"):
            self.long_poll.hold(subscription, self.query["wait"], self.usage.limiter.requester)


@dataclass(frozen=True)
class Operation:
    """One declaration, which drives both the checks and the entry in the spec."""

    method: str
    path: str
    access: Access
    tag: str
    view: View
    """Takes a `Call` and the path's other parameters. Its name and docstring go into the spec."""
    limits: Sequence[Limit] = (Limit.GENERAL,)
    heavy: bool = False
    """Its view begins in the queue for heavy work."""
    is_one_action: bool = False
    """It is a move, an undo or the like, which only its own caller's share can delay."""
    needs_metrics_token: bool = False
    """Its view checks that token, which is no player's."""
    in_path: type[Schema] = PathParameters
    query: type[Schema] | None = None
    body: type[Schema] | None = None
    max_body: int = MAX_BODY
    takes_idempotency_key: bool = False
    takes_if_match: bool = False
    takes_if_none_match: bool = False
    tells_time: bool = False
    debounces: bool = False
    """A long poll with `If-None-Match` lets changes gather before each run."""
    status: int = 200
    if_it_existed: str | None = None
    """Describes the 200 that takes the place of a 201 when there was nothing to make."""
    returns: type[Schema] | None = None
    streams: type[Schema] | None = None
    """The schema of each row of a table."""
    media_type: str = "application/json"
    errors: Sequence[Code] = ()
    """The codes beyond those that follow from the other fields."""

    @cached_property
    def id(self) -> str:
        first, *rest = self.view.__name__.split("_")
        return first + "".join(map(str.title, rest))

    def handle(
        self,
        settings: Settings,
        database: Database,
        counters: Counters,
        warm: set[str],
        /,
        **path: str,
    ) -> Response:
        """Checks in the promised order: who is asking, their limits, then the request's form.

        `warm` has the operations that have run in this process.
        """
        began, loader, failure = working_time(), self._loader(database, path), None
        try:
            if self.limits:
                authenticate(loader)
        except (Refusal, DatabaseUnavailable) as error:
            loader, failure = Loader(database), error
        if self.access is Access.OPEN:  # Credentials only decide whose limits count, and may end.
            loader.credentials = failure = None
        requester = requester_of(loader.loaded.caller, request.remote_addr or "")
        limiter = RateLimiter(settings, counters, requester, self.limits)
        environ = request.environ
        usage = Usage(limiter, environ, loader.check_caller, began)
        call = Call(self, settings, database, loader, usage, environ.get(LONG_POLL))
        is_warm = self.id in warm
        try:
            usage.admit(Demand(requester, self.id, self.is_one_action), self.limits)
            if failure:
                raise failure
            return self._answer(call, path)
        finally:
            warm.add(self.id)
            usage.settle(is_warm=is_warm)

    def _answer(self, call: Call, path: dict[str, str]) -> Response:
        authorize(call.viewer, self.access, call.settings)
        self._read_request(call)
        if call.loader.game_id:  # It has been checked, and the view has the game itself.
            del path["id"]
        if "deal" in path:  # A number is a deal only together with its variant.
            path["variant"] = call.query["variant"]
        arguments = parsing.load(_instance(self.in_path), path) if path else {}
        if self.heavy:
            call.usage.queue()
        if call.usage.has_queued:  # The caller or the game may have changed meanwhile.
            call.loader.load()
        return self.view(call, **arguments)

    def _loader(self, database: Database, path: dict[str, str]) -> Loader:
        """An id or a key of the wrong form is left out here, and refused in its due order."""
        loader = Loader(database)
        if self.in_path is GamePath and PUBLIC_ID.fullmatch(path.get("id", "")):
            loader.game_id = request.environ[LOGGED_GAME] = path["id"]
        if self.takes_idempotency_key:
            key = request.headers.get(parsing.KEY_HEADER, "")
            loader.idempotency_key = key if parsing.KEY_PATTERN.fullmatch(key) else None
        return loader

    def _read_request(self, call: Call) -> None:
        if self.query or request.query_string:
            call.query = parsing.read_query(_instance(self.query or EmptyRequest))
        if self.body and (size := request.content_length or 0) <= self.max_body:
            call.usage.expect_body(size)
        # A write that takes no body must still arrive whole.
        data = b"" if self.method == "GET" else parsing.read_body(self.max_body)
        if self.body:
            sent = parsing.read_json(data)
            call.body = parsing.load(_instance(self.body), sent)
            if self.takes_idempotency_key:
                call.idempotency_key = parsing.read_idempotency_key(sent, call.query)


@dataclass(frozen=True)
class Resource:
    """A group of operations, and a tag in the spec."""

    name: str
    description: str
    in_path: type[Schema] = PathParameters
    """That of its operations, unless one names another."""
    operations: list[Operation] = field(default_factory=list)

    def route(self, method: str, path: str, access: Access, **more: Any) -> Callable[[View], View]:
        def declare(view: View) -> View:
            more.setdefault("in_path", self.in_path)
            self.operations.append(Operation(method, path, access, self.name, view, **more))
            return view

        return declare


@cache
def _instance(schema: type[Schema]) -> Schema:
    return schema()
