"""An application's players, as its key sees them."""

from marshmallow import validate

from ...model.refusals import no_such_player
from ...players.credentials import EXTERNAL_ID
from .. import paging
from .base import PageQuery, PageSchema, PathParameters, PublicId, RequestSchema, list_of
from .fields import Cursor, Flag, Text, Time, UrlFlag
from .players import NamedSchema, NameRequestSchema

_ID = "The server's id for the player."
_HIDDEN = "The player is on no leaderboard or standings."
_NAME_LOCKED = "The player's tokens get `forbidden` for renaming. The key still may."


class MemberPath(RequestSchema):
    player_id = PublicId(no_such_player, _ID, data_key="id")


class EntryPath(PathParameters):
    player_id = PublicId(no_such_player, _ID)


class MembersQuery(PageQuery):
    cursor = Cursor(paging.PLAYERS)
    name = Text("Only players with exactly this name.")
    hidden = UrlFlag("Only players who are hidden, or only those who are not.")
    external_id = Text(
        "Only the player with this id of your own.",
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
