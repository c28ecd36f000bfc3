"""How each action extends a game's log. Pure: the caller supplies the time and past events."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any

from ..model import Event, EventType, Game, Player, Start, Status, new_public_id
from ..model.refusals import Code, Refusal
from ..model.variants import rules_in
from ..rules import IllegalMove, Move, MoveRequest, Outcome, Position, Rules, begin, play
from ..rules.runs import steps_back

MAX_EVENTS = 10_000
"""After the deal. Resigning is allowed beyond it."""
MAX_HINTS = MAX_EVENTS
"""A record lists every hint, and has to stay small enough to import."""
LONGEST_THOUGHT = timedelta(seconds=60)

Action = Move | MoveRequest | EventType
"""A move, or one of undo, redo, restart and resign."""

Log = Callable[[int], Event]
"""Gives the game's event at a version."""


def open_game(
    player: Player, start: Start, at: datetime, rules: Rules, metadata: Mapping[str, str]
) -> Game:
    rules = rules_in(start.position.variant, rules)
    opening = begin(start.position, rules)
    deal = Event(
        version=0,
        type=EventType.DEAL,
        at=at,
        position=opening.position,
        steps=opening.steps,
        card_moves=len(opening.steps),
    )
    won = opening.position.won
    return Game(
        public_id=new_public_id(),
        player=player,
        origin=start.origin,
        rules=rules,
        puzzle=start.puzzle,
        metadata=metadata,
        head=deal,
        status=Status.WON if won else Status.PLAYING,
        created_at=at,
        updated_at=at,
        finished_at=at if won else None,
    )


def advance(game: Game, action: Action, at: datetime, log: Log) -> Game:
    """The game after an action, whose event is its new head."""
    require_playing(game)
    if game.head.version >= MAX_EVENTS and action is not EventType.RESIGN:
        detail = (
            f"This game has reached its limit of {MAX_EVENTS:,} events (moves, undos and other"
            " actions). The only action that it still accepts is to resign."
        )
        raise Refusal(Code.GAME_TOO_LONG, detail)

    event = _next_event(game, action, at, log)
    status = Status.WON if event.position.won else Status.PLAYING
    if event.type is EventType.RESIGN:
        status = Status.RESIGNED
    return game._replace(
        head=event,
        status=status,
        total_moves=game.total_moves + (event.type is EventType.MOVE),
        undos=game.undos + (event.type is EventType.UNDO),
        restarts=game.restarts + (event.type is EventType.RESTART),
        active=game.active + min(at - game.head.at, LONGEST_THOUGHT),
        updated_at=at,
        finished_at=None if status is Status.PLAYING else at,
    )


def try_out(start: Position, rules: Rules, moves: Sequence[MoveRequest]) -> list[Outcome]:
    """The outcome of the opening autoplay, and of each move, without a game."""
    outcomes = [begin(start, rules)]
    for index, move in enumerate(moves):
        with refusing_at(index):
            if outcomes[-1].position.won:
                raise _game_over(Status.WON)
            outcomes.append(_play_or_refuse(outcomes[-1].position, move, rules))
    return outcomes


def final_line(log: Sequence[Event]) -> list[Event]:
    """A new move drops every line but its own, so move N is the newest move N."""
    newest = {event.moves: event for event in log if event.type is EventType.MOVE}
    return [newest[number] for number in range(1, log[-1].moves + 1)]


def require_playing(game: Game) -> None:
    if not game.playing:
        raise _game_over(game.status)


def require_hint_allowed(game: Game) -> None:
    require_playing(game)
    if game.hints >= MAX_HINTS:
        raise Refusal(
            Code.GAME_TOO_LONG,
            f"This game has reached its limit of {MAX_HINTS:,} hints, so you cannot take another.",
        )


def require_version(game: Game, version: int | None) -> None:
    if version is not None and version != game.head.version:
        detail = (
            f"The request expected version {version} of the game, but the game is at version"
            f" {game.head.version}. Check the game's current state before you try again."
        )
        raise Refusal(Code.STALE_VERSION, detail, game=game)


@contextmanager
def refusing_at(index: int | None) -> Iterator[None]:
    """Mark a refusal with the place in a list of the action that met it."""
    try:
        yield
    except Refusal as refusal:
        if index is not None:
            refusal.facts["index"] = index
        raise


def _next_event(game: Game, action: Action, at: datetime, log: Log) -> Event:
    head = game.head

    def return_to(past: Event, kind: EventType, **changes: Any) -> Event:
        changes = {"move": None, "steps": (), **changes}
        return past._replace(version=head.version + 1, type=kind, at=at, **changes)

    match action:
        case Move() | MoveRequest():
            outcome = _play_or_refuse(head.position, action, game.rules)
            return Event(
                version=head.version + 1,
                type=EventType.MOVE,
                at=at,
                position=outcome.position,
                move=outcome.move,
                steps=outcome.steps,
                moves=head.moves + 1,
                card_moves=head.card_moves + len(outcome.steps),
                made_by=head.version + 1,
                undo_to=head.version,
            )
        case EventType.UNDO:
            if head.undo_to is None or head.made_by is None:
                raise Refusal(Code.NOTHING_TO_UNDO, "There is no move to undo.")
            steps = steps_back(log(head.made_by).steps, head.position.variant)
            return return_to(log(head.undo_to), action, steps=steps, redo_to=head.version)
        case EventType.REDO:
            undone = None if head.redo_to is None else log(head.redo_to)
            if undone is None or undone.made_by is None:
                raise Refusal(Code.NOTHING_TO_REDO, "There is no undone move to redo.")
            return return_to(undone, action, steps=log(undone.made_by).steps)
        case EventType.RESTART:
            return return_to(log(0), action)
        case EventType.RESIGN:
            return return_to(head, action, redo_to=None)
    raise ValueError(f"{action} is not an action")


def _play_or_refuse(position: Position, move: Move | MoveRequest, rules: Rules) -> Outcome:
    try:
        return play(position, move, rules)
    except IllegalMove as illegal:
        limit = {} if illegal.limit is None else {"limit": illegal.limit}
        raise Refusal(Code.ILLEGAL_MOVE, illegal.detail, reason=illegal.reason, **limit) from None


def _game_over(status: Status) -> Refusal:
    return Refusal(Code.GAME_OVER, f"This game is over: it was {status}.")
