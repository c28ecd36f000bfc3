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

resource = Resource("records", "Taking games out, and bringing them in.", GamePath)


@resource.route("GET", "/v1/games/{id}/record", Access.READER, returns=GameRecordSchema)
def get_record(call: Call) -> Response:
    """Export one game

    The game's start and every event, finished or not, in a form that any server of this or a later
    release imports. The import is an ordinary game, with no puzzle, coach or race.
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
    if_it_existed="The player's game that counts for this record already, as it stands.",
    returns=GameSchema,
    errors=[
        *(Code.GAME_OVER, Code.GAME_TOO_LONG, Code.NOTHING_TO_UNDO, Code.NOTHING_TO_REDO),
        *(Code.ILLEGAL_MOVE, Code.ALREADY_IMPORTED),
    ],
)
def import_game(call: Call) -> Response:
    """Import one game

    Replays a record of up to 4 MiB through the rules, and keeps it as a new game of the calling
    player's, with its original times. The game is private, is marked `imported`, and never ranks.
    An event that cannot be replayed is refused as it would be in play, with its `index`.

    With `counted=true` it counts in statistics under its own dates, with no `seconds`. A player's
    second counted import of one record `id` makes no second game. It gives the first with 200,
    `already_imported` if the events differ from those first imported, or `not_found` if that game
    was deleted. A record of a game that the player still has here is answered as if it had been
    imported.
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

    Streams one `GameRecord` a line, for the games that `listGames` would list. If it cannot go
    on, as when the database fails or the token ends, the last line is a `Problem`, which has a
    `code` and no `format`. If the server stops, the answer is broken off, so that your HTTP client
    reports an error. That takes HTTP/1.1, so HTTP/1.0 is refused.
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
