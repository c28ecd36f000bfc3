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

resource = Resource(
    "players",
    "Players and their tokens. A player is either a guest, who needs no sign-up, or a user of an"
    " application, such as a bot or a site.",
)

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

    Creates a guest, which is a player who needs no sign-up and belongs to no application, and gives
    the guest's token. Keep the token: it is the only way to reach the guest's games again. If the
    server is set up not to accept guests, the answer is `forbidden`.
    """
    require_guests(call.settings)
    player, token = identity.create_guest(call.database, call.body.get("name"))
    return respond(present.player(player, private=False) | {"token": token}, 201)


@resource.route("GET", "/v1/me", Access.PLAYER, returns=PlayerSchema)
def get_me(call: Call) -> Response:
    """Read the player

    With a player's token, this gives the player that the token belongs to. With an application key,
    it gives the player that the `Seahaven-Player` header names, and creates that player if they do
    not exist yet. To look for a player without creating one, use `listPlayers`.
    """
    return respond(present.player(identity.player_of(call.database, call.caller)))


@resource.route("PATCH", "/v1/me", Access.PLAYER, body=NameRequestSchema, returns=PlayerSchema)
def update_me(call: Call) -> Response:
    """Rename the player

    Changes the calling player's name. The new name shows at once, on past games and leaderboards
    too. If the player belongs to an application that has locked their name, a request with the
    player's token gets `forbidden`.
    """
    if "name" not in call.body:
        return respond(present.player(identity.player_of(call.database, call.caller)))
    return respond(present.player(identity.rename(call.database, call.caller, call.body["name"])))


@resource.route("DELETE", "/v1/me", Access.ACCOUNT_HOLDER, heavy=True, status=204)
def delete_me(call: Call) -> Response:
    """Erase the player

    Permanently removes the calling player, with all their games, tokens and leaderboard entries. A
    player with many games is erased in several steps, so a request can fail part-way. If the answer
    is `unavailable`, send the request again.

    A player who belongs to an application cannot be erased with their own token. Use the
    application key with the `Seahaven-Player` header.
    """
    call.usage.finish(erasure.erase(call.database, call.caller))
    return no_content()


@resource.route(
    "POST", "/v1/me/merge", Access.ACCOUNT_HOLDER, body=MergeRequestSchema, returns=MergeSchema
)
def merge_guest(call: Call) -> Response:
    """Take over a guest's games

    Merges a guest into the calling player. Use it when a guest signs in to your application, or
    when one person has played as two guests on two devices. Authenticate as the player who is to
    remain, and send the token of the guest to merge as `token`.

    The calling player gets all the guest's games, with their ids, times and statistics, and the
    guest is erased. If both had imported the same game record with `counted=true`, statistics count
    that game once. If a moderator has hidden the guest, the calling player gets neither the guest's
    leaderboard entries nor the guest's name.

    **If the calling player is also a guest,** the merged guest's tokens keep working, now as tokens
    of the calling player. Each keeps its own scope and expiry. If both guests have a leaderboard
    entry for the same deal, the better entry is kept. If the calling player has no name, they get
    the merged guest's name.

    **If the calling player belongs to an application,** the request needs the application key with
    the `Seahaven-Player` header. The guest's tokens stop working, and the guest's name is dropped.
    Leaderboards rank only a player's first try at a deal, which is their first game of it with a
    move or a hint. The guest's first try at a deal, and any leaderboard entry that it earned, pass
    to the calling player unless that player has already tried the same deal.

    **Races.** A calling guest takes the merged guest's place in each race. Where both had entered
    the same race, the calling guest keeps their own entry, and the merged guest's game no longer
    counts in that race. If the calling player belongs to an application, the guest's entries in
    races are dropped.

    **Retrying.** A guest with many games is merged in several steps. If the answer is `unavailable`
    or never arrives, send the request again as the same calling player, since no other player can
    finish the merge. If the repeat gets `invalid_request` for the field `token`, the merge is
    complete, provided that the token was valid at first and nobody else had it.

    The guest was free to set any metadata, import any games and choose which deals to try. If your
    application relies on such data, check the guest's games with the guest's token before you
    merge.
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
    """Create another token

    Creates another token for the calling player. A guest can use it on a second device, and a
    site's back end can hand it to the user's browser. If you make this request with a token that
    expires, the new token expires no later than that one.

    A player who belongs to an application cannot create tokens with their own token. Use the
    application key with the `Seahaven-Player` header.
    """
    asked = (_FOR_A_BROWSER if call.caller.has_key else _FOR_A_GUEST) | call.body
    scope, lifetime = asked["scope"], asked["expires_in"] and timedelta(seconds=asked["expires_in"])
    token, expires_at = identity.mint_token(call.database, call.caller, scope, lifetime)
    return respond({"token": token, "expires_at": expires_at}, 201)


@resource.route("DELETE", "/v1/me/tokens", Access.ACCOUNT_HOLDER, status=204)
def revoke_tokens(call: Call) -> Response:
    """Revoke tokens

    When a guest calls this, it revokes all the guest's tokens except the one that authenticates the
    request. That token must be one that never expires. Otherwise the answer is `forbidden`, because
    the guest would have no token left once it expired.

    For a player who belongs to an application, the request needs the application key with the
    `Seahaven-Player` header, and it revokes all the player's tokens.
    """
    identity.revoke_other_tokens(call.database, call.caller)
    return no_content()


@resource.route("DELETE", "/v1/me/tokens/current", Access.TOKEN, status=204)
def sign_out(call: Call) -> Response:
    """Sign out

    Revokes the token that authenticates this request. The player's other tokens keep working. A
    guest who revokes their last token can never reach their games again.
    """
    identity.revoke_own_token(call.database, call.caller)
    return no_content()
