"""Who a request is from, and whether they may make it."""

from enum import Enum, auto

from flask import request

from ..model import Caller, Credentials, Scope
from ..model.refusals import Code, Refusal, invalid_field
from ..players.credentials import EXTERNAL_ID, KEY_PREFIX, PLAYER_HEADER, hash_of
from ..settings import Settings
from ..writes.loading import Loader


class Access(Enum):
    """Who may call an operation."""

    OPEN = auto()
    """Anyone. A token only decides whose limits it counts against."""
    VIEWER = auto()
    """Anyone, and a token shows more."""
    READER = auto()
    """A player, or an application's key on its own."""
    PLAYER = auto()
    """A player: a token, or a key that names one."""
    GAME_KEEPER = auto()
    """A player, but not with a `play` token."""
    ACCOUNT_HOLDER = auto()
    """A guest's `full` token, or a key that names a player. A minted token may have leaked."""
    TOKEN = auto()
    """Any token, and no key."""
    APPLICATION = auto()
    """An application's key on its own."""


_AS_A_PLAYER = (Access.PLAYER, Access.GAME_KEEPER, Access.ACCOUNT_HOLDER)


def authenticate(loader: Loader) -> None:
    """Load the caller, and with them all else that the loader was asked for."""
    authorization, named = request.headers.get("Authorization"), request.headers.get(PLAYER_HEADER)
    if authorization is None:
        return loader.load()
    scheme, _, secret = authorization.partition(" ")
    if scheme.lower() != "bearer" or not secret.isascii():
        raise Refusal(Code.UNAUTHENTICATED, "The Authorization header must be: Bearer TOKEN")
    is_key = (secret := secret.strip()).startswith(KEY_PREFIX)
    external_id = named if is_key and named and EXTERNAL_ID.fullmatch(named) else None
    loader.credentials = Credentials(hash_of(secret), is_key, external_id)
    loader.load()
    if named == external_id:
        return None
    if is_key:
        raise invalid_field(
            PLAYER_HEADER, "Must be 1 to 255 visible ASCII characters, with no spaces."
        )
    raise Refusal(
        Code.FORBIDDEN,
        f"Only an application key may send {PLAYER_HEADER}. A player's token already identifies"
        " its player, so leave the header out.",
    )


def authorize(caller: Caller | None, access: Access, settings: Settings) -> None:
    if access is Access.OPEN or (caller is None and access is Access.VIEWER):
        return
    if caller is None:
        raise Refusal(
            Code.UNAUTHENTICATED,
            "This request needs a player's token or an application key. Send it as:"
            " Authorization: Bearer TOKEN",
        )
    if caller.application_id is None:
        require_guests(settings)
    if access is Access.APPLICATION and not caller.is_whole_application:
        raise Refusal(
            Code.FORBIDDEN,
            "This request acts for a whole application. Send an application key, and leave out"
            f" the {PLAYER_HEADER} header.",
        )
    if access is Access.TOKEN and caller.has_key:
        raise Refusal(
            Code.FORBIDDEN,
            "This request acts on the player's token that it is sent with, so it cannot be made"
            " with an application key. Send the player's token instead.",
        )
    if caller.is_whole_application and access in _AS_A_PLAYER:
        raise invalid_field(
            PLAYER_HEADER,
            "This header is missing. With an application key, this request needs it to name the"
            " player to act as. Send your own id for that user.",
        )
    if access is Access.ACCOUNT_HOLDER and caller.application_id and not caller.has_key:
        raise Refusal(
            Code.FORBIDDEN,
            "This player belongs to an application, so the player's own token may not do this."
            f" Send the application key with the {PLAYER_HEADER} header instead.",
        )
    if access in (Access.GAME_KEEPER, Access.ACCOUNT_HOLDER):
        require_full_scope(caller, "do this")


def require_full_scope(caller: Caller, action: str) -> None:
    if caller.scope is not Scope.FULL:
        raise Refusal(
            Code.FORBIDDEN,
            f"A token with the scope {caller.scope} may not {action}. Use a token with the scope"
            " full, or an application key.",
        )


def require_guests(settings: Settings) -> None:
    if not settings.guests:
        raise Refusal(
            Code.FORBIDDEN,
            "This server does not take guests. Use an application key, or a token that an"
            " application created for its player.",
        )


def challenge() -> str:
    """RFC 6750's `WWW-Authenticate`, which names an error only if a bearer token was tried."""
    tried = request.headers.get("Authorization", "").lower().startswith("bearer")
    return 'Bearer realm="seahaven-towers"' + (', error="invalid_token"' if tried else "")
