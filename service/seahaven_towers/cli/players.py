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
    """List, hide and erase players. An ID is the server's, as the list and the API give it."""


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
    """Take a player off all leaderboards and standings. They can still play."""
    _set_hidden(player_id, True)
    click.echo(f"Hid {player_id}.")


@players.command()
@_id
def show(player_id: str) -> None:
    """Undo `hide`."""
    _set_hidden(player_id, False)
    click.echo(f"{player_id} is no longer hidden.")


@players.command()
@_id
def erase(player_id: str) -> None:
    """Remove a player for good, with all their games."""
    with _opened_with(player_id) as (database, player):
        erasure.erase_with_pauses(database, player)
    click.echo(f"Erased {player_id}.")


@players.command()
@click.option("--idle-days", type=click.IntRange(0, 36_500), required=True, metavar="N")
@click.option("--dry-run", is_flag=True, help="Only count them.")
def prune(idle_days: int, dry_run: bool) -> None:
    """Erase the guests who have changed no game, entered no race and made no token for N days.

    Play goes on meanwhile. If it is interrupted, run it again.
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
            raise OperatorError(f"{player_id} has just been erased or merged.") from None
