"""All that differs between SQLite and PostgreSQL.

Both drivers run in autocommit mode, and each transaction is begun in so many words.
"""

from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from ...operator_error import OperatorError
from . import postgresql, sqlite
from .base import Backend


def open_backend(database_url: str) -> Backend:
    try:
        url = make_url(database_url)
    except (ArgumentError, ValueError):
        raise OperatorError(
            "The database's URL cannot be read. SEAHAVEN_DATABASE_URL and `transfer` take"
            " postgresql://USER:PASSWORD@HOST:PORT/DATABASE."
        ) from None
    return sqlite.backend(url) if url.get_backend_name() == "sqlite" else postgresql.backend(url)
