"""Flask, less the work on each request for features that this API does not use."""

from collections.abc import Callable
from typing import Any

from flask import Flask, Request
from werkzeug.routing import BaseConverter, MapAdapter


class _GameIdConverter(BaseConverter):
    regex = r"(?!import$)[^/]+"  # So that GET /v1/games/import is a wrong method, not a game.
    part_isolating = True


class LeanFlask(Flask):
    def __init__(self) -> None:
        super().__init__("seahaven_towers", static_folder=None)
        self.url_map.merge_slashes = False
        self.url_map.converters["game"] = _GameIdConverter

    def create_url_adapter(self, request: Request | None) -> MapAdapter | None:
        """No route depends on the host, and no URL is built from it."""
        if request is None:
            return None
        return MapAdapter(self.url_map, "", "/", "", "http", request.path, request.method)

    def ensure_sync(self, func: Callable[..., Any]) -> Callable[..., Any]:
        """No view or hook is a coroutine."""
        return func
