"""Commands that look after the database."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click

from ..operator_error import OperatorError
from ..settings import Settings
from ..store import Database, DatabaseUnavailable, copies, database_at, migrating


@contextmanager
def open_database(url: str | None = None, *, migrated: bool = True) -> Iterator[Database]:
    """The database at `url`, or the one in the settings."""
    with closing(database_at(url or Settings.from_environment().database_url)) as database:
        if migrated:
            is_new = not database.exists()
            if migrating.migrate(database):
                click.echo(f"Upgraded the database at {database} to this release.", err=True)
            if is_new:  # It may be that the command was run in the wrong directory.
                click.echo(f"Made a new database at {database}.", err=True)
        try:
            yield database
        except DatabaseUnavailable as error:
            raise OperatorError(f"The database is unavailable: {error}") from error


@click.command()
def migrate() -> None:
    """Make the database, or bring it up to this release."""
    with open_database() as database:
        click.echo(f"The database at {database} is up to date.")


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def backup(file: Path) -> None:
    """Copy the SQLite database to a new FILE, while play goes on."""
    with open_database(migrated=False) as database:
        copies.back_up(database, file)
        click.echo(f"Backed up {database} to {file}.")


@click.command()
@click.argument("url")
def transfer(url: str) -> None:
    """Copy the whole SQLite database into the empty PostgreSQL database at URL.

    Stop the server first: what is played during the copy stays behind.
    """
    if not url.startswith(("postgresql://", "postgres://", "postgresql+psycopg://")):
        raise click.BadParameter("It must be postgresql://USER@HOST/DATABASE.", param_hint="URL")
    with open_database(migrated=False) as source:
        copies.require_existing(source)
        migrating.migrate(source)
        with open_database(url) as target:
            for table, rows in copies.transfer(source, target).items():
                click.echo(f"{rows:>12,} {table}")
            click.echo(f"Copied {source} to {target}.")
