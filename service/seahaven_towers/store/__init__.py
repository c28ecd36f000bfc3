"""All SQL. Each module holds the queries of one subject, built once and run on a `Connection`."""

from sqlalchemy import Connection

from .database import Database
from .outages import DatabaseUnavailable

__all__ = ["Connection", "Database", "DatabaseUnavailable"]
