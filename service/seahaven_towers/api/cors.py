"""Lets pages on other origins send and read the API's headers."""

from typing import Any

from flask import Flask, Response, request
from flask_cors import CORS

from ..players.callers import PLAYER_HEADER
from ..settings import Settings
from .dispatch import RETRY_HEADER
from .monitoring import REQUEST_ID_HEADER
from .responses import REPLAYED_HEADER

_REQUEST_HEADERS = [
    *("Authorization", "Content-Type", "If-None-Match"),
    *(PLAYER_HEADER, REQUEST_ID_HEADER, RETRY_HEADER),
]
_RESPONSE_HEADERS = [
    *("Allow", "ETag", "Location", "Retry-After", "WWW-Authenticate"),
    *(REPLAYED_HEADER, REQUEST_ID_HEADER),
]


def register(app: Flask, settings: Settings) -> None:
    CORS(
        app,
        origins=list(settings.cors_origins),
        send_wildcard=True,
        allow_headers=_REQUEST_HEADERS,
        expose_headers=_RESPONSE_HEADERS,
        max_age=7200,
    )
    add_headers = app.after_request_funcs[None].pop()

    @app.after_request
    def only_for_an_origin(response: Response) -> Any:
        """Flask-Cors would take a tenth of a request's time to find that there is none."""
        return add_headers(response) if "HTTP_ORIGIN" in request.environ else response
