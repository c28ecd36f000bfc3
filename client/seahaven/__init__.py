"""A client for the Seahaven Towers API. `seahaven.api` has the API's shapes as types."""

from .awaitable import AsyncFeed, AsyncGame, AsyncSeahaven
from .blocking import Feed, Game, Seahaven
from .problem import Problem

__all__ = ["AsyncFeed", "AsyncGame", "AsyncSeahaven", "Feed", "Game", "Problem", "Seahaven"]
