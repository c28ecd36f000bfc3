"""The spec's examples. The real rules and solver make them, from deal 1 at a fixed time."""

from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from ... import solver
from ...coaching import analysis, reviews
from ...coaching.advice import Advice
from ...coaching.blunders import Choices
from ...deals import starts
from ...feed import following
from ...games import timeline
from ...games.timeline import Action
from ...model import (
    Caller,
    Credentials,
    DealId,
    Event,
    EventType,
    Game,
    Player,
    Scope,
    seconds_played,
)
from ...model.races import Race, RaceSettings
from ...model.refusals import Refusal
from ...puzzles import catalogue
from ...puzzles.progress import Summary
from ...races import ranking
from ...races.commands import COUNTDOWN
from ...races.reading import View
from ...records import exports
from ...rules import MoveRequest, Rules, write_board
from ...rules.variants import DEFAULT_VARIANT
from ...solver.pars import Finding
from ...standings.statistics import Statistics
from ...standings.streaks import Streak
from ...store.column_types import EPOCH, MICROSECOND
from ...store.leaderboards import Entry
from ...store.members import Member
from ...store.races import Overview
from ...store.ranks import Ranked
from ...store.results import Results
from ...store.standings import Standing
from ...tables import formats
from ...tables.columns import GAMES, MOVES, Table
from ...tables.formats import TableFormat
from ...tables.rows import GameRow
from .. import present
from ..errors import problem
from ..pictures.drawing import draw
from ..present import coaching, races, standings
from ..responses import to_json

_DEALT_AT = datetime(2026, 1, 31, 9, 30, tzinfo=UTC)
_PLAYER = Player(1, "Zt4mB7qLw2XcR9", "Ada")
_GAME_ID = "k3VfN8sYp1HdQ6"
_RACE_ID = "Rc8Hn2WvB5xKe4"
_TOKEN = "seahaven_token_" + "0" * 40
_METADATA = {"channel": "general"}
_FIRST_MOVE = MoveRequest("6D", "cell")


class Example(NamedTuple):
    response: Any = None
    request: Any = None


class _Played:
    """A game of deal 1 after some actions, five seconds apart."""

    def __init__(self, *actions: Action) -> None:
        self.start = starts.dealt(starts.rated(DealId(1, DEFAULT_VARIANT)))
        game = timeline.open_game(_PLAYER, self.start, _DEALT_AT, Rules(), _METADATA)
        self.game: Game = game._replace(public_id=_GAME_ID)
        self.log: list[Event] = [game.head]
        for action in actions:
            at = self.game.updated_at + timedelta(seconds=5)
            self.game = timeline.advance(self.game, action, at, self.log.__getitem__)
            self.log.append(self.game.head)

    def reply(self, actions: int = 1) -> present.Json:
        return present.played_game(self.game, self.log[-actions:])


def examples() -> dict[str, Example]:
    """The example of each operation, by its id."""
    groups = (
        _of_players,
        _of_games,
        _of_play,
        _of_the_solver,
        _of_puzzles,
        _of_races,
        _of_the_service,
    )
    return {name: example for group in groups for name, example in group().items()}


def path_example(path: str, name: str) -> object:
    of_subject = {"games": _GAME_ID, "races": _RACE_ID, "puzzles": "1"}
    ids = {
        "id": of_subject.get(path.split("/")[2], _PLAYER.public_id),
        "player_id": _PLAYER.public_id,
    }
    return {"deal": "1", "date": _DEALT_AT.date().isoformat(), "version": 1, **ids}[name]


def problem_example() -> present.Json:
    try:
        _Played(MoveRequest("6D", "column:1"))
    except Refusal as refusal:
        return problem(refusal)
    raise AssertionError("the example is a legal move")


def _of_players() -> dict[str, Example]:
    name, player = {"name": _PLAYER.name}, present.player(_PLAYER)
    member = Member(_PLAYER._replace(external_id="U42"), _DEALT_AT, False, False, "bot")
    moderated = present.member(member._replace(hidden=True))
    return {
        "listPlayers": Example(_page(present.member(member))),
        "getPlayer": Example(present.member(member)),
        "updatePlayer": Example(moderated, {"hidden": True}),
        "createGuest": Example(present.player(_PLAYER, private=False) | {"token": _TOKEN}, name),
        "getMe": Example(player),
        "updateMe": Example(player, name),
        "createToken": Example(
            {"token": _TOKEN, "expires_at": _DEALT_AT + timedelta(hours=1)},
            {"expires_in": 3600, "scope": "play"},
        ),
        "mergeGuest": Example({"games": 3}, {"token": _TOKEN}),
    }


def _of_games() -> dict[str, Example]:
    dealt, moved = _Played(), _Played(_FIRST_MOVE)
    game, start = moved.game, dealt.start.position
    record = present.record(exports.as_record(game, start, moved.log, []))
    items = [
        following.Item(following.ItemType.GAME, game.public_id, game),
        following.Item(following.ItemType.GAME_DELETED, "Qe7Lw0cXn5RbT2"),
    ]

    def table(which: Table) -> str:
        row = GameRow(game, moved.log)
        header = formats.header(which, TableFormat.CSV, analysis=False)
        return (header + formats.lines(which, TableFormat.CSV, [row], analysis=False)).decode()

    return {
        "listChanges": Example(
            present.changes(following.Page(items, following.FeedCursor(1, 1, 1, 2), False))
        ),
        "createGame": Example(
            present.new_game(dealt.game, start), {"deal": "1", "metadata": _METADATA}
        ),
        "listGames": Example(_page(present.game_summary(game))),
        "getGame": Example(present.game(game)),
        "updateGame": Example(present.game(game._replace(public=True)), {"public": True}),
        "listMoves": Example(_page(present.line_move(game.head))),
        "listEvents": Example(_page(*map(present.event, moved.log))),
        "getEvent": Example(present.event(game.head)),
        "getBoardText": Example(write_board(game.head.position)),
        "getBoardPicture": Example(draw(game.head.position).svg()[:200] + "…"),
        "getDealPicture": Example(draw(start).svg()[:200] + "…"),
        "getDealText": Example(write_board(start)),
        "getGamesTable": Example(table(GAMES)),
        "getMovesTable": Example(table(MOVES)),
        "getRecord": Example(record),
        "importGame": Example(present.game(game._replace(imported=True, counted=False)), record),
        "exportGames": Example(to_json(record).decode()),
    }


def _of_play() -> dict[str, Example]:
    move = {"card": "6D", "to": "cell"}
    undone = _Played(_FIRST_MOVE, EventType.UNDO)
    tried = timeline.try_out(undone.start.position, Rules(), [_FIRST_MOVE])
    return {
        "playMove": Example(_Played(_FIRST_MOVE).reply(), move | {"version": 0}),
        "undoMove": Example(undone.reply(), {"version": 1}),
        "redoMove": Example(
            _Played(_FIRST_MOVE, EventType.UNDO, EventType.REDO).reply(), {"version": 2}
        ),
        "restartGame": Example(_Played(_FIRST_MOVE, EventType.RESTART).reply(), {"version": 1}),
        "resignGame": Example(_Played(_FIRST_MOVE, EventType.RESIGN).reply(), {"version": 1}),
        "playBatch": Example(undone.reply(2), {"actions": [move, {"type": "undo"}], "version": 0}),
        "validateMoves": Example(
            present.validation(tried, Rules()), {"deal": "1", "moves": [move]}
        ),
    }


def _of_the_solver() -> dict[str, Example]:
    dealt = _Played()
    start = dealt.start.position
    solution = solver.solve(start, shortest=True)
    opening = dealt.game.head.position
    advice = Advice(solver.hint(opening), solver.explain(opening))
    hinted = dealt.game._replace(hints=1)
    lost = _Played(*(MoveRequest(card, "cell") for card in ("6D", "4D")))
    won = _Played(*solution.moves or ()).game
    assert won.origin
    score, ended = won.head.card_moves, won.updated_at
    review = reviews.of_line(lost.log, Rules(), solver.Budget())
    statistics, difficulty = Statistics(ZoneInfo("UTC")), won.origin.difficulty
    at, span = ((ended - since) // MICROSECOND for since in (EPOCH, won.created_at))
    statistics.add(Results([at], [1], [1], [difficulty], [True], [score], [span]))
    entry = Entry(
        (score, ended, 1), seconds_played(won.created_at, ended, True), _PLAYER, won.public_id
    )
    row = standings.leaderboard_entry(Ranked(1, entry), private=False)
    roundabout = _Played(_FIRST_MOVE, MoveRequest("6D", "cell:3")).log
    analysed = analysis.of_line(roundabout, Rules(), solver.Budget())
    asked = {"deal": "1", "moves": [each.move.to_dict() for each in analysed.line]}
    leader = Standing(1, (-5, 31, ended, 1), _PLAYER, 384)
    standing = standings.standing(leader, DEFAULT_VARIANT, private=False)
    daily = present.daily(starts.daily(_DEALT_AT.date(), DEFAULT_VARIANT))
    leaderboard = Example(_page(row) | {"me": row, "par": analysed.par})
    return {
        "solveStart": Example(
            coaching.solution(solution, start, Rules()), {"deal": "1", "shortest": True}
        ),
        "analyseMoves": Example(coaching.analysis(analysed), asked),
        "analyseGame": Example(coaching.game_analysis(analysed, roundabout[1:], Choices(2, 0))),
        "explainPosition": Example(
            coaching.explanation(solver.explain(lost.game.head.position)),
            {"deal": "1", "moves": [{"card": card, "to": "cell"} for card in ("6D", "4D")]},
        ),
        "getDealPar": Example(
            coaching.deal_par(DealId(1, DEFAULT_VARIANT), Finding(analysed.verdict, analysed.par))
        ),
        "takeHint": Example(coaching.hint(advice, hinted), {"version": 0}),
        "reviewGame": Example(coaching.review(review)),
        "getDeal": Example(present.deal(dealt.start)),
        "getDaily": Example(daily),
        "getDailyByDate": Example(daily),
        "getStats": Example(
            standings.player_statistics(statistics, Summary(1375, 1, 0), Streak(1, 1))
        ),
        "getApplicationStats": Example(standings.application_statistics(statistics)),
        "getStandings": Example(_page(standing) | {"me": standing}),
        "getLeaderboard": leaderboard,
        "getDailyLeaderboard": leaderboard,
    }


def _of_puzzles() -> dict[str, Example]:
    first = catalogue.find(1)
    return {
        "listPuzzles": Example(_page(present.puzzle(first))),
        "getPuzzle": Example(present.puzzle(first)),
        "getPuzzleText": Example(write_board(first.position)),
        "getPuzzlePicture": Example(draw(first.position).svg()[:200] + "…"),
        "getDailyPuzzle": Example(present.puzzle(catalogue.of_day(_DEALT_AT.date()))),
    }


def _of_races() -> dict[str, Example]:
    caller = Caller(Credentials(b""), None, _PLAYER, Scope.FULL, None)
    settings = RaceSettings("Lunch break", rules=Rules().for_variant(DEFAULT_VARIANT))
    race = Race(_RACE_ID, None, settings, {}, 1, None, _DEALT_AT, entrant_count=1)
    me = Ranked(1, ranking.entered(race, _PLAYER, _DEALT_AT))
    view = View(Overview(race, host=_PLAYER), _DEALT_AT, [me], me)
    counting_down = Overview(race._replace(starts_at=_DEALT_AT + COUNTDOWN), host=_PLAYER)
    shown, row = races.race(caller, view), races.row(caller, view, me)
    return {
        "createRace": Example(shown, {"name": settings.name}),
        "listRaces": Example(_page(races.race_summary(caller, view))),
        "getRace": Example(shown),
        "startRace": Example(races.race(caller, view._replace(overview=counting_down)), {}),
        "enterRace": Example(shown, {}),
        "listEntrants": Example(_page(row) | {"me": row}),
    }


def _of_the_service() -> dict[str, Example]:
    count = 'seahaven_request_duration_seconds_count{method="GET",route="/v1/me",status="200"} 1.0'
    return {
        "checkHealth": Example({"status": "ok"}),
        "checkReadiness": Example({"status": "ok"}),
        "getMetrics": Example(count),
    }


def _page(*items: present.Json) -> present.Json:
    return {"items": items, "next_cursor": None}
