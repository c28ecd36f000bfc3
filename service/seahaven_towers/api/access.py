"""Reads a request's credentials, and admits it or not."""

from flask import Request

from ..players.accounts import require_account_holder
from ..players.callers import PLAYER_HEADER, Caller, identify
from ..refusals import Code, Refusal, invalid_field
from ..settings import Settings
from ..store import Database, DatabaseUnavailable
from .operations import Access

Identity = Caller | Refusal | DatabaseUnavailable | None

_REMEMBERED = "seahaven.identity"


def admit(
    request: Request, access: Access, settings: Settings, database: Database
) -> Caller | None:
    if access is Access.OPEN:
        return None
    caller = identity_of(request, database)
    if isinstance(caller, Exception):
        raise caller
    if caller is None:
        if access is Access.VIEWER:
            return None
        raise Refusal(Code.UNAUTHENTICATED, "Send a token, as in: Authorization: Bearer TOKEN")
    if caller.application_id is None:
        require_guests(settings)
    if caller.is_whole_application and access in (Access.PLAYER, Access.ACCOUNT_HOLDER):
        raise invalid_field(PLAYER_HEADER, "This header is missing. It names the player to act as.")
    if access is Access.ACCOUNT_HOLDER:
        require_account_holder(caller)
    return caller


def require_guests(settings: Settings) -> None:
    if not settings.guests:
        raise Refusal(Code.FORBIDDEN, "This server does not take guests.")


def identity_of(request: Request, database: Database) -> Identity:
    """The caller, or the error that looking for them met. The rate limiter asks first."""
    if _REMEMBERED not in request.environ:
        try:
            request.environ[_REMEMBERED] = _identify(request, database)
        except (Refusal, DatabaseUnavailable) as error:
            request.environ[_REMEMBERED] = error
    identity: Identity = request.environ[_REMEMBERED]
    return identity


def _identify(request: Request, database: Database) -> Caller | None:
    authorization = request.environ.get("HTTP_AUTHORIZATION")
    if authorization is None:
        return None
    scheme, _, secret = authorization.partition(" ")
    if scheme.lower() != "bearer" or not secret.isascii():
        raise Refusal(Code.UNAUTHENTICATED, "The Authorization header must be: Bearer TOKEN")
    return identify(database, secret.strip(), request.environ.get("HTTP_SEAHAVEN_PLAYER"))
