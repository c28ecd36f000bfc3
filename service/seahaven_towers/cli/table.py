"""The command that writes history as a table, straight from the database."""

import sys
from collections.abc import Callable
from typing import Any

import click
from marshmallow import ValidationError, fields

from ..accounts import moderation
from ..api.schemas.games import HistoryFilters
from ..model import PUBLIC_ID, Owner
from ..model.operator_error import OperatorError
from ..store import Database, applications, history
from ..store.history import Filters
from ..tables import formats, rows
from ..tables.columns import TABLES
from ..tables.formats import TableFormat
from .database import open_database
from .progress import progress_bar


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _history_filters(command: Callable[..., None]) -> Callable[..., None]:
    """An option for each of the API's filters."""
    for name, field in reversed(HistoryFilters().fields.items()):
        about = field.metadata["description"].partition(". ")[0].replace("`", "").rstrip(".")
        repeats = isinstance(field, fields.List)
        command = click.option(_flag(name), multiple=repeats, help=f"{about}.")(command)
    return command


@click.command()
@click.argument("name", type=click.Choice(list(TABLES)))
@click.option(
    "--app",
    metavar="NAME",
    help="Only games played by the players of the application with this name.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(list(map(str, TableFormat))),
    default="csv",
    help="Write CSV, which is the default, or one JSON object per line (ndjson).",
)
@click.option(
    "--analysis",
    is_flag=True,
    help="Run the solver on each game, and add the columns that it computes, such as the move"
    " that lost a game. This takes longer.",
)
@_history_filters
def table(name: str, app: str | None, form: str, analysis: bool, **given: Any) -> None:
    """Export games or moves from the database as a table.

    The table has one row per game or one row per move, and goes to standard output. It is the same
    table that the API serves under /v1/tables.

    Without --app or --player, the table covers every game in the database, including the games of
    guests (players who belong to no application). In that case --order sorts the games by when they
    were stored, so the "newest" game is the one that was stored last.

    The option --variant takes seahaven, relaxed_seahaven, bakers_game or freecell, --status takes
    playing, won or resigned, and --difficulty takes easy, medium or hard.

    Write a time with its zone, as in 2026-01-31T09:30:00Z. The options --played, --hinted and
    --puzzle take true or false. The option --metadata takes KEY:VALUE, and if you repeat it, a game
    must have all the pairs.
    """
    try:
        wanted = HistoryFilters().load({k: v for k, v in given.items() if v not in (None, ())})
    except ValidationError as error:
        [(field, messages), *_] = error.messages_dict.items()
        raise click.BadParameter(_first(messages), param_hint=_flag(field)) from None
    chosen, output = TABLES[name], sys.stdout.buffer
    with open_database() as database:
        owner = _owner(database, app, wanted.pop("player", None))
        selection = rows.Selection(owner, Filters(**wanted), analysis, analyses_games_in_play=True)
        shows_progress = sys.stderr.isatty() and not sys.stdout.isatty()
        with database.read() as connection:
            total = history.count(connection, owner, selection.filters) if shows_progress else 0
        written = TableFormat(form)
        output.write(formats.header(chosen, written, analysis=analysis))
        with progress_bar("Writing", total, wanted=shows_progress) as advance:
            for part in rows.Parts(database, selection, with_logs=chosen.needs_logs):
                output.write(formats.lines(chosen, written, part, analysis=analysis))
                advance(len(part))


def _first(messages: Any) -> str:
    """marshmallow keys the messages about a list by their index."""
    return _first(next(iter(messages.values()))) if isinstance(messages, dict) else messages[0]


def _owner(database: Database, app: str | None, player_id: str | None) -> Owner | None:
    with database.read() as connection:
        application_id = applications.id_of(connection, app) if app else None
    if app is not None and application_id is None:
        raise OperatorError(f"No application is named {app!r}; see `apps list`.")
    if player_id is None:
        return ("application_id", application_id) if application_id else None
    found = moderation.find(database, player_id) if PUBLIC_ID.fullmatch(player_id) else None
    if found is None or (app and found.player.application_id != application_id):
        raise OperatorError(
            f"No player has the id {player_id!r}, or that player does not belong to the"
            " application given with --app; see `players list`."
        )
    return "player_id", found.player.id
