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

resource = Resource("races", "Several players on one secret deal, timed by the server.")

_route = partial(resource.route, access=Access.READER, in_path=RacePath)


@_route(
    "POST",
    "/v1/races",
    body=CreateRaceRequestSchema,
    takes_idempotency_key=True,
    status=201,
    if_it_existed="The rematch that had been asked for already, which the caller has now entered.",
    returns=RaceSchema,
    errors=[Code.RACE_CLOSED],
)
def create_race(call: Call) -> Response:
    """Make a race

    Draws a winnable deal that nobody sees before they deal. A player who makes a race is its host
    and first entrant. A key alone makes one with no host, and its idempotency keys belong to the
    application.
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

    Those that the player has entered, or for a key alone all its application's. To keep up with
    several races and hold no connection, ask every so often with the last `ETag` as
    `If-None-Match`.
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

    For anyone in its community: the guests, or one application's players. To watch it, ask in a
    loop with `wait`, and the last `ETag` as `If-None-Match`. Such a request is always held for
    about a quarter of a second, so that a burst of moves comes as one answer.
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

    For the host or a key alone, before the start. The host may also cancel a race that is still
    open for late entry, while nobody else is in it. The race is then `not_found`, also for those
    who are watching it.
    """
    commands.cancel(call.database, call.caller, race_id)
    return no_content()


@_route("POST", "/v1/races/{id}/start", body=EmptyRequestSchema, returns=RaceSchema)
def start_race(call: Call, race_id: str) -> Response:
    """Start a race

    The host or a key alone sets `starts_at` to three seconds from now. If the race has one
    already, nothing changes. From then each entrant deals with `createGame`, giving `race`.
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

    Gives the race, with the caller's row as `me`. The answer is `race_closed` if the race is full
    or finished, if it has started without `late_entry`, or if the caller was removed from it.
    """
    is_new = commands.enter(call.database, call.caller, race_id)
    return respond(_race(call, race_id), 201 if is_new else 200)


@_route("GET", "/v1/races/{id}/entrants", query=EntrantsQuery, returns=EntrantPageSchema)
def list_entrants(call: Call, race_id: str) -> Response:
    """List a race's rows

    All of them, by rank. While the race runs, a row can move from one page to another.
    """
    view = reading.page(call.database, call.caller, race_id, paging.wanted_rows(call.query))
    show = partial(races.row, call.caller, view)
    page = paging.ENTRANTS.page(view.rows, call.query["limit"], show, lambda each: each.row.score)
    return respond(page | {"me": view.me and show(view.me)})


@_route("DELETE", "/v1/races/{id}/entrants/{player_id}", status=204, errors=[Code.RACE_CLOSED])
def remove_entrant(call: Call, race_id: str, player_id: str) -> Response:
    """Leave a race, or remove an entrant

    Before the start, an entrant may leave, and the host may remove anyone. An entrant who has not
    dealt may also leave a running race that has `late_entry`. A key alone may remove anyone at any
    time. Whoever leaves frees their place and may enter again, but whoever is removed may not. If
    the host goes before the start, the earliest entrant becomes host, and with none left the race
    is cancelled.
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
