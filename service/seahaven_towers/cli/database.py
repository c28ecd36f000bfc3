"""Commands that look after the database."""

import signal
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click

from ..model.operator_error import OperatorError
from ..settings import Settings
from ..store import Database, DatabaseUnavailable, backups, database_at, migrating, transferring


@contextmanager
def open_database(url: str | None = None, *, migrate: bool = False) -> Iterator[Database]:
    """The one at `url`, or in the settings. Only with `migrate` is it made or upgraded."""
    with _untouched_database(url) as database:
        if migrate:
            is_new = not database.exists()
            if migrating.migrate(database):
                click.echo(f"Upgraded the database at {database} to this release.", err=True)
            if is_new:  # It may be that the command was run in the wrong directory.
                click.echo(f"Made a new database at {database}.", err=True)
        else:
            migrating.require_current(database)
        database.mark_in_use()
        try:
            yield database
        except DatabaseUnavailable as error:
            raise OperatorError(f"The database is unavailable: {error}") from error


def _untouched_database(url: str | None = None) -> closing[Database]:
    return closing(database_at(url or Settings.from_environment().database_url))


@contextmanager
def _tidying_up_on_sigterm() -> Iterator[None]:
    """By default SIGTERM ends the process at once. Here it unwinds the stack, as Ctrl-C does."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _a_file(_context: click.Context, _parameter: click.Parameter, file: Path) -> Path:
    if str(file) == "-":
        raise click.BadParameter("It must be a file, and not standard input or output.")
    return file


_file = click.argument("file", type=click.Path(path_type=Path), callback=_a_file)


@click.command()
def migrate() -> None:
    """Create the database, or upgrade its schema to this release.

    The environment variable SEAHAVEN_DATABASE_URL names the database.
    """
    with open_database(migrate=True) as database:
        click.echo(f"The database at {database} is up to date.")


@click.command()
@_file
def backup(file: Path) -> None:
    """Copy the SQLite database to FILE.

    FILE must not exist yet. The server can keep running during the backup. To back up PostgreSQL,
    use pg_dump instead.
    """
    with _untouched_database() as database, _tidying_up_on_sigterm():
        backups.back_up(database, file)
        click.echo(f"Backed up {database} to {file.absolute()}.")


@click.command()
@_file
def restore(file: Path) -> None:
    """Replace the SQLite database with the backup in FILE.

    Stop the server first. The database that is replaced is kept in the same directory under another
    name, which this command prints.
    """
    with _untouched_database() as database, _tidying_up_on_sigterm():
        kept = backups.restore(database, file)
        click.echo(f"Restored {file.absolute()} to {database}.")
    click.echo("Keys and tokens that were revoked since the backup work again.")
    click.echo(f"What it replaced is now {kept}" if kept else "There was no database there before.")


@click.command()
@click.argument("url")
def transfer(url: str) -> None:
    """Copy the whole SQLite database to PostgreSQL.

    SEAHAVEN_DATABASE_URL names the SQLite database. URL names the PostgreSQL database, which must
    be empty, as postgresql://USER@HOST/DATABASE.

    Stop the server first, because anything that is played during the copy does not reach
    PostgreSQL.
    """
    if not url.startswith(("postgresql://", "postgres://", "postgresql+psycopg://")):
        raise click.BadParameter("It must be postgresql://USER@HOST/DATABASE.", param_hint="URL")
    with open_database() as source, open_database(url, migrate=True) as target:
        for table, rows in transferring.transfer(source, target).items():
            click.echo(f"{rows:>12,} {table}")
        click.echo(f"Copied {source} to {target}.")
