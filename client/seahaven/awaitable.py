"""The client, its games and its feed. blocking.py gives the same without `await`."""

import re
from collections.abc import AsyncIterator, Iterable
from copy import copy
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self, Unpack
from urllib.parse import quote

from . import api
from .problem import Problem
from .session import Query, Session, header_value
from .transports import Awaiting, Transport


class Client:
    """What both clients have, and need not wait for."""

    _transport: type[Transport]

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        *,
        token: str | None = None,
        key: str | None = None,
        retries: float = 7,
    ) -> None:
        """With neither a player's `token` nor an application's `key`, it plays as a new guest."""
        if not re.fullmatch("https?://[^@?#]+", url):
            raise ValueError("The url must be a server's root, such as http://127.0.0.1:8000.")
        if token is not None and key is not None:
            raise ValueError("Give a token or a key, and not both.")
        self._session = Session(
            self._transport(),
            url.rstrip("/").removesuffix("/v1"),
            retries,
            token=None if token is None else header_value("token", token.strip()),
            key=None if key is None else header_value("key", key.strip()),
        )

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at {self._session.url}>"

    @property
    def token(self) -> str | None:
        """The one that was given, or the guest's once a request has needed one."""
        return self._session.token

    def player(self, external_id: str | int) -> Self:
        """A client that acts as one of the application's players, on the same connections."""
        if not self._session.key:
            raise ValueError(
                "Only a client with an application's key can act as a player. Create the client"
                " with `key=`."
            )
        acting = copy(self)
        acting._session = replace(self._session, player=header_value("player's id", external_id))
        return acting


class GameState:
    """A game as the server last gave it."""

    def __init__(self, session: Session, confirmed: api.Game) -> None:
        self._session = session
        self.confirmed = confirmed
        """The whole answer."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}, {self.status}>"

    @property
    def id(self) -> str:
        return self.confirmed["id"]

    @property
    def variant(self) -> api.Variant:
        return self.confirmed["variant"]

    @property
    def status(self) -> api.Status:
        return self.confirmed["status"]

    @property
    def position(self) -> api.Position:
        return self.confirmed["position"]

    @property
    def legal_moves(self) -> list[api.Move]:
        return self.confirmed["legal_moves"]

    @property
    def verdict(self) -> api.Verdict | None:
        """None unless the game is coached."""
        return self.confirmed.get("verdict")


class AsyncGame(GameState):
    """An action carries the game's version, unless it has a `key` that its repeat will have too."""

    async def move(self, move: str | api.Move, *, key: object = None) -> api.PlayedGame:
        """Takes text such as "8C to 9C", or an entry of `legal_moves`."""
        return await _play(self, "moves", _as_action(move), key)

    async def undo(self, *, key: object = None) -> api.PlayedGame:
        return await _play(self, "undo", {}, key)

    async def redo(self, *, key: object = None) -> api.PlayedGame:
        return await _play(self, "redo", {}, key)

    async def restart(self, *, key: object = None) -> api.PlayedGame:
        return await _play(self, "restart", {}, key)

    async def resign(self, *, key: object = None) -> api.PlayedGame:
        return await _play(self, "resign", {}, key)

    async def batch(
        self, actions: Iterable[str | api.Move | api.Action], *, key: object = None
    ) -> api.PlayedGame:
        """Makes all the moves and other actions, or none."""
        return await _play(self, "batch", {"actions": list(map(_as_action, actions))}, key)

    async def hint(self, *, key: object = None) -> api.Hint:
        hint: api.Hint = await _act(self, "hint", {}, key)
        return hint


def _as_action(action: str | api.Move | api.Action) -> dict[str, Any]:
    return {"text": action} if isinstance(action, str) else dict(action)


async def _play(game: GameState, route: str, body: dict[str, Any], key: object) -> api.PlayedGame:
    played: api.PlayedGame = await _act(game, route, body, key)
    return played


async def _act(game: GameState, route: str, body: dict[str, Any], key: object) -> Any:
    if key is None:
        body = body | {"version": game.confirmed["version"]}
    path = f"/v1/games/{game.id}/{route}"
    try:
        answer = await game._session.request("POST", path, body=body, key=key, field="version")
    except Problem as problem:
        game.confirmed = problem.fields.get("game", game.confirmed)
        raise
    answered = answer.get("game", answer)
    if answered["version"] >= game.confirmed["version"]:  # A repeat gets its first answer again.
        game.confirmed = answered
    return answer


class AsyncFeed:
    def __init__(self, session: Session, cursor: str | None, wait: int) -> None:
        self._session, self._wait = session, wait
        self.cursor = cursor
        """Store it at any time. Going on from it may repeat some changes, but skips none."""

    async def __aiter__(self) -> AsyncIterator[api.Change]:
        while True:
            # A retry of a long poll from "now" would skip what had happened meanwhile.
            query = {"cursor": self.cursor, "wait": 0 if self.cursor == "now" else self._wait}
            asking = self._session.request("GET", "/v1/changes", query, field="has_more")
            page: api.ChangePage = await asking
            for change in page["items"]:
                yield change
            self.cursor = page["cursor"]
            if not (self._wait or page["has_more"]):
                return


class AsyncSeahaven(Client):
    _transport = Awaiting

    async def deal(self, *, key: object = None, **body: Unpack[api.CreateGameRequest]) -> AsyncGame:
        """Takes any body of `POST /v1/games`."""
        dealt = await self._session.request(
            "POST", "/v1/games", body=body, key=key, field="position"
        )
        return AsyncGame(self._session, dealt)

    async def game(self, game_id: str) -> AsyncGame:
        path = f"/v1/games/{quote(game_id, safe='').replace('.', '%2E') or '-'}"
        return AsyncGame(self._session, await self._session.request("GET", path, field="position"))

    async def request(
        self,
        method: str,
        path: str,
        *,
        query: Query | None = None,
        body: object = None,
        key: object = None,
    ) -> Any:
        """Calls any route. Gives its JSON, or else its text, or a PNG's bytes."""
        return await self._session.request(method, path, query, body, key)

    async def list(self, path: str, **query: Any) -> AsyncIterator[Any]:
        """The items of any list, across its pages."""
        while True:
            page = await self._session.request("GET", path, query, field="items")
            for item in page["items"]:
                yield item
            if not (cursor := page["cursor"] if page.get("has_more") else page.get("next_cursor")):
                return
            query |= {"cursor": cursor, "around": None}

    def changes(self, cursor: str | None = None, *, wait: int = 30) -> AsyncFeed:
        """The change feed, by long polling. With `wait=0` it ends once it has caught up."""
        return AsyncFeed(self._session, cursor, wait)

    async def table(
        self, name: Literal["games", "moves"], file: str | PathLike[str], /, **query: Any
    ) -> None:
        """Streams a table to a file."""
        await self._session.download(f"/v1/tables/{name}", query, Path(file).resolve())

    async def close(self) -> None:
        """A player's client leaves the connections open, since they are the application's."""
        if not self._session.player:
            await self._session.transport.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
