"""The change feed."""

from ...feed import following
from .. import paging
from .base import OPTIONAL, PageQuery, ResponseSchema, list_of, nested
from .fields import Choice, Flag, Parsed, Text, wait_field
from .games import GameSummarySchema
from .terms import KEY_ALONE


class _FeedCursor(Parsed):
    wanted = "the `cursor` from an earlier page of changes, or `now`"

    def parse(self, value: str) -> object:
        return value if value == "now" else following.FeedCursor._make(paging.CHANGES.read(value))


class ChangesQuery(PageQuery):
    cursor = _FeedCursor(
        "Where to continue from: the `cursor` of the previous response, or `now` to skip all"
        " earlier changes. If left out, the feed starts from the beginning."
    )
    wait = wait_field("If there are no changes yet")


class ChangeSchema(ResponseSchema):
    """A change to apply to your own copy of the games. Skip any unknown `type`."""

    type = Choice(
        following.ItemType,
        "What to do. For `game`, store the game. For `game_deleted`, drop the game. For"
        f" `player_erased`, drop all of that player's games. Only {KEY_ALONE} gets"
        " `player_erased`.",
        open=True,
    )
    id = Text("The game's id. If `type` is `player_erased`, this is the player's id instead.")
    game = nested(
        GameSummarySchema,
        "The game as it stands now. Present only if `type` is `game`.",
        metadata=OPTIONAL,
    )


class ChangePageSchema(ResponseSchema):
    """A page of the change feed."""

    items = list_of(ChangeSchema, "The changes, oldest first. Apply them in order.")
    cursor = Text(
        "Store this value, and send it as `cursor` to get later changes. It never expires."
    )
    has_more = Flag("True if more changes are already waiting. In that case, ask again at once.")
