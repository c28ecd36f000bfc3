"""Brings a database's schema up to this release."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from ..model.operator_error import OperatorError
from .database import Database
from .outages import cause_of


def migrate(database: Database) -> bool:
    """Apply what is missing, all or nothing, and tell whether an earlier schema was upgraded.

    Any number of processes may call this at once.
    """
    config = alembic_config()
    database.create()
    with _using(database):
        # Asked first too, since beginning a migration already changes an SQLite file.
        with database.inspection() as connection:
            _refuse_if_newer(_revisions(connection), config, database)
        with database.migration() as connection:
            before = _revisions(connection)
            _refuse_if_newer(before, config, database)
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
            # Shows a read-only database up now, and not at the first move.
            connection.exec_driver_sql("UPDATE alembic_version SET version_num = version_num")
            return bool(before) and before != _revisions(connection)


def require_existing(database: Database) -> tuple[str, ...]:
    """Gives its revisions. An empty database would hide that a command ran in the wrong folder."""
    if database.exists():
        with _using(database), database.inspection() as connection:
            if revisions := _revisions(connection):
                return revisions
    raise OperatorError(
        f"There is no database at {database}. Check the folder and SEAHAVEN_DATABASE_URL,"
        " or make one with `seahaven-towers migrate`."
    )


def require_current(database: Database) -> None:
    config, revisions = alembic_config(), require_existing(database)
    _refuse_if_newer(revisions, config, database)
    if revisions != (ScriptDirectory.from_config(config).get_current_head(),):
        raise OperatorError(
            f"The database at {database} comes from an older release, and was left untouched. To"
            " upgrade it, stop the server that uses it, take a backup, and run `seahaven-towers"
            " migrate`."
        )


@contextmanager
def _using(database: Database) -> Iterator[None]:
    try:
        yield
    except (DBAPIError, OSError) as error:
        raise OperatorError(f"Cannot use the database at {database}: {cause_of(error)}") from error


def alembic_config() -> Config:
    config = Config()
    location = str(files("seahaven_towers.migrations"))
    config.set_main_option("script_location", location.replace("%", "%%"))
    return config


def _revisions(connection: Connection) -> tuple[str, ...]:
    return MigrationContext.configure(connection).get_current_heads()


def _refuse_if_newer(revisions: tuple[str, ...], config: Config, database: Database) -> None:
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    for revision in revisions:
        if revision not in known:
            raise OperatorError(
                f"The database at {database} comes from a newer release (schema {revision})"
                " and was left untouched. Upgrade seahaven-towers to open it."
            )
