"""Brings a database's schema up to this release."""

from importlib.resources import files

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from ..operator_error import OperatorError
from .database import Database
from .outages import cause_of


def migrate(database: Database) -> bool:
    """Apply what is missing, all or nothing, and tell whether an earlier schema was upgraded.

    Any number of processes may call this at once.
    """
    config = alembic_config()
    try:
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
