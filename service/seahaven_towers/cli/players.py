"""Commands that look after players: guests, and those of every application."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

import click

from ..accounts import erasure, moderation
from ..model import PUBLIC_ID, Player, now
from ..model.operator_error import OperatorError
from ..model.refusals import Refusal
from ..records import imports
from ..store import Database
from .database import open_database
from .progress import progress_bar

_id = click.argument("player_id", metavar="ID")


@click.group()
def players() -> None:
    """List, hide, unhide and erase players.

    These commands cover the players of every application, and also guests, who are the players that
    belong to no application.

    ID is the id that this server gave the player, as `players list` and the API show it. It is not
    the external id, which is an application's own id for its user.
    """


@players.command("list")
def list_players() -> None:
    """List all players, newest first."""
    row = "{:14}  {:10}  {:6}  {:16}  {:20}  {:11}  {}".format
    with open_database() as database:
        headings = "ID", "CREATED", "HIDDEN", "APPLICATION", "EXTERNAL ID", "NAME LOCKED", "NAME"
        click.echo(row(*headings))
        for player, created_at, hidden, locked, application in moderation.everyone(database):
            # Quoted and escaped, since a name could otherwise steer the terminal.
            name = "-" if player.name is None else repr(player.name)
            origin = application or "-", player.external_id or "-"
            shown = f"{created_at:%Y-%m-%d}", "yes" if hidden else "no", *origin
            click.echo(row(player.public_id, *shown, "yes" if locked else "no", name))


@players.command()
@_id
def hide(player_id: str) -> None:
    """Hide a player from all leaderboards and standings.

    The player can still play, and `players show` reverses this command. ID is the player's id, as
    in the first column of `players list`.
    """
    _set_hidden(player_id, True)
    click.echo(f"Hid {player_id}.")


@players.command()
@_id
def show(player_id: str) -> None:
    """Put a hidden player back on the leaderboards and standings.

    This reverses `players hide`. ID is the player's id, as in the first column of `players list`.
    """
    _set_hidden(player_id, False)
    click.echo(f"{player_id} is no longer hidden.")


@players.command()
@_id
def erase(player_id: str) -> None:
    """Delete a player and all their games permanently.

    ID is the player's id, as in the first column of `players list`.
    """
    with _opened_with(player_id) as (database, player):
        erasure.erase_with_pauses(database, player)
    click.echo(f"Erased {player_id}.")


@players.command()
@click.option(
    "--idle-days",
    type=click.IntRange(0, 36_500),
    required=True,
    metavar="N",
    help="Erase the guests who have been idle for at least this many days.",
)
@click.option("--dry-run", is_flag=True, help="Count the idle guests, but erase nothing.")
def prune(idle_days: int, dry_run: bool) -> None:
    """Erase the guests who have been idle for N days.

    A guest is a player who belongs to no application. A guest is idle if, in the last N days, they
    have not changed a game, entered a race or created a token. Their games are erased with them.

    The server can keep running meanwhile. If this command is interrupted, run it again.
    """
    if idle_days == 0 and not dry_run and sys.stdin.isatty():
        click.confirm("With 0 days, this erases every guest. Go on?", abort=True, err=True)
    examined = idle = 0
    with (
        open_database() as database,
        progress_bar("Pruning", erasure.count_guests(database)) as advance,
    ):
        for batch in erasure.prune(database, now() - timedelta(days=idle_days), dry_run=dry_run):
            examined, idle = examined + batch.examined, idle + batch.idle
            advance(batch.examined)
        if not dry_run:
            imports.remove_abandoned(database)
            erasure.remove_deserted_races(database)
    click.echo(f"{'Would erase' if dry_run else 'Erased'} {idle:,} of {examined:,} guests.")


def _set_hidden(player_id: str, hidden: bool) -> None:
    with _opened_with(player_id) as (database, player):
        moderation.update(database, player, {"hidden": hidden})


@contextmanager
def _opened_with(player_id: str) -> Iterator[tuple[Database, Player]]:
    with open_database() as database:
        found = moderation.find(database, player_id) if PUBLIC_ID.fullmatch(player_id) else None
        if found is None:
            raise OperatorError(f"No player has the id {player_id!r}; see `players list`.")
        try:
            yield database, found.player
        except Refusal:
            raise OperatorError(
                f"Nothing more was done, because the player {player_id} has just been erased or"
                " merged into another player."
            ) from None
