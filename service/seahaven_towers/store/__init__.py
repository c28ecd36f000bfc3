"""All SQL. Each query module has one subject, and its functions take a `Connection`."""

from sqlalchemy import Connection

from .database import Conflict, Database
from .outages import DatabaseUnavailable
from .postgresql import PostgreSQL
from .sqlite import SQLite

__all__ = ["Conflict", "Connection", "Database", "DatabaseUnavailable", "database_at"]


def database_at(url: str) -> Database:
    return SQLite(url) if url.startswith("sqlite") else PostgreSQL(url)
