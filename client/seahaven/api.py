"""The shapes of the API. `make types` generates this file from openapi.yaml."""

from __future__ import annotations

from typing import Literal, NotRequired, TypeAlias, TypedDict

Variant: TypeAlias = Literal["seahaven", "relaxed_seahaven", "bakers_game", "freecell"]


PuzzleResult: TypeAlias = Literal["solved", "failed"]


class PuzzleTry(TypedDict):
    id: str
    rating: int
    result: PuzzleResult | None
    rating_change: int | None


Difficulty: TypeAlias = Literal["easy", "medium", "hard"]


class Rules(TypedDict):
    sequence_moves: bool
    autoplay: bool


Metadata: TypeAlias = dict[str, str]


class Player(TypedDict):
    id: str
    name: str | None
    external_id: NotRequired[str | None]


Status: TypeAlias = Literal["playing", "won", "resigned"]


class Counts(TypedDict):
    moves: int
    card_moves: int
    total_moves: int
    undos: int
    restarts: int
    hints: int


Verdict: TypeAlias = Literal["winnable", "unwinnable", "unknown"]


Foundations: TypeAlias = dict[Literal["C", "D", "H", "S"], int]


Column: TypeAlias = list[str]


class Position(TypedDict):
    variant: NotRequired[Variant]
    columns: list[Column]
    cells: list[str | None]
    foundations: Foundations


Move = TypedDict(
    "Move",
    {
        "card": str,
        "from": str,
        "to": str,
        "count": int,
    },
)


class Game(TypedDict):
    id: str
    deal: str | None
    variant: Variant
    daily: str | None
    race: str | None
    puzzle: PuzzleTry | None
    winnable: bool | None
    difficulty: Difficulty | None
    rules: Rules
    coach: bool
    public: bool
    imported: bool
    counted: bool
    metadata: NotRequired[Metadata]
    player: Player
    status: Status
    version: int
    stuck: bool
    can_undo: bool
    can_redo: bool
    ranked: bool
    counts: Counts
    created_at: str
    updated_at: str
    finished_at: str | None
    verdict: Verdict | None
    position: Position
    legal_moves: list[Move]


class Problem(TypedDict):
    type: str
    title: str
    status: int
    code: str
    detail: str
    reason: NotRequired[str]
    limit: NotRequired[int]
    index: NotRequired[int]
    errors: NotRequired[dict[str, list[str]]]
    game: NotRequired[Game]


class NameRequest(TypedDict):
    name: NotRequired[str | None]


class Guest(TypedDict):
    token: str
    id: str
    name: str | None


class MergeRequest(TypedDict):
    token: str


class Merge(TypedDict):
    games: int


Scope: TypeAlias = Literal["full", "play"]


class TokenRequest(TypedDict):
    expires_in: NotRequired[int | None]
    scope: NotRequired[Scope]


class Token(TypedDict):
    token: str
    expires_at: str | None


class RulesRequest(TypedDict):
    sequence_moves: NotRequired[bool]
    autoplay: NotRequired[bool]


class CreateGameRequest(TypedDict):
    variant: NotRequired[Variant]
    deal: NotRequired[str | int]
    position: NotRequired[Position]
    board: NotRequired[str]
    rules: NotRequired[RulesRequest]
    winnable: NotRequired[bool]
    difficulty: NotRequired[Difficulty]
    daily: NotRequired[str]
    race: NotRequired[str]
    puzzle: NotRequired[str | int]
    coach: NotRequired[bool]
    resume: NotRequired[bool]
    public: NotRequired[bool]
    metadata: NotRequired[Metadata]


Step = TypedDict(
    "Step",
    {
        "card": str,
        "from": str,
        "to": str,
        "auto": bool,
    },
)


class NewGame(TypedDict):
    id: str
    deal: str | None
    variant: Variant
    daily: str | None
    race: str | None
    puzzle: PuzzleTry | None
    winnable: bool | None
    difficulty: Difficulty | None
    rules: Rules
    coach: bool
    public: bool
    imported: bool
    counted: bool
    metadata: NotRequired[Metadata]
    player: Player
    status: Status
    version: int
    stuck: bool
    can_undo: bool
    can_redo: bool
    ranked: bool
    counts: Counts
    created_at: str
    updated_at: str
    finished_at: str | None
    verdict: Verdict | None
    position: Position
    legal_moves: list[Move]
    start: Position
    steps: list[Step]


Order: TypeAlias = Literal["asc", "desc"]


class GameSummary(TypedDict):
    id: str
    deal: str | None
    variant: Variant
    daily: str | None
    race: str | None
    puzzle: PuzzleTry | None
    winnable: bool | None
    difficulty: Difficulty | None
    rules: Rules
    coach: bool
    public: bool
    imported: bool
    counted: bool
    metadata: NotRequired[Metadata]
    player: Player
    status: Status
    version: int
    stuck: bool
    can_undo: bool
    can_redo: bool
    ranked: bool
    counts: Counts
    created_at: str
    updated_at: str
    finished_at: str | None


class GamePage(TypedDict):
    next_cursor: str | None
    items: list[GameSummary]


MetadataChanges: TypeAlias = dict[str, str | None]


class UpdateGameRequest(TypedDict):
    coach: NotRequired[bool]
    public: NotRequired[bool]
    metadata: NotRequired[MetadataChanges]


PlayMoveRequest = TypedDict(
    "PlayMoveRequest",
    {
        "version": NotRequired[int],
        "card": NotRequired[str],
        "to": NotRequired[str],
        "text": NotRequired[str],
        "from": NotRequired[str],
        "count": NotRequired[int],
    },
)


class PlayedGame(TypedDict):
    id: str
    deal: str | None
    variant: Variant
    daily: str | None
    race: str | None
    puzzle: PuzzleTry | None
    winnable: bool | None
    difficulty: Difficulty | None
    rules: Rules
    coach: bool
    public: bool
    imported: bool
    counted: bool
    metadata: NotRequired[Metadata]
    player: Player
    status: Status
    version: int
    stuck: bool
    can_undo: bool
    can_redo: bool
    ranked: bool
    counts: Counts
    created_at: str
    updated_at: str
    finished_at: str | None
    verdict: Verdict | None
    position: Position
    legal_moves: list[Move]
    steps: list[Step]


class VersionRequest(TypedDict):
    version: NotRequired[int]


ActionType: TypeAlias = Literal["move", "undo", "redo", "restart", "resign"]


Action = TypedDict(
    "Action",
    {
        "card": NotRequired[str],
        "to": NotRequired[str],
        "text": NotRequired[str],
        "from": NotRequired[str],
        "count": NotRequired[int],
        "type": NotRequired[ActionType],
    },
)


class BatchRequest(TypedDict):
    version: NotRequired[int]
    actions: list[Action]


class LineMove(TypedDict):
    number: int
    version: int
    at: str
    move: Move


class LinePage(TypedDict):
    next_cursor: str | None
    items: list[LineMove]


class Event(TypedDict):
    version: int
    type: str
    move: Move | None
    steps: list[Step]
    position: Position
    at: str


class EventPage(TypedDict):
    next_cursor: str | None
    items: list[Event]


Highlight: TypeAlias = Literal["last"]


class Change(TypedDict):
    type: str
    id: str
    game: NotRequired[GameSummary]


class ChangePage(TypedDict):
    items: list[Change]
    cursor: str
    has_more: bool


MoveRequest = TypedDict(
    "MoveRequest",
    {
        "card": NotRequired[str],
        "to": NotRequired[str],
        "text": NotRequired[str],
        "from": NotRequired[str],
        "count": NotRequired[int],
    },
)


class ValidateRequest(TypedDict):
    variant: NotRequired[Variant]
    deal: NotRequired[str | int]
    position: NotRequired[Position]
    board: NotRequired[str]
    rules: NotRequired[RulesRequest]
    moves: NotRequired[list[MoveRequest]]


class Validation(TypedDict):
    position: Position
    legal_moves: list[Move]
    steps: list[Step]
    won: bool


class SolveRequest(TypedDict):
    variant: NotRequired[Variant]
    deal: NotRequired[str | int]
    position: NotRequired[Position]
    board: NotRequired[str]
    rules: NotRequired[RulesRequest]
    shortest: NotRequired[bool]


class SolveResult(TypedDict):
    verdict: Verdict
    solution: list[Move] | None
    card_moves: int | None
    shortest: bool


class AnalysedMove(TypedDict):
    move: Move
    verdict: Verdict
    to_go: int | None
    wasted: int | None
    number: int
    best: Move | None


class NextMove(TypedDict):
    move: Move
    verdict: Verdict
    to_go: int | None
    wasted: int | None


class Analysis(TypedDict):
    verdict: Verdict
    par: int | None
    line: list[AnalysedMove]
    next: list[NextMove]


class Explanation(TypedDict):
    verdict: Verdict
    text: str
    plan: list[Move] | None
    frozen: list[str] | None
    most_home: int | None
    needed: str | None
    blocker: str | None


class JudgedMove(TypedDict):
    move: Move
    verdict: Verdict


class Hint(TypedDict):
    losing_move: LineMove | None
    better_move: Move | None
    lesson: str | None
    version: int
    verdict: Verdict
    move: Move | None
    moves: list[JudgedMove]
    undos_to_winnable: int | None
    explanation: Explanation
    game: Game


class Review(TypedDict):
    losing_move: LineMove | None
    better_move: Move | None
    lesson: str | None
    start_verdict: Verdict
    verdict: Verdict
    explanation: Explanation | None
    better_plan: Explanation | None


class AnalysedGameMove(TypedDict):
    move: Move
    verdict: Verdict
    to_go: int | None
    wasted: int | None
    number: int
    best: Move | None
    version: int


class GameAnalysis(TypedDict):
    verdict: Verdict
    par: int | None
    line: list[AnalysedGameMove]
    next: list[NextMove]
    decisions: int | None
    blunders: int | None


class Deal(TypedDict):
    deal: str
    variant: Variant
    position: Position
    winnable: bool | None
    difficulty: Difficulty | None


class DealPar(TypedDict):
    deal: str
    variant: Variant
    verdict: Verdict
    par: int | None


class Daily(TypedDict):
    date: str
    deal: str
    variant: Variant
    position: Position
    difficulty: Difficulty | None


class Puzzle(TypedDict):
    id: str
    rating: int
    position: Position
    legal_moves: list[Move]


class PuzzlePage(TypedDict):
    next_cursor: str | None
    items: list[Puzzle]


RankBy: TypeAlias = Literal["seconds", "card_moves"]


class CreateRaceRequest(TypedDict):
    name: NotRequired[str | None]
    metadata: NotRequired[Metadata]
    variant: NotRequired[Variant]
    difficulty: NotRequired[Difficulty | None]
    rules: NotRequired[RulesRequest]
    rank_by: NotRequired[RankBy]
    time_limit: NotRequired[int]
    duration: NotRequired[int]
    starts_at: NotRequired[str | None]
    late_entry: NotRequired[bool]
    max_entrants: NotRequired[int]
    rematch_of: NotRequired[str | None]


RaceStatus: TypeAlias = Literal["waiting", "running", "finished"]


EntrantState: TypeAlias = Literal["ready", "playing", "won", "resigned", "timed_out"]


class Entrant(TypedDict):
    rank: int
    player: Player
    state: EntrantState
    cards_home: int
    seconds: float | None
    card_moves: int | None
    deadline: str | None
    game: str | None


class Race(TypedDict):
    id: str
    name: str | None
    metadata: NotRequired[Metadata]
    host: Player | None
    status: RaceStatus
    variant: Variant
    difficulty: Difficulty | None
    rules: Rules
    rank_by: RankBy
    time_limit: int
    duration: int
    late_entry: bool
    max_entrants: int
    created_at: str
    starts_at: str | None
    ends_at: str | None
    rematch_of: str | None
    rematch: str | None
    deal: str | None
    par: int | None
    entrant_count: int
    me: Entrant | None
    leaders: list[Entrant]


class RaceSummary(TypedDict):
    id: str
    name: str | None
    metadata: NotRequired[Metadata]
    host: Player | None
    status: RaceStatus
    variant: Variant
    difficulty: Difficulty | None
    rules: Rules
    rank_by: RankBy
    time_limit: int
    duration: int
    late_entry: bool
    max_entrants: int
    created_at: str
    starts_at: str | None
    ends_at: str | None
    rematch_of: str | None
    rematch: str | None
    deal: str | None
    par: int | None
    entrant_count: int
    me: Entrant | None


class RacePage(TypedDict):
    next_cursor: str | None
    items: list[RaceSummary]


class EmptyRequest(TypedDict):
    pass


Around: TypeAlias = Literal["me"]


class EntrantPage(TypedDict):
    next_cursor: str | None
    items: list[Entrant]
    me: Entrant | None


class BestAndMean(TypedDict):
    best: float | None
    mean: float | None


class Figures(TypedDict):
    played: int
    won: int
    resigned: int
    win_rate: float | None
    card_moves: BestAndMean
    seconds: BestAndMean
    unfinished: int


class DifficultyFigures(TypedDict):
    easy: Figures
    medium: Figures
    hard: Figures


class DailyStreak(TypedDict):
    current: int
    best: int


class PuzzleFigures(TypedDict):
    rating: int
    solved: int
    failed: int


class DayFigures(TypedDict):
    played: int
    won: int
    resigned: int
    win_rate: float | None
    card_moves: BestAndMean
    seconds: BestAndMean
    date: str


class Stats(TypedDict):
    played: int
    won: int
    resigned: int
    win_rate: float | None
    card_moves: BestAndMean
    seconds: BestAndMean
    unfinished: int
    winnable_win_rate: float | None
    by_difficulty: DifficultyFigures
    tz: str
    current_streak: int
    best_streak: int
    daily_streak: DailyStreak
    puzzles: PuzzleFigures
    by_day: list[DayFigures]
    by_week: list[DayFigures]


class ApplicationDayFigures(TypedDict):
    played: int
    won: int
    resigned: int
    win_rate: float | None
    card_moves: BestAndMean
    seconds: BestAndMean
    date: str
    players: int


class ApplicationStats(TypedDict):
    played: int
    won: int
    resigned: int
    win_rate: float | None
    card_moves: BestAndMean
    seconds: BestAndMean
    unfinished: int
    winnable_win_rate: float | None
    by_difficulty: DifficultyFigures
    tz: str
    players: int
    winners: int
    by_day: list[ApplicationDayFigures]
    by_week: list[ApplicationDayFigures]


class LeaderboardEntry(TypedDict):
    rank: int
    player: Player
    card_moves: int
    seconds: float | None
    finished_at: str
    game: NotRequired[str]


class Leaderboard(TypedDict):
    next_cursor: str | None
    items: list[LeaderboardEntry]
    me: LeaderboardEntry | None
    par: int | None


class Standing(TypedDict):
    rank: int
    player: Player
    wins: int
    card_moves: int
    over_par: int | None


class Standings(TypedDict):
    next_cursor: str | None
    items: list[Standing]
    me: Standing | None


class Member(TypedDict):
    id: str
    name: str | None
    external_id: str
    created_at: str
    hidden: bool
    name_locked: bool


class MemberPage(TypedDict):
    next_cursor: str | None
    items: list[Member]


class UpdateMemberRequest(TypedDict):
    name: NotRequired[str | None]
    name_locked: NotRequired[bool]
    hidden: NotRequired[bool]


class RecordHint(TypedDict):
    version: int
    at: str


RecordMove = TypedDict(
    "RecordMove",
    {
        "card": str,
        "from": str,
        "to": str,
        "count": int,
    },
)


class RecordEvent(TypedDict):
    type: str
    move: RecordMove | None
    at: str


class GameRecord(TypedDict):
    format: int
    id: str
    external_id: str | None
    deal: str | None
    daily: str | None
    start: Position
    rules: RulesRequest
    metadata: Metadata
    hints: list[RecordHint]
    events: list[RecordEvent]
    status: Status
    position: Position


class GamesTableRow(TypedDict):
    game_id: str
    player_id: str
    player_name: str | None
    external_id: str | None
    deal: str | None
    daily: str | None
    race: str | None
    difficulty: str | None
    winnable: bool | None
    status: str
    ranked: bool
    counted: bool
    created_at: str
    updated_at: str
    finished_at: str | None
    seconds: float | None
    active_seconds: float | None
    moves: int
    card_moves: int
    total_moves: int
    undos: int
    restarts: int
    hints: int
    cards_home: int
    metadata: Metadata
    par: NotRequired[int | None]
    over_par: NotRequired[int | None]
    losing_move: NotRequired[int | None]
    puzzle: str | None
    puzzle_result: str | None
    decisions: NotRequired[int | None]
    blunders: NotRequired[int | None]
    variant: str


TableFormat: TypeAlias = Literal["csv", "ndjson"]


MovesTableRow = TypedDict(
    "MovesTableRow",
    {
        "game_id": str,
        "player_id": str,
        "deal": str | None,
        "number": int,
        "version": int,
        "card": str,
        "from": str,
        "to": str,
        "count": int,
        "at": str,
        "think_seconds": float | None,
        "cards_home": int,
        "verdict": NotRequired[str | None],
        "to_go": NotRequired[int | None],
        "wasted": NotRequired[int | None],
        "best_card": NotRequired[str | None],
        "best_to": NotRequired[str | None],
        "variant": str,
    },
)


class Health(TypedDict):
    status: str
