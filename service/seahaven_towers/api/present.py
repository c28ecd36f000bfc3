"""The JSON form of each value."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import orjson

from ..games import feed
from ..games.analysis import Advice, Review
from ..games.records import FORMAT, Record
from ..model import Event, Game, Origin, Player, Start
from ..rules import Move, Outcome, Position, Rules, Step, is_stuck, legal_moves
from ..rules.legal import has_no_use_for
from ..solver import AnalysedMove, Analysis, Difficulty, NextMove, Solution
from ..solver.pars import Finding
from ..solver.solutions import count_card_moves
from ..standings.leaderboards import Ranked
from ..standings.statistics import Measure, Periods, Statistics, Tally
from ..store.members import Member
from ..store.standings import Standing
from . import paging

Json = dict[str, Any]


def steps(values: Iterable[Step]) -> list[Json]:
    return [{"card": s.card, "from": s.source, "to": s.target, "auto": s.auto} for s in values]


def rules(value: Rules) -> Json:
    return {"sequence_moves": value.sequence_moves, "autoplay": value.autoplay}


def player(value: Player, *, private: bool = True) -> Json:
    shown: Json = {"id": value.public_id, "name": value.name}
    if private:
        shown["external_id"] = value.external_id
    return shown


def member(value: Member) -> Json:
    flags = {"hidden": value.hidden, "name_locked": value.name_locked}
    return {**player(value.player), "created_at": value.created_at, **flags}


def rating(origin: Origin | None) -> Json:
    return {"winnable": origin and origin.winnable, "difficulty": origin and origin.difficulty}


def game_summary(value: Game) -> Json:
    return _summary(value, value.playing and is_stuck(value.head.position, value.rules), True)


def _summary(value: Game, stuck: bool, private: bool) -> Json:
    head, origin, playing = value.head, value.origin, value.playing
    shown: Json = {
        "id": value.public_id,
        "deal": origin and str(origin.deal),
        "daily": origin and origin.daily,
        "race": value.race,
        **rating(origin),
        "rules": rules(value.rules),
        "public": value.public,
        "imported": value.imported,
        "counted": value.counted,
        "player": player(value.player, private=private),
        "status": value.status,
        "version": head.version,
        "stuck": stuck,
        "can_undo": playing and head.undo_to is not None,
        "can_redo": playing and head.redo_to is not None,
        "ranked": value.ranked,
        "counts": {
            "moves": head.moves,
            "card_moves": head.card_moves,
            "total_moves": value.total_moves,
            "undos": value.undos,
            "restarts": value.restarts,
            "hints": value.hints,
        },
        "created_at": value.created_at,
        "updated_at": value.updated_at,
        "finished_at": value.finished_at,
    }
    if private:
        shown["metadata"] = value.metadata
    return shown


def game(value: Game, *, private: bool = True) -> Json:
    position = value.head.position
    moves = legal_moves(position, value.rules) if value.playing else []
    shown = _summary(value, value.playing and has_no_use_for(position, moves), private)
    shown["position"] = position.to_dict()
    shown["legal_moves"] = list(map(_written_move, moves))
    return shown


def played_game(value: Game, events: Iterable[Event]) -> Json:
    return game(value) | {"steps": steps(step for event in events for step in event.steps)}


def new_game(value: Game, start: Position) -> Json:
    opening = () if value.head.version else value.head.steps
    return game(value) | {"start": start.to_dict(), "steps": steps(opening)}


def changes(page: feed.Page) -> Json:
    items = [
        {"type": item.type, "id": item.id}
        | ({"game": game_summary(item.game)} if item.game else {})
        for item in page.items
    ]
    return {"items": items, "cursor": paging.CHANGES.write(page.cursor), "has_more": page.has_more}


def event(value: Event) -> Json:
    return {
        "version": value.version,
        "type": value.type,
        "move": value.move and value.move.to_dict(),
        "steps": steps(value.steps),
        "position": value.position.to_dict(),
        "at": value.at,
    }


def line_move(value: Event) -> Json:
    return {
        "number": value.moves,
        "version": value.version,
        "at": value.at,
        "move": value.move and value.move.to_dict(),
    }


def validation(outcomes: Sequence[Outcome], played_by: Rules) -> Json:
    outcome = outcomes[-1]
    return {
        "position": outcome.position.to_dict(),
        "legal_moves": list(map(_written_move, legal_moves(outcome.position, played_by))),
        "steps": steps(step for each in outcomes for step in each.steps),
        "won": outcome.position.won,
    }


def deal(start: Start) -> Json:
    assert start.origin
    return {
        "deal": str(start.origin.deal),
        "position": start.position.to_dict(),
        **rating(start.origin),
    }


def daily(start: Start) -> Json:
    assert start.origin
    shown = {"date": start.origin.daily, **deal(start)}
    del shown["winnable"]  # It always is.
    return shown


def deal_par(number: int, value: Finding) -> Json:
    return {"deal": str(number), "verdict": value.verdict, "par": value.par}


def solution(value: Solution, start: Position, played_by: Rules) -> Json:
    verdict, moves = value
    return {
        "verdict": verdict,
        "solution": None if moves is None else [move.to_dict() for move in moves],
        "card_moves": None if moves is None else count_card_moves(start, moves, played_by),
        "shortest": value.shortest,
    }


def analysis(value: Analysis) -> Json:
    line = [
        {"number": number, **_outlook(each), "best": each.best and each.best.to_dict()}
        for number, each in enumerate(value.line, start=1)
    ]
    following = list(map(_outlook, value.next))
    return {"verdict": value.verdict, "par": value.par, "line": line, "next": following}


def game_analysis(value: Analysis, events: Iterable[Event]) -> Json:
    shown = analysis(value)
    for entry, made_by in zip(shown["line"], events, strict=True):
        entry["version"] = made_by.version
    return shown


def _outlook(value: AnalysedMove | NextMove) -> Json:
    figures = {"to_go": value.to_go, "wasted": value.wasted}
    return {"move": value.move.to_dict(), "verdict": value.verdict, **figures}


def hint(advice: Advice, hinted: Game) -> Json:
    return {
        "version": hinted.head.version,
        "verdict": advice.hint.verdict,
        "move": advice.hint.move and advice.hint.move.to_dict(),
        "moves": [
            {"move": each.to_dict(), "verdict": verdict} for each, verdict in advice.hint.moves
        ],
        "undos_to_winnable": advice.undos_to_winnable,
        "game": game(hinted),
    }


def review(value: Review) -> Json:
    return {
        "start_verdict": value.start_verdict,
        "losing_move": value.losing_move and line_move(value.losing_move),
        "better_move": value.better_move and value.better_move.to_dict(),
    }


def player_statistics(value: Statistics) -> Json:
    streaks = {"current_streak": value.streak, "best_streak": value.best_streak}
    return _statistics(value, with_players=False) | streaks


def application_statistics(value: Statistics) -> Json:
    return _statistics(value, with_players=True) | {"players": value.players}


def _statistics(value: Statistics, *, with_players: bool) -> Json:
    def listed(periods: Periods) -> list[Json]:
        return [
            {"date": day, **_figures(tally)}
            | ({"players": periods.players[day]} if with_players else {})
            for day, tally in sorted(periods.tallies.items())
        ]

    return {
        **_figures(value.overall),
        "unfinished": value.unfinished.total(),
        "winnable_win_rate": value.winnable.win_rate,
        "by_difficulty": {
            each.value: _figures(value.by_difficulty[each]) | {"unfinished": value.unfinished[each]}
            for each in Difficulty
        },
        "tz": value.zone.key,
        "by_day": listed(value.days),
        "by_week": listed(value.weeks),
    }


def _figures(tally: Tally) -> Json:
    return {
        "played": tally.played,
        "won": tally.won,
        "resigned": tally.played - tally.won,
        "win_rate": tally.win_rate,
        "card_moves": _best_and_mean(tally.card_moves),
        "seconds": _best_and_mean(tally.seconds),
    }


def _best_and_mean(measure: Measure) -> Json:
    return {"best": measure.best, "mean": measure.mean}


def leaderboard_entry(ranked: Ranked, *, private: bool) -> Json:
    rank, entry = ranked
    card_moves, finished_at, _ = entry.score
    return {
        "rank": rank,
        "player": player(entry.player, private=private),
        "card_moves": card_moves,
        "seconds": entry.seconds,
        "finished_at": finished_at,
        **({"game": entry.game_id} if private else {}),
    }


def standing(value: Standing, *, private: bool) -> Json:
    minus_wins, over_par, _, _ = value.total
    shown = player(value.player, private=private)
    return {"rank": value.rank, "player": shown, "wins": -minus_wins, "over_par": over_par}


def record(value: Record) -> Json:
    return {
        "format": FORMAT,
        "id": value.id,
        "external_id": value.external_id,
        "deal": value.deal and str(value.deal),
        "daily": value.daily,
        "start": value.start.to_dict(),
        "rules": rules(value.rules),
        "metadata": value.metadata,
        "hints": [{"version": hint.version, "at": hint.at} for hint in value.hints],
        "events": [
            {"type": each.type, "move": each.move and each.move.to_dict(), "at": each.at}
            for each in value.events
        ],
        "status": value.status,
        "position": value.position.to_dict(),
    }


@cache  # There are few different moves, and every game lists dozens.
def _written_move(value: Move) -> orjson.Fragment:
    # Copied, because orjson's own bytes hold on to a buffer of several kilobytes.
    return orjson.Fragment(bytes(bytearray(orjson.dumps(value.to_dict()))))
