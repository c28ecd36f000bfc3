"""The JSON forms of players, games and deals. Those of other subjects are modules here."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import orjson

from ...feed import following
from ...model import Event, Game, Origin, Player, Start
from ...puzzles.catalogue import Puzzle
from ...records.exports import FORMAT, Record
from ...rules import Move, Outcome, Position, Rules, Step, is_stuck, legal_moves
from ...rules.legal import has_no_use_for
from ...store.members import Member
from .. import paging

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
        "variant": head.position.variant,
        "daily": origin and origin.daily,
        "race": value.race,
        "puzzle": value.puzzle and value.puzzle._asdict() | {"id": str(value.puzzle.id)},
        **rating(origin),
        "rules": rules(value.rules),
        "coach": value.coach,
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
    if value.player_hidden:
        shown["player"]["name"] = None
    if value.puzzle:
        shown["puzzle"]["rating_change"] = None
    return shown


def game(value: Game, *, private: bool = True) -> Json:
    position = value.head.position
    moves = legal_moves(position, value.rules) if value.playing else []
    shown = _summary(value, value.playing and has_no_use_for(position, moves), private)
    shown["verdict"] = value.verdict if private else None
    shown["position"] = position.to_dict()
    shown["legal_moves"] = list(map(_written_move, moves))
    return shown


def played_game(value: Game, events: Iterable[Event]) -> Json:
    return game(value) | {"steps": steps(step for event in events for step in event.steps)}


def new_game(value: Game, start: Position) -> Json:
    opening = () if value.head.version else value.head.steps
    return game(value) | {"start": start.to_dict(), "steps": steps(opening)}


def changes(page: following.Page) -> Json:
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
        "variant": start.origin.variant,
        "position": start.position.to_dict(),
        **rating(start.origin),
    }


def daily(start: Start) -> Json:
    assert start.origin
    shown = {"date": start.origin.daily, **deal(start)}
    del shown["winnable"]  # It always is.
    return shown


def puzzle(value: Puzzle) -> Json:
    position = value.position
    moves = list(map(_written_move, legal_moves(position)))
    shown = {"id": str(value.id), "rating": value.rating}
    return shown | {"position": position.to_dict(), "legal_moves": moves}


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
