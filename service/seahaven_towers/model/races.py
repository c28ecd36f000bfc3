"""What the service keeps of races. Plain values, with no storage."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from enum import IntEnum, StrEnum
from typing import NamedTuple

from ..rules import Rules, Variant
from ..rules.variants import DEFAULT_VARIANT
from . import DealId, Player

LONGEST_RACE = timedelta(days=31)


class RaceStatus(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    FINISHED = "finished"


class RankBy(StrEnum):
    SECONDS = "seconds"
    CARD_MOVES = "card_moves"


class EntrantState(StrEnum):
    READY = "ready"
    PLAYING = "playing"
    WON = "won"
    RESIGNED = "resigned"
    TIMED_OUT = "timed_out"


class Tier(IntEnum):
    WON = 0
    DEALT = 1
    READY = 2
    REMOVED = 3
    """The row is kept only so that its player cannot enter again."""


class Score(NamedTuple):
    """What ranks an entrant, lowest first."""

    tier: int
    figure: int
    tiebreak: int
    reached_at: datetime
    player_id: int


class RaceSettings(NamedTuple):
    """What a rematch inherits."""

    name: str | None = None
    variant: Variant = DEFAULT_VARIANT
    difficulty: str | None = None
    rules: Rules = Rules()
    rank_by: RankBy = RankBy.SECONDS
    time_limit: int = 600
    duration: int = 600
    late_entry: bool = False
    max_entrants: int = 100


class Race(NamedTuple):
    public_id: str
    application_id: int | None
    settings: RaceSettings
    metadata: Mapping[str, str]
    deal: int
    par: int | None
    created_at: datetime
    starts_at: datetime | None = None
    rematch_of: str | None = None
    id: int = 0
    """The row's number; 0 until the race is stored."""
    host_id: int | None = None
    entrant_count: int = 0
    """Hidden players too."""
    finished: bool = False
    named_by: int | None = None
    labelled_by: int | None = None
    """The players who wrote its name and its metadata. None for an application's key alone."""

    @property
    def deal_id(self) -> DealId:
        return DealId(self.deal, self.settings.variant)

    @property
    def ends_at(self) -> datetime | None:
        return self.starts_at and self.starts_at + timedelta(seconds=self.settings.duration)

    def has_started(self, at: datetime) -> bool:
        return self.finished or (self.starts_at is not None and self.starts_at <= at)

    def status(self, at: datetime) -> RaceStatus:
        if self.finished:
            return RaceStatus.FINISHED
        return RaceStatus.RUNNING if self.has_started(at) else RaceStatus.WAITING

    def takes_entrants(self, at: datetime) -> bool:
        is_open = self.settings.late_entry or not self.has_started(at)
        return is_open and not self.finished and self.entrant_count < self.settings.max_entrants


class Entrant(NamedTuple):
    race_id: int
    player: Player
    score: Score
    state: EntrantState = EntrantState.READY
    cards_home: int = 0
    milliseconds: int | None = None
    card_moves: int | None = None
    deadline: datetime | None = None
    game_id: str | None = None
    """Null until they deal, and again if they delete the game."""
    hidden: bool = False

    @property
    def removed(self) -> bool:
        return self.score.tier == Tier.REMOVED


class Progress(NamedTuple):
    """How far a race's entrants are, as a whole."""

    next_deadline: datetime | None = None
    """The earliest of those who are playing."""
    anyone_ready: bool = False
