"""The client without `await`. Each method runs its namesake in awaitable.py to its end."""

from collections.abc import AsyncIterable, Callable, Coroutine, Iterator
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, Unpack, cast

from . import api
from .awaitable import AsyncFeed, AsyncGame, AsyncSeahaven, Client, GameState
from .transports import Blocking, Result, finish

Arguments = ParamSpec("Arguments")
Item = TypeVar("Item")


def _blocking(
    method: Callable[Concatenate[Any, Arguments], Coroutine[Any, Any, Result]],
) -> Callable[Concatenate[Any, Arguments], Result]:
    @wraps(method)
    def run(self: Any, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return finish(method(self, *args, **kwargs))

    return run


def _items_of(source: AsyncIterable[Item]) -> Iterator[Item]:
    async def following() -> list[Item]:
        async for item in items:
            return [item]
        return []

    items = aiter(source)
    while found := finish(following()):
        yield from found


class Game(GameState):
    move = _blocking(AsyncGame.move)
    undo = _blocking(AsyncGame.undo)
    redo = _blocking(AsyncGame.redo)
    restart = _blocking(AsyncGame.restart)
    resign = _blocking(AsyncGame.resign)
    batch = _blocking(AsyncGame.batch)
    hint = _blocking(AsyncGame.hint)


class Feed(AsyncFeed):
    def __iter__(self) -> Iterator[api.Change]:
        return _items_of(self)


class Seahaven(Client):
    _transport = Blocking

    request = _blocking(AsyncSeahaven.request)
    table = _blocking(AsyncSeahaven.table)
    close = _blocking(AsyncSeahaven.close)

    def deal(self, *, key: object = None, **body: Unpack[api.CreateGameRequest]) -> Game:
        """Takes any body of `POST /v1/games`."""
        dealt = finish(AsyncSeahaven.deal(self._awaitable, key=key, **body))
        return Game(self._session, dealt.confirmed)

    def game(self, game_id: str) -> Game:
        return Game(self._session, finish(AsyncSeahaven.game(self._awaitable, game_id)).confirmed)

    def list(self, path: str, **query: Any) -> Iterator[Any]:
        """The items of any list, across its pages."""
        return _items_of(AsyncSeahaven.list(self._awaitable, path, **query))

    def changes(self, cursor: str | None = None, *, wait: int = 30) -> Feed:
        """The change feed, by long polling. With `wait=0` it ends once it has caught up."""
        return Feed(self._session, cursor, wait)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def _awaitable(self) -> AsyncSeahaven:
        """Its methods use only the session, which both clients have."""
        return cast(AsyncSeahaven, self)
