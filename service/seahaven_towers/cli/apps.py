"""Commands that manage applications' keys."""

import click

from ..players import applications
from .database import open_database


def _checked_name(_context: click.Context, _parameter: click.Parameter, name: str) -> str:
    if not (name.strip() and len(name) <= 64 and name.isprintable()):
        raise click.BadParameter("It must be 1 to 64 printable characters.")
    return name


_name = click.argument("name", callback=_checked_name)


@click.group()
def apps() -> None:
    """Manage the keys with which bots and sites act for their users."""


@apps.command()
@_name
def create(name: str) -> None:
    """Make an application and print its key, which is not shown again."""
    with open_database() as database:
        click.echo(applications.create(database, name))


@apps.command()
@_name
def rotate(name: str) -> None:
    """Print a new key, and end the old one at once. Players' tokens go on working."""
    with open_database() as database:
        click.echo(applications.rotate(database, name))


@apps.command()
@_name
def revoke(name: str) -> None:
    """End the key and all the players' tokens, for good. The games stay stored."""
    with open_database() as database:
        applications.revoke(database, name)
    click.echo(f"Revoked {name}.")


@apps.command("list")
def list_apps() -> None:
    """List the applications, with their numbers of players."""
    with open_database() as database:
        found = applications.every(database)
    width = max([len("NAME"), *(len(each.name) for each in found)])
    click.echo(f"{'NAME':{width}}  PLAYERS  CREATED     STATUS")
    for name, players, created_at, revoked_at in found:
        status = f"revoked {revoked_at:%Y-%m-%d}" if revoked_at else "active"
        click.echo(f"{name:{width}}  {players:7}  {created_at:%Y-%m-%d}  {status}")
