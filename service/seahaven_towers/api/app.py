"""Puts the Flask application together."""

import re
from contextlib import closing
from functools import partial
from wsgiref.types import WSGIApplication

from flask import Flask
from flask_cors import CORS
from werkzeug.middleware.proxy_fix import ProxyFix
from werkzeug.routing import BaseConverter

from ..players.credentials import PLAYER_HEADER
from ..settings import Settings
from ..store import Database, database_at
from ..store.migrating import migrate
from . import errors, kit, pages
from .admission.counters import Counters
from .monitoring import REQUEST_ID_HEADER, Monitored
from .parsing import KEY_HEADER
from .resources import OPERATIONS
from .responses import REPLAYED_HEADER, TIME_HEADER


class _IdConverter(BaseConverter):
    regex = r"(?!import$)[^/]+"  # So that GET /v1/games/import is a wrong method, not a game.
    part_isolating = True


def create_app() -> Flask:
    """The WSGI application, set up from the environment, on a database that it has migrated."""
    settings = Settings.from_environment()
    # Closed again, since a server may fork now, and no thread or connection would survive that.
    with closing(database_at(settings.database_url)) as database:
        migrate(database)
        database.wipe_log_soon()  # An earlier process may have ended before it could.
    database = database_at(settings.database_url)
    database.mark_in_use()
    return build_app(settings, database)


def build_app(settings: Settings, database: Database) -> Flask:
    """The application alone. It starts even while the database is out of reach."""
    app = Flask("seahaven_towers", static_folder=None)
    app.url_map.merge_slashes = False
    app.url_map.converters["id"] = _IdConverter
    for operation in OPERATIONS:
        rule = operation.path.replace("{id}", "<id:id>").replace("{", "<").replace("}", ">")
        app.add_url_rule(rule, operation.id, methods=[operation.method])
    bind_views(app, settings, database)
    pages.register(app)
    kit.register(app)
    app.register_error_handler(Exception, errors.handle)
    _allow_origins(app, settings.cors_origins)
    wsgi_app: WSGIApplication = Monitored(app.wsgi_app)
    if settings.trusted_proxies:
        wsgi_app = ProxyFix(wsgi_app, x_for=settings.trusted_proxies, x_proto=1, x_prefix=1)
    app.wsgi_app = wsgi_app  # type: ignore[method-assign, assignment]
    return app


def bind_views(app: Flask, settings: Settings, database: Database) -> None:
    shared = settings, database, Counters(settings.rate_limit_storage), set[str]()
    for operation in OPERATIONS:
        app.view_functions[operation.id] = partial(operation.handle, *shared)


def _allow_origins(app: Flask, origins: tuple[str, ...]) -> None:
    sent = ["Authorization", "Content-Type", "If-Match", "If-None-Match", KEY_HEADER, PLAYER_HEADER]
    read = ["Allow", "ETag", "Location", "Retry-After", "WWW-Authenticate", REPLAYED_HEADER]
    CORS(
        app,
        # Left to guess, Flask-Cors takes the brackets of an IPv6 address for a pattern.
        origins=[each if each == "*" else rf"{re.escape(each)}\Z" for each in origins],
        send_wildcard=True,
        always_send=False,
        allow_headers=[*sent, REQUEST_ID_HEADER],
        expose_headers=[*read, TIME_HEADER, REQUEST_ID_HEADER],
        max_age=7200,
    )
