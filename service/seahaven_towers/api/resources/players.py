from datetime import timedelta

from flask import Response

from ...games import erasure, merging
from ...model import Scope
from ...players import accounts
from ...refusals import Code
from .. import present
from ..auth import Access, require_guests
from ..limits import Limit
from ..responses import no_content, respond
from ..routing import Call, Resource
from ..schemas.players import (
    GuestSchema,
    MergeRequestSchema,
    MergeSchema,
    NameRequestSchema,
    PlayerSchema,
    TokenRequestSchema,
    TokenSchema,
)

resource = Resource("players", "Guests, applications' players, and their tokens.")


@resource.route(
    "POST",
    "/v1/players",
    Access.OPEN,
    limits=(Limit.GENERAL, Limit.GUESTS),
    body=NameRequestSchema,
    status=201,
    returns=GuestSchema,
    errors=[Code.FORBIDDEN, Code.UNAVAILABLE],
)
def create_guest(call: Call) -> Response:
    """Make a guest

    Gives a new player and their token, with no sign-up. Keep the token: it is the only way back
    to the guest's games. A server that takes no guests answers `forbidden`.
    """
    require_guests(call.settings)
    player, token = accounts.create_guest(call.database, call.body.get("name"))
    return respond(present.player(player, private=False) | {"token": token}, 201)


@resource.route("GET", "/v1/me", Access.PLAYER, returns=PlayerSchema)
def get_me(call: Call) -> Response:
    """Read the player

    The player that the token belongs to, or that `Seahaven-Player` names, who is made if need be.
    To look for a player without making one, use `listPlayers`.
    """
    return respond(present.player(accounts.player_of(call.database, call.caller)))


@resource.route("PATCH", "/v1/me", Access.PLAYER, body=NameRequestSchema, returns=PlayerSchema)
def update_me(call: Call) -> Response:
    """Rename the player

    The new name shows at once, on past games and leaderboards too. If the application has locked
    the name, a token gets `forbidden`.
    """
    if "name" not in call.body:
        return respond(present.player(accounts.player_of(call.database, call.caller)))
    return respond(present.player(accounts.rename(call.database, call.caller, call.body["name"])))


@resource.route("DELETE", "/v1/me", Access.ACCOUNT_HOLDER, status=204)
def delete_me(call: Call) -> Response:
    """Erase the player

    Removes the player for good, with all their games, tokens and leaderboard entries. A long
    history goes in parts, so after `unavailable` send the request again. For an application's
    player, only the key may do this.
    """
    call.limiter.queue_as_heavy()
    erasure.erase(call.database, call.caller, call.limiter.give_way)
    return no_content()


@resource.route(
    "POST", "/v1/me/merge", Access.ACCOUNT_HOLDER, body=MergeRequestSchema, returns=MergeSchema
)
def merge_guest(call: Call) -> Response:
    """Take over a guest's games

    For a guest who signs in. Gives the player all that guest's games, with their ids, times and
    statistics, and erases the guest. The guest's first try at a deal, and its leaderboard entry,
    become the player's unless the player has had one. A record that both imported as counted
    counts once. For an application's player, only the key may do this.

    A long history goes in parts. After `unavailable` or a lost answer, send the request again:
    only the same player can finish it, and `invalid_request` naming `token` then means that it is
    done, if the token was good and no one else had it.

    The guest chose their own metadata, imports and tries. If you rely on those, read them with the
    guest's token first.
    """
    token = call.body["token"].strip()
    return respond({"games": merging.merge(call.database, call.caller, token, call.limiter)})


@resource.route(
    "POST",
    "/v1/me/tokens",
    Access.ACCOUNT_HOLDER,
    body=TokenRequestSchema,
    status=201,
    returns=TokenSchema,
)
def create_token(call: Call) -> Response:
    """Mint a token

    Another token for the same player: for a guest's second device, or for a site's back end to
    hand to its user's browser. For an application's player, only the key may do this. A token
    minted by another expires no later than that one.
    """
    lifetime = timedelta(seconds=call.body["expires_in"]) if "expires_in" in call.body else None
    scope = call.body.get("scope", Scope.FULL)
    token, expires_at = accounts.mint_token(call.database, call.caller, scope, lifetime)
    return respond({"token": token, "expires_at": expires_at}, 201)


@resource.route("DELETE", "/v1/me/tokens", Access.ACCOUNT_HOLDER, status=204)
def revoke_tokens(call: Call) -> Response:
    """Revoke tokens

    Ends all the player's tokens but the one in this request. For an application's player, only
    the key may do this, and it ends them all. A guest who asks with a token that expires
    loses their games when it does.
    """
    accounts.revoke_other_tokens(call.database, call.caller)
    return no_content()


@resource.route("DELETE", "/v1/me/tokens/current", Access.TOKEN, status=204)
def sign_out(call: Call) -> Response:
    """Sign out

    Ends the token in this request, and no other. A guest who ends their last token can never reach
    their games again.
    """
    accounts.revoke_own_token(call.database, call.caller)
    return no_content()
