"""Players and tokens."""

from marshmallow import validate

from .base import OPTIONAL, RequestSchema, ResponseSchema
from .fields import Text


class NameRequestSchema(RequestSchema):
    """A player's name."""

    name = Text(
        "Shown on leaderboards and public games. Null for none.",
        allow_none=True,
        validate=validate.Length(1, 64),
    )


class _NamedSchema(ResponseSchema):
    id = Text("The server's id for the player.")
    name = Text("Whatever the player chose, so show it as plain text.", allow_none=True)


class PlayerSchema(_NamedSchema):
    """A guest, or a user of an application."""

    external_id = Text(
        "The application's own id for the player; null for a guest. Absent where it is not yours"
        " to see: in someone else's public game, and on a leaderboard unless you hold the key.",
        allow_none=True,
        metadata=OPTIONAL,
    )


class TokenSchema(ResponseSchema):
    """A new token."""

    token = Text("Send as `Authorization: Bearer TOKEN`. It never expires, and is shown only once.")


class GuestSchema(_NamedSchema, TokenSchema):
    """A new guest, with their token."""
