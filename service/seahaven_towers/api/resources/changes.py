from flask import Response

from ...feed import following
from ...model.refusals import Code
from .. import present
from ..auth import Access
from ..responses import respond
from ..routing import Call, Resource
from ..schemas.changes import ChangePageSchema, ChangesQuery

resource = Resource(
    "changes",
    "The change feed, which keeps a copy of games up to date on a device, in a bot or in a data"
    " warehouse.",
)


@resource.route(
    "GET",
    "/v1/changes",
    Access.READER,
    query=ChangesQuery,
    returns=ChangePageSchema,
    errors=[Code.CURSOR_AHEAD],
)
def list_changes(call: Call) -> Response:
    """Follow changes

    This is the change feed, which lets you keep your own copy of games up to date. It lists the
    calling player's games in the order in which they last changed. With an application key and no
    `Seahaven-Player` header, it lists the games of all the application's players.

    Apply the items in order, save the answer's `cursor`, and send that cursor with your next
    request. Once `has_more` is false, your copy matches what `listGames` gives. The exception is
    players' names, because renaming a player does not count as a change to their games. A game that
    changed several times may be listed only once, and a game that you already have may be listed
    again later.

    A cursor belongs to the player or application whose games it follows, so it keeps working with
    another token or key of the same owner. A cursor is refused in these cases:

    - `invalid_request`, if it belongs to another player or application, or dates from before the
      player was erased.
    - `cursor_ahead`, if the server has been restored from a backup that is older than the cursor.

    After either error, discard your copy and start again without a cursor.
    """
    poll = call.long_poll
    cursor = (poll and poll.cursor) or call.query.get("cursor")
    page, subscription = following.page(call.database, call.caller, cursor, call.query["limit"])
    if poll and cursor == "now":
        poll.cursor = page.cursor
    call.wait_for(subscription)
    return respond(present.changes(page))
