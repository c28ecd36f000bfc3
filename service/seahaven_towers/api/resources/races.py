import math
from functools import partial

from flask import Response, url_for

from ...feed.notifications import Subscription, race_topic
from ...model import now
from ...model.refusals import Code
from ...races import commands, deadlines, making, reading
from ...writes import loop
from .. import paging
from ..auth import Access, require_full_scope
from ..deal_searches import par_if_quick
from ..present import Json, races
from ..responses import (
    TIME_HEADER,
    WHILE_UNCHANGED,
    no_content,
    respond,
    respond_if_changed,
    to_json,
)
from ..routing import Call, Resource
from ..schemas.races import (
    CreateRaceRequestSchema,
    EmptyRequestSchema,
    EntrantPageSchema,
    EntrantsQuery,
    RacePageSchema,
    RacePath,
    RaceQuery,
    RaceSchema,
    RacesQuery,
)
from ..writing import respond_with

resource = Resource(
    "races",
    "In a race, several players each play the same deal, which is secret until they start. The"
    " server times each player.",
)

_route = partial(resource.route, access=Access.READER, in_path=RacePath)


@_route(
    "POST",
    "/v1/races",
    body=CreateRaceRequestSchema,
    takes_idempotency_key=True,
    status=201,
    if_it_existed=(
        "Someone had already asked for a rematch of the race in `rematch_of`, so no new race was"
        " made. The body is that rematch, which the caller has now entered."
    ),
    returns=RaceSchema,
    errors=[Code.RACE_CLOSED],
)
def create_race(call: Call) -> Response:
    """Make a race

    Creates a race on a random deal that can be won. The deal is secret: an entrant first sees it
    when they start their own game in the race, with `createGame`.

    A player who creates a race becomes its host and its first entrant. If you call this with an
    application key and no `Seahaven-Player` header, the race has no host, and any `Idempotency-Key`
    that you send belongs to the application rather than to a player.
    """
    if call.body.get("metadata"):
        require_full_scope(call.caller, "set metadata")

    def show(made: making.NewRace | making.ExistingRematch) -> Json:
        # A stored reply must not hold others' words, which their erasure would leave behind.
        if isinstance(made, making.ExistingRematch):
            return {"id": made.race_id}
        shown = races.race(call.caller, made.view)
        return {"id": shown["id"]} if made.race.rematch_of else shown

    def decide() -> making.NewRace | making.ExistingRematch:
        return making.decide(call.database, call.caller, call.body, partial(par_if_quick, call))

    reply = loop.run(call.loader, call.idempotency_key, decide, show, to_json)
    race_id = reply.shown["id"]
    if call.body.get("rematch_of"):
        reply = reply._replace(body=to_json(_race(call, race_id)))
    return respond_with(call, reply, {"Location": url_for("getRace", id=race_id)})


@_route(
    "GET",
    "/v1/races",
    query=RacesQuery,
    takes_if_none_match=True,
    tells_time=True,
    returns=RacePageSchema,
)
def list_races(call: Call) -> Response:
    """List races

    Lists the races that the calling player has entered. With an application key and no
    `Seahaven-Player` header, it lists all the application's races.

    To follow several races without holding a connection open for each, poll this list and send the
    last `ETag` as `If-None-Match`. The answer is 304 while nothing has changed.
    """
    limit, (before,) = call.query["limit"], call.query.get("cursor", (None,))
    found = reading.races_page(call.database, call.caller, before, limit + 1)
    show = partial(races.race_summary, call.caller)
    return _timed_answer(
        paging.RACES.page(found, limit, show, lambda view: (view.overview.race.id,))
    )


@_route(
    "GET",
    "/v1/races/{id}",
    query=RaceQuery,
    takes_if_none_match=True,
    tells_time=True,
    debounces=True,
    returns=RaceSchema,
)
def get_race(call: Call, race_id: str) -> Response:
    """Read or watch a race

    Any guest may read a race that a guest created. An application's race may be read with the
    application's key and by any of its players. The reader need not have entered the race.

    To watch a race, call this in a loop with `wait`, and send the last `ETag` as `If-None-Match`.
    The server then holds the request until the race changes or the wait is over. It always holds
    such a request for about a quarter of a second, even if the race has already changed, so that a
    burst of moves arrives as one answer.
    """
    poll = call.long_poll
    read = reading.recent_view if poll and poll.debounce else reading.view
    view = read(call.database, call.caller, race_id)
    response = _timed_answer(races.race(call.caller, view))
    if response.status_code == 304:
        due = deadlines.next_change(view.overview.race, view.overview.progress, view.at)
        seconds = (due - now()).total_seconds() if due else math.inf
        subscription = Subscription(race_topic(race_id), view.last_change, seconds)
        call.wait_for(subscription)
    return response


@_route("DELETE", "/v1/races/{id}", status=204, errors=[Code.RACE_CLOSED])
def cancel_race(call: Call, race_id: str) -> Response:
    """Cancel a race

    Before a race starts, its host may cancel it, and so may an application key without the
    `Seahaven-Player` header. After the start only the host may cancel it, and only while the race
    is still open for late entry and has no other entrant.

    Every later request for a cancelled race gets `not_found`, and so do requests that were waiting
    for it to change.
    """
    commands.cancel(call.database, call.caller, race_id)
    return no_content()


@_route("POST", "/v1/races/{id}/start", body=EmptyRequestSchema, returns=RaceSchema)
def start_race(call: Call, race_id: str) -> Response:
    """Start a race

    Sets the race's `starts_at` to three seconds from now. If the race already has a `starts_at`,
    nothing changes. The race's host may do this, and so may an application key without the
    `Seahaven-Player` header.

    Once `starts_at` has passed, each entrant starts their own game by calling `createGame` with the
    race's id as `race`.
    """
    commands.start(call.database, call.caller, race_id)
    return respond(_race(call, race_id))


@_route(
    "POST",
    "/v1/races/{id}/entrants",
    access=Access.PLAYER,
    body=EmptyRequestSchema,
    status=201,
    if_it_existed="The caller was in the race already.",
    returns=RaceSchema,
    errors=[Code.RACE_CLOSED],
)
def enter_race(call: Call, race_id: str) -> Response:
    """Enter a race

    Enters the calling player in the race. The answer is the race, and its field `me` is the
    caller's row in the race's ranking. The answer is `race_closed` if the race is full or finished,
    if it has started and does not allow `late_entry`, or if the caller was removed from it earlier.
    """
    is_new = commands.enter(call.database, call.caller, race_id)
    return respond(_race(call, race_id), 201 if is_new else 200)


@_route("GET", "/v1/races/{id}/entrants", query=EntrantsQuery, returns=EntrantPageSchema)
def list_entrants(call: Call, race_id: str) -> Response:
    """List a race's entrants

    Lists the race's whole ranking, with one row for each entrant, best first. Ranks change while
    the race is running, so an entrant can move from one page to another between your requests.
    """
    view = reading.page(call.database, call.caller, race_id, paging.wanted_rows(call.query))
    show = partial(races.row, call.caller, view)
    page = paging.ENTRANTS.page(view.rows, call.query["limit"], show, lambda each: each.row.score)
    return respond(page | {"me": view.me and show(view.me)})


@_route("DELETE", "/v1/races/{id}/entrants/{player_id}", status=204, errors=[Code.RACE_CLOSED])
def remove_entrant(call: Call, race_id: str, player_id: str) -> Response:
    """Leave a race, or remove an entrant

    To leave a race, give your own id as `player_id`. To remove another entrant, give that player's
    id.

    - Before the race starts, any entrant may leave, and the host may remove any entrant.
    - While a race with `late_entry` is running, an entrant may still leave if they have not yet
      started their game in it.
    - An application key without the `Seahaven-Player` header may remove any entrant at any time.

    A player who leaves frees their place and may enter again. A player who was removed may not
    enter again. If the host leaves or is removed before the start, the entrant who entered first
    becomes the host. If no entrant is left to become the host, the race is cancelled.
    """
    commands.remove_entrant(call.database, call.caller, race_id, player_id)
    return no_content()


def _timed_answer(shown: Json) -> Response:
    """It is 304 if the caller has it already, and tells the server's time either way."""
    time = str(round(now().timestamp() * 1000))
    return respond_if_changed(to_json(shown), {"Cache-Control": WHILE_UNCHANGED, TIME_HEADER: time})


def _race(call: Call, race_id: str) -> Json:
    if call.caller.player is None:  # The write may have made them.
        call.loader.load()
    return races.race(call.caller, reading.view(call.database, call.caller, race_id))
