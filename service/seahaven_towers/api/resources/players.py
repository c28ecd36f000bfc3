from flask import Response

from ...games import writes
from ...model import Player
from ...players import accounts
from ...refusals import Code
from .. import present
from ..auth import Access, require_guests
from ..limits import Limit
from ..responses import no_content, respond
from ..routing import Call, Resource
from ..schemas.base import EmptyRequest
from ..schemas.players import GuestSchema, NameRequestSchema, PlayerSchema, TokenSchema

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
    player, token = writes.run(call.database, None, accounts.Welcome(call.body.get("name")))
    return respond(present.player(player, private=False) | {"token": token}, 201)


@resource.route("GET", "/v1/me", Access.PLAYER, returns=PlayerSchema)
def get_me(call: Call) -> Response:
    """Read the player

    The player that the token belongs to, or that `Seahaven-Player` names.
    """
    return respond(present.player(_player(call)))


@resource.route("PATCH", "/v1/me", Access.PLAYER, body=NameRequestSchema, returns=PlayerSchema)
def update_me(call: Call) -> Response:
    """Rename the player

    The new name shows at once, on past games and leaderboards too.
    """
    if "name" not in call.body:
        return respond(present.player(_player(call)))
    player = writes.run(call.database, call.caller, accounts.Rename(call.body["name"]))
    return respond(present.player(player))


@resource.route("DELETE", "/v1/me", Access.ACCOUNT_HOLDER, status=204)
def delete_me(call: Call) -> Response:
    """Erase the player

    Removes the player for good, with all their games, tokens and leaderboard entries. A long
    history goes in parts, so after `unavailable` send the request again. For an application's
    player, only the key may do this.
    """
    call.meter.take_turn()
    while not writes.run(call.database, call.caller, accounts.EraseSome()):
        call.meter.share_turn()
    return no_content()


@resource.route(
    "POST",
    "/v1/me/tokens",
    Access.ACCOUNT_HOLDER,
    body=EmptyRequest,
    status=201,
    returns=TokenSchema,
)
def create_token(call: Call) -> Response:
    """Mint a token

    Another token for the same player: for a guest's second device, or for a site's back end to
    hand to its user's browser. For an application's player, only the key may do this.
    """
    return respond({"token": writes.run(call.database, call.caller, accounts.MintToken())}, 201)


@resource.route("DELETE", "/v1/me/tokens", Access.ACCOUNT_HOLDER, status=204)
def revoke_tokens(call: Call) -> Response:
    """Revoke tokens

    Ends all the player's tokens but the one in this request. For an application's player, only
    the key may do this, and it ends them all.
    """
    writes.run(call.database, call.caller, accounts.RevokeTokens(call.caller.secret_hash))
    return no_content()


def _player(call: Call) -> Player:
    return call.caller.player or writes.run(call.database, call.caller, accounts.Register())
