"""An application's players, as its key sees them."""

from marshmallow import validate

from ...model.refusals import no_such_player
from ...players.credentials import EXTERNAL_ID
from .. import paging
from .base import PageQuery, PageSchema, PathParameters, PublicId, RequestSchema, list_of
from .fields import Cursor, Flag, Text, Time, UrlFlag
from .players import NamedSchema, NameRequestSchema

_ID = "The server's id for the player."
_HIDDEN = (
    "If true, the player can still play, but is left out of leaderboards, standings and other"
    " players' views of races."
)
_NAME_LOCKED = (
    "If true, an attempt to rename the player with one of their own tokens gets the error"
    " `forbidden`. The application's key can still rename them."
)


class MemberPath(RequestSchema):
    player_id = PublicId(no_such_player, _ID, data_key="id")


class EntryPath(PathParameters):
    player_id = PublicId(no_such_player, _ID)


class MembersQuery(PageQuery):
    cursor = Cursor(paging.PLAYERS)
    name = Text("Only players with exactly this name.")
    hidden = UrlFlag(
        "True for only the players marked `hidden` (left out of leaderboards), or false for only"
        " the others."
    )
    external_id = Text(
        "Only the player with this `external_id`: your application's own id for them, as sent in"
        " `Seahaven-Player`.",
        validate=validate.Regexp(
            f"^{EXTERNAL_ID.pattern}$", error="Must be 1 to 255 visible ASCII characters."
        ),
    )


class UpdateMemberRequestSchema(NameRequestSchema):
    """What to change about a player. A field that is left out stays as it is."""

    name_locked = Flag(_NAME_LOCKED)
    hidden = Flag(_HIDDEN)


class MemberSchema(NamedSchema):
    """A player of an application."""

    external_id = Text("The application's own id for the player.")
    created_at = Time("When the player was made.")
    hidden = Flag(_HIDDEN)
    name_locked = Flag(_NAME_LOCKED)


class MemberPageSchema(PageSchema):
    """A page of an application's players."""

    items = list_of(MemberSchema, "The players, newest first.")
