from collections.abc import Iterator
from contextlib import closing
from itertools import chain

from flask import Response, request

from ...games.saving import GameWrite
from ...model import DealId
from ...model.refusals import Code
from ...records import exports, imports
from ...records.exports import Record
from ...store.history import Filters
from ...tables.formats import json_line
from .. import present
from ..auth import Access
from ..deal_searches import find_rating
from ..errors import as_refusal, problem
from ..monitoring import request_id
from ..responses import NDJSON, PLAIN_TEXT, own_type_or, refuse_stream_over_http_1_0, respond
from ..routing import Call, Resource
from ..schemas.base import GamePath
from ..schemas.games import GameSchema, HistoryFilters
from ..schemas.records import GameRecordSchema, ImportQuery
from ..writing import write

resource = Resource(
    "records", "Exporting games as JSON records, and importing such records.", GamePath
)


@resource.route("GET", "/v1/games/{id}/record", Access.READER, returns=GameRecordSchema)
def get_record(call: Call) -> Response:
    """Export one game

    Gives a record of the game, whether or not it is finished. A record is a JSON document that
    holds the starting position and every event, such as each move and undo. Any server of this
    release or a later one can import it with `importGame`. The imported copy is an ordinary game,
    even if the original was a puzzle, had the coach on, or was part of a race.
    """
    record = exports.record_of(call.database, call.game)
    return respond(present.record(record))


@resource.route(
    "POST",
    "/v1/games/import",
    Access.GAME_KEEPER,
    query=ImportQuery,
    body=GameRecordSchema,
    max_body=4 * 1024 * 1024,
    takes_idempotency_key=True,
    status=201,
    if_it_existed=(
        "With `counted=true`: the player already has a game for this record, so no new game was"
        " made. The body is that game in its current state."
    ),
    returns=GameSchema,
    errors=[
        *(Code.GAME_OVER, Code.GAME_TOO_LONG, Code.NOTHING_TO_UNDO, Code.NOTHING_TO_REDO),
        *(Code.ILLEGAL_MOVE, Code.ALREADY_IMPORTED),
    ],
)
def import_game(call: Call) -> Response:
    """Import one game

    Takes a game record of up to 4 MiB, in the form that `getRecord` gives. The server replays the
    record through the rules and stores it, with its original times, as a new game of the calling
    player. The new game is private, is marked `imported`, and never appears on a leaderboard. If an
    event cannot be replayed, the import fails with the error that the event would get in live play,
    and the error's `index` says which event it was.

    Statistics leave an imported game out unless you send `counted=true`, which is meant for games
    that were played offline. The game then counts under the dates in the record, but has no playing
    time (`seconds`).

    With `counted=true`, importing the same record `id` again for the same player never makes a
    second game. The answer is one of these:

    - 200 with the game from the first import, if the events are the same as they were then.
    - `already_imported`, if the events differ from those that were first imported.
    - `not_found`, if the game from the first import has been deleted.

    The same answers apply if the record was exported from a game that the player still has on this
    server: that game is treated as the first import.
    """
    record = Record(**{name: value for name, value in call.body.items() if name != "format"})
    with closing(imports.Import(call.loader, record, call.query.get("counted", False))) as job:

        def decide() -> GameWrite:
            deal = DealId(record.deal, record.start.variant) if record.deal else None
            return call.usage.finish(job.last_part(deal and find_rating(call, deal)))

        return write(call, decide)


@resource.route(
    "GET", "/v1/export", Access.READER, heavy=True, query=HistoryFilters, media_type=NDJSON
)
def export_games(call: Call) -> Response:
    """Export a whole history

    Streams one `GameRecord` per line of text, for each game that `listGames` would list with the
    same filters.

    An export can fail part-way in two ways. If the server cannot continue, for example because the
    database fails or your token expires, the last line is a `Problem` instead of a record. You can
    recognise it because it has a `code` and no `format`. If the server itself stops, the response
    is cut off, and your HTTP client reports an error. A client can only detect a cut-off response
    with HTTP/1.1 or later, so a request over HTTP/1.0 is refused.
    """
    refuse_stream_over_http_1_0()
    filters = dict(call.query)
    player = filters.pop("player", None)
    found = exports.export(call.database, call.caller, player, Filters(**filters))
    lines = map(json_line, map(present.record, found))
    first = next(lines, b"")  # Read now, while a failure can still set the status.
    pieces = call.usage.stream(chain(iter([first]), lines))
    media_type = own_type_or(PLAIN_TEXT, NDJSON)
    return Response(
        _ending_in_any_problem(pieces, request_id(request.environ)),
        headers={"Cache-Control": "no-store"},
        content_type=media_type,
    )


def _ending_in_any_problem(lines: Iterator[bytes], request_id: str) -> Iterator[bytes]:
    try:
        yield from lines
    except Exception as error:  # Otherwise an export that broke off would look whole.
        yield json_line(problem(as_refusal(error, request_id)))
