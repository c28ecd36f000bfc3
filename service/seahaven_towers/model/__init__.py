"""What the service keeps: players, games and their events. Plain values, with no storage."""

import re
import secrets
from collections.abc import Generator, Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from enum import StrEnum
from typing import Generic, Literal, NamedTuple, TypeVar

from ..rules import Move, Position, Rules, Step, Variant

# No "-" or "_", so that an id is one word in a chat message and never looks like a flag.
_ID_ALPHABET = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
PUBLIC_ID = re.compile(r"[0-9A-Za-z]{14}")

Result = TypeVar("Result")
InParts = Generator[None, None, Result]
"""A long job. It yields between its parts, holding no connection, and returns its result."""


def new_public_id() -> str:
    """Fourteen random characters, which is 83 bits."""
    return "".join(secrets.choice(_ID_ALPHABET) for _ in range(14))


def now() -> datetime:
    return datetime.now(UTC)


def has_expired(expires_at: datetime | None) -> bool:
    return expires_at is not None and expires_at <= now()


class Status(StrEnum):
    PLAYING = "playing"
    WON = "won"
    RESIGNED = "resigned"


class EventType(StrEnum):
    DEAL = "deal"
    MOVE = "move"
    UNDO = "undo"
    REDO = "redo"
    RESTART = "restart"
    RESIGN = "resign"


class ChangeType(StrEnum):
    GAME = "game"
    GAME_DELETED = "game_deleted"
    PLAYER_ERASED = "player_erased"
    RACE = "race"


class PuzzleResult(StrEnum):
    SOLVED = "solved"
    FAILED = "failed"


class Scope(StrEnum):
    FULL = "full"
    PLAY = "play"


Owner = tuple[Literal["player_id", "application_id"], int]
"""Whose games are meant: one player's, or those of all an application's players."""


class Player(NamedTuple):
    id: int
    """The row's number; 0 until the player is stored."""
    public_id: str
    name: str | None = None
    application_id: int | None = None
    """None for a guest."""
    external_id: str | None = None

    @property
    def is_guest(self) -> bool:
        return self.application_id is None


class Credentials(NamedTuple):
    secret_hash: bytes
    is_key: bool = False
    external_id: str | None = None
    """The player whom an application's key acts as."""


class Caller(NamedTuple):
    """A player with a token, or an application's key with or without a player to act as."""

    credentials: Credentials
    application_id: int | None
    player: Player | None
    """None for a key that names no player, or one who is yet to be made."""
    scope: Scope
    expires_at: datetime | None

    @property
    def has_key(self) -> bool:
        return self.credentials.is_key

    @property
    def external_id(self) -> str | None:
        return self.player.external_id if self.player else self.credentials.external_id

    @property
    def is_whole_application(self) -> bool:
        return self.has_key and self.external_id is None

    @property
    def owner(self) -> Owner | None:
        """Whose games are the caller's to read. None for a player who is yet to be made."""
        if self.is_whole_application and self.application_id:
            return "application_id", self.application_id
        return self.player and ("player_id", self.player.id)

    def new_player(self) -> Player:
        """The player whom a key names, as they would be made."""
        return Player(0, new_public_id(), None, self.application_id, self.external_id)

    def speaks_for(self, player: Player) -> bool:
        return self.owner in (("player_id", player.id), ("application_id", player.application_id))


class Change(NamedTuple):
    """Something that the feed has to report, or that a race's watchers are waiting for."""

    type: ChangeType
    public_id: str
    owner: Player


class Written(NamedTuple, Generic[Result]):
    """What a write gives its caller, and what it changed."""

    result: Result
    changes: Sequence[Change] = ()


class Event(NamedTuple):
    """One entry of a game's log, with all that the next action needs."""

    version: int
    type: EventType
    at: datetime
    position: Position
    move: Move | None = None
    steps: tuple[Step, ...] = ()
    moves: int = 0
    """How many moves on the current line lead to `position`."""
    card_moves: int = 0
    made_by: int | None = None
    """The version of the move that produced `position`."""
    undo_to: int | None = None
    redo_to: int | None = None

    @property
    def cards_home(self) -> int:
        return sum(self.position.foundations)


class TakenHint(NamedTuple):
    version: int
    at: datetime


class DealId(NamedTuple):
    """A numbered deal. The same number in another variant is another deal."""

    number: int
    variant: Variant


class Origin(NamedTuple):
    """The numbered deal that a game was dealt from, rated once so that statistics never search."""

    deal: int
    daily: date | None
    winnable: bool | None
    difficulty: str | None
    variant: Variant

    @property
    def deal_id(self) -> DealId:
        return DealId(self.deal, self.variant)


class PuzzleTry(NamedTuple):
    """The puzzle that a game began from, and how it went."""

    id: int
    rating: int
    result: PuzzleResult | None = None
    rating_change: int | None = None


class Start(NamedTuple):
    position: Position
    origin: Origin | None = None
    puzzle: PuzzleTry | None = None


class Game(NamedTuple):
    """A game as it stands."""

    player: Player
    head: Event
    """The newest event."""
    origin: Origin | None
    rules: Rules
    puzzle: PuzzleTry | None
    public_id: str
    metadata: Mapping[str, str]
    created_at: datetime
    updated_at: datetime
    finished_at: datetime | None = None
    id: int = 0
    """The row's number, which rises with each game made; 0 until the game is stored."""
    public: bool = False
    imported: bool = False
    counted: bool = True
    """False for an import that is left out of statistics."""
    status: Status = Status.PLAYING
    total_moves: int = 0
    undos: int = 0
    restarts: int = 0
    hints: int = 0
    timed: bool = True
    """False if the first move came in a batch, or the game from a record."""
    first_try: bool = False
    """This game is its player's first try at the deal."""
    deal_tried: bool = False
    """The player has had their first try at the deal, in this game or another."""
    race: str | None = None
    """The public id of the race that it was dealt in."""
    player_hidden: bool = False
    active: timedelta = timedelta(0)
    """The gaps between its events, each cut to a minute."""
    verdict: str | None = None
    """The solver's, on its position. Only a coached game has one."""
    daily_won: date | None = None
    """The date whose daily deal it won while that date was current. An import has none."""

    @property
    def variant(self) -> Variant:
        return self.head.position.variant

    @property
    def coach(self) -> bool:
        return self.verdict is not None

    @property
    def awaits_result(self) -> bool:
        return self.puzzle is not None and self.puzzle.result is None

    @property
    def playing(self) -> bool:
        return self.status is Status.PLAYING

    @property
    def can_take_first_try(self) -> bool:
        return self.origin is not None and not self.imported and not self.deal_tried

    @property
    def ranked(self) -> bool:
        """On its deal's leaderboard, or still able to get there."""
        if self.hints or self.status is Status.RESIGNED:
            return False
        return self.first_try or (self.playing and self.can_take_first_try)


def seconds_played(created_at: datetime, finished_at: datetime, timed: bool) -> float | None:
    return round((finished_at - created_at).total_seconds(), 3) if timed else None
