"""The HTTP API: Flask resources and marshmallow schemas, with no game logic."""

from .app import create_app

__all__ = ["create_app"]
