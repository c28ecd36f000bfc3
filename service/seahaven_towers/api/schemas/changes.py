"""The change feed."""

from ...feed import following
from .. import paging
from .base import OPTIONAL, PageQuery, ResponseSchema, list_of, nested
from .fields import Choice, Flag, Parsed, Text, wait_field
from .games import GameSummarySchema


class _FeedCursor(Parsed):
    wanted = "the cursor of an earlier page of changes, or now"

    def parse(self, value: str) -> object:
        return value if value == "now" else following.FeedCursor._make(paging.CHANGES.read(value))


class ChangesQuery(PageQuery):
    cursor = _FeedCursor(
        "The `cursor` of the page before, or `now` to start from the present. If left out, the"
        " feed starts from the beginning."
    )
    wait = wait_field("If there are no changes")


class ChangeSchema(ResponseSchema):
    """What to do to your copy. Skip a `type` that you do not know."""

    type = Choice(
        following.ItemType,
        "Store the game, drop it, or drop all the player's games. Only a key on its own gets the"
        " last.",
        open=True,
    )
    id = Text("The game's id, or with `player_erased` the player's.")
    game = nested(
        GameSummarySchema, "With the type `game`: the game as it stands now.", metadata=OPTIONAL
    )


class ChangePageSchema(ResponseSchema):
    """A page of the change feed."""

    items = list_of(ChangeSchema, "The changes, oldest first. Apply them in order.")
    cursor = Text("Keep it, and send it as `cursor` next time. It never expires.")
    has_more = Flag("More changes are there already, so ask again at once.")
