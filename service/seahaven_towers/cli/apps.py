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
    """Manage applications and their secret keys.

    An application is a bot or a site that calls the API on behalf of its own users. Its key is the
    secret that lets it act as any of those users, who are called its players.
    """


@apps.command()
@_name
def create(name: str) -> None:
    """Create an application called NAME, and print its secret key.

    Save the key, because it cannot be shown again. If you lose it, `apps rotate` makes a new one.
    """
    with open_database() as database:
        click.echo(applications.create(database, name))


@apps.command()
@_name
def rotate(name: str) -> None:
    """Replace the key of the application NAME, and print the new key.

    The old key stops working at once. Tokens that were issued to the application's players keep
    working.
    """
    with open_database() as database:
        click.echo(applications.rotate(database, name))


@apps.command()
@_name
def revoke(name: str) -> None:
    """Disable the application NAME permanently.

    The application's key and all its players' tokens stop working, and this cannot be undone. The
    players' games stay in the database.
    """
    with open_database() as database:
        applications.revoke(database, name)
    click.echo(f"Revoked {name}.")


@apps.command("list")
def list_apps() -> None:
    """List the applications, and how many players each one has."""
    with open_database() as database:
        found = applications.every(database)
    width = max([len("NAME"), *(len(each.name) for each in found)])
    click.echo(f"{'NAME':{width}}  PLAYERS  CREATED     STATUS")
    for name, players, created_at, revoked_at in found:
        status = f"revoked {revoked_at:%Y-%m-%d}" if revoked_at else "active"
        click.echo(f"{name:{width}}  {players:7}  {created_at:%Y-%m-%d}  {status}")
