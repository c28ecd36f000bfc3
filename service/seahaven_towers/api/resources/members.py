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
    "moderation",
    "Managing an application's players. Call these operations with the application key and"
    " without the `Seahaven-Player` header.",
)


_route = partial(resource.route, access=Access.APPLICATION, in_path=MemberPath)


@_route("GET", "/v1/players", query=MembersQuery, returns=MemberPageSchema)
def list_players(call: Call) -> Response:
    """List the players

    Lists the application's players, newest first. To look up one player by your own id for them,
    give `external_id`. This lookup never creates a player, whereas naming an unknown id in the
    `Seahaven-Player` header does. So use this operation to check that a player has been erased.
    """
    limit, before = call.query["limit"], call.query.get("cursor")
    wanted = {name: call.query[name] for name in call.query.keys() - {"limit", "cursor"}}
    found = moderation.page(call.database, call.caller.application_id, wanted, before, limit + 1)
    return respond(paging.PLAYERS.page(found, limit, present.member, lambda each: each.sort_key))


@_route("GET", "/v1/players/{id}", returns=MemberSchema)
def get_player(call: Call, player_id: str) -> Response:
    """Read a player

    Gives one of the application's players. The `id` in the path is the id that the server gave the
    player, as shown in games and on leaderboards. To find a player by your own id for them, use
    `listPlayers` with `external_id`.
    """
    return respond(present.member(_member(call, player_id)))


@_route("PATCH", "/v1/players/{id}", body=UpdateMemberRequestSchema, returns=MemberSchema)
def update_player(call: Call, player_id: str) -> Response:
    """Rename a player, lock their name, or hide them

    Changes one of the application's players. A player whose name is locked cannot change it with
    their own token. A hidden player can still play, but is left out of all leaderboards and
    standings. Hiding a player changes none of their games, and un-hiding the player restores all
    their entries.
    """
    player = _member(call, player_id).player
    changed = moderation.update(call.database, player, call.body)
    return respond(present.member(changed))


@_route("DELETE", "/v1/players/{id}", heavy=True, status=204)
def erase_player(call: Call, player_id: str) -> Response:
    """Erase a player

    Permanently removes the player, with all their games, tokens and leaderboard entries. A player
    with many games is erased in several steps, so a request can fail part-way. If the answer is
    `unavailable`, send the request again. If that repeat gets `not_found`, the erasure is complete.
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

    Permanently removes the player's entry from this deal's leaderboard, and so from the standings
    of daily deals too. The game itself is kept, with `ranked` set to false. The player cannot earn
    a new entry by playing the deal again. If the player has no entry for this deal, for example
    because you have already removed it, the answer is `not_found`.
    """
    leaderboards.remove_entry(call.database, _member(call, player_id).player, deal)
    return no_content()


def _member(call: Call, player_id: str) -> Member:
    return moderation.own_member(call.database, call.caller.application_id, player_id)
