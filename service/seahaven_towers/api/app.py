"""Puts the Flask application together."""

from wsgiref.types import WSGIApplication

from flask import Flask
from werkzeug.middleware.proxy_fix import ProxyFix

from ..settings import Settings
from ..store import Database
from ..store.migrating import migrate
from . import cors, limiting, pages, problems
from .dispatch import view_for
from .lean_flask import LeanFlask
from .monitoring import Monitored
from .resources import OPERATIONS


def create_app() -> Flask:
    """The WSGI application, set up from the environment, on a database that it has migrated."""
    settings = Settings.from_environment()
    database = Database(settings.database_url)
    migrate(database)
    return build_app(settings, database)


def build_app(settings: Settings, database: Database) -> Flask:
    """The application alone. It starts even while the database is out of reach."""
    app = LeanFlask()
    for operation in OPERATIONS:
        rule = operation.path.replace("{id}", "<game:id>").replace("{", "<").replace("}", ">")
        view = view_for(operation, settings, database)
        app.add_url_rule(rule, operation.id, view, methods=[operation.method])
    pages.register(app)
    problems.register(app)
    limiting.register(app, settings, database)
    cors.register(app, settings)
    wsgi_app: WSGIApplication = Monitored(app.wsgi_app)
    if settings.trusted_proxies:
        wsgi_app = ProxyFix(wsgi_app, x_for=settings.trusted_proxies, x_proto=0)
    app.wsgi_app = wsgi_app  # type: ignore[method-assign, assignment]
    return app
