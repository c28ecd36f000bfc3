from flask import Response

from ...feed import following
from ...model.refusals import Code
from .. import present
from ..auth import Access
from ..responses import respond
from ..routing import Call, Resource
from ..schemas.changes import ChangePageSchema, ChangesQuery

resource = Resource("changes", "Keeping a device, a bot or a warehouse in step.")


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

    The player's games, or for a key on its own all its players' games, in the order in which they
    last changed. Apply the items in order and keep the cursor. Once `has_more` is false you hold
    what `listGames` gives, but for players' names, since a new name is no change to a game. A game
    that changed several times may come once, and may come again later.

    A cursor belongs to the player or the application, whatever the token or key. Another's is
    `invalid_request`, and so is one from before the player was erased. One from a time that a
    restored backup has undone is `cursor_ahead`. After either, drop your copy and start again.
    """
    poll = call.long_poll
    cursor = (poll and poll.cursor) or call.query.get("cursor")
    page, subscription = following.page(call.database, call.caller, cursor, call.query["limit"])
    if poll and cursor == "now":
        poll.cursor = page.cursor
    call.wait_for(subscription)
    return respond(present.changes(page))
