from functools import partial

from flask import Response

from ...accounts import erasure, moderation
from ...model import DealId
from ...standings import leaderboards
from ...store.members import Member
from .. import paging, present
from ..auth import Access
from ..responses import no_content, respond
from ..routing import Call, Resource
from ..schemas.base import VariantQuery
from ..schemas.members import (
    EntryPath,
    MemberPageSchema,
    MemberPath,
    MemberSchema,
    MembersQuery,
    UpdateMemberRequestSchema,
)

resource = Resource(
    "moderation", "An application's players. For its key alone, without `Seahaven-Player`."
)


_route = partial(resource.route, access=Access.APPLICATION, in_path=MemberPath)


@_route("GET", "/v1/players", query=MembersQuery, returns=MemberPageSchema)
def list_players(call: Call) -> Response:
    """List the players

    Newest first. With `external_id` it finds one and never makes one, as `Seahaven-Player` would,
    so use this to check an erasure.
    """
    limit, before = call.query["limit"], call.query.get("cursor")
    wanted = {name: call.query[name] for name in call.query.keys() - {"limit", "cursor"}}
    found = moderation.page(call.database, call.caller.application_id, wanted, before, limit + 1)
    return respond(paging.PLAYERS.page(found, limit, present.member, lambda each: each.sort_key))


@_route("GET", "/v1/players/{id}", returns=MemberSchema)
def get_player(call: Call, player_id: str) -> Response:
    """Read a player

    By the server's id, as games and leaderboards give it.
    """
    return respond(present.member(_member(call, player_id)))


@_route("PATCH", "/v1/players/{id}", body=UpdateMemberRequestSchema, returns=MemberSchema)
def update_player(call: Call, player_id: str) -> Response:
    """Rename, lock or hide a player

    A hidden player still plays, but is on no leaderboard or standings. Hiding alters no game, and
    un-hiding restores every entry.
    """
    player = _member(call, player_id).player
    changed = moderation.update(call.database, player, call.body)
    return respond(present.member(changed))


@_route("DELETE", "/v1/players/{id}", heavy=True, status=204)
def erase_player(call: Call, player_id: str) -> Response:
    """Erase a player

    Removes the player for good, with all their games, tokens and leaderboard entries. A long
    history goes in parts, so after `unavailable` send the request again. `not_found` then means
    that it is done.
    """
    player = _member(call, player_id).player
    call.usage.finish(erasure.erase(call.database, player))
    return no_content()


@_route(
    "DELETE",
    "/v1/deals/{deal}/leaderboard/{player_id}",
    in_path=EntryPath,
    query=VariantQuery,
    status=204,
)
def strike_entry(call: Call, deal: DealId, player_id: str) -> Response:
    """Remove a leaderboard entry

    For good, and from the standings too. The game stays, with `ranked` false, and the player gets
    no other try. If there is no such entry, as on a repeat, the answer is `not_found`.
    """
    leaderboards.remove_entry(call.database, _member(call, player_id).player, deal)
    return no_content()


def _member(call: Call, player_id: str) -> Member:
    return moderation.own_member(call.database, call.caller.application_id, player_id)
