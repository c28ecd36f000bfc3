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
        "Shown on leaderboards and public games. Control characters are left out, and a blank name"
        " is stored as null.",
        allow_none=True,
        validate=validate.Length(1, 64),
    )


class NamedSchema(ResponseSchema):
    id = Text("The server's id for the player.")
    name = Text("Whatever the player chose, so show it as plain text.", allow_none=True)


class PlayerSchema(NamedSchema):
    """A guest, or a user of an application."""

    external_id = Text(
        "The application's own id for the player; null for a guest. Absent where it is not yours"
        " to see: in someone else's public game, and on a leaderboard unless you hold the key.",
        allow_none=True,
        metadata=OPTIONAL,
    )


class TokenRequestSchema(RequestSchema):
    """What a new token may do, and for how long."""

    expires_in = Whole(
        "Seconds, up to ten years, or null for no end of its own. If left out, it is 24 hours when"
        " a key asks, and null when a guest does.",
        allow_none=True,
        validate=validate.Range(1, _TEN_YEARS),
    )
    scope = Choice(
        Scope,
        "If left out, `play` when a key asks, and `full` when a guest does. A `play` token cannot"
        " delete or import a game, set or change `metadata`, or manage the account, but it can"
        " rename the player and sign out.",
    )


class _SecretSchema(ResponseSchema):
    token = Text("Send as `Authorization: Bearer TOKEN`. It is shown only once.")


class TokenSchema(_SecretSchema):
    """A new token."""

    expires_at = Time("When it stops working. Null for never.", allow_none=True)


class GuestSchema(NamedSchema, _SecretSchema):
    """A new guest, with their token, which never expires."""


class MergeRequestSchema(RequestSchema):
    """Whose games to take over."""

    token = Text("The guest's token, with the scope `full`.", required=True)


class MergeSchema(ResponseSchema):
    """A finished merge."""

    games = Whole("How many games were moved, by this request and any that it repeats.")
