from collections.abc import Iterator
from functools import partial
from itertools import chain

from flask import Response, request

from ...games import history
from ...store.history import Filters
from ...tables import formats, rows
from ...tables.columns import GAMES, MOVES, Table
from ...tables.formats import TableFormat
from ...writes.loading import require_same_caller
from ..admission.limits import Limit
from ..auth import Access
from ..errors import as_refusal
from ..monitoring import request_id
from ..responses import CSV, NDJSON, PLAIN_TEXT, own_type_or, refuse_stream_over_http_1_0
from ..routing import Call, Resource
from ..schemas.tables import GamesTableRowSchema, MovesTableRowSchema, TableQuery

resource = Resource(
    "tables",
    "Games and moves as flat rows, for pandas, DuckDB or a spreadsheet.\n\n"
    "CSV follows RFC 4180, in UTF-8 with a header line, and a null is an empty cell. If text that"
    " a user supplied could be taken for a formula by a spreadsheet, CSV puts a `'` before it. It"
    " does the same where such text follows a semicolon within a value. NDJSON leaves all values"
    " unchanged.\n\n"
    "If the server cannot finish a table, it cuts the response off, so that your HTTP client"
    " reports an error. A client can only detect that with HTTP/1.1 or later, so a request over"
    " HTTP/1.0 is refused.\n\n"
    "`analysis=true` adds columns that the solver computes. They are null where the solver"
    " reached its search limit. They are also null for a game that is still in play, unless you"
    " call with an application key and no `Seahaven-Player` header.",
)

_route = partial(
    resource.route, "GET", access=Access.READER, heavy=True, query=TableQuery, media_type=CSV
)


@_route("/v1/tables/games", streams=GamesTableRowSchema)
def get_games_table(call: Call) -> Response:
    """Read the table of games

    Streams one row, described by `GamesTableRow`, for each game that `listGames` would list with
    the same filters.
    """
    return _respond_with(GAMES, call)


@_route("/v1/tables/moves", streams=MovesTableRowSchema)
def get_moves_table(call: Call) -> Response:
    """Read the table of moves

    Streams one row, described by `MovesTableRow`, for each move of each game that `listGames` would
    list with the same filters. Only the moves that lead from a game's start to its current position
    are included. Moves that were undone, or that came before a restart, are left out.
    """
    return _respond_with(MOVES, call)


def _respond_with(table: Table, call: Call) -> Response:
    refuse_stream_over_http_1_0()
    query = dict(call.query)
    form, analysis = query.pop("format"), query.pop("analysis")
    if analysis:  # Now, since a refusal half-way would break the table off.
        call.usage.limiter.admit(Limit.SEARCHES)
    parts: Iterator[list[rows.GameRow]] = iter(())
    if owner := history.owner_for(call.database, call.caller, query.pop("player", None)):
        in_play = call.caller.is_whole_application
        selection = rows.Selection(owner, Filters(**query), analysis, in_play)
        check = partial(require_same_caller, caller=call.caller)
        parts = rows.Parts(call.database, selection, check, with_logs=table.needs_logs)
    lines = map(partial(formats.lines, table, form, analysis=analysis), parts)
    # The first part is read now, while a failure can still set the status.
    first = formats.header(table, form, analysis=analysis) + next(lines, b"")
    pieces = call.usage.stream(chain(iter([first]), lines))
    media_type = f"{CSV}; charset=utf-8" if form is TableFormat.CSV else NDJSON
    return Response(
        _broken_off_on_failure(pieces, request_id(request.environ)),
        headers={
            "Cache-Control": "no-store",
            "Content-Disposition": f'attachment; filename="{table.name}.{form}"',
        },
        content_type=own_type_or(PLAIN_TEXT, media_type),
    )


def _broken_off_on_failure(pieces: Iterator[bytes], request_id: str) -> Iterator[bytes]:
    try:
        yield from pieces
    except Exception as error:
        raise ConnectionAbortedError(as_refusal(error, request_id).detail) from None
