"""Applications: bots and sites that act for their own users with one key."""

from ..model import now
from ..model.operator_error import OperatorError
from ..store import Database, applications
from .credentials import KEY_PREFIX, hash_of, new_secret


def create(database: Database, name: str) -> str:
    """Make an application and return its key."""
    key = new_secret(KEY_PREFIX)
    if not database.write(lambda connection: applications.add(connection, name, hash_of(key))):
        raise OperatorError(f"There is already an application named {name!r}.")
    return key


def rotate(database: Database, name: str) -> str:
    """Replace an application's key and return the new one. Its players' tokens go on working."""
    key = new_secret(KEY_PREFIX)
    _change(database, name, key_hash=hash_of(key))
    return key


def revoke(database: Database, name: str) -> None:
    """End an application's key and its players' tokens for good. Their games stay stored."""
    _change(database, name, revoked_at=now())


def every(database: Database) -> list[applications.Application]:
    with database.read() as connection:
        return applications.every(connection)


def _change(database: Database, name: str, **values: object) -> None:
    if not database.write(lambda connection: applications.change(connection, name, **values)):
        raise OperatorError(f"No active application is named {name!r}; see `apps list`.")
