"""Players and tokens."""

import re
from typing import Any
from unicodedata import category

from marshmallow import post_load, validate

from ...model import Scope
from .base import OPTIONAL, RequestSchema, ResponseSchema
from .fields import Choice, Text, Time, Whole

_TEN_YEARS = 3653 * 86_400

# Those that turn the direction of the text round, too.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"


class NamingSchema(RequestSchema):
    @post_load
    def _tidy_name(self, data: dict[str, Any], **_: Any) -> dict[str, Any]:
        if not data.get("name"):
            return data
        name = _CONTROLS.sub("", data["name"])
        shows = any(
            category(char) not in ("Cf", "Zs", "Mn") and char not in _BLANKS for char in name
        )
        return data | {"name": name if shows else None}


class NameRequestSchema(NamingSchema):
    """A player's name."""

    name = Text(
        "The player's name, which is shown on leaderboards and public games. Control characters"
        " are removed, and a blank name is stored as null.",
        allow_none=True,
        validate=validate.Length(1, 64),
    )


class NamedSchema(ResponseSchema):
    id = Text("The server's id for the player.")
    name = Text(
        "The player's name, or null if they have none. It can be any text, so show it as plain"
        " text and never as HTML.",
        allow_none=True,
    )


class PlayerSchema(NamedSchema):
    """A guest, or a user of an application."""

    external_id = Text(
        "The application's own id for the player, or null for a guest. The field is absent from"
        " someone else's public game. On a leaderboard, it is present only if you ask with the"
        " application's key.",
        allow_none=True,
        metadata=OPTIONAL,
    )


class TokenRequestSchema(RequestSchema):
    """What a new token may do, and for how long."""

    expires_in = Whole(
        "How many seconds the token lasts, up to ten years, or null for a token that never"
        " expires. If left out, a token made with an application's key lasts 24 hours, and a token"
        " made by a guest never expires.",
        allow_none=True,
        validate=validate.Range(1, _TEN_YEARS),
    )
    scope = Choice(
        Scope,
        "What the token may do. A `play` token can play, rename the player and revoke itself."
        " Unlike a `full` token, it cannot delete or import a game, set or change `metadata`, or"
        " manage the account. If left out, the scope is `play` for a token made with an"
        " application's key, and `full` for a token made by a guest.",
    )


class _SecretSchema(ResponseSchema):
    token = Text(
        "The secret to send as `Authorization: Bearer TOKEN`. It is shown only once, so store it."
    )


class TokenSchema(_SecretSchema):
    """A new token."""

    expires_at = Time("When the token stops working. Null if it never expires.", allow_none=True)


class GuestSchema(NamedSchema, _SecretSchema):
    """A new guest, with their token, which never expires."""


class MergeRequestSchema(RequestSchema):
    """The guest whose games are to move to the calling player."""

    token = Text(
        "A token of the guest whose games are to move. It must have the scope `full`.",
        required=True,
    )


class MergeSchema(ResponseSchema):
    """The result of moving a guest's games to the calling player."""

    games = Whole(
        "How many games were moved. If this request repeats an interrupted one, the number"
        " includes the games that the earlier request moved."
    )
