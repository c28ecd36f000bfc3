from datetime import timedelta
from typing import Any

from flask import Response

from ...accounts import erasure, merging
from ...model import Scope
from ...model.refusals import Code
from ...players import identity
from .. import present
from ..admission.limits import Limit
from ..auth import Access, require_guests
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

_FOR_A_BROWSER: dict[str, Any] = {"scope": Scope.PLAY, "expires_in": 86_400}
_FOR_A_GUEST: dict[str, Any] = {"scope": Scope.FULL, "expires_in": None}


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
    player, token = identity.create_guest(call.database, call.body.get("name"))
    return respond(present.player(player, private=False) | {"token": token}, 201)


@resource.route("GET", "/v1/me", Access.PLAYER, returns=PlayerSchema)
def get_me(call: Call) -> Response:
    """Read the player

    The player that the token belongs to, or that `Seahaven-Player` names, who is made if need be.
    To look for a player without making one, use `listPlayers`.
    """
    return respond(present.player(identity.player_of(call.database, call.caller)))


@resource.route("PATCH", "/v1/me", Access.PLAYER, body=NameRequestSchema, returns=PlayerSchema)
def update_me(call: Call) -> Response:
    """Rename the player

    The new name shows at once, on past games and leaderboards too. If the application has locked
    the name, a token gets `forbidden`.
    """
    if "name" not in call.body:
        return respond(present.player(identity.player_of(call.database, call.caller)))
    return respond(present.player(identity.rename(call.database, call.caller, call.body["name"])))


@resource.route("DELETE", "/v1/me", Access.ACCOUNT_HOLDER, heavy=True, status=204)
def delete_me(call: Call) -> Response:
    """Erase the player

    Removes the player for good, with all their games, tokens and leaderboard entries. A long
    history goes in parts, so after `unavailable` send the request again. For an application's
    player, only the key may do this.
    """
    call.usage.finish(erasure.erase(call.database, call.caller))
    return no_content()


@resource.route(
    "POST", "/v1/me/merge", Access.ACCOUNT_HOLDER, body=MergeRequestSchema, returns=MergeSchema
)
def merge_guest(call: Call) -> Response:
    """Take over a guest's games

    For a guest who signs in, or who links two devices. Gives the player all that guest's games,
    with their ids, times and statistics, and erases the guest. A record that both imported as
    counted counts once. A hidden guest passes on no leaderboard entry and no name.

    If the player is another guest, the merged guest's tokens go on working as the player's, each
    with its own scope and expiry. Where both tried a deal, the better leaderboard entry stands.
    The merged guest's name passes on if the player has none.

    For an application's player, only the key may do this. The guest's tokens and name then end.
    The guest's first try at a deal, and its entry, pass on unless the player has had one.

    A long history goes in parts. After `unavailable` or a lost answer, send the request again:
    only the same player can finish it, and `invalid_request` naming `token` then means that it is
    done, if the token was good and no one else had it.

    The guest chose their own metadata, imports and tries. If you rely on those, read them with the
    guest's token first.
    """
    token = call.body["token"].strip()
    return respond({"games": call.usage.finish(merging.merge(call.database, call.caller, token))})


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
    asked = (_FOR_A_BROWSER if call.caller.has_key else _FOR_A_GUEST) | call.body
    scope, lifetime = asked["scope"], asked["expires_in"] and timedelta(seconds=asked["expires_in"])
    token, expires_at = identity.mint_token(call.database, call.caller, scope, lifetime)
    return respond({"token": token, "expires_at": expires_at}, 201)


@resource.route("DELETE", "/v1/me/tokens", Access.ACCOUNT_HOLDER, status=204)
def revoke_tokens(call: Call) -> Response:
    """Revoke tokens

    Ends all the player's tokens but the one in this request. For an application's player, only
    the key may do this, and it ends them all. A token that expires gets `forbidden`, since
    the guest would be left with none.
    """
    identity.revoke_other_tokens(call.database, call.caller)
    return no_content()


@resource.route("DELETE", "/v1/me/tokens/current", Access.TOKEN, status=204)
def sign_out(call: Call) -> Response:
    """Sign out

    Ends the token in this request, and no other. A guest who ends their last token can never reach
    their games again.
    """
    identity.revoke_own_token(call.database, call.caller)
    return no_content()
